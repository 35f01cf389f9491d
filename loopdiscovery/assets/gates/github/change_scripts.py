"""Path filters that a step's own shell computes: `git diff --name-only | grep -E PATTERN`."""

import re

from loopdiscovery.assets.gates.gate import PathFilter
from loopdiscovery.assets.gates.patterns import globs_of
from loopdiscovery.model.places import Place
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node

_DECIDES = (
    r"""(?m)^\s*if [^!\n]{0,200}\| *grep (?:-E -q|-q -E|-Eq|-qE) ('[^']*'|"[^"]*"); *then\s+echo ["']?([\w-]+)=true"""
)


def script_filter(snapshot: Snapshot, path: str, run: Node, output: str) -> PathFilter | None:
    """Only where one search of the changed files decides `output`."""
    text, first_line, words = run.text, run.text_line, run.text.removeprefix("bash ").split()
    if words and words[0].endswith(".sh") and (script := snapshot.resolve(words[0])):
        path, text, first_line = script, snapshot.text(script) or "", 1
    searches = [found for found in re.finditer(_DECIDES, text) if found[2] == output]
    if "--name-only" not in text or len(searches) != 1 or re.search(r"\belif\b", text):
        return None
    found: re.Match[str] | None = searches[0]
    if variable := re.fullmatch(r'"\$\{?(\w+)\}?"', searches[0][1]):
        found = _assignment(text, variable[1], words[1] if words[1:] else "")
    if not found or not (globs := globs_of(found[1][1:-1])):
        return None
    return PathFilter(Place(path, first_line + text.count("\n", 0, found.start(1))), globs)


def _assignment(text: str, name: str, argument: str) -> re.Match[str] | None:
    """A variable's only value, or the one in the `case` branch that the script's argument selects."""
    is_set_once = len(re.findall(rf"\b{name}=", text)) == 1
    branch = "" if is_set_once else rf"(?m)^ *{re.escape(argument)}\)\s+"
    return re.search(rf"{branch}\b{name}=('[^']*')", text)
