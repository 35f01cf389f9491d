"""Runs a loop's command before the push: from an agent's Hook, from a Git hook, or by a line in the guide."""

from loopdiscovery.actions.drafts.editing.markdown import code
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.check import new_check
from loopdiscovery.actions.drafts.gates.lookup import gate_at
from loopdiscovery.actions.drafts.gates.new_check import add_to
from loopdiscovery.actions.drafts.hook_formats import at_root, format_for, register
from loopdiscovery.actions.drafts.new_line import add_line
from loopdiscovery.assets.checks.main_tools import launcher
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.tools.command import Context

# Each leaves alone a file that the project's settings exclude.
_ONE_FILE = {
    "prettier": ("javascript", "prettier --write"),
    "biome format": ("javascript", "biome format --write --no-errors-on-unmatched"),
    "biome check": ("javascript", "biome format --write --no-errors-on-unmatched"),
    "ruff format": ("python", "ruff format --force-exclude"),
    "gofmt": ("go", "gofmt -w"),
}


def draft(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    owner = dossier.loop.proposed_owner
    assert owner is not None
    check = new_check(dossier.loop.commands[0], survey)
    if owner.kind is AssetKind.HOOK:
        host = format_for(owner.path)
        one_file = None if host.is_flat else _for_the_edited_file(check.from_root, survey)
        register(host, patch, host.after_tool, host.edit_tools, at_root(host, one_file or check.from_root))
        patch.notes.append(Reason("earlier.needs-jq" if one_file else "draft.may-be-slow"))
    elif owner.kind is AssetKind.RULE:
        add_line(patch, owner.path, Reason("earlier.line", command=code(check.from_root)), survey)
    elif gate := gate_at(Place(owner.path, owner.line or 0), survey):
        add_to(patch, [check], gate, 0, survey)
    else:
        raise NoDraftError(Reason("earlier.no-git-hooks"))


def _for_the_edited_file(fixer: str, survey: Survey) -> str | None:
    """A fixer that runs one plain formatter over everything can be given a single file instead."""
    leaves = [leaf for leaf in survey.expander.expand(fixer, Context(path="", line=1)) if not leaf.activity.is_chore]
    uses = [leaf.use for leaf in leaves if leaf.use.key in _ONE_FILE]
    if not uses or len({use.key for use in uses}) > 1:
        return None
    language, command = _ONE_FILE[uses[0].key]
    plain = {".", "./", "--cache", *uses[0].entry.write.split()}
    if not all(plain.issuperset(use.args) for use in uses):
        return None
    kinds = "|".join(f'"$PWD"/*{suffix}' for suffix in uses[0].entry.suffixes.split())
    run = launcher(language, "", survey.snapshot) + command
    return f'f=$(jq -r .tool_input.file_path) && case "$f" in {kinds}) {run} "$f";; esac'
