"""`recurring-correction`: people correct agents in the same way in independent tasks.

Only a review or another system can tell that two corrections mean the same, so failed checks never count.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.named import declared_asset
from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Detection,
    Pattern,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.words import (
    Decision,
)
from loopdiscovery.sources.sessions.episode import SignalKind


def _detect(seen: Observations) -> Iterator[Detection]:
    for dossier in seen.dossiers:
        matches = tuple(
            match
            for match in dossier.matches
            if match.signal.kind is SignalKind.CORRECTION
            or (match.signal.kind is SignalKind.BLOCK and match.signal.false_positive)
        )
        if len(matches) >= FEWEST_EPISODES:
            owner, asset = declared_asset(matches, seen)
            found = of_loop(dossier, f"{dossier.loop.title}, in {len(matches)} tasks")
            yield found._replace(matches=matches, about=owner, asset=asset)


PATTERN = Pattern(
    id=PatternId.RECURRING_CORRECTION,
    claim=ClaimType.OPPORTUNITY,
    stage=Stage.GENERALIZE,
    cause="the correction stays in the task where it was made",
    intervention="State the correction once, in {owner}",
    metric="the share of tasks that need the correction",
    guardrails=("tasks that apply it where it does not belong", "tokens that unrelated tasks spend"),
    stop_or_revert="Narrow or remove it if the correction is still needed, or agents apply it to other work",
    decision=Decision.EXTEND,
    worth=52,
    detect=_detect,
)
