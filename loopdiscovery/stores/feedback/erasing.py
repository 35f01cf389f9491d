"""Removing a store, or some of its lines, without losing what another writer appends meanwhile."""

import os
from collections.abc import Callable
from pathlib import Path

from loopdiscovery.stores.atomic import discard_drafts, write_atomically
from loopdiscovery.stores.feedback.journal import open_journal
from loopdiscovery.stores.feedback.reading import parse_lines, split_lines
from loopdiscovery.stores.feedback.tasks import Task, group_tasks


def erase_store(store: Path) -> bool:
    """False when there was none."""
    discard_drafts(store)
    if not os.path.lexists(store):
        return False
    with open_journal(store):
        store.unlink()
    return True


def erase_lines(store: Path, is_unwanted: Callable[[Task], bool], *, damaged: bool) -> int:
    """Remove whole tasks and, if asked, damaged lines. Returns how many lines went."""
    if not os.path.lexists(store):
        return 0
    with open_journal(store):
        discard_drafts(store)
        lines = split_lines(store.read_bytes())
        log = parse_lines(lines)
        unwanted = {task.events[0].task_id for task in group_tasks(log.events.values()) if is_unwanted(task)}
        doomed = {number for number, event in log.events.items() if event.task_id in unwanted}
        for number in (*log.faults, *log.newer):  # an unread line of a deleted task must not outlive it
            if (damaged and number in log.faults) or any(task_id.encode() in lines[number - 1] for task_id in unwanted):
                doomed.add(number)
        if doomed:
            kept = b"".join(line + b"\n" for number, line in enumerate(lines, 1) if number not in doomed)
            write_atomically(store, kept.decode(errors="replace"), mode=0o600)
    return len(doomed)
