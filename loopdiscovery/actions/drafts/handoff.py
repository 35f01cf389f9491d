"""What `explain` adds to the evidence: the card, and a patch or the reason that there is none."""

from loopdiscovery.actions.drafts.card import card_for
from loopdiscovery.actions.drafts.registry import draft_patch
from loopdiscovery.actions.drafts.rehearsal import rehearse, rehearse_quickly
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.card import Card, Draft
from loopdiscovery.model.reasons import Reason, Say
from loopdiscovery.model.words import Decision
from loopdiscovery.syntax.editing.document import CannotEditError

_CHANGES_A_FILE = (Decision.CREATE, Decision.EXTEND, Decision.REPAIR)


def expand(dossier: Dossier, survey: Survey, say: Say) -> tuple[Card | None, Draft]:
    loop = dossier.loop
    if loop.decision not in _CHANGES_A_FILE or loop.proposed_owner is None:
        return None, Draft(reason=Reason("draft.no-change", decision=loop.decision))
    try:
        patch = draft_patch(dossier, survey, say)
        rehearse(patch, dossier, survey)
    except CannotEditError as refusal:
        return card_for(dossier, loop.proposed_owner, survey), Draft(reason=refusal.reason)
    paths = tuple(after.path for _, after in patch.changes())
    draft = Draft(patch=str(patch), paths=paths, notes=tuple(dict.fromkeys(patch.notes)))
    return card_for(dossier, loop.proposed_owner, survey, patch.checks), draft


def has_draft(dossier: Dossier, survey: Survey, say: Say) -> bool:
    if dossier.loop.decision not in _CHANGES_A_FILE:
        return False
    try:
        rehearse_quickly(draft_patch(dossier, survey, say), dossier, survey)
    except CannotEditError:
        return False
    return True
