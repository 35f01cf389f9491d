"""Let a failure through that a Gate loses."""

import re
from collections.abc import Callable

from loopdiscovery.actions.drafts.editing import makefile
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.github import job_of
from loopdiscovery.actions.drafts.gates.lookup import lost_at, step_at
from loopdiscovery.actions.drafts.gates.rewritten_files import replace_at
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Hop, Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import join, parent
from loopdiscovery.syntax.editing import yaml
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.command import Command, LostBy

_SETTING = re.compile(r"\s*(?:- +)?[\w-]+: +(?i:true|yes|ignore)\s*(?:#.*)?")
_MESSAGE = r"""echo(?: +(?:\\"[^"]*\\"|"[^"]*"|'[^']*'|[^\s"';&|)#]+))*+"""
_FALLBACK = re.compile(rf"""(?<! ) *+\|\| *+(?:true|:|exit 0|{_MESSAGE})(?=\s*+(?:$|["';)#]|&&))""")
_PREFIX = re.compile(r"""^(\s*[@+]?|[^"]*")- ?(?=[@+]?[\w$./])""")


def for_part(patch: Patch, part: Part, survey: Survey) -> None:
    if not (part.gate and part.gate_leaf and part.gate_leaf.swallowed):
        raise NoDraftError(Reason("draft.loss-unknown", tool=part.key))
    tool = part.gate_leaf.tool
    if part.gate_leaf.activity is Activity.UNKNOWN and not survey.snapshot.is_file(tool):
        raise NoDraftError(Reason("draft.not-a-check", tool=tool))
    _mend(patch, part.gate, part.gate_leaf, survey)


def for_finding(patch: Patch, finding: Finding, survey: Survey) -> None:
    for gate, leaf in lost_at(Place(finding.path, finding.line), survey)[:1]:
        _mend(patch, gate, leaf, survey)


def _mend(patch: Patch, gate: Gate, leaf: Command, survey: Survey) -> None:
    assert leaf.swallowed is not None
    hop, loss = leaf.swallowed.hop, leaf.swallowed.kind
    if leaf.activity.is_static and leaf.mode is Mode.REPORTS:  # its own flags would still let it pass
        raise NoDraftError(Reason("draft.no-one-line-mend", how=leaf.swallowed.how, place=hop.place))
    document = patch.edit(hop.path)
    if "${{ matrix." in document[hop.line]:  # the command is written among the matrix's values
        hop = next((replace(hop, line=at) for at in range(gate.line, hop.line) if hop.text in document[at]), hop)
    if _SETTING.fullmatch(document[hop.line]):
        if len({other.line for other, _ in lost_at(hop.place, survey)}) > 1:
            raise NoDraftError(Reason("draft.shared-setting", place=hop.place))
        yaml.remove_key(document, hop.line)
    elif loss is LostBy.PIPE and gate.system == "github-actions" and (step := step_at(hop.place, gate)):
        node = next(node for node in job_of(gate, survey.snapshot)["steps"] if node.line == step.line)
        if "shell" in node:
            raise NoDraftError(Reason("draft.own-shell", place=hop.place))
        yaml.add_keys(document, node, {"shell": "bash"})
        patch.notes.append(Reason("draft.pipefail"))
    elif loss is LostBy.NOTHING_STAGED and hop.path == gate.path and _takes_all_files(hop):
        replace_at(patch, hop.place, hop.text, f"{hop.text} --all-files")
    elif loss is LostBy.NO_FILES and (bare := _bare_tsc(leaf, survey)):
        replace_at(patch, hop.place, str(leaf), bare)
    elif loss not in _MENDS or not _MENDS[loss](document, hop):
        raise NoDraftError(Reason("draft.no-one-line-mend", how=leaf.swallowed.how, place=hop.place))
    elif gate.system == "github-actions" and (step := step_at(hop.place, gate)):
        own = (node["continue-on-error"] for node in job_of(gate, survey.snapshot)["steps"] if node.line == step.line)
        if (setting := next(own, None)) and _SETTING.fullmatch(document[setting.line]):
            yaml.remove_key(document, setting.line)


def _takes_all_files(hop: Hop) -> bool:
    return re.search(r"\b(?:pre-commit|prek|lefthook) run\b[\w =-]*$", hop.text) is not None


def _bare_tsc(leaf: Command, survey: Survey) -> str:
    """`--build`, where it writes no file that the old command did not."""
    assert leaf.swallowed is not None
    solution, snapshot = leaf.swallowed.word, survey.snapshot
    paths = (join(parent(solution), each["path"].text) or "" for each in snapshot.json(solution)["references"])
    configs = (snapshot.json(path if snapshot.is_file(path) else f"{path}/tsconfig.json") for path in paths)
    is_quiet = all(config["compilerOptions"]["noEmit"].is_true for config in configs)
    is_plain = set(leaf.args) <= {"--noEmit"} and str(leaf) in leaf.swallowed.hop.text
    return f"{leaf.tool} --build" if is_quiet and is_plain else ""


def _drop_fallback(document: Document, hop: Hop) -> bool:
    last = hop.line
    while document[last].endswith("\\"):
        last += 1
    found = [(number, match) for number in range(hop.line, last + 1) for match in _FALLBACK.finditer(document[number])]
    if len(found) != 1:
        return False
    number, match = found[0]
    document[number] = document[number][: match.start()] + document[number][match.end() :]
    if not document[number].strip():  # it stood on a line of its own
        document.delete(number)
        document[number - 1] = document[number - 1].removesuffix("\\").rstrip()
    return True


def _drop_prefix(document: Document, hop: Hop) -> bool:
    document[hop.line], count = _PREFIX.subn(r"\1", document[hop.line], count=1)
    return bool(count)


def _set_pipefail(document: Document, hop: Hop) -> bool:
    if not re.match(r"#!.*\b(?:ba|z)sh\b", document[1]):
        return False
    options = (number for number, line in enumerate(document.lines[: hop.line], 1) if line.startswith("set -"))
    document.insert_after(next(options, 1), ["set -o pipefail"])
    return True


def _exit_on_failure(document: Document, hop: Hop) -> bool:
    if document[hop.line].strip() != hop.text or hop.text.endswith(("\\", ";")) or " #" in hop.text:
        return False
    document[hop.line] = f"{document[hop.line].rstrip()} || exit 1"
    return True


def _make_phony(document: Document, hop: Hop) -> bool:
    makefile.make_phony(document, document[hop.line].partition(":")[0].strip())
    return True


_MENDS: dict[LostBy, Callable[[Document, Hop], bool]] = {
    LostBy.FALLBACK: _drop_fallback,
    LostBy.DASH_PREFIX: _drop_prefix,
    LostBy.PIPE: _set_pipefail,
    **dict.fromkeys(
        (LostBy.LATER_EXIT, LostBy.NO_ERREXIT, LostBy.ERREXIT_SUSPENDED, LostBy.NOT_LAST), _exit_on_failure
    ),
    LostBy.NOT_PHONY: _make_phony,
}
