"""`unvalidated-intervention`: a change is in the ledger, and no comparable later window has judged it.

Pending means unknown. It is never described as a regression, and an entry with any result is not this pattern.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import (
    Detection,
    Need,
    Pattern,
)
from loopdiscovery.model.candidates import CandidateAsset, ClaimType, PatternId, Stage
from loopdiscovery.model.words import (
    Confidence,
    Decision,
)


def _detect(seen: Observations) -> Iterator[Detection]:
    signatures = {dossier.loop.id: dossier.loop.signature for dossier in seen.dossiers}
    for entry in seen.interventions:
        if entry.is_pending:
            subject = f" for “{entry.title}”" if entry.title else ""
            yield Detection(
                signature=signatures.get(entry.loop, f"intervention {entry.loop}"),
                behavior=f"The change to {entry.owner.path}{subject} has no comparable later result yet",
                loop=entry.loop,
                about=entry.owner,
                proposed=entry.owner,
                asset=CandidateAsset(
                    kind=entry.owner.kind.label,
                    ref=entry.owner.path,
                    update_evidence_refs=(f"ledger:{entry.loop}",),
                ),
                intervention=PATTERN.intervention.format(owner=entry.owner.path),
                refs=(entry.place or f"ledger:{entry.loop}",),
                confidence=Confidence.MEDIUM,
            )


PATTERN = Pattern(
    id=PatternId.UNVALIDATED_INTERVENTION,
    claim=ClaimType.READINESS,
    stage=Stage.EVALUATE,
    cause="too few comparable tasks have been read since the change",
    intervention="Keep {owner} as it is, and run `loopdiscovery ledger evaluate` after more tasks",
    metric="the metric that the intervention declared",
    guardrails=("the guardrails that the intervention declared",),
    stop_or_revert="Revert by the intervention's own rule, and only once a comparable window has a result",
    decision=Decision.NEEDS_EVIDENCE,
    detect=_detect,
    need=Need(
        "an asset with no `outcomeEvidenceRefs`",
        lambda match: bool(match.signal.asset and not match.signal.asset.outcome_evidence_refs),
    ),
)
