"""Skills and commands that agents keep using, and ones that they keep calling in vain."""

import re

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.facts import GONE
from loopdiscovery.loops.observed.ruling import Ruling, cite
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.observed.since import change_at
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind, Decision, EvidenceState, Origin, Role

_WORTH_OF_A_REPAIR = 64
_WORTH_OF_A_NEW_SKILL = 40
_FOLDER_NAME = r"\w[\w.-]*"
_SKILL_FOLDERS = {"claude-code": ".claude/skills", "copilot": ".github/skills", "gemini": ".gemini/skills"}


def skill_owner(name: str, host: str) -> Owner:
    return Owner(AssetKind.SKILL, f"{_SKILL_FOLDERS.get(host, '.agents/skills')}/{name}/SKILL.md")


def rule_on_use(cluster: Cluster, scene: Scene) -> Ruling | None:
    reference = cluster.signal.asset
    asset = scene.asset_at(Owner(reference.kind, reference.ref)) if reference else None
    asset = asset or _called(cluster.signal.subject, scene)
    if asset is None or asset.origin is Origin.FIXTURE:
        return None
    owner = Owner(asset.kind, asset.path, asset.line)
    return Ruling(
        title=f"Agents use the {asset.kind.label} `{asset.name}`",
        decision=Decision.COVERED,
        current=owner,
        is_exercised=True,
        action=f"Keep {asset.path}",
        acceptance="it keeps being used for this work",
        evidence=(cite(owner, "is used"),),
    )


def rule_on_missing_skill(cluster: Cluster, scene: Scene) -> Ruling:
    name = cluster.signal.subject or cluster.signature.trigger
    title = f"Agents call a Skill `{name}`, and the host does not know it"
    if asset := _called(name, scene):
        owner = Owner(asset.kind, asset.path, asset.line)
        if asset.hosts.get(cluster.host) is EvidenceState.WIRED:
            gap = f"{asset.path} exists now"
            return Ruling(
                title=title, decision=Decision.TRY_EXISTING, current=owner, gap=gap, action="Keep it", acceptance=GONE
            )
        reason = asset.host_reasons.get(cluster.host) or f"{cluster.host} does not load {asset.path}"
        action = f"Make it loadable as {skill_owner(name, cluster.host).path}"
        return _repair(cluster, scene, title, owner, reason, action)
    word = re.escape(name)
    asked = rf"(?<![\w/.~-])/{word}(?![\w/-]|\.\w)|\b{word}`?\** (?:skill|command)\b|\bskill:? [`*\"]+{word}[`*\"]"
    if mention := next((each for each in scene.guidance.matching(asked, cluster.host) if not each.warns), None):
        owner = mention.owner
        return _repair(cluster, scene, title, owner, f"{owner} asks for it", f"Add `{name}`, or take it out of {owner}")
    if not re.fullmatch(_FOLDER_NAME, name):  # a placeholder, a plugin's name, or a record's prose
        proof = ("which plugin or user folder has it",)
        action = "Find where it comes from, and enable that for the project"
        return Ruling(
            title=title, decision=Decision.NEEDS_EVIDENCE, action=action, acceptance=GONE, missing_proof=proof
        )
    owner = skill_owner(name, cluster.host)
    return Ruling(
        title=title,
        decision=Decision.CREATE,
        proposed=owner,
        worth=_WORTH_OF_A_NEW_SKILL,
        loses_time=True,
        gap=f"the repository has no Skill or command named `{name}`",
        action=f"Write the steps that agents fall back on into {owner.path}",
        acceptance=f"a call to `{name}` loads it",
    )


def _called(name: str, scene: Scene) -> Asset | None:
    named = [
        asset
        for asset in scene.survey.assets
        if asset.kind in (AssetKind.SKILL, AssetKind.COMMAND) and asset.origin is not Origin.FIXTURE
        if asset.name.lstrip("/") == name
    ]
    return min(named, key=lambda asset: asset.configured is not EvidenceState.WIRED, default=None)


def _repair(cluster: Cluster, scene: Scene, title: str, owner: Owner, gap: str, action: str) -> Ruling:
    return Ruling(
        title=title,
        decision=Decision.REPAIR,
        current=owner,
        proposed=owner,
        worth=_WORTH_OF_A_REPAIR,
        loses_time=True,
        gap=gap,
        action=action,
        acceptance=GONE,
        since=str(change_at(owner, cluster, scene) or ""),
        evidence=(cite(owner, "causes it", Role.PRIMARY),),
    )
