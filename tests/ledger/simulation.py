"""Teams that declare their worst loop and keep evaluating it. `python -m tests.ledger.simulation` prints the rates."""

import random
from dataclasses import dataclass

from loopdiscovery.actions.ledger.task_mix import Mark, by_kind
from loopdiscovery.actions.ledger.verdict import judge
from loopdiscovery.model.ledger import Direction, Outcome


@dataclass(frozen=True)
class World:
    rate: float
    later_rate: float | None = None  # None: the change does nothing
    loops: int = 1
    baseline: int = 30
    later: int = 120
    waits_for_a_burst: bool = False  # declares as soon as three of five tasks show it
    later_share: float | None = None  # of the only kind of task that shows it, which was 0.8 before
    kept: int | None = None  # only this many of the newest later transcripts survive


NO_EFFECT = {
    "common loop": World(0.5),
    "rare loop": World(0.01, baseline=10, later=320),
    "worst of twenty loops": World(0.2, loops=20),
    "worst of twenty rare loops": World(0.03, loops=20, baseline=15, later=320),
    "declared after a burst": World(0.2, baseline=10, waits_for_a_burst=True),
    "work moves elsewhere": World(0.8, baseline=100, later_share=0.5),
    "later transcripts are pruned": World(0.5, baseline=100, later=320, kept=40),
}
EFFECT = {
    "80% to 10%, 20 later tasks": World(0.8, 0.1, later=20),
    "60% to 10%, 40 later tasks": World(0.6, 0.1, later=40),
    "the same, worst of five loops": World(0.6, 0.1, loops=5, later=40),
    "30% to none, 40 later tasks": World(0.3, 0.0, later=40),
}


def outcomes(world, rng, every=5):
    """Every outcome that one team sees."""

    def task(rate, share):
        is_exposed = world.later_share is None or rng.random() < share
        return Mark("code" if is_exposed else "docs", is_exposed and rng.random() < rate)

    def hits(marks):
        return sum(mark.is_hit for mark in marks)

    found = []
    while not found:
        baselines = [[task(world.rate, 0.8) for _ in range(world.baseline)] for _ in range(world.loops)]
        found = [marks for marks in baselines if hits(marks) >= 2]
    worst = max(found, key=hits)
    while world.waits_for_a_burst and hits(worst[-5:]) < 3:
        worst.append(task(world.rate, 0.8))
    rate = world.rate if world.later_rate is None else world.later_rate
    baseline, later = by_kind(worst), [task(rate, world.later_share) for _ in range(world.later)]
    kept = world.kept or world.later
    windows = ((max(0, end - kept), end) for end in range(every, world.later + 1, every))
    return {judge(baseline, later[at:end], Direction.FALL, len(found), at / kept).outcome for at, end in windows}


def shares(world, runs, every=5):
    """The share of teams that ever see each outcome."""
    rng = random.Random(7)
    seen = [outcomes(world, rng, every) for _ in range(runs)]
    return {outcome: sum(outcome in one for one in seen) / runs for outcome in Outcome}


if __name__ == "__main__":
    for name, world in (NO_EFFECT | EFFECT).items():
        seen = shares(world, 1000)
        print(f"{name:32} claimed {seen[Outcome.SUPPORTED]:6.1%}   regressing {seen[Outcome.REGRESSING]:5.1%}")
