"""Python without its dependencies fails under many names. One way of starting it cures them all."""

import re

from loopdiscovery.model.proposals import Harm, Proposal
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster, Match, merged
from loopdiscovery.sources.episodes.culprits import culprit_of
from loopdiscovery.sources.episodes.missing_facts import missing_fact, stated_fact
from loopdiscovery.sources.episodes.proposals import if_common, symptoms_of
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import REPOSITORY, Cause
from loopdiscovery.sources.sessions.signatures.environments import environment_in, is_python
from loopdiscovery.sources.sessions.signatures.failures import MACHINE
from loopdiscovery.sources.sessions.signatures.sightings import most_frequent
from loopdiscovery.syntax.redaction import has_placeholder
from loopdiscovery.tools.command import Context

NO_ENVIRONMENT = "Python lacks its dependencies"  # loop ids hash it
_ERRORS_NAMED = 2


def with_environments_joined(clusters: list[Cluster], workload: Workload) -> list[Cluster]:
    for host in sorted({one.host for one in clusters}):
        lacking = [one for one in clusters if one.host == host and _lacks_something(one)]
        cures = [(match, cure) for one in lacking for match in one.matches if (cure := _cure(match, workload))]
        symptoms = [one for one in lacking if _is_a_symptom(one, [match for match, _ in cures], workload)]
        if len(symptoms) > 1:
            first = symptoms[0]
            signature = replace(first.signature, scope=REPOSITORY, trigger=NO_ENVIRONMENT, procedure=MACHINE)
            signal = replace(first.signal, signature=signature, cause=Cause.NOT_SET_UP, subject="", summary="")
            root = Cluster(first.kind, signature, (Match(first.matches[0].episode, signal),))
            joined = merged(root, symptoms, most_frequent(cure for _, cure in cures)[0])
            clusters = [joined if one is first else one for one in clusters if one is first or one not in symptoms]
    return clusters


def _lacks_something(cluster: Cluster) -> bool:
    is_missing = cluster.signal.cause in (Cause.MISSING_MODULE, Cause.MISSING_PROGRAM)
    return is_missing and not cluster.is_supplied and not cluster.symptoms


def _cure(match: Match, workload: Workload) -> str:
    """The environment that got a task past it, which a script of the repository may have supplied."""
    remedy = match.signal.remedy
    if not remedy or (written := environment_in(remedy)):
        return remedy and written
    leaves = workload.survey.expander.expand(remedy, Context(path="", line=1))
    return next(filter(None, (environment_in(hop.text) for leaf in leaves for hop in leaf.chain)), "")


def _is_a_symptom(cluster: Cluster, cured: list[Match], workload: Workload) -> bool:
    """One that a guide's own line causes stays apart, since that line is what to repair."""
    if is_python(cluster.signal.subject):  # `python3` may be only the first step to an environment
        count = sum(any(one.episode.id == match.episode.id for one in cured) for match in cluster.matches)
    else:
        count = sum(any(one is match for one in cured) for match in cluster.matches)
    return 2 * count >= cluster.count and not (cluster.count >= MIN_EPISODES and culprit_of(cluster, workload))


def for_environment(cluster: Cluster, workload: Workload) -> Proposal:
    errors = dict.fromkeys(one.signature.trigger for one in cluster.symptoms)
    title = Reason("seen.no-environment", errors=tuple(sorted(errors, key=has_placeholder)[:_ERRORS_NAMED]))
    launcher, with_packages, _ = cluster.remedy.partition(" --with")
    written = re.escape(launcher)
    cue = rf"\b(?:always|every|all|python)\b.{{0,60}}{written}|{written}.{{0,60}}\bpython\b"
    mentions = workload.guidance.matching(cue, cluster.host)
    if mention := next((one for one in mentions if one.guide.kind is AssetKind.RULE), None):
        return stated_fact(cluster, workload, title=title, mention=mention)
    how = Reason("seen.launcher-and-packages" if with_packages else "seen.launcher", launcher=launcher)
    harm = if_common(Harm.FRICTION, cluster, workload, is_costly=True)
    proposal = missing_fact(cluster, workload, title=title, fact=Reason("advice.in-environment", how=how), harm=harm)
    return replace(proposal, new_line=Reason("patch.in-environment", how=how), evidence=symptoms_of(cluster))
