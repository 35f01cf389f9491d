"""From counts to an outcome. Three things would flatter a change, and each is paid for here.

A loop is declared because its baseline looked bad, so the claim sets aside the tasks that made it a loop, and shares
its error rate among the loops that might have been chosen. People look again and again at a growing window, so the
claim is tested only at five fixed sizes, with a fifth of 5% each. Work drifts, so tasks are compared within their kind.
"""

from collections.abc import Sequence
from typing import NamedTuple

from loopdiscovery.actions.ledger.statistics import Pair, exact_test, interval, total
from loopdiscovery.actions.ledger.task_mix import Mark, judge_mix, paired
from loopdiscovery.model.ledger import Comparison, Count, Difference, Direction, GuardrailState, Outcome
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES

LOOKS = (10, 20, 40, 100, 300)
FEWEST_TASKS = LOOKS[0]
_LEVEL = 0.05
_LEVEL_OF_A_LOOK = _LEVEL / len(LOOKS)
_MUCH_WORSE = 0.25


class Verdict(NamedTuple):
    outcome: Outcome
    reason: Reason
    difference: Difference | None = None
    task_mix: str = ""


def judge(
    baseline: Sequence[Count], later: Sequence[Mark], direction: Direction, rivals: int, turnovers: float
) -> Verdict:
    """What the primary metric shows by itself. `later` is oldest first.

    Once a host prunes the first later tasks, the window slides, and each of its `turnovers` is a fresh try at the
    same test. The level falls with their square, so that all the tries together stay bounded.
    """
    if (earlier := total(baseline).tasks) < FEWEST_TASKS:
        return Verdict(Outcome.PENDING, Reason("ledger.few-earlier", tasks=earlier, needed=FEWEST_TASKS))
    if len(later) < FEWEST_TASKS:
        return Verdict(Outcome.PENDING, Reason("ledger.few-later", tasks=len(later), needed=FEWEST_TASKS, unreadable=0))
    strata = paired(baseline, later)
    mix = judge_mix(strata)
    if not mix.is_comparable:
        return Verdict(Outcome.PENDING, Reason("ledger.other-work", shift=mix.description), task_mix=mix.description)
    change = difference(strata)
    gain = _gain(change, direction)
    level = _LEVEL_OF_A_LOOK / (1 + turnovers) ** 2
    if gain < 0 and change.p_value <= level:
        outcome, reason = Outcome.REGRESSING, Reason("ledger.wrong-way", direction=direction)
    elif gain == 0 or change.p_value > _LEVEL:
        outcome, reason = Outcome.UNCHANGED, Reason("ledger.chance")
    elif gain < 0:
        outcome, reason = Outcome.UNCHANGED, Reason("ledger.slightly-worse")
    elif _is_borne_out(baseline, later, direction, level / rivals):
        outcome, reason = Outcome.SUPPORTED, Reason("ledger.borne-out")
    else:
        upcoming = next((look for look in LOOKS if look > len(later)), None)
        outcome, reason = Outcome.IMPROVING, Reason("ledger.unlucky-baseline", next_look=upcoming)
    return Verdict(outcome, reason, change, mix.description)


def guarded(comparison: Comparison) -> Comparison:
    """A guardrail with its state. Its test is not corrected, since here the costly error is to miss harm."""
    if min(comparison.before.tasks, comparison.after.tasks) < FEWEST_TASKS:
        return replace(comparison, state=GuardrailState.UNMEASURABLE)
    change = difference([(comparison.before, comparison.after)])
    loss = -_gain(change, comparison.direction)
    if loss > 0 and change.p_value <= _LEVEL:
        state = GuardrailState.WORSE
    else:
        state = GuardrailState.DOUBTFUL if loss >= _MUCH_WORSE else GuardrailState.HELD
    return replace(comparison, difference=change, state=state)


def objections(guardrails: Sequence[Comparison]) -> list[Reason]:
    """What forbids the claim, whatever the primary metric shows."""
    found = [
        Reason(f"ledger.guardrail-{one.state}", name=one.name)
        for one in guardrails
        if one.state is not GuardrailState.HELD
    ]
    return found if guardrails else [Reason("ledger.no-guardrail")]


def difference(strata: Sequence[Pair]) -> Difference:
    before, after = (total(window) for window in zip(*strata, strict=True))
    low, high = interval(before, after)
    p_value = exact_test(strata, Direction.RISE if after.rate > before.rate else Direction.FALL)
    return Difference(
        estimate=round(after.rate - before.rate, 4),
        low=round(low, 4),
        high=round(high, 4),
        p_value=float(f"{p_value:.3g}"),
    )


def _gain(change: Difference, direction: Direction) -> float:
    return change.estimate if direction is Direction.RISE else -change.estimate


def _is_borne_out(baseline: Sequence[Count], later: Sequence[Mark], direction: Direction, level: float) -> bool:
    """At the last fixed size that was reached, and still over all the later tasks, so that a relapse undoes it."""
    look = max(look for look in LOOKS if look <= len(later))
    fair = _without_the_first_sightings(baseline, direction)
    return all(exact_test(paired(fair, tasks), direction) <= level for tasks in (later[:look], later))


def _without_the_first_sightings(baseline: Sequence[Count], direction: Direction) -> list[Count]:
    """However rare a thing is, a baseline in which it is a loop has it twice."""
    is_hit_bad = direction is Direction.FALL

    def bad(count: Count) -> int:
        return count.hits if is_hit_bad else count.tasks - count.hits

    counts = list(baseline)
    for _ in range(MIN_EPISODES):
        if bad(worst := max(counts, key=bad)):
            counts[counts.index(worst)] = Count(worst.hits - is_hit_bad, worst.tasks - 1, worst.kind)
    return counts
