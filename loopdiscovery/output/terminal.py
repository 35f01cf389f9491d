"""Text for a terminal. Every piece is made printable first, so a repository's words cannot style or steer it."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise

from rich.cells import cell_len, chop_cells  # its Console is forty more modules, for six colours

from loopdiscovery.syntax.plain_text import printable

_MAX_WIDTH = 110
_MIN_TEXT_WIDTH = 16
_STYLE_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}

Piece = str | tuple[str, str]  # plain text, or text and its style
_Row = list[tuple[str, str]]


class Page:
    """Lines that wrap to the terminal's width, in colour if standard output is a terminal that wants it."""

    def __init__(self) -> None:
        self.width = min(shutil.get_terminal_size((_MAX_WIDTH, 24)).columns, _MAX_WIDTH)
        self._lines: list[str] = []
        self._coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def line(self, *pieces: Piece, indent: int = 0) -> None:
        self.field("", *pieces, indent=indent, label_width=0)

    def field(self, label: str, *pieces: Piece, indent: int = 0, label_width: int = 9, aside: Piece = "") -> None:
        """A label, and text that wraps beside it. `aside` stands at the right edge of the last line."""
        margin = indent + label_width
        if self.width - margin < _MIN_TEXT_WIDTH:
            if label:
                self.unwrapped((label, "dim"))
            label, indent, margin = "", 0, 0
        head = _row([" " * indent, (label, "dim"), " " * (margin - indent - cell_len(label))])
        rows = _wrapped(_row(pieces), max(self.width - margin, 1))
        *lines, last = [head + rows[0], *(_row([" " * margin, *row]) for row in rows[1:])]
        last, right = _cut(last, 0, len(_plain(last).rstrip())), _row([aside])
        if _plain(right) and self.width - cell_len(_plain(last + right)) < 2:
            lines, last = [*lines, last], []
        for line in (*lines, [*last, (" " * (self.width - cell_len(_plain(last + right))), ""), *right]):
            self._print(line)

    def command(self, label: str, command: str, *, indent: int = 0, label_width: int = 9) -> None:
        """Like `field`, but never wrapped, so that it can be copied."""
        self.unwrapped(" " * indent, (label.ljust(label_width), "dim"), command)

    def unwrapped(self, *pieces: Piece) -> None:
        self._print(_row(pieces))

    def spread(self, left: Iterable[Piece], right: Piece) -> None:
        self.field("", *left, label_width=0, aside=right)

    def blank(self) -> None:
        self._lines.append("\n")

    def __str__(self) -> str:
        return "".join(self._lines)

    def _print(self, row: _Row) -> None:
        row = _cut(row, 0, len(_plain(row).rstrip()))
        self._lines.append("".join(_styled(text, style) if self._coloured else text for text, style in row) + "\n")


def _row(pieces: Iterable[Piece]) -> _Row:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return [(printable(text), style) for text, style in styled]


def _plain(row: _Row) -> str:
    return "".join(text for text, _ in row)


def _styled(text: str, style: str) -> str:
    codes = ";".join(str(_STYLE_CODES[name]) for name in style.split())
    return f"\x1b[{codes}m{text}\x1b[0m" if codes else text


def _cut(row: _Row, start: int, end: int) -> _Row:
    """The characters from `start` to `end`, in their styles."""
    kept = []
    for text, style in row:
        if part := text[max(start, 0) : max(end, 0)]:
            kept.append((part, style))
        start, end = start - len(text), end - len(text)
    return kept


def _wrapped(row: _Row, width: int) -> list[_Row]:
    text = _plain(row)
    return [_cut(row, start, end) for start, end in pairwise([0, *filter(None, _breaks(text, width)), len(text)])]


def _breaks(text: str, width: int) -> Iterator[int]:
    """Where lines begin: at a word that does not fit, and inside one that is longer than a line."""
    used = 0
    for match in re.finditer(r"\s*+\S++\s*+", text.rstrip()):
        start, word = match.start(), match[0]
        if used + cell_len(word.rstrip()) <= width:
            used += cell_len(word)
            continue
        for part in chop_cells(word, width) if cell_len(word.rstrip()) > width else [word]:
            yield start
            start, used = start + len(part), cell_len(part)
