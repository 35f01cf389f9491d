"""How values are written into the page. Only this module turns a repository's words into markup."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any
from urllib.parse import quote

from markupsafe import Markup, escape

from loopdiscovery.syntax.plain_text import counted, printable, shorten

_CODE_SPAN = re.compile(r"`([^`]+)`")
_LONGEST_TEXT = 600
_DIFF_LINES = (("diff ", "meta"), ("--- ", "meta"), ("+++ ", "meta"), ("@@", "meta"), ("+", "added"), ("-", "removed"))


def as_text(value: object) -> object:
    """Applied to every value, since escaping leaves control codes and direction overrides at work."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _prose(text: str) -> Markup:
    """One paragraph, in which only code spans are markup."""
    pieces = _CODE_SPAN.split(printable(shorten(text, _LONGEST_TEXT)))
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces)
    )


def _sentence(text: str) -> Markup:
    """Like prose, from a phrase that was written to follow a label."""
    return _prose(text[:1].upper() + text[1:])


def _diff(patch: str) -> Markup:
    lines = []
    for line in patch.removesuffix("\n").split("\n"):
        kind = next((kind for start, kind in _DIFF_LINES if line.startswith(start)), "context")
        text = "\t".join(map(printable, line.removesuffix("\r").split("\t")))
        lines.append(Markup('<span class="{}">{}\n</span>').format(kind, text))
    return Markup().join(lines)


def _data_url(text: str) -> str:
    """Keeps every byte, where the text of an element would lose its carriage returns."""
    return "data:text/plain;charset=utf-8," + quote(text, errors="backslashreplace")


def _day(moment: date | str, with_year: bool = True) -> str:
    day = date.fromisoformat(moment[:10]) if isinstance(moment, str) else moment
    return f"{day.day} {day:%b %Y}" if with_year else f"{day.day} {day:%b}"


def _words(name: str) -> str:
    """`assetCoverage` or `checked-clean` as plain words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", name).lower()


FILTERS: dict[str, Callable[..., Any]] = {
    "counted": counted,
    "data_url": _data_url,
    "day": _day,
    "diff": _diff,
    "prose": _prose,
    "sentence": _sentence,
    "shorten": shorten,
    "thousands": "{:,}".format,
    "words": _words,
}
