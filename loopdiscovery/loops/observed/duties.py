"""A procedure that a guide requires is that duty's own loop, now observed."""

from collections.abc import Iterator
from dataclasses import replace

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.observed.clusters import MIN_EPISODES, Cluster
from loopdiscovery.loops.observed.cores import Workplace
from loopdiscovery.loops.observed.ruling import episode_evidence
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.words import AssetKind, Decision, DutyType, EvidenceState, Recurrence
from loopdiscovery.sources.sessions.episode import REPOSITORY, total_cost
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, is_routine_step

_SHARE_OF_DEMAND = 3  # a duty that agents carry out is meant, but loses them no time
_BAND = 20  # the width of a step on the scale of `Dossier`


def runs_of(statements: tuple[Statement, ...], scene: Scene) -> Iterator[tuple[Workplace, frozenset[str]]]:
    """Each place where episodes ran all the commands of one of the statements, with those commands."""
    for statement in statements:
        scope = scene.vocabulary.package_of(statement.cwd)
        written = frozenset(
            key for hop in statement.commands for key in scene.steps_of(hop.text) if is_routine_step(key)
        )
        moves = any(word in hop.text for hop in statement.commands for word in ("cd ", "--filter", "-C ", "--prefix"))
        for place in scene.workplaces:
            keys = written if statement.commands else _usual_commands(statement, place)
            if (
                keys
                and (place.scope != REPOSITORY if moves else scope in (place.scope, REPOSITORY))
                and place.running(keys)
            ):
                yield place, keys


def best_run(dossier: Dossier, scene: Scene) -> tuple[Workplace, frozenset[str]] | None:
    runs = [run for run in runs_of(dossier.statements, scene) if len(run[0].running(run[1])) >= MIN_EPISODES]
    return max(runs, key=lambda run: len(run[0].running(run[1])), default=None)


def observed(dossier: Dossier, cluster: Cluster, scene: Scene) -> Dossier:
    """Agents that run a command exercise the Rule that asks for it, but not the Gate that would catch them."""
    loop = dossier.loop
    is_guided = loop.current_owner is not None and loop.current_owner.kind not in (AssetKind.GATE, AssetKind.HOOK)
    written = {key for command in loop.commands for key in scene.steps_of(command)}
    others = [command for command in cluster.signal.commands if not scene.steps_of(command) <= written]
    loop = replace(
        loop,
        commands=(*loop.commands, *others),
        recurrence=Recurrence.OBSERVED,
        coverage=replace(loop.coverage, observed=EvidenceState.EXERCISED) if is_guided else loop.coverage,
        host=cluster.host,
        episode_count=cluster.count,
        priority_score=_raised(loop.priority_score, scene.demand(cluster) // _SHARE_OF_DEMAND),
        cost=total_cost(match.signal.cost for match in cluster.matches),
        evidence=(*loop.evidence, *episode_evidence(cluster)),
    )
    return replace(dossier, loop=loop, matches=cluster.matches)


def _raised(score: int, points: int) -> int:
    """Within its band: that agents keep a duty does not make its gap a worse kind of defect."""
    return score and min(score + points, score // _BAND * _BAND + _BAND - 1)


def with_exercised_control(dossier: Dossier, controls: list[Asset]) -> Dossier:
    """A duty is covered once the Gate or Hook that enforces it is seen to stop an agent."""
    loop, places = dossier.loop, dossier.verdict.enforced_by if dossier.verdict else ()
    control = next((one for one in controls if any(place.path == one.path for place in places)), None)
    if control is None or not dossier.is_settled or loop.current_owner is None:
        return dossier
    line = next(place.line for place in places if place.path == control.path)
    loop = replace(
        loop,
        decision=Decision.COVERED,
        current_owner=replace(loop.current_owner, kind=control.kind, path=control.path, line=line),
        coverage=replace(loop.coverage, observed=EvidenceState.EXERCISED),
    )
    return replace(dossier, loop=loop)


def _usual_commands(statement: Statement, place: Workplace) -> frozenset[str]:
    """For "run the tests": the command that agents most often run for each activity that it names."""
    if statement.type is not DutyType.RUN_COMMAND:
        return frozenset()
    usual = []
    for activity in statement.activities:
        keys = [key for key in sorted(place.uses) if activity_of(key) == activity]
        if not keys:
            return frozenset()
        usual.append(max(keys, key=lambda key: len(place.uses[key])))
    return frozenset(usual)
