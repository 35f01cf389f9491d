"""A failure that recurs: repair what causes it, or write down what gets past it."""

from loopdiscovery.episodes.episode import REPOSITORY, Cause
from loopdiscovery.episodes.signatures.purposes import is_routine_step
from loopdiscovery.loops.recurring.advice import advice_for
from loopdiscovery.loops.recurring.causes import Culprit, culprit_of
from loopdiscovery.loops.recurring.clusters import Cluster
from loopdiscovery.loops.recurring.facts import GONE, missing_fact, stated_fact
from loopdiscovery.loops.recurring.guidance import Mention
from loopdiscovery.loops.recurring.ruling import Ruling, cite, in_scope, quoted
from loopdiscovery.loops.recurring.scene import Scene
from loopdiscovery.loops.recurring.since import change_at
from loopdiscovery.model.words import AssetKind, Decision, Role
from loopdiscovery.text.redaction import has_placeholder

_WORTH_OF_A_REPAIR = 68
_WORTH_OF_STOPPED_WORK = 44
_WORTH_OF_A_SLIP = 22  # one wasted call: it takes a slot only when many tasks make it
_SLIPS = (Cause.GLOB, Cause.SHELL_SYNTAX, Cause.IN_USE, Cause.GIT_USE)
_ABOUT_ANY_COMMAND = (Cause.GLOB, Cause.SHELL_SYNTAX)


def rule_on_failure(cluster: Cluster, scene: Scene) -> Ruling:
    title = _title(cluster)
    if _exists_now(cluster, scene):
        return Ruling(title=title, decision=Decision.SKIP, gap="it exists now", action="Nothing", acceptance=GONE)
    if culprit := culprit_of(cluster, scene):
        return _repair(cluster, culprit, scene, title)
    advice = advice_for(cluster)
    if mention := _covering_line(cluster, advice.cue if advice else "", scene):
        return stated_fact(cluster, scene, title=title, mention=mention)
    if advice is None or has_placeholder(advice.fact):
        return Ruling(
            title=title,
            decision=Decision.NEEDS_EVIDENCE,
            action="Read one of its tasks, and write down what got past the error",
            acceptance=GONE,
            missing_proof=("what gets past the error",),
        )
    stops_work = cluster.signal.cause not in _SLIPS and any(map(is_routine_step, cluster.commands or ["any"]))
    worth = _WORTH_OF_STOPPED_WORK if stops_work and (cluster.remedy or cluster.count > 2) else _WORTH_OF_A_SLIP
    return missing_fact(cluster, scene, title=title, fact=advice.fact, worth=worth)


def _title(cluster: Cluster) -> str:
    signal, trigger = cluster.signal, cluster.signature.trigger
    if signal.cause is None:
        return cluster.summary or f"{cluster.signature.procedure} fails: {trigger}"
    if signal.cause in _ABOUT_ANY_COMMAND or not cluster.commands:
        return f"{cluster.signature.procedure.capitalize()} refuses a command ({trigger})"
    error = f"{cluster.summary} {signal.subject}" if cluster.summary and signal.subject else trigger
    commands = cluster.commands[: 2 if signal.cause is Cause.SANDBOX else 1]
    then = f"; then agents run `{cluster.remedy}`" if cluster.remedy and not cluster.remedy.endswith(_PROSE) else ""
    return f"{quoted(commands)} {'fail' if commands[1:] else 'fails'}{in_scope(cluster)} ({error}){then}"


_PROSE = (" first", " the root", "/")


def _exists_now(cluster: Cluster, scene: Scene) -> bool:
    """A script that was missing and has been added since. One that the root has was only run from the wrong folder."""
    if cluster.signal.cause is not Cause.MISSING_SCRIPT or cluster.remedy.endswith(_PROSE):
        return False
    runner = cluster.signature.procedure
    targets = scene.targets_in(cluster.signature.scope or REPOSITORY)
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
        gap=culprit.gap,
        action=culprit.action,
        acceptance="the failure is gone from the next comparable tasks",
        since=str(change or ""),
        evidence=(cite(culprit.owner, "causes it", Role.PRIMARY), *([change.evidence] if change else [])),
    )
