"""`stale-or-conflicting-asset`: guidance says what the repository, or every try at obeying it, shows to be false.

Age shows nothing: there is always a comparison behind it.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    OPTIONAL_KINDS,
    Detection,
    Need,
    Pattern,
    asset_of,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.words import (
    Decision,
)
from loopdiscovery.syntax.plain_text import counted


def _detect(seen: Observations) -> Iterator[Detection]:
    drifts = {drift.finding: drift for drift in seen.survey.drifts if not drift.copy_of}
    for dossier in seen.dossiers:
        loop, owner = dossier.loop, dossier.loop.current_owner
        found = [drifts[finding] for finding in dossier.findings if finding in drifts]
        is_failing = loop.decision is Decision.REPAIR and any(
            match.signal.kind in ("failure", "missing-skill") for match in dossier.matches
        )
        if owner and is_failing and owner.kind in OPTIONAL_KINDS:
            truth = (f"episode:{match.episode.id}" for match in dossier.matches[-FEWEST_EPISODES:])
            behavior = f"{loop.gap}, in {counted(len(dossier.matches), 'task')}"
            yield of_loop(dossier, behavior)._replace(asset=asset_of(owner, truth=truth), causes=())
        elif owner and found:
            first = found[0].finding
            more = f" (and {len(found) - 1} more)" if found[1:] else ""
            yield of_loop(dossier, f"{first.path}:{first.line}: {first.message}{more}")._replace(
                matches=(),
                asset=asset_of(owner, truth=(f"finding:{drift.finding.id}" for drift in found)),
                causes=(),
            )


PATTERN = Pattern(
    id=PatternId.STALE_OR_CONFLICTING_ASSET,
    claim=ClaimType.READINESS,
    stage=Stage.MAINTAIN,
    cause="nothing compares the guidance with what it describes",
    intervention="Bring {owner} into line with the repository",
    metric="the share of tasks that fail by following it",
    guardrails=("new findings in the same file", "tasks that lose guidance which was still right"),
    stop_or_revert="Restore the text if the repository, and not the guidance, turns out to be wrong",
    worth=48,
    detect=_detect,
    need=Need(
        "an asset with `currentTruthRefs`",
        lambda match: bool(match.signal.asset and match.signal.asset.current_truth_refs),
    ),
)
