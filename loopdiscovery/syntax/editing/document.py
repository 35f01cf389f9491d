"""A text file under edit."""

import re
from collections.abc import Iterable
from itertools import chain

from loopdiscovery.model.reasons import Reason

_BOM = "\ufeff"


class CannotEditError(Exception):
    """The text has a layout in which the edit would not be safe."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Document:
    """Lines keep the numbers that they had before any edit, so that edits can come in any order."""

    def __init__(self, path: str, saved: str) -> None:
        if re.search(r"\r(?!\n)", saved):
            raise CannotEditError(Reason("edit.bare-return", path=path))
        self.path = path
        self._load(saved)

    def renumber(self) -> None:
        """Take the edits so far as the starting point, for an edit that has to parse them."""
        self._load(str(self))

    def _load(self, saved: str) -> None:
        self._bom = _BOM if saved.startswith(_BOM) else ""
        self._lacks_final_newline = saved.removeprefix(_BOM)[-1:] not in ("", "\n")
        rows = [row for row in re.split(r"(?<=\n)", saved.removeprefix(_BOM)) if row]
        self.lines = tuple(row.rstrip("\r\n") for row in rows)  # as they were
        ends = [row[len(line) :] for row, line in zip(rows, self.lines, strict=True)]
        usual = "\r\n" if ends.count("\r\n") > ends.count("\n") else "\n"
        self._ends = [usual, *(end or usual for end in ends)]
        self._now: list[str | None] = [None, *self.lines]
        self._below: dict[int, list[list[str]]] = {}

    @property
    def text(self) -> str:
        """As it was, in the form that the parsers take."""
        return "".join(f"{line}\n" for line in self.lines)

    def __getitem__(self, number: int) -> str:
        """A line as it is now; empty when there is none."""
        return (self._now[number] or "") if 0 < number < len(self._now) else ""

    def __setitem__(self, number: int, text: str) -> None:
        self._now[number] = text

    def delete(self, number: int) -> None:
        self._now[number] = None

    def insert_after(self, number: int, lines: Iterable[str]) -> None:
        """Two edits that ask for the same lines in the same place get them once."""
        blocks, block = self._below.setdefault(number, []), list(lines)
        blocks += [block] if block not in blocks else []

    def append(self, lines: Iterable[str], *, set_apart: bool = False) -> None:
        last = self.last_filled(len(self.lines))
        self.insert_after(last, [*([""] if set_apart and last else []), *lines])

    def last_filled(self, number: int) -> int:
        """The nearest line at or above `number` that is not blank, or 0."""
        number = min(number, len(self.lines))
        while number and not self.lines[number - 1].strip():
            number -= 1
        return number

    def indent_of(self, number: int) -> str:
        return self[number][: len(self[number]) - len(self[number].lstrip())]

    def __str__(self) -> str:
        rows: list[str] = []
        for number, (line, end) in enumerate(zip(self._now, self._ends, strict=True)):
            texts = [*([] if line is None else [line]), *chain(*self._below.get(number, ()))]
            rows += (text.replace("\n", end) + end for text in texts)
        text = "".join(rows)
        return self._bom + (text.removesuffix("\n").removesuffix("\r") if self._lacks_final_newline else text)
