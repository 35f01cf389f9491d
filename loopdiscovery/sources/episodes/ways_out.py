"""Ways past a failure that no one task shows, and that all the tasks together do."""

import re
from collections import defaultdict

from loopdiscovery.guidance.claims.asked_commands import installs
from loopdiscovery.model.records import replace
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster, Match, merged
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import REPOSITORY, Cause, SignalKind
from loopdiscovery.sources.sessions.signatures.known_errors import UNQUOTED_WORD
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.sources.sessions.signatures.sightings import most_frequent
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Context, Target


def with_loading_script(cluster: Cluster, workload: Workload) -> Cluster:
    """A variable is missing, the repository has a script that wraps the failing command, and that script has passed."""
    if cluster.signal.cause is not Cause.MISSING_VARIABLE or cluster.is_supplied:
        return cluster
    if cluster.remedy and 2 * sum(one.signal.remedy == cluster.remedy for one in cluster.matches) >= cluster.count:
        return cluster
    passed = {step_key(use.command) for one in workload.episodes for use in one.commands if use.passed}
    passed -= {step_key(command) for match in cluster.matches for command in match.signal.commands}
    scripts = [one for one in workload.targets_in(REPOSITORY) if step_key(one.command) in passed]
    for failed in cluster.commands:
        if script := next((one for one in scripts if _wraps(one, failed, workload)), None):
            return replace(cluster, matches=tuple(_past_by(script, failed, one) for one in cluster.matches))
    # What a few tasks ran next may only have left out the tests that need the variable.
    matches = (Match(one.episode, replace(one.signal, remedy="")) for one in cluster.matches)
    return replace(cluster, matches=tuple(matches))


def _past_by(script: Target, failed: str, match: Match) -> Match:
    has_run_it = any(step_key(use.command) == step_key(script.command) for use in match.episode.commands)
    commands = (failed,) if failed in match.signal.commands else ()
    return Match(
        match.episode, replace(match.signal, remedy=script.command, commands=commands, worked_around=has_run_it)
    )


def _wraps(script: Target, command: str, workload: Workload) -> bool:
    """As in `vault run -- npm test`, `. ./.env && npm test` and `URL=x npm test`."""
    behind = re.compile(rf"(?: --|\b[A-Z_]+=\S+|(?:^|\s)(?:\.|source) \S+ &&) {re.escape(command)}\s*$")
    leaves = workload.survey.expander.expand(script.command, Context(path="", line=1))
    return any(behind.search(hop.text) for leaf in leaves for hop in leaf.chain)


def _set_up_by(cluster: Cluster) -> str:
    """The install or build that got tasks past it, with no other change."""
    if cluster.is_supplied:
        return ""
    if cluster.kind is SignalKind.FAILURE_AND_FIX:
        return cluster.signature.procedure if installs(cluster.signature.procedure) else ""
    way_out = cluster.way_out
    is_set_up = installs(way_out.command) or activity_of(way_out.command) is Activity.BUILD
    return way_out.command if cluster.kind is SignalKind.FAILURE and way_out.comes_first and is_set_up else ""


def with_set_up_joined(clusters: list[Cluster]) -> list[Cluster]:
    """A checkout that is not installed or built fails in many ways. The commonest takes the tasks of all of them."""
    by_host: dict[str, list[Cluster]] = defaultdict(list)
    for cluster in filter(_set_up_by, clusters):
        by_host[cluster.host].append(cluster)
    joined: dict[int, list[Cluster]] = {}  # what takes the place of a cluster
    for symptoms in by_host.values():
        root = next((one for one in symptoms if one.kind is SignalKind.FAILURE and one.count >= MIN_EPISODES), None)
        if root and len(symptoms) > 1:
            joined |= {id(one): [_joined(root, symptoms)] if one is root else [] for one in symptoms}
    return [one for cluster in clusters for one in joined.get(id(cluster), [cluster])]


def _joined(root: Cluster, symptoms: list[Cluster]) -> Cluster:
    cures = [_set_up_by(one) for one in symptoms for _ in one.matches]
    in_order = [*most_frequent(filter(installs, cures)), *most_frequent(one for one in cures if not installs(one))]
    return merged(root, symptoms, f"{' && '.join(in_order)} first")


def with_quoting_joined(clusters: list[Cluster]) -> list[Cluster]:
    """zsh stops at an unquoted `===` and at an unquoted glob, and one habit cures both."""
    for root in [one for one in clusters if one.signature.trigger == UNQUOTED_WORD.template]:
        globs = [one for one in clusters if one.signal.cause is Cause.GLOB and one.host == root.host]
        if globs and root.count >= MIN_EPISODES:
            joined = merged(root, [root, *globs], "")
            clusters = [joined if one is root else one for one in clusters if one not in globs]
    return clusters
