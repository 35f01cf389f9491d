"""Commands that a draft copies from prose into a file which runs them."""

import re
import shlex
from typing import NamedTuple

from loopdiscovery.actions.drafts.refusal import NoDraftError
from loopdiscovery.repo.paths import join
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.syntax.shell import parse_shell

_MOVES = re.compile(r"(\()?cd ('[^']+'|[\w./@-]+) && (.+)(?(1)\))( && git diff --exit-code)?")
_FAULTS = (
    (r"\$\{\{|\$\[\[|\{\{", "holds text that CI or a task runner would evaluate"),
    (r"<[\w-]+[^<>]{0,40}>|\[[a-z][\w -]{0,40}\]|…| \.\.\.(?: |$)|path/to/|(?i:\bx\.y\b)", "has a blank to fill in"),
    (r"\$\{?[A-Za-z_]", "needs a variable whose value is not known"),
    (r"\b(?:curl|wget|sudo)\b|\brm -", "does more than a draft should set running"),
)


class Located(NamedTuple):
    command: str
    folder: str


def runnable(command: str) -> str:
    """The command, if it can run unattended just as it is written."""
    if not command.isprintable() or parse_shell(command) is None:
        raise NoDraftError(f"`{shorten(command, 60)}` is not one line of shell")
    for sign, fault in _FAULTS:
        if re.search(sign, command):
            raise NoDraftError(f"`{shorten(command, 60)}` {fault}")
    return command


def located(command: str) -> Located:
    """Takes an opening `cd` off a command that is run from the root."""
    moves = _MOVES.fullmatch(command)
    folder = moves and join("", moves[2].strip("'"))
    rest = moves and moves[3] + (moves[4] or "")
    return Located(rest, folder) if folder and rest and parse_shell(rest) else Located(command, "")


def from_root(command: str, folder: str) -> str:
    return f"(cd {shlex.quote(folder)} && {command})" if folder else command
