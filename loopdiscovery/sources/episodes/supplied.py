"""Loops whose signature a review or another system gave. The kind of signal decides the kind of owner."""

import re

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Role
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.exercised import controls_behind
from loopdiscovery.sources.episodes.guide_lines import Mention
from loopdiscovery.sources.episodes.missing_facts import stated_fact
from loopdiscovery.sources.episodes.procedures import for_procedure
from loopdiscovery.sources.episodes.proposals import GONE, cite, unproven
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.owners import command_owner, gate_owner, skill_owner
from loopdiscovery.sources.sessions.episode import SignalKind

_HARMS = {
    SignalKind.CORRECTION: Harm.REWORK,
    SignalKind.REDISCOVERY: Harm.FRICTION,
    SignalKind.REQUEST: Harm.FRICTION,
    SignalKind.PROCEDURE: Harm.FRICTION,
}


def for_supplied(cluster: Cluster, workload: Workload) -> Proposal:
    title, commands = _title(cluster), cluster.signal.commands
    if cluster.kind not in _HARMS:
        return unproven(title, Reason("supplied.give-a-kind"), Reason("supplied.proof-of-kind"))
    if cluster.kind is SignalKind.PROCEDURE and commands and all(map(str.strip, commands)):
        return replace(for_procedure(cluster, workload), title=title)
    owner = _owner(cluster, workload)
    if owner.kind is AssetKind.RULE and (mention := _line_stating(cluster, workload)):
        return stated_fact(cluster, workload, title=title, mention=mention)
    is_there = owner.kind is not AssetKind.RULE and workload.survey.snapshot.is_file(owner.path)
    if existing := _named_asset(cluster, workload) or (is_there and owner):
        return Proposal(
            title=title,
            standing=Standing.OWNED,
            current=existing,
            proposed=existing,
            harm=_HARMS[cluster.kind],
            why=Reason("supplied.still-recurs", owner=existing),
            fix=Reason("supplied.use-it", path=existing.path),
            done_if=GONE,
            evidence=(cite(existing, Reason("supplied.meant-for-it")),),
        )
    return Proposal(
        title=title,
        standing=Standing.LACKING,
        proposed=owner,
        harm=_HARMS[cluster.kind],
        why=Reason("supplied.unheld", kind=owner.kind.label),
        fix=Reason("supplied.write-it", path=owner.path),
        done_if=GONE if owner.kind is AssetKind.RULE else Reason("supplied.is-used", kind=owner.kind.label),
    )


def for_severe_event(cluster: Cluster, workload: Workload) -> Proposal:
    """What must never happen is not left to guidance."""
    current = _named_asset(cluster, workload)
    failed = current if current and current.kind in (AssetKind.HOOK, AssetKind.GATE) else None
    owner = failed or workload.hook_file(cluster.host) or gate_owner(workload.survey)
    return Proposal(
        title=_title(cluster),
        standing=Standing.AT_FAULT if failed else Standing.LACKING,
        current=current,
        proposed=owner,
        harm=Harm.HOLE,
        why=Reason("supplied.let-through" if failed else "supplied.unstopped", owner=failed),
        fix=Reason("supplied.refuse-it", path=owner.path),
        done_if=Reason("supplied.is-refused"),
        evidence=(cite(current, Reason("supplied.meant-to-prevent-it")),) if current else (),
    )


def for_wrong_block(cluster: Cluster, workload: Workload) -> Proposal:
    controls = (one for match in cluster.matches for one in controls_behind(match.episode, match.signal, workload))
    control, call = next(controls, None), cluster.signature.trigger
    if control is None:
        title = cluster.summary or Reason("supplied.something-blocks", call=call)
        return unproven(title, Reason("supplied.find-the-control"), Reason("supplied.proof-of-control"))
    owner = Owner(control.kind, control.path, control.line)
    return Proposal(
        title=cluster.summary or Reason("supplied.wrongly-blocks", owner=owner, call=call),
        standing=Standing.AT_FAULT,
        current=owner,
        proposed=owner,
        is_exercised=True,
        harm=Harm.REWORK,
        why=Reason("supplied.false-positive" if cluster.signal.false_positive else "hook.only-looked"),
        fix=Reason("supplied.narrow", owner=owner),
        done_if=Reason("supplied.passes"),
        evidence=(cite(owner, Reason("supplied.blocks-it"), Role.PRIMARY),),
    )


def _title(cluster: Cluster) -> str:
    return cluster.summary or f"{cluster.signature.intent}: {cluster.signature.procedure}"


def file_name_for(intent: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", intent.lower())[:4]) or "procedure"


def _owner(cluster: Cluster, workload: Workload) -> Owner:
    name = file_name_for(cluster.signature.intent)
    if cluster.kind is SignalKind.REQUEST:
        return command_owner(name, cluster.host)
    if cluster.kind is SignalKind.PROCEDURE:
        return skill_owner(name, cluster.host)
    return workload.guidance.rule_file(cluster.host)


def _line_stating(cluster: Cluster, workload: Workload) -> Mention | None:
    """A Rule's line that has the procedure word for word. A word or two could be there by chance."""
    words = re.findall(r"[^\W_]+", cluster.signature.procedure)
    mentions = workload.guidance.matching(r"[\W_]{1,9}".join(words), cluster.host) if len(words) > 2 else []
    return next((mention for mention in mentions if mention.guide.kind is AssetKind.RULE), None)


def _named_asset(cluster: Cluster, workload: Workload) -> Owner | None:
    names = {match.signal.asset.ref for match in cluster.matches if match.signal.asset}
    asset = next((one for one in workload.survey.assets if not names.isdisjoint((one.path, one.name))), None)
    return Owner(asset.kind, asset.path, asset.line) if asset else None
