"""Runs a loop's command before the push: from an agent's Hook, from a Git hook, or by a line in the guide."""

from loopdiscovery.actions.drafts.editing.markdown import code
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.check import new_check
from loopdiscovery.actions.drafts.gates.lookup import gate_at
from loopdiscovery.actions.drafts.gates.new_check import add_to
from loopdiscovery.actions.drafts.hook_formats import at_root, format_for, register
from loopdiscovery.actions.drafts.rule_line import add_line
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind


def draft(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    owner = dossier.loop.proposed_owner
    assert owner is not None
    check = new_check(dossier.loop.commands[0], survey)
    if owner.kind is AssetKind.HOOK:
        host = format_for(owner.path)
        register(host, patch, host.after_tool, host.edit_tools, at_root(host, check.from_root))
        patch.notes.append(Reason("draft.may-be-slow"))
    elif owner.kind is AssetKind.RULE:
        add_line(patch, owner.path, Reason("earlier.line", command=code(check.from_root)), survey)
    elif gate := gate_at(Place(owner.path, owner.line or 0), survey):
        add_to(patch, [check], gate, 0, survey)
    else:
        raise NoDraftError(Reason("earlier.no-git-hooks"))
