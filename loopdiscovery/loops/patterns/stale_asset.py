"""`stale-or-conflicting-asset`: guidance says what the repository, or every try at obeying it, shows to be false.

Age shows nothing: there is always a comparison behind it.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    OPTIONAL_KINDS,
    Pattern,
    PatternMatch,
    asset_of,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import (
    Decision,
)


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    drifts = {drift.finding: drift for drift in seen.survey.drifts if not drift.copy_of}
    for dossier in seen.dossiers:
        loop, owner = dossier.loop, dossier.loop.current_owner
        found = [drifts[finding] for finding in dossier.findings if finding in drifts]
        is_failing = loop.decision is Decision.REPAIR and any(
            match.signal.kind in ("failure", "missing-skill") for match in dossier.matches
        )
        if owner and is_failing and owner.kind in OPTIONAL_KINDS:
            truth = (f"episode:{match.episode.id}" for match in dossier.matches[-FEWEST_EPISODES:])
            behavior = Reason("pattern.in-tasks", what=loop.gap, tasks=len(dossier.matches))
            yield of_loop(dossier, behavior)._replace(asset=asset_of(owner, truth=truth), causes=())
        elif owner and found:
            first = found[0].finding
            place = Place(first.path, first.line)
            behavior = Reason("pattern.at", place=place, message=first.message, more=len(found) - 1)
            yield of_loop(dossier, behavior)._replace(
                matches=(),
                asset=asset_of(owner, truth=(f"finding:{drift.finding.id}" for drift in found)),
                causes=(),
            )


PATTERN = Pattern(
    id=PatternId.STALE_OR_CONFLICTING_ASSET,
    claim=ClaimType.READINESS,
    stage=Stage.MAINTAIN,
    guardrails=("new-findings-same-file", "tasks-lose-guidance-right"),
    standing=Standing.AT_FAULT,
    harm=Harm.MISLEADING,
    detect=_detect,
    need=(lambda match: bool(match.signal.asset and match.signal.asset.current_truth_refs)),
)
