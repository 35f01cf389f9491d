"""An exact test and an interval for two rates. SciPy has both, and takes longer to import than a whole run."""

from collections import defaultdict
from collections.abc import Iterable
from math import exp, hypot, lgamma, sqrt

from loopdiscovery.model.ledger import Count, Direction

Pair = tuple[Count, Count]  # before and after

_Z_95 = 1.959964
_NEGLIGIBLE = 1e-18


def total(counts: Iterable[Count]) -> Count:
    parts = list(counts)
    return Count(sum(part.hits for part in parts), sum(part.tasks for part in parts))


def exact_test(strata: Iterable[Pair], direction: Direction) -> float:
    """The chance of a move this far if, within each stratum, the change made no difference.

    For one stratum this is Fisher's one-sided test, and for several the exact Cochran-Mantel-Haenszel test.
    """
    chances, seen = {0: 1.0}, 0
    for before, after in strata:
        summed: dict[int, float] = defaultdict(float)
        for more, chance in _later_hits(before, after).items():
            for hits, so_far in chances.items():
                summed[hits + more] += chance * so_far
        chances, seen = summed, seen + after.hits
    sign = 1 if direction is Direction.RISE else -1
    return min(1.0, sum(chance for hits, chance in chances.items() if sign * (hits - seen) >= 0))


def interval(before: Count, after: Count) -> tuple[float, float]:
    """Newcombe's 95% interval for the later rate less the earlier."""
    (before_low, before_high), (after_low, after_high) = _wilson(before), _wilson(after)
    change = after.rate - before.rate
    return (
        change - hypot(after.rate - after_low, before_high - before.rate),
        change + hypot(after_high - after.rate, before.rate - before_low),
    )


def _later_hits(before: Count, after: Count) -> dict[int, float]:
    """The hypergeometric distribution: how many of all the hits would fall in the later window by chance."""
    hits = before.hits + after.hits
    ways = _log_choose(before.tasks + after.tasks, hits)
    return {
        later: chance
        for later in range(max(0, hits - before.tasks), min(hits, after.tasks) + 1)
        if (chance := exp(_log_choose(after.tasks, later) + _log_choose(before.tasks, hits - later) - ways))
        > _NEGLIGIBLE
    }


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def _wilson(count: Count) -> tuple[float, float]:
    centre = count.hits + _Z_95**2 / 2
    spread = _Z_95 * sqrt(count.hits * (1 - count.rate) + _Z_95**2 / 4)
    return (centre - spread) / (count.tasks + _Z_95**2), (centre + spread) / (count.tasks + _Z_95**2)
