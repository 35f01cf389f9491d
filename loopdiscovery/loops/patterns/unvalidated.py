"""`unvalidated-intervention`: a change is in the ledger, and no comparable later window has judged it.

Pending means unknown. It is never described as a regression, and an entry with any result is not this pattern.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import (
    Pattern,
    PatternMatch,
)
from loopdiscovery.model.candidates import CandidateAsset, ClaimType, PatternId, Stage
from loopdiscovery.model.places import LEDGER_PATH
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import (
    Confidence,
)


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    signatures = {dossier.loop.id: dossier.loop.signature for dossier in seen.dossiers}
    for entry in (one.entry for one in seen.interventions if one.is_pending):
        owner = entry.owner
        yield PatternMatch(
            signature=signatures.get(entry.loop, f"intervention {entry.loop}"),
            behavior=Reason("pattern.no-result-yet", path=owner.path, title=entry.title),
            loop=entry.loop,
            about=owner,
            proposed=owner,
            asset=CandidateAsset(kind=owner.kind.label, ref=owner.path, update_evidence_refs=(f"ledger:{entry.loop}",)),
            intervention=PATTERN.intervention(owner.path),
            refs=(LEDGER_PATH,),
            confidence=Confidence.MEDIUM,
        )


PATTERN = Pattern(
    id=PatternId.UNVALIDATED_INTERVENTION,
    claim=ClaimType.READINESS,
    stage=Stage.EVALUATE,
    guardrails=("guardrails-intervention-declared",),
    standing=Standing.UNPROVEN,
    harm=Harm.SLIGHT,
    detect=_detect,
    need=(lambda match: bool(match.signal.asset and not match.signal.asset.outcome_evidence_refs)),
)
