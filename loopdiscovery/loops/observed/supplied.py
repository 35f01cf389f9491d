"""Loops whose signature a review or another system gave. The kind of signal decides the kind of owner."""

import re
from dataclasses import replace

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.exercised import controls_behind
from loopdiscovery.loops.observed.facts import GONE, stated_fact
from loopdiscovery.loops.observed.guidance import Mention
from loopdiscovery.loops.observed.procedures import rule_on_procedure
from loopdiscovery.loops.observed.ruling import Ruling, cite, write_to
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.observed.skills import skill_owner
from loopdiscovery.loops.owners import edit_guard_owner, gate_owner
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind, Decision, Role
from loopdiscovery.sources.sessions.episode import SignalKind

_WORTH = {
    SignalKind.CORRECTION: 52,
    SignalKind.REDISCOVERY: 40,
    SignalKind.REQUEST: 36,
    SignalKind.PROCEDURE: 36,
}
_WORTH_OF_A_SEVERE_EVENT = 60
_WORTH_OF_A_WRONG_BLOCK = 60
_COMMAND_FILES = {
    "claude-code": ".claude/commands/{}.md",
    "copilot": ".github/prompts/{}.prompt.md",
    "cursor": ".cursor/commands/{}.md",
    "gemini": ".gemini/commands/{}.toml",
    "opencode": ".opencode/commands/{}.md",
}


def rule_on_supplied(cluster: Cluster, scene: Scene) -> Ruling:
    title = cluster.summary or f"{cluster.signature.intent}: {cluster.signature.procedure}"
    if cluster.kind not in _WORTH:
        proof = ("what kind of work it is",)
        action = "Give its signals a kind"
        return Ruling(
            title=title, decision=Decision.NEEDS_EVIDENCE, action=action, acceptance=GONE, missing_proof=proof
        )
    if (
        cluster.kind is SignalKind.PROCEDURE
        and cluster.signal.commands
        and all(map(str.strip, cluster.signal.commands))
    ):
        return replace(rule_on_procedure(cluster, scene), title=title)
    owner = _owner(cluster, scene)
    if owner.kind is AssetKind.RULE and (mention := _line_stating(cluster, scene)):
        return stated_fact(cluster, scene, title=title, mention=mention)
    if existing := _named_asset(cluster, scene) or (owner.kind is not AssetKind.RULE and _if_present(owner, scene)):
        return Ruling(
            title=title,
            decision=Decision.TRY_EXISTING,
            current=existing,
            proposed=existing,
            worth=_WORTH[cluster.kind],
            gap=f"{existing} is meant for it, and it still recurs",
            action=f"Use {existing.path} on the next such task, and mend it where it falls short",
            acceptance=GONE,
            evidence=(cite(existing, "is meant for it"),),
        )
    return Ruling(
        title=title,
        decision=write_to(owner, scene),
        proposed=owner,
        worth=_WORTH[cluster.kind],
        gap=f"no {owner.kind.label} is known to hold it",
        action=f"Write it down in {owner.path}",
        acceptance=GONE if owner.kind is AssetKind.RULE else f"the next comparable task uses the {owner.kind.label}",
    )


def rule_on_severe_event(cluster: Cluster, scene: Scene) -> Ruling:
    """What must never happen is not left to guidance."""
    current = _named_asset(cluster, scene)
    failed = current if current and current.kind in (AssetKind.HOOK, AssetKind.GATE) else None
    owner = failed or edit_guard_owner(scene.survey) or gate_owner(scene.survey)
    return Ruling(
        title=cluster.summary or f"{cluster.signature.intent}: {cluster.signature.procedure}",
        decision=Decision.REPAIR if failed else write_to(owner, scene),
        current=current,
        proposed=owner,
        worth=_WORTH_OF_A_SEVERE_EVENT,
        gap=f"{failed} let it through" if failed else "no Hook or Gate stopped it",
        action=f"Refuse it in {owner.path}",
        acceptance="the same attempt is refused",
        evidence=(cite(current, "is meant to prevent it"),) if current else (),
    )


def rule_on_block(cluster: Cluster, scene: Scene) -> Ruling:
    """For blocks that were all found to be false positives."""
    controls = (one for match in cluster.matches for one in controls_behind(match.episode, match.signal, scene))
    control = next(controls, None)
    if control is None:
        return Ruling(
            title=cluster.summary or f"Something wrongly blocks {cluster.signature.trigger}",
            decision=Decision.NEEDS_EVIDENCE,
            action="Look for the control in the user's own settings",
            acceptance="the same call passes",
            missing_proof=("which control it is, since none of the repository's matches",),
        )
    owner = Owner(control.kind, control.path, control.line)
    return Ruling(
        title=cluster.summary or f"{owner} wrongly blocks {cluster.signature.trigger}",
        decision=Decision.REPAIR,
        current=owner,
        proposed=owner,
        is_exercised=True,
        worth=_WORTH_OF_A_WRONG_BLOCK,
        gap="a review found the block to be a false positive",
        action=f"Narrow {owner} so that it lets this through",
        acceptance="the same call passes, and what the control is for is still blocked",
        evidence=(cite(owner, "blocks it", Role.PRIMARY),),
    )


def file_name_for(intent: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", intent.lower())[:4]) or "procedure"


def command_owner(name: str, host: str) -> Owner:
    """A Skill, where the host has no commands in a repository."""
    if host in _COMMAND_FILES:
        return Owner(AssetKind.COMMAND, _COMMAND_FILES[host].format(name))
    return skill_owner(name, host)


def _owner(cluster: Cluster, scene: Scene) -> Owner:
    name = file_name_for(cluster.signature.intent)
    if cluster.kind is SignalKind.REQUEST:
        return command_owner(name, cluster.host)
    if cluster.kind is SignalKind.PROCEDURE:
        return skill_owner(name, cluster.host)
    return scene.guidance.rule_file(cluster.host)


def _line_stating(cluster: Cluster, scene: Scene) -> Mention | None:
    """A Rule's line that has the procedure word for word. A word or two could be there by chance."""
    words = re.findall(r"[^\W_]+", cluster.signature.procedure)
    mentions = scene.guidance.matching(r"[\W_]{1,9}".join(words), cluster.host) if len(words) > 2 else []
    return next((mention for mention in mentions if mention.guide.kind is AssetKind.RULE), None)


def _named_asset(cluster: Cluster, scene: Scene) -> Owner | None:
    names = {match.signal.asset.ref for match in cluster.matches if match.signal.asset}
    asset = next((one for one in scene.survey.assets if not names.isdisjoint((one.path, one.name))), None)
    return Owner(asset.kind, asset.path, asset.line) if asset else None


def _if_present(owner: Owner, scene: Scene) -> Owner | None:
    return owner if scene.survey.snapshot.is_file(owner.path) else None
