"""Shares repositories among processes or an executor. One that fails, crashes or hangs costs only its own row."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.fleet import FleetRow
from loopdiscovery.model.scope import PathName
from loopdiscovery.repo.many import repositories_in
from loopdiscovery.repo.workers import spare_workers

_REPOSITORIES_FOR_A_WORKER = 50  # then a fresh one starts, so that what is cached cannot pile up


class Member(NamedTuple):
    name: str
    path: str  # absolute, since a worker may be in another folder


Job = Callable[[Member], FleetRow]


def members_of(paths: Sequence[PathName]) -> list[Member]:
    """A path that holds no repository is itself a member: a plain folder, or a row with an error."""
    found = (each for path in paths for each in [*repositories_in(Path(path))] or [Path(path)])
    folders = list({os.path.realpath(path): Path(os.path.abspath(path)) for path in found}.values())
    names = {folder: folder.parent.name if folder.name == ".git" else folder.name for folder in folders}
    taken = Counter(names.values())
    # Namesakes are told apart by the parts of their paths that differ, as in ONE/repo and OTHER/repo.
    for name in (name for name, count in taken.items() if count > 1):
        alike = [folder for folder in folders if names[folder] == name]
        common = os.path.commonpath(alike)
        names |= {folder: folder.relative_to(common).as_posix().removesuffix("/repo") for folder in alike}
    return [Member(names[folder].removesuffix(".git"), str(folder)) for folder in folders]


def through_executor(job: Job, members: list[Member], executor: Executor, seconds: float) -> Iterator[FleetRow]:
    futures = {executor.submit(_with_deadline, job, member, seconds): member for member in members}
    try:
        for future in as_completed(futures):
            error = future.exception()
            yield _failed(futures[future], error) if error else future.result()
    finally:
        for future in futures:
            future.cancel()


def _with_deadline(job: Job, member: Member, seconds: float) -> FleetRow:
    """Another's worker cannot be killed, so a slow analysis is left behind in a thread."""
    rows: list[FleetRow] = []
    thread = threading.Thread(target=lambda: rows.append(_guarded(job, member)), daemon=True)
    thread.start()
    thread.join(seconds)
    return rows[0] if rows else _too_slow(member, seconds)


@dataclass(slots=True)
class _Worker:
    process: BaseProcess
    pipe: Connection
    member: Member
    deadline: float = 0
    done: int = 0

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def on_every_core(job: Job, members: list[Member], seconds: float, cores: int | None) -> Iterator[FleetRow]:
    """The standard pools cannot end one task, and lose every task when one worker dies."""
    cores = cores or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    waiting, idle = members[::-1], list[_Worker]()
    busy: list[_Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < cores:
                worker = idle.pop() if idle else _started(job, waiting[-1])
                busy.append(worker)
                worker.member, worker.deadline = waiting.pop(), time.monotonic() + seconds
                worker.pipe.send(worker.member)
            ready = wait([one.pipe for one in busy], max(0, min(one.deadline for one in busy) - time.monotonic()))
            for worker in [one for one in busy if one.pipe in ready or one.deadline <= time.monotonic()]:
                row, is_sound = _answer(worker, seconds)
                busy.remove(worker)
                worker.done += 1
                if is_sound and worker.done < _REPOSITORIES_FOR_A_WORKER:
                    idle.append(worker)
                else:
                    worker.end()
                yield row
    finally:
        for worker in (*busy, *idle):
            worker.end()


def _started(job: Job, first: Member) -> _Worker:
    context = multiprocessing.get_context("fork") if spare_workers() else multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(job, theirs, ours), daemon=True)
    process.start()
    theirs.close()
    return _Worker(process, ours, first)


def _serve(job: Job, pipe: Connection, parents_end: Connection) -> None:
    parents_end.close()  # or this would outlive a parent that is killed
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_guarded(job, pipe.recv()))
            gc.collect()


def _answer(worker: _Worker, seconds: float) -> tuple[FleetRow, bool]:
    """Its row, and whether the worker can go on."""
    try:
        return (worker.pipe.recv(), True) if worker.pipe.poll() else (_too_slow(worker.member, seconds), False)
    except (EOFError, OSError):
        return FleetRow(name=worker.member.name, error="its process died, perhaps for lack of memory"), False


def _guarded(job: Job, member: Member) -> FleetRow:
    try:
        return job(member)
    except Exception as error:
        return _failed(member, error)


def _failed(member: Member, error: BaseException) -> FleetRow:
    is_ours = isinstance(error, LoopDiscoveryError)
    cause = str(error) if is_ours else f"{type(error).__name__}: {error}. `discover` on it alone shows more."
    return FleetRow(name=member.name, error=cause.replace(member.path, member.name))


def _too_slow(member: Member, seconds: float) -> FleetRow:
    return FleetRow(name=member.name, error=f"not read within {seconds:g} s; --timeout gives it longer")
