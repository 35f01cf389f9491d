"""Small helpers for the sentences that the product prints."""

import re
from collections.abc import Iterable

# Control codes, direction overrides, and the surrogates that stand for bytes which are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def shorten(text: str, limit: int = 80) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], limit: int = 3, conjunction: str = "and") -> str:
    """`a, b and c`, or `a, b, c and 4 more`. A single name over the limit is as short as its count."""
    names = list(dict.fromkeys(items))
    if len(names) > limit + 1:
        names[limit:] = [f"{len(names) - limit} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def closest(word: str, choices: Iterable[str]) -> str:
    """The choice that `word` may be a slip for, or nothing."""
    from difflib import get_close_matches

    return "".join(get_close_matches(word[:200].lower(), list(choices), 1))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A whole sentence for an error, or nothing when no choice is close."""
    close = closest(word, choices)
    return f"Did you mean `{close}`?" if close else ""
