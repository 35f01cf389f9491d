"""Where the base's files and lines are now. Git is not asked: its diff of a working tree would run filters."""

from difflib import SequenceMatcher
from functools import cached_property

from loopdiscovery.model.places import Place
from loopdiscovery.repo.removals import likest_file
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.decoding import text_if_any

_MAX_ALIGNED_LINES = 5000


class Moves:
    def __init__(self, base: Snapshot, head: Snapshot) -> None:
        self._base, self._head = base, head
        self._paths: dict[str, str] = {}

    def path(self, old: str) -> str:
        """The new name of a file that was renamed, and otherwise the old one."""
        if old not in self._paths:
            self._paths[old] = self._head.resolve(old) or self._likest(old) or old
        return self._paths[old]

    def place(self, old: Place) -> Place | None:
        """Where a line is or, if it was deleted, where it would be. None when its file is gone."""
        path = self.path(old.path)
        if not self._head.is_file(path):
            return None
        before, after = lines_of(self._base, old.path), lines_of(self._head, path)
        line = old.line
        if len(before) + len(after) <= _MAX_ALIGNED_LINES:
            for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
                if start < old.line <= end:
                    line = min(new_start + old.line - start, max(new_end, new_start + 1))
        return Place(path, max(min(line, len(after)), 1))

    def is_unchanged(self, old: str) -> bool:
        return self._base.text(old) == self._head.text(self.path(old))

    def _likest(self, old: str) -> str | None:
        text = text_if_any(self._base.read_bytes(old))
        return likest_file(old, text, self._added, lambda new: text_if_any(self._head.read_bytes(new)))

    @cached_property
    def _added(self) -> list[str]:
        known = set(self._base.files)
        return [path for path in self._head.files if path not in known]


def lines_of(snapshot: Snapshot, path: str) -> list[str]:
    """Without their indentation. A file that is not text has none, and is not noted as skipped."""
    text = text_if_any(snapshot.read_bytes(path))
    return [line.strip() for line in text.rstrip("\n").split("\n")]
