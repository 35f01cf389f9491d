"""What the ledger's results mean for loops, assets and patterns. Nothing else sets `outcome-supported`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.observations import OpenIntervention
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.ledger import Direction, Evaluation, Outcome, Resolution
from loopdiscovery.model.loops import Coverage, Evidence, Owner
from loopdiscovery.model.words import Decision, EvidenceState, Role
from loopdiscovery.stores.ledger import LEDGER


def with_ledger(analysis: Analysis, ledger: tuple[Evaluation, ...]) -> Analysis:
    dossiers, assets = _with_outcomes(analysis.dossiers, analysis.assets, ledger if analysis.episodes else ())
    return replace(analysis, dossiers=dossiers, assets=assets, ledger=ledger, interventions=_open_interventions(ledger))


def _open_interventions(evaluations: Iterable[Evaluation]) -> tuple[OpenIntervention, ...]:
    return tuple(
        OpenIntervention(loop=entry.loop, owner=entry.owner, outcome=one.outcome, title=entry.title, place=LEDGER.path)
        for one in evaluations
        if (entry := one.entry).closed is None
    )


def _with_outcomes(
    dossiers: list[Dossier], assets: tuple[Asset, ...], evaluations: Iterable[Evaluation]
) -> tuple[list[Dossier], tuple[Asset, ...]]:
    """Of several changes to one loop, the last that was made speaks for it."""
    made = (one for one in evaluations if one.entry.resolution is not Resolution.ABANDONED)
    latest = {one.entry.loop: one for one in sorted(made, key=lambda one: one.entry.changed_at)}
    supported = {
        loop: one
        for loop, one in latest.items()
        if one.outcome is Outcome.SUPPORTED and one.entry.resolution is not Resolution.REVERTED
    }
    owners = {loop: _asset_of(one.entry.owner, assets) for loop, one in supported.items()}
    return (
        [
            _borne_out(one, supported[key], owners[key]) if (key := one.loop.id) in supported else one
            for one in dossiers
        ],
        tuple(
            replace(one, observed=EvidenceState.OUTCOME_SUPPORTED) if one in owners.values() else one for one in assets
        ),
    )


def _asset_of(owner: Owner, assets: Sequence[Asset]) -> Asset | None:
    """In a file of several assets, only one that is named by its line: its neighbours earned nothing."""
    found = [one for one in assets if owner.path in (one.path, *one.aliases) and one.kind is owner.kind]
    return next((one for one in found if len(found) == 1 or one.line == owner.line), None)


def _borne_out(dossier: Dossier, evaluation: Evaluation, asset: Asset | None) -> Dossier:
    """Old transcripts still show a loop that has ended, and it must not be handed off again."""
    loop, primary, owner = dossier.loop, evaluation.primary, evaluation.entry.owner
    note = f"ledger entry {evaluation.entry.id}: {primary.before} tasks before, {primary.after} after"
    loop = replace(
        loop,
        coverage=replace(loop.coverage, observed=EvidenceState.OUTCOME_SUPPORTED),
        since=note,
        evidence=(*loop.evidence, Evidence(role=Role.SUPPORTING, path=LEDGER.path, note=note)),
    )
    has_ended = primary.name == "recurrence" and primary.direction is Direction.FALL and primary.after.hits <= 1
    if has_ended and asset and not dossier.findings:
        loop = replace(
            loop,
            decision=Decision.COVERED,
            coverage=Coverage(asset.configured, EvidenceState.OUTCOME_SUPPORTED),
            current_owner=owner,
            proposed_owner=None,
            priority_score=0,
            gap="",
            action=f"Keep {owner}",
        )
    return replace(dossier, loop=loop)
