"""Reads `known_errors.toml`."""

from pathlib import Path
from typing import NamedTuple

import tomli

from loopdiscovery.sources.sessions.episode import Cause


class KnownError(NamedTuple):
    """Wordings that mean the same share a template, so that the error is one loop under every shell."""

    cause: Cause
    template: str  # `{}` stands for the name
    patterns: tuple[str, ...]  # searched for in one line, ignoring case; `NAME` captures what the error is about
    advice: str = ""
    cue: str = ""


_SHORTHANDS = {
    "SHELL: ": r"^(?:\(eval\)|(?:\S*/)?(?:ba|da|z|k)?sh|\S+\.sh)(?::\w+)?(?::\d+|: line \d+|: \d+)?: ",
    "PROGRAM: ": r"^(?:[\w./-]+: )?(?:error:? )?",
    "VARIABLE": r"\b(?P<name>(?-i:[A-Z]{2,20}_[A-Z0-9_]{2,40}))",
}


def _in_full(pattern: str) -> str:
    for shorthand, full in _SHORTHANDS.items():
        pattern = pattern.replace(shorthand, full)
    return pattern


_FILE = tomli.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

KNOWN_ERRORS = tuple(
    KnownError(
        Cause(row["cause"]),
        row["template"],
        tuple(map(_in_full, row["patterns"])),
        row.get("advice", ""),
        row.get("cue", ""),
    )
    for row in _FILE["error"]
)
WITH_OWN_ADVICE = {error.template: error for error in KNOWN_ERRORS if error.advice}
UNQUOTED_WORD = next(error for error in KNOWN_ERRORS if error.advice == "quote-words")
CUES: tuple[str, ...] = tuple(_FILE["cues"])
SHELL_CUES: tuple[str, ...] = tuple(_FILE["shell_cues"])
