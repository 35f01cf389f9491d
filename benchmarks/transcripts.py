"""Time the reading of transcripts: `python benchmarks/transcripts.py`. Exits 1 when a target is missed.

Each figure is of a whole `discover` process, start-up included. The sessions are invented, in a temporary folder, with
the sizes and the mix of rows that public Claude Code transcripts have; 5,000 of them need about 4 GB of disk.
`--real FOLDER` times your own in their place. `misfire rank` runs on the same files when it is on PATH.
Memory is the peak of all the processes together, and is measured only on Linux.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

LEAST_MB_A_SECOND = {"files": 150, "Git ref": 60}
MOST_MB_FOR_A_GB = 300
CWD = "/home/ada/orchard"

_chance = random.Random(0)
WORDS = ["".join(_chance.choices("bcdfglmnprstaeiou", k=_chance.randint(4, 9))) for _ in range(3000)]
PATHS = [f"src/{folder}/{name}.ts" for folder in WORDS[:12] for name in WORDS[12:40]]
CODE = "".join(
    '  const {} = await {}("{}", {});\n'.format(*_chance.sample(WORDS, 4))
    if _chance.random() < 0.96
    else f'  throw new Error("{_chance.choice(WORDS)} is not valid");\n'
    for _ in range(20_000)
)
REPOSITORY = {
    "CLAUDE.md": "- Always run `npm run lint` before each commit.\n- Use `rg` instead of `grep`.\n",
    "package.json": json.dumps({"scripts": {"lint": "eslint .", "lint:fix": "eslint --fix .", "test": "vitest run"}}),
    **dict.fromkeys(PATHS, "export {};\n"),
}
TOOLS = {"Bash": 40, "Edit": 22, "Read": 22, "Grep": 6, "TodoWrite": 10}
COMMANDS = (
    "git status", "git diff --stat", "git log --oneline -5", "npm test", "npm run lint", "npm run lint:fix",
    "npm test 2>&1 | tail -20", "npx tsc --noEmit", "npx vitest run {path} 2>&1 | tail -30", "sed -n '1,80p' {path}",
    'grep -rn "{word}" {path} | head -20', "cd {cwd} && npm test -- -t {word}", "ls -la {cwd}/{path}",
    "git add {path} && git commit -m \"$(cat <<'EOF'\nChange {word}\nEOF\n)\"", "gh api repos/ada/orchard/{word}",
)  # fmt: skip
ERRORS = ("zsh: command not found: python", 'npm error Missing script: "check"', "FAIL src/a.test.ts\n2 failed")
ASKS = (
    "commit and push",
    "run the tests and fix what fails",
    "please update the changelog",
    "review the open comments",
)


class Session:
    def __init__(self, number: int) -> None:
        self.chance = random.Random(number)
        self.id = self.token()
        self.at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=number)

    def rows(self) -> Iterator[dict[str, object]]:
        for number in range(int(self.chance.lognormvariate(3.3, 0.95)) + 1):
            if number % 12 == 0:
                yield self.message("user", self.prompt())
                yield {"type": "file-history-snapshot", "snapshot": dict.fromkeys(self.chance.sample(PATHS, 12), 1)}
            yield from self.call(self.chance.choices(list(TOOLS), list(TOOLS.values()))[0])

    def call(self, tool: str) -> Iterator[dict[str, object]]:
        chance, call_id, response = self.chance, f"toolu_{self.token()}", f"msg_{self.token()}"
        path, failed = chance.choice(PATHS), tool == "Bash" and chance.random() < 0.07
        if tool == "Bash":
            given = {"command": chance.choice(COMMANDS).format(path=path, cwd=CWD, word=chance.choice(WORDS))}
            output = f"Exit code 1\n{self.text(300)}\n{chance.choice(ERRORS)}" if failed else self.text(350)
            details = {"stdout": output, "stderr": "", "interrupted": False}
        elif tool == "Edit":
            given = {"file_path": f"{CWD}/{path}", "old_string": self.text(200), "new_string": self.text(300)}
            output, details = "The file has been updated.", {**given, "originalFile": self.text(6000)}
        else:
            given, output = {"file_path": f"{CWD}/{path}"}, self.text(2500 if tool == "Read" else 200)
            details = {"file": {"content": output}}
        reply = {"id": response, "usage": {"input_tokens": 3, "cache_read_input_tokens": 50_000, "output_tokens": 200}}
        if chance.random() < 0.6:
            yield self.message("assistant", [{"type": "thinking", "thinking": self.text(500)}], **reply)
        yield self.message("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": given}], **reply)
        if chance.random() < 0.5:
            yield self.row("progress", data={"type": "hook_progress", "hookName": f"PostToolUse:{tool}"})
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": failed}
        yield self.message("user", [result]) | {"toolUseResult": details}

    def prompt(self) -> str:
        words = " ".join(WORDS[int(len(WORDS) ** self.chance.random()) - 1] for _ in range(self.chance.randint(4, 20)))
        return f"{self.chance.choice(ASKS)}. {words}" if self.chance.random() < 0.2 else words

    def message(self, role: str, content: object, **more: object) -> dict[str, object]:
        return self.row(role, message={"role": role, "content": content, **more})

    def row(self, kind: str, **more: object) -> dict[str, object]:
        self.at += timedelta(seconds=2)
        place = {"isSidechain": False, "cwd": CWD, "sessionId": self.id, "version": "2.1.0", "gitBranch": "main"}
        stamp = {"uuid": self.token(), "timestamp": f"{self.at:%Y-%m-%dT%H:%M:%S}.000Z"}
        return {"parentUuid": self.token(), **place, "type": kind, **more, **stamp}

    def text(self, median: int) -> str:
        start = self.chance.randrange(len(CODE) // 2)
        return CODE[start : start + min(int(median * self.chance.lognormvariate(0, 1.3)), 100_000)]

    def token(self) -> str:
        return self.chance.randbytes(14).hex()


def write_sessions(folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    for session in map(Session, range(count)):
        with (folder / f"{session.id}.jsonl").open("w") as file:
            file.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in session.rows())


def write_repository(folder: Path) -> None:
    for path, text in REPOSITORY.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    subprocess.run(["git", "init", "-q", folder], check=True)


def commit_of(transcripts: Path, repository: Path) -> str:
    """A packed commit of the transcripts, as a fetch leaves one."""
    git = ["git", "-C", str(repository), "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    apart = os.environ | {"GIT_INDEX_FILE": str(repository / ".git/transcripts"), "GIT_WORK_TREE": str(transcripts)}
    subprocess.run([*git, "-c", "core.bigFileThreshold=1", "add", "--all", "--force"], env=apart, check=True)
    tree = subprocess.check_output([*git, "write-tree"], env=apart, text=True).strip()
    return subprocess.check_output([*git, "commit-tree", "-m", "Transcripts", tree], text=True).strip()


class Figures(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(command: list[str], home: Path, runs: int) -> Figures:
    """Watching memory takes time, so it has a run of its own, which also warms the caches."""
    environment = os.environ | {"HOME": str(home)}
    peak, walls, cpus = 0, [], []
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, kilobytes_under(process.pid))
            time.sleep(0.02)
    for _ in range(runs):
        start, before = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        walls.append(time.perf_counter() - start)
        cpus.append(sum(os.times()[2:4]) - before)
    return Figures(statistics.median(walls), statistics.median(cpus), peak / 1000)


def kilobytes_under(pid: int) -> int:
    """Of a process and all below it, with the pages that they share counted once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("\nPss:")[2].split()[0])
        return own + sum(map(kilobytes_under, map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())))
    return 0


def compare(transcripts: Path, home: Path, runs: int) -> tuple[Figures, list[str]]:
    """Prints a row for each way of reading. Returns the figures from files, and the targets that were missed."""
    sizes = [path.stat().st_size for path in transcripts.rglob("*.jsonl")]
    megabytes, repository = sum(sizes) / 1e6, home / "orchard"
    write_repository(repository)
    discover = [sys.executable, "-m", "loopdiscovery", "discover", str(repository), "--format", "json"]
    commands = {
        "files": [*discover, "--sessions-from", str(transcripts)],
        "Git ref": [*discover, "--sessions-ref", commit_of(transcripts, repository)],
    }
    if misfire := shutil.which("misfire"):
        commands["misfire"] = [misfire, "rank", "--json", "--projects-dir", str(transcripts), str(repository)]
    print(f"{len(sizes):,} transcripts, {megabytes:,.0f} MB")
    found, missed = {}, []
    for name, command in commands.items():
        wall, cpu, memory = found[name] = measure(command, home, runs)
        print(f"  {name:8} {wall:6.2f} s {cpu:6.2f} s of CPU {megabytes / wall:5.0f} MB/s {memory:5.0f} MB", flush=True)
        if megabytes / wall < LEAST_MB_A_SECOND.get(name, 0):
            missed.append(f"{LEAST_MB_A_SECOND[name]} MB/s from {name}")
        if name in LEAST_MB_A_SECOND and memory > MOST_MB_FOR_A_GB * max(megabytes / 1000, 1):
            missed.append(f"{MOST_MB_FOR_A_GB} MB of memory for each GB from {name}")
    if misfire and found["files"].wall > found["misfire"].wall:
        missed.append("no slower than misfire")
    return found["files"], [f"{target}, on {len(sizes):,} transcripts" for target in missed]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sessions", type=int, nargs="+", default=[500, 5000], metavar="N", help="sizes to invent")
    parser.add_argument("--real", type=Path, metavar="FOLDER", help="laid out like ~/.claude/projects")
    parser.add_argument("--runs", type=int, default=3, help="each time is the median of this many")
    args = parser.parse_args()
    counts, results = [0] if args.real else sorted(args.sessions), []
    for count in counts:
        with tempfile.TemporaryDirectory() as name:
            home = Path(name)
            if not args.real:
                write_sessions(home / "projects/orchard", count)
            results.append(compare(args.real.resolve() if args.real else home / "projects", home, args.runs))
    missed = [target for _, targets in results for target in targets]
    if len(counts) > 1:
        small, large, growth = results[0][0], results[-1][0], counts[-1] / counts[0]
        slower, larger = large.wall / small.wall, large.megabytes / (small.megabytes or 1)
        print(f"{growth:.0f} times the sessions take {slower:.1f} times the time and {larger:.1f} times the memory")
        missed += ["growth no faster than the input's"] if max(slower, larger) > growth else []
    print("".join(f"Missed: {target}\n" for target in missed), end="")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
