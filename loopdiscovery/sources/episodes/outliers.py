"""One task that cost far more than the others, on a procedure that no other task shows."""

from statistics import median

from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.proposals import cite
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.owners import skill_owner
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.tools.catalogue.entry import Activity

_TIMES_THE_MEDIAN = 3
_FEWEST_CALLS = 30
_FEWEST_CALLS_ALONE = 100  # with no other task to compare it with
_FEWEST_COMMANDS = 3
_MOST_COMMANDS = 8
_SHARE_OF_THE_TASK = 0.15  # below this, the procedure is not what made the task costly


def costliest_single(workload: Workload) -> Cluster | None:
    found = []
    for place in workload.workplaces:
        own: dict[int, list[str]] = {}
        for key, uses in sorted(place.uses.items()):
            if len(uses) == 1 and any(use.passed for group in uses.values() for use in group):
                own.setdefault(next(iter(uses)), []).append(key)
        for member, keys in own.items():
            if len(keys) >= _FEWEST_COMMANDS and _is_outlier(member, workload):
                keys.sort(key=lambda key: -sum(use.runs for use in place.uses[key][member]))
                found.append(place.cluster(keys[:_MOST_COMMANDS]))
    costly = [cluster for cluster in found if _calls(cluster) >= _SHARE_OF_THE_TASK * _calls_of_task(cluster)]
    return max(costly, key=_calls, default=None)


def for_outlier(cluster: Cluster, workload: Workload) -> Proposal:
    commands = cluster.signal.commands
    title = Reason("procedure.outlier", calls=_calls(cluster), all=_calls_of_task(cluster), commands=commands)
    named = [mention for command in commands for mention in workload.guidance.naming(command, cluster.host)[:1]]
    if 2 * len(named) > len(commands):
        owner = named[0].owner
        return Proposal(
            title=title,
            standing=Standing.OWNED,
            current=owner,
            fix=Reason("procedure.start-from", owner=owner),
            done_if=Reason("procedure.fewer-calls"),
            evidence=(cite(owner, Reason("procedure.lists-them")),),
        )
    ships = any(activity_of(command) is Activity.SHIP for command in commands)
    owner = skill_owner("release", cluster.host)
    is_wanted = ships and not workload.survey.snapshot.is_file(owner.path)
    return Proposal(
        title=title,
        standing=Standing.LACKING if is_wanted else Standing.UNPROVEN,
        proposed=owner if is_wanted else None,
        harm=Harm.SMALL,
        why=Reason("procedure.unwritten"),
        fix=Reason("procedure.write-down"),
        done_if=Reason("procedure.fewer-calls"),
        missing_proof=(Reason("procedure.proof-of-return"),),
    )


def _is_outlier(member: int, workload: Workload) -> bool:
    calls = workload.episodes[member].cost.tool_calls or 0
    others = [one.cost.tool_calls for at, one in enumerate(workload.episodes) if at != member and one.cost.tool_calls]
    return calls >= (max(_FEWEST_CALLS, _TIMES_THE_MEDIAN * median(others)) if others else _FEWEST_CALLS_ALONE)


def _calls(cluster: Cluster) -> int:
    return min(cluster.signal.cost.tool_calls or 0, _calls_of_task(cluster))


def _calls_of_task(cluster: Cluster) -> int:
    return cluster.matches[0].episode.cost.tool_calls or 0
