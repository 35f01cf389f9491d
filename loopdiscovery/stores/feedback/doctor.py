"""What is wrong with a store, by line number, and never by content."""

import os
from dataclasses import dataclass
from pathlib import Path

from loopdiscovery.stores.feedback.reading import read_log
from loopdiscovery.stores.feedback.vocabulary import FORMAT_VERSION, Kind


@dataclass(frozen=True, slots=True)
class Remark:
    line: int | None
    message: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Checkup:
    """A fault is a line that is not a valid event. A note changes no figure's meaning, and fails nothing."""

    schema_version: int = FORMAT_VERSION
    events: int
    faults: tuple[Remark, ...]
    notes: tuple[Remark, ...]


def examine(store: Path) -> Checkup:
    log = read_log(store)
    first_lines: dict[str, int] = {}
    starts: dict[str, int] = {}
    notes = dict.fromkeys(log.newer, "was written by a newer loopdiscovery, so it is in no rate. Upgrade to read it")
    for line, event in log.events.items():
        first_lines.setdefault(event.task_id, line)
        if event.kind is Kind.TASK_STARTED and starts.setdefault(event.task_id, line) != line:
            notes[line] = f"starts the task of line {starts[event.task_id]} again; it counts once"
    for task_id in first_lines.keys() - starts.keys():
        notes[first_lines[task_id]] = "its task has no task_started, so it is in no rate"
    return Checkup(
        events=len(log.events),
        faults=tuple(Remark(*fault) for fault in log.faults.items()),
        notes=(*_about_the_file(store), *(Remark(*note) for note in sorted(notes.items()))),
    )


def _about_the_file(store: Path) -> list[Remark]:
    if not store.exists():
        return [Remark(None, "there is no store yet")]
    if os.name == "posix" and store.stat().st_mode & 0o077:
        return [Remark(None, "other users can read the store; the next write sets its mode to 0600")]
    return []
