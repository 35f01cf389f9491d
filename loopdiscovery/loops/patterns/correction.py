"""`recurring-correction`: people correct agents in the same way in independent tasks.

Only a review or another system can tell that two corrections mean the same, so failed checks never count.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.named import declared_asset
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Pattern,
    PatternMatch,
    of_some_tasks,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.sources.sessions.episode import SignalKind


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    for dossier in seen.dossiers:
        matches = tuple(
            match
            for match in dossier.matches
            if match.signal.kind is SignalKind.CORRECTION
            or (match.signal.kind is SignalKind.BLOCK and match.signal.false_positive)
        )
        if len(matches) >= FEWEST_EPISODES:
            owner, asset = declared_asset(matches, seen)
            yield of_some_tasks(dossier, matches, "pattern.in-some-tasks")._replace(about=owner, asset=asset)


PATTERN = Pattern(
    id=PatternId.RECURRING_CORRECTION,
    claim=ClaimType.OPPORTUNITY,
    stage=Stage.GENERALIZE,
    guardrails=("tasks-apply-not-belong", "tokens-unrelated-tasks-spend"),
    standing=Standing.LACKING,
    harm=Harm.REWORK,
    detect=_detect,
)
