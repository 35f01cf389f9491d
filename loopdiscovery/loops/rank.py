"""The order of loops: by what it costs to leave one alone, then by confidence, then by the smaller edit."""

from collections.abc import Iterable

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.loops import Cost
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.words import Confidence, Decision

MAX_HANDOFFS = 3

_TIERS = {
    Harm.REWORK: 1,
    Harm.FRICTION: 1,
    Harm.HOLE: 2,
    Harm.CHORE: 3,
    Harm.UNUSABLE: 3,
    Harm.UNRUN_CHECK: 3,
    Harm.MISLEADING: 4,
    Harm.DEAD_REFERENCE: 5,
    Harm.SMALL: 5,
}
_LAST_TIER = 5
# Friction is a real cost once its tasks, taken together, lost this much time or made this many calls in vain.
_REAL_MS = 5 * 60_000
_REAL_CALLS = 15
_MINUTES_MS = 2 * 60_000  # however many calls it took, less than this is a matter of seconds
_SMALLEST_EDIT_FIRST = (Decision.TRY_EXISTING, Decision.REPAIR, Decision.EXTEND, Decision.CREATE)
_TIER_WIDTH = 20
_MOST_FOR_WEIGHT = 9


def tier_of(proposal: Proposal, cost: Cost | None, *, is_observed: bool) -> int | None:
    """None for a loop that takes no slot."""
    if not proposal.asks_for_action:
        return None
    if proposal.harm is Harm.FRICTION and not (is_observed and cost and _is_real(cost)):
        return _TIERS[Harm.MISLEADING if proposal.standing is Standing.AT_FAULT else Harm.SMALL]
    return _TIERS[proposal.harm]


def _is_real(cost: Cost) -> bool:
    took_minutes = cost.active_ms is None or cost.active_ms >= _MINUTES_MS
    return (cost.active_ms or 0) >= _REAL_MS or ((cost.tool_calls or 0) >= _REAL_CALLS and took_minutes)


def priority_of(tier: int | None, confidence: Confidence, weight: int) -> int:
    """The tier, the confidence and the doublings of the weight, as one number from 0 to 100."""
    if tier is None:
        return 0
    is_sure = confidence is Confidence.HIGH
    doublings = min(max(weight, 0).bit_length(), _MOST_FOR_WEIGHT)
    return (_LAST_TIER - tier) * _TIER_WIDTH + (_MOST_FOR_WEIGHT + 1) * is_sure + doublings + 1


def ranked(dossiers: Iterable[Dossier]) -> list[Dossier]:
    def order(dossier: Dossier) -> tuple[int, int, int, str]:
        loop = dossier.loop
        edit = (*_SMALLEST_EDIT_FIRST, loop.decision).index(loop.decision)
        return -loop.priority_score, -len(dossier.matches), edit, loop.id

    return sorted(dossiers, key=order)


def handoffs(dossiers: list[Dossier]) -> list[Dossier]:
    return [dossier for dossier in dossiers[:MAX_HANDOFFS] if dossier.loop.tier]
