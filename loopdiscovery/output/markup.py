"""Building blocks for Markdown in which a repository's words stay words."""

import re
from collections.abc import Iterable, Sequence

from loopdiscovery.syntax.plain_text import printable

_CODE_SPAN = re.compile(r"`([^`]+)`")
_SYNTAX = re.compile(r"[\\`*_\[\]<>|~&$!#]")
# GitHub would notify a mention, and link an address.
_AUTOLINKED = re.compile(r"(?<!\S)(\S{0,200}?(?:@\w|://|www\.)\S*)")


def code(text: str) -> str:
    text = printable(text)
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"{ticks}{text}{ticks}" if text else ""


def prose(text: str) -> str:
    """One line in which code spans are kept and everything else is escaped."""
    pieces = _CODE_SPAN.split(printable(text))
    return "".join(code(piece) if index % 2 else _escaped(piece) for index, piece in enumerate(pieces))


def fence(text: str, language: str = "") -> str:
    ticks = "`" * max(3, max(map(len, re.findall("`+", text)), default=0) + 1)
    lines = ("\t".join(map(printable, line.split("\t"))) for line in text.rstrip("\n").split("\n"))
    return "\n".join((ticks + language, *lines, ticks))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Cells are Markdown already."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(re.sub(r"\\?\|", r"\\|", cell) for cell in line) + " |" for line in lines)


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _escaped(text: str) -> str:
    pieces = _AUTOLINKED.split(text)
    # Spaces keep a span's backticks apart from those of its neighbours.
    return "".join(
        f" {code(piece)} " if index % 2 else _SYNTAX.sub(r"\\\g<0>", piece) for index, piece in enumerate(pieces)
    )
