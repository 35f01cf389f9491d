"""Observed loops: what recurs in independent episodes, joined with the repository and with its declared loops."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.observed import duties
from loopdiscovery.loops.observed.clusters import MIN_EPISODES, Cluster, cluster_signals
from loopdiscovery.loops.observed.cores import cores, step_key
from loopdiscovery.loops.observed.exercised import exercised_assets, exercised_controls
from loopdiscovery.loops.observed.failures import rule_on_failure
from loopdiscovery.loops.observed.fixes import rule_on_fix
from loopdiscovery.loops.observed.outliers import costliest_single, rule_on_outlier
from loopdiscovery.loops.observed.procedures import rule_on_procedure
from loopdiscovery.loops.observed.roots import by_root_cause, with_declared
from loopdiscovery.loops.observed.ruling import Ruling, dossier_for
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.observed.skills import rule_on_missing_skill, rule_on_use
from loopdiscovery.loops.observed.supplied import rule_on_block, rule_on_severe_event, rule_on_supplied
from loopdiscovery.loops.observed.workarounds import rule_on_workaround
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.words import EvidenceState
from loopdiscovery.sources.sessions.episode import SignalKind

RULINGS: dict[SignalKind, Callable[[Cluster, Scene], Ruling | None]] = {
    SignalKind.FAILURE: rule_on_failure,
    SignalKind.FAILURE_AND_FIX: rule_on_fix,
    SignalKind.WORKAROUND: rule_on_workaround,
    SignalKind.SKILL_USE: rule_on_use,
    SignalKind.MISSING_SKILL: rule_on_missing_skill,
    SignalKind.BLOCK: rule_on_block,
    SignalKind.SEVERE_EVENT: rule_on_severe_event,
}


def observed_loops(scene: Scene, declared: list[Dossier]) -> list[Dossier]:
    """The declared loops, with what episodes show of each, then those that only episodes show."""
    found = map(_without_sound_blocks, cluster_signals(scene.episodes))
    clusters = [one for one in found if one.count >= MIN_EPISODES or _is_severe(one)]
    # A signal of no kind that names a pattern is given its loop by that pattern.
    clusters = [one for one in clusters if not (one.kind is SignalKind.OTHER and one.signal.pattern)]
    rulings = [(cluster, RULINGS.get(cluster.kind, rule_on_supplied)(cluster, scene)) for cluster in clusters]
    fixers = {step_key(one.signature.procedure) for one in clusters if one.kind is SignalKind.FAILURE_AND_FIX}
    declared, procedures = _share_out_procedures(declared, fixers, scene)
    rulings += [(cluster, rule_on_procedure(cluster, scene)) for cluster in procedures]
    if outlier := costliest_single(scene):
        rulings.append((outlier, rule_on_outlier(outlier, scene)))
    observed = by_root_cause([dossier_for(cluster, ruling, scene) for cluster, ruling in rulings if ruling])
    controls = exercised_controls(scene)
    return with_declared([_counted(duties.with_exercised_control(one, controls)) for one in declared], observed)


def mark_exercised(assets: Iterable[Asset], scene: Scene) -> tuple[Asset, ...]:
    used = exercised_assets(scene)
    return tuple(replace(asset, observed=EvidenceState.EXERCISED) if asset in used else asset for asset in assets)


def _share_out_procedures(
    declared: list[Dossier], fixers: set[str], scene: Scene
) -> tuple[list[Dossier], list[Cluster]]:
    """A core that duties ask for goes to the duty with most of it. One that only mends a check is that fix's loop."""
    runs = {at: run for at, dossier in enumerate(declared) if (run := duties.best_run(dossier, scene))}
    shown = dict(runs)
    procedures = []
    for place in scene.workplaces:
        asked = [{keys for where, keys in duties.runs_of(one.statements, scene) if where is place} for one in declared]
        required = {key for statements in asked for keys in statements for key in keys}
        for core in cores(place):
            holders = [at for at, (where, keys) in runs.items() if where is place and keys <= core]
            if not core <= required | fixers:
                procedures.append(place.cluster(core))
            elif holders:
                shown[max(holders, key=lambda at: (len(runs[at][1]), declared[at].is_settled))] = place, core
    merged = [
        duties.observed(dossier, shown[at][0].cluster(shown[at][1]), scene) if at in shown else dossier
        for at, dossier in enumerate(declared)
    ]
    return merged, procedures


def _without_sound_blocks(cluster: Cluster) -> Cluster:
    """A block is a control that worked, unless that very one was found to be wrong."""
    if cluster.kind is not SignalKind.BLOCK:
        return cluster
    return replace(cluster, matches=tuple(match for match in cluster.matches if match.signal.false_positive))


def _is_severe(cluster: Cluster) -> bool:
    return cluster.kind is SignalKind.SEVERE_EVENT


def _counted(dossier: Dossier) -> Dossier:
    """Once episodes are read, a loop that none of them shows twice has no episodes, and not an unknown number."""
    return dossier if dossier.matches else replace(dossier, loop=replace(dossier.loop, episode_count=0))
