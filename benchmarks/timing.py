"""Whole processes, timed in turns so that a change in the machine's load falls on all of them alike. Needs POSIX."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

PRODUCT = str(Path(sys.executable).with_name("loopdiscovery"))
_MAXRSS_UNITS_IN_A_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class Command(NamedTuple):
    words: Sequence[str]
    folder: Path
    statuses: Sequence[int] = (0,)  # those that mean it did its work


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # with its children's
    megabytes: float  # the peak of its largest process

    def __str__(self) -> str:
        return f"{self.seconds:8.3f} s {self.cpu_seconds:8.3f} s CPU {self.megabytes:6.0f} MB"


def measure(commands: Mapping[str, Command], runs: int, *, is_warm: bool = False) -> dict[str, Cost]:
    """Median times and the highest peak, after one round that only warms the file cache, unless it `is_warm`."""
    with tempfile.TemporaryDirectory() as home:
        count = runs if is_warm else runs + 1
        rounds = [{name: _run(command, home) for name, command in commands.items()} for _ in range(count)][-runs:]
    return {name: _summary([costs[name] for costs in rounds]) for name in commands}


def _summary(costs: list[Cost]) -> Cost:
    seconds, cpu_seconds, megabytes = zip(*costs, strict=True)
    return Cost(median(seconds), median(cpu_seconds), max(megabytes))


def _run(command: Command, home: str) -> Cost:
    environment = {"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    with tempfile.TemporaryFile() as complaints:
        started = time.perf_counter()
        process = subprocess.Popen(
            command.words, cwd=command.folder, env=environment, stdout=subprocess.DEVNULL, stderr=complaints
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in command.statuses:
            complaints.seek(0)
            said = complaints.read().decode(errors="replace")
            sys.exit(f"`{' '.join(command.words)}` exited {process.returncode} in {command.folder}\n{said}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_UNITS_IN_A_MEGABYTE)
