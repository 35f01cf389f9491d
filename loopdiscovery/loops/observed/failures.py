"""A failure that recurs: repair what causes it, or write down what gets past it."""

from dataclasses import replace

from loopdiscovery.loops.observed.advice import advice_for
from loopdiscovery.loops.observed.clusters import MIN_EPISODES, Cluster
from loopdiscovery.loops.observed.culprits import Culprit, culprit_of, stated_exception
from loopdiscovery.loops.observed.facts import GONE, missing_fact, stated_fact
from loopdiscovery.loops.observed.guidance import Mention
from loopdiscovery.loops.observed.ruling import Ruling, cite, in_scope, quoted
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.observed.since import change_at
from loopdiscovery.model.words import AssetKind, Decision, Role
from loopdiscovery.sources.sessions.episode import Cause
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.syntax.redaction import has_placeholder
from loopdiscovery.tools.classifier import Activity

_WORTH_OF_A_REPAIR = 68
_WORTH_OF_STOPPED_WORK = 38
_WORTH_OF_A_SLIP = 22  # one wasted call: it takes a slot only when many tasks make it
_SLIPS = (Cause.GLOB, Cause.SHELL_SYNTAX, Cause.IN_USE, Cause.GIT_USE)
_LOOK_UPS = (Activity.UNKNOWN, Activity.PLUMBING)
_ABOUT_ANY_COMMAND = (Cause.GLOB, Cause.SHELL_SYNTAX)


def rule_on_failure(cluster: Cluster, scene: Scene) -> Ruling:
    title = _title(cluster)
    if _exists_now(cluster, scene):
        return Ruling(title=title, decision=Decision.SKIP, gap="it exists now", action="Nothing", acceptance=GONE)
    if exception := stated_exception(cluster, scene):
        return stated_fact(cluster, scene, title=title, mention=exception)
    advice = advice_for(cluster)
    mention = _covering_line(cluster, advice.cue if advice else "", scene)
    names_the_folder = mention and cluster.way_out.folder  # so its commands are right as they stand
    if not names_the_folder and (culprit := culprit_of(cluster, scene)):
        return _repair(cluster, culprit, scene, title)
    if mention:
        return stated_fact(cluster, scene, title=title, mention=mention)
    if advice is None or has_placeholder(advice.fact):
        return Ruling(
            title=title,
            decision=Decision.NEEDS_EVIDENCE,
            action="Read one of its tasks, and write down what got past the error",
            acceptance=GONE,
            missing_proof=("what gets past the error",),
        )
    ruling = missing_fact(cluster, scene, title=title, fact=advice.fact, worth=_WORTH_OF_A_SLIP)
    return replace(ruling, worth=_WORTH_OF_STOPPED_WORK, loses_time=True) if _stops_work(cluster) else ruling


def _stops_work(cluster: Cluster) -> bool:
    """A check or build could not run, as against a look-up that the agent simply typed again."""
    is_reported = cluster.is_supplied and not cluster.commands  # someone thought it worth a record
    is_work = is_reported or any(activity_of(command) not in _LOOK_UPS for command in cluster.commands)
    is_understood = bool(cluster.remedy) or cluster.count > MIN_EPISODES
    return cluster.signal.cause not in _SLIPS and is_understood and (is_work or cluster.way_out.replaces_the_command)


def _title(cluster: Cluster) -> str:
    signal, trigger = cluster.signal, cluster.signature.trigger
    if signal.cause is None or (cluster.is_supplied and not cluster.commands):
        return cluster.summary or f"{cluster.signature.procedure} fails: {trigger}"
    if signal.cause in _ABOUT_ANY_COMMAND or not cluster.commands:
        return f"{cluster.signature.procedure.capitalize()} refuses a command ({trigger})"
    if signal.cause is Cause.SANDBOX:
        return f"The sandbox refuses {quoted(cluster.commands[:2])} ({trigger})"
    error = f"{cluster.summary} `{signal.subject}`" if cluster.summary and signal.subject else trigger
    then = f", then is run as `{cluster.remedy}`" if cluster.way_out.replaces_the_command else ""
    return f"`{cluster.commands[0]}` fails{in_scope(cluster)} ({error}){then}"


def _exists_now(cluster: Cluster, scene: Scene) -> bool:
    """A script that was missing and has been added since. One that the root has was only run from the wrong folder."""
    if cluster.signal.cause is not Cause.MISSING_SCRIPT or cluster.way_out.folder:
        return False
    runner = cluster.signature.procedure
    targets = scene.targets_in(cluster.signature.scope)
    return any(one.name == cluster.signal.subject and (runner == "make") == (one.runner == "make") for one in targets)


def _covering_line(cluster: Cluster, cue: str, scene: Scene) -> Mention | None:
    guidance, host = scene.guidance, cluster.host
    found = guidance.matching(cue, host) if cue else []
    if cluster.signal.cause not in _ABOUT_ANY_COMMAND:
        option = cluster.signal.subject if cluster.signal.cause is Cause.BAD_OPTION else ""
        named = (each for command in cluster.commands[:1] for each in guidance.naming(command, host))
        found += [mention for mention in named if mention.warns and option in mention.text]
    return next((mention for mention in found if mention.guide.kind is AssetKind.RULE), None)


def _repair(cluster: Cluster, culprit: Culprit, scene: Scene, title: str) -> Ruling:
    change = change_at(culprit.owner, cluster, scene)
    return Ruling(
        title=title,
        decision=Decision.REPAIR,
        current=culprit.owner,
        proposed=culprit.owner,
        is_exercised=True,
        worth=_WORTH_OF_A_REPAIR,
        loses_time=True,
        gap=culprit.gap,
        action=culprit.action,
        acceptance="the failure is gone from the next comparable tasks",
        since=str(change or ""),
        evidence=(cite(culprit.owner, "causes it", Role.PRIMARY), *([change.evidence] if change else [])),
    )
