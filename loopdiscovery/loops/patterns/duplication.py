"""`cross-asset-duplication-or-contradiction`: two hand-kept assets serve one task, and repeat or oppose each other.

They share a route when they are one Skill or Rule under two hosts or folders. Similar wording alone is not enough.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import (
    Pattern,
    PatternMatch,
    asset_of,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    copies = {drift.finding: drift for drift in seen.survey.drifts if drift.copy_of}
    for dossier in seen.dossiers:
        found = [copies[finding] for finding in dossier.findings if finding in copies]
        if found and (owner := dossier.loop.current_owner):
            first = found[0].finding
            behavior = Reason("pattern.copies", path=first.path, message=first.message, more=len(found) - 1)
            asset = asset_of(owner, truth=(drift.copy_of for drift in found))
            yield of_loop(dossier, behavior)._replace(asset=asset, causes=())


PATTERN = Pattern(
    id=PatternId.DUPLICATION_OR_CONTRADICTION,
    claim=ClaimType.READINESS,
    stage=Stage.MAINTAIN,
    guardrails=("hosts-no-longer-load",),
    standing=Standing.AT_FAULT,
    harm=Harm.MISLEADING,
    detect=_detect,
    need=(
        lambda match: (
            bool(match.signal.asset and match.signal.asset.current_truth_refs)
            and match.signal.signature.trigger != "unavailable"
        )
    ),
)
