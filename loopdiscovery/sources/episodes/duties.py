"""A procedure that a guide requires is that duty's own loop, now observed."""

from collections.abc import Iterator

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.model.proposals import Standing
from loopdiscovery.model.words import AssetKind, DutyType
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster
from loopdiscovery.sources.episodes.cores import Workplace, cores
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.observation import Case, Exercised, Observation, Support
from loopdiscovery.sources.sessions.episode import REPOSITORY
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, is_routine_step


def runs_of(statements: tuple[Statement, ...], workload: Workload) -> Iterator[tuple[Workplace, frozenset[str]]]:
    """Each place where episodes ran all the commands of one of the statements, with those commands."""
    for statement in statements:
        scope = workload.vocabulary.package_of(statement.cwd)
        written = frozenset(
            key for hop in statement.commands for key in workload.steps_of(hop.text) if is_routine_step(key)
        )
        moves = any(word in hop.text for hop in statement.commands for word in ("cd ", "--filter", "-C ", "--prefix"))
        for place in workload.workplaces:
            keys = written if statement.commands else _usual_commands(statement, place)
            if (
                keys
                and (place.scope != REPOSITORY if moves else scope in (place.scope, REPOSITORY))
                and place.running(keys)
            ):
                yield place, keys


def share_out_procedures(
    known: list[Case], fixers: set[str], workload: Workload
) -> tuple[list[tuple[Case, Cluster]], list[Cluster]]:
    """A core that duties ask for goes to the duty with most of it. One that only mends a check is that fix's loop."""
    asked = [list(runs_of(case.statements, workload)) for case in known]
    runs = {at: best for at, each in enumerate(asked) if (best := _most_run(each))}
    shown = dict(runs)
    procedures = []
    for place in workload.workplaces:
        required = {key for each in asked for where, keys in each if where is place for key in keys}
        for core in cores(place):
            holders = [at for at, (where, keys) in runs.items() if where is place and keys <= core]
            if not core <= required | fixers:
                procedures.append(place.cluster(core))
            elif holders:
                shown[max(holders, key=lambda at: (len(runs[at][1]), _is_held(known[at])))] = place, core
    return [(known[at], place.cluster(keys)) for at, (place, keys) in shown.items()], procedures


def _most_run(runs: list[tuple[Workplace, frozenset[str]]]) -> tuple[Workplace, frozenset[str]] | None:
    recurring = [run for run in runs if len(run[0].running(run[1])) >= MIN_EPISODES]
    return max(recurring, key=lambda run: len(run[0].running(run[1])), default=None)


def carried_out(duty: Case, cluster: Cluster, workload: Workload) -> Iterator[Observation]:
    """Agents that run a command exercise the Rule that asks for it, but not the Gate that would catch them."""
    owner = duty.proposal.current
    written = {key for command in duty.proposal.commands for key in workload.steps_of(command)}
    others = tuple(command for command in cluster.signal.commands if not workload.steps_of(command) <= written)
    yield Observation(duty.key, Support(commands=others, weight=cluster.count))
    guides = [statement.guide for statement in duty.statements if owner and statement.path == owner.path]
    is_loaded = any(workload.guidance.was_loaded(guide, one.episode) for guide in guides for one in cluster.matches)
    if owner and owner.kind not in (AssetKind.GATE, AssetKind.HOOK) and (is_loaded or not guides):
        yield Observation(duty.key, Exercised(owner))


def _is_held(duty: Case) -> bool:
    return duty.proposal.standing is Standing.OWNED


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
