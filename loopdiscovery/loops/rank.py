"""The order of loops, and which of them are worth a slot."""

from collections.abc import Iterable

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.words import Decision

MAX_HANDOFFS = 3
MENDED_WITH_ANOTHER = 20  # the score of a loop that another loop's handoff also closes
_WORTH_A_SLOT = 30
_SMALLEST_EDIT_FIRST = (Decision.TRY_EXISTING, Decision.REPAIR, Decision.EXTEND, Decision.CREATE)


def asks_for_action(dossier: Dossier) -> bool:
    loop = dossier.loop
    is_actionable = loop.decision in _SMALLEST_EDIT_FIRST and loop.proposed_owner is not None
    return is_actionable and not dossier.is_settled and loop.priority_score >= _WORTH_A_SLOT


def ranked(dossiers: Iterable[Dossier]) -> list[Dossier]:
    def order(dossier: Dossier) -> tuple[bool, int, int, str]:
        loop = dossier.loop
        edit = _SMALLEST_EDIT_FIRST.index(loop.decision) if loop.decision in _SMALLEST_EDIT_FIRST else 9
        return not asks_for_action(dossier), -loop.priority_score, edit, loop.id

    return sorted(dossiers, key=order)


def handoffs(dossiers: list[Dossier]) -> list[Dossier]:
    return [dossier for dossier in dossiers[:MAX_HANDOFFS] if asks_for_action(dossier)]
