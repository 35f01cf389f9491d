"""Time the private stores at size: `python benchmarks/stores.py`. Exits 1 when a budget is missed.

Each figure is the median wall time of a whole process, start-up included, on invented data in a temporary folder.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from loopdiscovery.stores.feedback.recording import event_line
from loopdiscovery.stores.feedback.vocabulary import Cause, Kind
from loopdiscovery.stores.memory.database import open_memory

EVENTS = 100_000
ENTRIES = 10_000
RUNS = 7


def fill_feedback(store: Path, chance: random.Random) -> None:
    signals = [kind for kind in Kind if kind not in (Kind.TASK_STARTED, Kind.VERDICT_RECORDED)]
    with store.open("wb") as file:
        for _ in range(EVENTS // 4):
            task_id = str(uuid.uuid4())
            file.write(event_line(task_id, Kind.TASK_STARTED))
            file.writelines(event_line(task_id, kind, chance.choice(list(Cause))) for kind in chance.sample(signals, 3))


def fill_memory(store: Path, chance: random.Random) -> str:
    """Returns a text that some of the entries are like."""
    words = ["".join(chance.choices("bcdfglmnprstaeiou", k=7)) for _ in range(3000)]
    with open_memory(store, create=True) as memory:
        for _ in range(ENTRIES):
            content, tags = " ".join(chance.sample(words, 12)), ",".join(chance.sample(words[:40], 2))
            memory.insert(type="procedure", content=content, source="user", confidence="sure", tags=tags)
    return " ".join(words[:6])


def milliseconds(folder: Path, arguments: list[str], hook_input: dict[str, object] | None) -> float:
    times = []
    for _ in range(RUNS):
        stdin = json.dumps({"session_id": str(uuid.uuid4()), **hook_input}) if hook_input else ""
        command, environment = [sys.executable, "-m", "loopdiscovery", *arguments], os.environ | {"HOME": str(folder)}
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, env=environment, input=stdin, text=True, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def shell_call(command: str) -> dict[str, object]:
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": ""}}
    return {"hook_event_name": "PostToolUse", **call}


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder, chance = Path(name), random.Random(0)
        fill_feedback(folder / "large.jsonl", chance)
        query = fill_memory(folder / "memory.db", chance)
        large, hook = ["--store", "large.jsonl"], ["feedback", "hook", "--store", "large.jsonl"]
        record = ["feedback", "record", "--task-id", str(uuid.uuid4()), "--event", "tool_failed"]
        milliseconds(folder, ["feedback", "enable", *large], None)
        cases = [
            ("start-up alone", None, ["--version"], None),
            (f"summarize, {EVENTS:,} events", 2000, ["feedback", "summarize", *large], None),
            ("record, empty store", None, [*record, "--store", "small.jsonl"], None),
            (f"record, {EVENTS:,} events", None, [*record, *large], None),
            ("hook, a new session", 150, hook, {"hook_event_name": "UserPromptSubmit"}),
            ("hook, a plain check", 150, hook, shell_call("uv run pytest -q")),
            ("hook, a compound check", 150, hook, shell_call("cd 'web app' && npm test 2>&1")),
            (f"similar, {ENTRIES:,} entries", 1000, ["memory", "similar", query, "--store", "memory.db"], None),
        ]
        missed = False
        for label, budget, arguments, hook_input in cases:
            taken = milliseconds(folder, arguments, hook_input)
            missed |= bool(budget and taken > budget)
            print(f"{label:<28}{taken:6.0f} ms" + (f"  (budget {budget})" if budget else ""))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
