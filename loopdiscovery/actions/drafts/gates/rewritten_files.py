"""Make a Gate notice what a tool rewrites: run it in check mode, add a diff, or widen the diff that there is."""

import posixpath
import re
import shlex
from dataclasses import replace

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.check import Check, check_for
from loopdiscovery.actions.drafts.gates.new_check import add_to
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import join
from loopdiscovery.syntax.editing import yaml
from loopdiscovery.tools.classifier import check_twin

_MOST_PATHS = 6


def widen(patch: Patch, part: Part, survey: Survey) -> None:
    leaves = (leaf for gate in survey.gates.gates for leaf in gate.leaves if leaf.tool == "git" and leaf.chain)
    diff = next((leaf for leaf in leaves if leaf.chain[-1].place == part.fault_at), None)
    specs = [arg for arg in diff.args[1:] if not arg.startswith("-") and arg != "HEAD"] if diff else []
    line = patch.edit(part.fault_at.path)[part.fault_at.line] if part.fault_at else ""
    written = specs and re.search(rf"""\bgit .*? (["']?){re.escape(specs[-1])}\1(?![\w./*-])""", line)
    if not (diff and written):
        raise NoDraftError(Reason("draft.diff-paths-elsewhere", place=part.fault_at))
    missed = part.missed if len(part.missed) <= _MOST_PATHS else ("",)
    added = [posixpath.relpath(f"/{path}", f"/{diff.cwd}") for path in missed]
    if any("{{" in path or not path.isprintable() for path in added):
        raise NoDraftError(Reason("draft.template-name"))
    replace_at(patch, diff.chain[-1].place, written[0], f"{written[0]} {shlex.join(added)}")
    patch.checks += [part.check_command] if part.check_command else []


def compare(patch: Patch, part: Part, survey: Survey) -> None:
    """A task that contributors also run is left as it is, and the Gate gets a step of its own."""
    gate, leaf = part.gate, part.gate_leaf
    assert gate is not None and leaf is not None
    if any(
        re.match(r"git .*\b(?:commit|push)\b|\S*(?:auto-?commit|autofix|and-commit)", str(each)) for each in gate.leaves
    ):
        raise NoDraftError(Reason("draft.job-commits", job=gate.name))
    hop, use = leaf.chain[-1], leaf.use
    written, twin = shlex.join((leaf.tool, *leaf.args)), check_twin(leaf.tool, leaf.args)
    is_swappable = hop.text == written or (hop.text.endswith(f" {written}") and twin.startswith(leaf.tool))
    if len(leaf.chain) == 1 and twin and is_swappable:
        replace_at(patch, hop.place, written, twin)
        return
    step = next(step for step in gate.steps if leaf in step.leaves)
    has_twin = part.check_command and not part.check_command.endswith("git diff --exit-code")
    if has_twin and (gate.system == "github-actions" or not use.rewrites):
        # It goes first, since it would always pass on files that have just been rewritten.
        add_to(patch, [replace(check_for(part, survey), needs=frozenset())], gate, step.line - 1, survey)
        return
    last = max(each.line for each in gate.steps if any(one.tool == leaf.tool for one in each.leaves))
    files = [path for name in use.entry.files.split() if survey.snapshot.is_file(path := join(leaf.cwd, name) or "")]
    command = shlex.join(["git", "diff", "--exit-code", *(["--", *files] if files else [])])
    unchanged = Check(title=Reason("patch.step-unchanged"), label="git diff", command=command)
    add_to(patch, [unchanged], gate, last, survey)


def replace_at(patch: Patch, place: Place, old: str, new: str) -> None:
    document = patch.edit(place.path)
    if place.path.endswith((".yml", ".yaml")):
        yaml.replace_in_value(document, place.line, old, new)
    elif place.path.endswith((".json", ".toml")) and '"' in new:
        raise NoDraftError(Reason("draft.needs-quotes", place=place))
    else:
        document[place.line] = document[place.line].replace(old, new, 1)
