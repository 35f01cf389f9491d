"""Mend a script that lists what is wrong and then succeeds."""

import re
import shlex

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.tools.catalogue.entry import Mode
from loopdiscovery.tools.classifier import check_twin
from loopdiscovery.tools.command import Command

_KEPT = re.compile(r"""\s*(\w+)="?(?:\$\(|`)""")


def fail_on_output(patch: Patch, leaf: Command) -> bool:
    """False when the tool is not in a shell script, or the script is of a shape that is not known."""
    hop = leaf.chain[-1]
    if leaf.mode is not Mode.REPORTS or not patch.edit(hop.path).text.startswith("#!"):
        return False
    document = patch.edit(hop.path)
    if kept := _KEPT.match(document[hop.line]):
        return _exit_after_message(document, hop.line, kept[1])
    written, twin = shlex.join((leaf.tool, *leaf.args)), check_twin(leaf.tool, leaf.args)
    if twin and document[hop.line].strip() == written:
        document[hop.line] = document[hop.line].replace(written, f"{twin} || {{ {written}; exit 1; }}")
        return True
    return False


def _exit_after_message(document: Document, start: int, variable: str) -> bool:
    """In the block `if [ -n "$files" ]; then ... fi` that follows."""
    opening = re.compile(rf"""(\s*)if \[\[? (?:-n|! -z) "?\$\{{?{variable}\}}?"? \]\]?; *then\s*""")
    lines = list(enumerate(document.lines, 1))[start:]
    first, indent = next(((number, found[1]) for number, line in lines if (found := opening.fullmatch(line))), (0, ""))
    ends = (number for number, line in lines if number > first and line.rstrip() in (f"{indent}fi", f"{indent}else"))
    if not first or not (end := next(ends, 0)):
        return False
    body = document[first + 1]
    document.insert_after(end - 1, [f"{body[: len(body) - len(body.lstrip())]}exit 1"])
    return True
