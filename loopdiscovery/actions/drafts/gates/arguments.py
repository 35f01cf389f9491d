"""Give a command that CI already runs the paths, or the flag, that it lacks, or take one away."""

import posixpath
import shlex

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.rewritten_files import replace_at
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.tools.command import Command

_MOST_PATHS = 6
_TAKE_NO_PATHS = ("tsc", "tsgo", "vue-tsc", "cargo")


def lists_paths(part: Part) -> bool:
    """CI runs the tool in the check's own folder, and it is a list of paths that leaves some out."""
    leaf = part.gate_leaf
    is_listed = leaf is not None and leaf.cwd == part.leaf.cwd and leaf.use.key == part.key and part.activity.is_static
    return is_listed and len(part.missed) <= _MOST_PATHS and part.leaf.tool not in _TAKE_NO_PATHS


def add_paths(patch: Patch, part: Part, survey: Survey) -> None:
    leaf = part.gate_leaf
    assert leaf is not None
    paths = [posixpath.relpath(f"/{path}", f"/{leaf.cwd}") for path in part.missed]
    if not any(survey.snapshot.exists(posixpath.join(leaf.cwd, arg.removesuffix("/..."))) for arg in leaf.args):
        raise NoDraftError(Reason("draft.words-elsewhere", place=leaf.chain[-1].place))
    if any("{{" in path or not path.isprintable() for path in paths):
        raise NoDraftError(Reason("draft.template-name"))
    as_packages = any(arg.endswith("/...") for arg in leaf.args)
    _rewrite(patch, leaf, f"{_written(leaf)} {shlex.join(f'./{path}/...' if as_packages else path for path in paths)}")


def add_flags(patch: Patch, part: Part, survey: Survey) -> None:
    leaf, flags = part.gate_leaf, " ".join(part.flags)
    assert leaf is not None
    written = _written(leaf)
    if leaf.tool == "go":  # its flags come before the packages
        _rewrite(patch, leaf, written.replace("go test", f"go test {flags}", 1))
    else:  # Cargo passes on what follows `--`
        _rewrite(patch, leaf, f"{written}{' --' * (leaf.tool == 'cargo' and '--' not in leaf.args)} {flags}")
    patch.notes.append(Reason("draft.run-it-first", commands=(part.check_command,)))


def drop_flags(patch: Patch, part: Part, survey: Survey) -> None:
    assert part.gate_leaf is not None
    place = part.gate_leaf.chain[-1].place
    for flag in part.flags:
        if f" {flag}" not in patch.edit(place.path)[place.line]:
            raise NoDraftError(Reason("draft.words-elsewhere", place=place))
        replace_at(patch, place, f" {flag}", "")
    patch.notes.append(Reason("draft.run-it-first", commands=(part.check_command,)))


def _written(leaf: Command) -> str:
    return shlex.join((leaf.tool, *leaf.args))


def _rewrite(patch: Patch, leaf: Command, command: str) -> None:
    hop = leaf.chain[-1]
    if not hop.text.endswith(_written(leaf)) or _written(leaf) not in patch.edit(hop.path)[hop.line]:
        raise NoDraftError(Reason("draft.words-elsewhere", place=hop.place))
    replace_at(patch, hop.place, _written(leaf), command)
