"""One task that cost far more than the others, on a procedure that no other task shows."""

from statistics import median

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.ruling import Ruling, cite, quoted
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.observed.skills import skill_owner
from loopdiscovery.model.words import Decision
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.tools.classifier import Activity

_TIMES_THE_MEDIAN = 3
_FEWEST_CALLS = 30
_FEWEST_CALLS_ALONE = 100  # with no other task to compare it with
_FEWEST_COMMANDS = 3
_MOST_COMMANDS = 8
_SHARE_OF_THE_TASK = 0.15  # below this, the procedure is not what made the task costly
_WORTH = 32


def costliest_single(scene: Scene) -> Cluster | None:
    found = []
    for place in scene.workplaces:
        own: dict[int, list[str]] = {}
        for key, uses in sorted(place.uses.items()):
            if len(uses) == 1 and any(use.passed for group in uses.values() for use in group):
                own.setdefault(next(iter(uses)), []).append(key)
        for member, keys in own.items():
            if len(keys) >= _FEWEST_COMMANDS and _is_outlier(member, scene):
                keys.sort(key=lambda key: -sum(use.runs for use in place.uses[key][member]))
                found.append(place.cluster(keys[:_MOST_COMMANDS]))
    costly = [cluster for cluster in found if _calls(cluster) >= _SHARE_OF_THE_TASK * _calls_of_task(cluster)]
    return max(costly, key=_calls, default=None)


def rule_on_outlier(cluster: Cluster, scene: Scene) -> Ruling:
    commands = cluster.signal.commands
    title = f"One task spent {_calls(cluster)} of its {_calls_of_task(cluster)} calls on {quoted(commands)}"
    named = [mention for command in commands for mention in scene.guidance.naming(command, cluster.host)[:1]]
    if 2 * len(named) > len(commands):
        owner = named[0].owner
        return Ruling(
            title=title,
            decision=Decision.TRY_EXISTING,
            current=owner,
            action=f"Start from {owner} next time",
            acceptance="the next such task takes fewer calls",
            evidence=(cite(owner, "describes it"),),
        )
    ships = any(activity_of(command) is Activity.SHIP for command in commands)
    owner = skill_owner("release", cluster.host)
    is_wanted = ships and not scene.survey.snapshot.is_file(owner.path)
    return Ruling(
        title=title,
        decision=Decision.CREATE if is_wanted else Decision.NEEDS_EVIDENCE,
        proposed=owner if is_wanted else None,
        worth=_WORTH if is_wanted else 0,
        gap="no guide has these steps",
        action="Write down the steps that worked, while they are known",
        acceptance="the next such task takes fewer calls",
        missing_proof=("whether this work will return",),
    )


def _is_outlier(member: int, scene: Scene) -> bool:
    calls = scene.episodes[member].cost.tool_calls or 0
    others = [one.cost.tool_calls for at, one in enumerate(scene.episodes) if at != member and one.cost.tool_calls]
    return calls >= (max(_FEWEST_CALLS, _TIMES_THE_MEDIAN * median(others)) if others else _FEWEST_CALLS_ALONE)


def _calls(cluster: Cluster) -> int:
    return min(cluster.signal.cost.tool_calls or 0, _calls_of_task(cluster))


def _calls_of_task(cluster: Cluster) -> int:
    return cluster.matches[0].episode.cost.tool_calls or 0
