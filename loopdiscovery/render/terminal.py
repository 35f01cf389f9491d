"""Text for a terminal. Rich only ever receives `Text` made here, so a repository's words cannot style or steer it."""

import io
import os
import shutil
import sys
from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from loopdiscovery.text.wording import printable

_MAX_WIDTH = 110
_MIN_TEXT_WIDTH = 16

Piece = str | tuple[str, str]  # plain text, or text and its style


class Page:
    """Lines that wrap to the terminal's width, in colour if standard output is a terminal that wants it."""

    def __init__(self) -> None:
        self.width = min(shutil.get_terminal_size((_MAX_WIDTH, 24)).columns, _MAX_WIDTH)
        self._buffer = io.StringIO()
        coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._console = Console(
            file=self._buffer, width=self.width, force_terminal=coloured, color_system="standard" if coloured else None
        )

    def line(self, *pieces: Piece, indent: int = 0) -> None:
        self.field("", *pieces, indent=indent, label_width=0)

    def field(self, label: str, *pieces: Piece, indent: int = 0, label_width: int = 9) -> None:
        """A label, and text that wraps beside it."""
        margin = indent + label_width
        if self.width - margin < _MIN_TEXT_WIDTH:
            if label:
                self._print(_text([(label, "dim")]))
            label, indent, margin = "", 0, 0
        head = _text([" " * indent, (label, "dim"), " " * (margin - indent - cell_len(label))])
        for row in _text(pieces).wrap(self._console, max(self.width - margin, 1)):
            self._print(head + row)
            head = Text(" " * margin)

    def command(self, label: str, command: str, *, indent: int = 0, label_width: int = 9) -> None:
        """Like `field`, but never wrapped, so that it can be copied."""
        self.unwrapped(" " * indent, (label.ljust(label_width), "dim"), command)

    def unwrapped(self, *pieces: Piece) -> None:
        self._print(_text(pieces))

    def spread(self, left: Iterable[Piece], right: Piece) -> None:
        """One piece of text at each edge, or one after the other where they do not fit."""
        start, end = _text(left), _text([right])
        space = self.width - start.cell_len - end.cell_len
        if space >= 2:
            self._print(start + " " * space + end)
        else:
            for row in (start + "  " + end).wrap(self._console, self.width):
                self._print(row)

    def blank(self) -> None:
        self._buffer.write("\n")

    def __str__(self) -> str:
        return self._buffer.getvalue()

    def _print(self, row: Text) -> None:
        row.rstrip()
        self._console.print(row, soft_wrap=True)


def _text(pieces: Iterable[Piece]) -> Text:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return Text.assemble(*((printable(text), style) for text, style in styled))
