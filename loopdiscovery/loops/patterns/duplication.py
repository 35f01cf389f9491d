"""`cross-asset-duplication-or-contradiction`: two hand-kept assets serve one task, and repeat or oppose each other.

They share a route when they are one Skill or Rule under two hosts or folders. Similar wording alone is not enough.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import (
    Detection,
    Need,
    Pattern,
    asset_of,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.syntax.plain_text import counted


def _detect(seen: Observations) -> Iterator[Detection]:
    copies = {drift.finding: drift for drift in seen.survey.drifts if drift.copy_of}
    for dossier in seen.dossiers:
        found = [copies[finding] for finding in dossier.findings if finding in copies]
        if found and (owner := dossier.loop.current_owner):
            first = found[0].finding
            more = f" (and {counted(len(found) - 1, 'more copy', 'more copies')})" if found[1:] else ""
            asset = asset_of(owner, truth=(drift.copy_of for drift in found))
            yield of_loop(dossier, f"{first.path}: {first.message}{more}")._replace(asset=asset, causes=())


PATTERN = Pattern(
    id=PatternId.DUPLICATION_OR_CONTRADICTION,
    claim=ClaimType.READINESS,
    stage=Stage.MAINTAIN,
    cause="one piece of guidance is kept by hand in two places",
    intervention="Keep one source, and make {owner} point to it",
    metric="the number of assets that answer the same task",
    guardrails=("hosts that no longer load the guidance",),
    stop_or_revert="Restore the copy if one of its hosts cannot follow the link or import",
    worth=44,
    detect=_detect,
    need=Need(
        "an asset with the other one in `currentTruthRefs`, and the task that both match as its `trigger`",
        lambda match: (
            bool(match.signal.asset and match.signal.asset.current_truth_refs)
            and match.signal.signature.trigger != "unavailable"
        ),
    ),
)
