"""A failure that recurs: repair what causes it, or write down what gets past it."""

from loopdiscovery.model.loops import Owner, total_cost
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Role
from loopdiscovery.sources.episodes.advice import advice_for
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster
from loopdiscovery.sources.episodes.culprits import (
    Culprit,
    asked_for_then,
    culprit_of,
    line_giving_it,
    stated_exception,
)
from loopdiscovery.sources.episodes.environments import NO_ENVIRONMENT, for_environment
from loopdiscovery.sources.episodes.guide_lines import Mention
from loopdiscovery.sources.episodes.hook_crashes import for_crash
from loopdiscovery.sources.episodes.missing_facts import missing_fact, stated_fact
from loopdiscovery.sources.episodes.proposals import GONE, cite, if_common, over, symptoms_of, unproven
from loopdiscovery.sources.episodes.since import change_at
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import REPOSITORY, Cause
from loopdiscovery.sources.sessions.signatures.known_errors import UNQUOTED_WORD
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.syntax.redaction import has_placeholder
from loopdiscovery.tools.catalogue.entry import Activity

_TASKS_THAT_GAVE_UP = 4
_MS_OF_A_RETRY = 30_000
_LOOK_UPS = (Activity.UNKNOWN, Activity.PLUMBING)
_ABOUT_ANY_COMMAND = (Cause.GLOB, Cause.SHELL_SYNTAX)


def for_failure(cluster: Cluster, workload: Workload) -> Proposal | None:
    if cluster.signal.cause is Cause.BROKEN_HOOK:
        return for_crash(cluster, workload)
    if cluster.signature.trigger == NO_ENVIRONMENT:
        return for_environment(cluster, workload)
    return _for_command(cluster, workload)


def _for_command(cluster: Cluster, workload: Workload) -> Proposal:
    title = _title(cluster)
    if _exists_now(cluster, workload):
        return over(title, Reason("seen.exists-now"))
    if cluster.signal.cause is Cause.UNLISTED and not any(match.signal.worked_around for match in cluster.matches):
        return _never_mended(cluster, workload, title)
    if cluster.signal.cause is Cause.DEAD_END and not cluster.signal.subject:
        return unproven(title, Reason("seen.find-the-skill"), Reason("skill.proof-of-origin"))
    if exception := stated_exception(cluster, workload):
        return stated_fact(cluster, workload, title=title, mention=exception)
    advice = advice_for(cluster)
    mention = _covering_line(cluster, advice.cue if advice else "", workload)
    names_the_folder = mention and cluster.way_out.folder  # so its commands are right as they stand
    if not names_the_folder and (culprit := culprit_of(cluster, workload)):
        return _repair(cluster, culprit, workload, title)
    if not names_the_folder and (dropped := asked_for_then(cluster, workload)):
        return over(title, Reason("seen.line-is-gone", path=dropped.owner.path))
    if mention:
        return stated_fact(cluster, workload, title=title, mention=mention)
    if advice is None or any(map(has_placeholder, advice.names)):
        return unproven(title, Reason("seen.read-one-task"), Reason("seen.proof-of-way-out"))
    harm = if_common(Harm.FRICTION, cluster, workload, is_costly=_stops_work(cluster))
    if harm is Harm.FRICTION and not _stops_work(cluster) and _is_quickly_past(cluster):
        harm = Harm.SMALL
    proposal = missing_fact(cluster, workload, title=title, fact=advice.fact, harm=harm)
    evidence = symptoms_of(cluster)
    if given := line_giving_it(cluster, workload):  # not shown to be the cause, and wrong all the same
        return replace(
            proposal,
            why=Reason("seen.still-given", owner=given.owner),
            fix=Reason("seen.and-correct", fix=proposal.fix, owner=given.owner),
            evidence=(cite(given.owner, Reason("seen.asks-for-it")), *evidence),
        )
    # Only a way out that tasks took is exact enough to be recognised in a page about anything.
    if cluster.remedy and advice.cue and (page := workload.guidance.in_linked_pages(advice.cue, cluster.host)):
        why = Reason("seen.only-a-page", owner=page.owner)
        return replace(proposal, why=why, evidence=(cite(page.owner, Reason("seen.names-it")), *evidence))
    return replace(proposal, evidence=evidence)


def _never_mended(cluster: Cluster, workload: Workload, title: str) -> Proposal:
    """The same error stops a check or build in task after task, and agents leave it: it is not their change's."""
    commands = tuple(cluster.commands[:1])
    left = sum(match.signal.worked_around is False for match in cluster.matches)
    if left < _TASKS_THAT_GAVE_UP or not _stops_work(cluster):
        return unproven(title, Reason("seen.mend-once", commands=commands), Reason("seen.proof-of-failure"))
    fact = Reason("advice.what-it-needs", commands=commands)
    proposal = missing_fact(cluster, workload, title=title, fact=fact, harm=if_common(Harm.FRICTION, cluster, workload))
    return replace(proposal, why=Reason("seen.left-failing", tasks=left))


def _is_quickly_past(cluster: Cluster) -> bool:
    """However many tasks meet it, each loses one retry."""
    spent = total_cost(match.signal.cost for match in cluster.matches).active_ms
    needs_approval = cluster.signal.cause is Cause.SANDBOX
    return not needs_approval and spent is not None and spent < _MS_OF_A_RETRY * cluster.count


def _stops_work(cluster: Cluster) -> bool:
    """A check or build could not run, as against a look-up that the agent simply typed again."""
    is_reported = cluster.is_supplied and not cluster.commands  # someone thought it worth a record
    is_work = is_reported or any(activity_of(command) not in _LOOK_UPS for command in cluster.commands)
    is_work = is_work or cluster.way_out.comes_first  # it took an install or a build
    is_understood = bool(cluster.remedy) or cluster.count > MIN_EPISODES
    return not cluster.is_a_slip and is_understood and (is_work or cluster.way_out.replaces_the_command)


def _title(cluster: Cluster) -> str:
    signal, trigger, program = cluster.signal, cluster.signature.trigger, cluster.signature.procedure
    if signal.cause is None or (cluster.is_supplied and not cluster.commands):
        return cluster.summary or Reason("seen.program-fails", program=program, error=trigger)
    if signal.cause is Cause.DEAD_END:
        return Reason("seen.dead-end" if signal.subject else "seen.dead-skill", path=signal.subject)
    if trigger == UNQUOTED_WORD.template:
        return Reason("seen.unquoted-and-globs" if cluster.symptoms else "seen.unquoted")
    if signal.cause in _ABOUT_ANY_COMMAND or not cluster.commands:
        return Reason("seen.refuses", program=program, error=trigger)
    if signal.cause is Cause.SANDBOX:
        return Reason("seen.sandbox-refuses", commands=tuple(cluster.commands[:2]), error=trigger)
    if cluster.symptoms:
        return Reason("seen.not-set-up", set_up=tuple(cluster.way_out.command.split(" && ")), error=trigger)
    is_named = cluster.summary and signal.subject
    return Reason(
        "seen.fails",
        command=f"{cluster.commands[0]} {cluster.way_out.without}".strip(),
        folder=cluster.folder,
        error=Reason("seen.error", wording=cluster.summary, subject=signal.subject) if is_named else trigger,
        rerun=cluster.remedy if cluster.way_out.replaces_the_command and _was_rerun(cluster) else "",
    )


def _was_rerun(cluster: Cluster) -> bool:
    """Not so where the way out is a script that only other tasks ran."""
    return cluster.signal.cause is not Cause.MISSING_VARIABLE or all(
        one.signal.worked_around for one in cluster.matches
    )


def _exists_now(cluster: Cluster, workload: Workload) -> bool:
    """A script that was missing and has been added since. One that the root has was only run from the wrong folder."""
    if cluster.signal.cause is not Cause.MISSING_SCRIPT or cluster.way_out.folder:
        return False
    runner = cluster.signature.procedure
    targets = workload.targets_in(cluster.signature.scope)
    return any(one.name == cluster.signal.subject and (runner == "make") == (one.runner == "make") for one in targets)


def _covering_line(cluster: Cluster, cue: str, workload: Workload) -> Mention | None:
    guidance, host = workload.guidance, cluster.host
    found = guidance.matching(cue, host) if cue else []
    if cluster.signal.cause not in _ABOUT_ANY_COMMAND:
        option = cluster.signal.subject if cluster.signal.cause is Cause.BAD_OPTION else cluster.way_out.without
        named = (each for command in cluster.commands[:1] for each in guidance.naming(command, host))
        found += [mention for mention in named if mention.warns and option in mention.text]
    return next((mention for mention in found if mention.guide.kind is AssetKind.RULE), None)


def _repair(cluster: Cluster, culprit: Culprit, workload: Workload, title: str) -> Proposal:
    change = change_at(culprit.owner, cluster, workload)
    scripts = (
        cite(Owner(AssetKind.SCRIPT, one.path, one.line), Reason("seen.has-worked", command=one.command))
        for one in workload.targets_in(REPOSITORY)
        if one.command == cluster.remedy and cluster.signal.cause is Cause.MISSING_VARIABLE
    )
    note = Reason("seen.causes-it" if culprit.is_dated else "seen.asks-for-it")
    return Proposal(
        title=title,
        standing=Standing.AT_FAULT,
        current=culprit.owner,
        proposed=culprit.owner,
        is_exercised=True,
        harm=Harm.FRICTION,
        why=culprit.why,
        fix=culprit.fix,
        done_if=GONE,
        since=change.rates if change else None,
        missing_proof=() if culprit.is_dated else (Reason("seen.proof-of-age"),),
        evidence=(cite(culprit.owner, note, Role.PRIMARY), *([change.evidence] if change else []), *scripts),
    )
