"""Commands that a draft copies from prose into a file which runs them."""

import re
import shlex
from typing import NamedTuple

from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import join
from loopdiscovery.syntax.shell import parse_shell

_MOVES = re.compile(r"(\()?cd ('[^']+'|[\w./@-]+) && (.+)(?(1)\))( && git diff --exit-code)?")
_FAULTS = (
    (r"\$\{\{|\$\[\[|\{\{", "edit.template-text"),
    (r"<[\w-]+[^<>]{0,40}>|\[[a-z][\w -]{0,40}\]|…| \.\.\.(?: |$)|path/to/|(?i:\bx\.y\b)", "edit.blank"),
    (r"\$\{?[A-Za-z_]", "edit.variable"),
    (r"\b(?:curl|wget|sudo)\b|\brm -", "edit.risky"),
)


class Located(NamedTuple):
    command: str
    folder: str


def runnable(command: str) -> str:
    """The command, if it can run unattended just as it is written."""
    if not command.isprintable() or parse_shell(command) is None:
        raise NoDraftError(Reason("edit.not-shell", command=command))
    for sign, fault in _FAULTS:
        if re.search(sign, command):
            raise NoDraftError(Reason(fault, command=command))
    return command


def located(command: str) -> Located:
    """Takes an opening `cd` off a command that is run from the root."""
    moves = _MOVES.fullmatch(command)
    folder = moves and join("", moves[2].strip("'"))
    rest = moves and moves[3] + (moves[4] or "")
    return Located(rest, folder) if folder and rest and parse_shell(rest) else Located(command, "")


def from_root(command: str, folder: str) -> str:
    return f"(cd {shlex.quote(folder)} && {command})" if folder else command
