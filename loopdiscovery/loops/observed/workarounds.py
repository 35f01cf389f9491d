"""A prefix that agents keep finding for themselves, or a way around a Git hook that they keep taking."""

import re

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.facts import GONE, missing_fact, stated_fact
from loopdiscovery.loops.observed.ruling import Ruling, cite, quoted, write_to
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.owners import edit_guard_owner
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind, Decision
from loopdiscovery.sources.sessions.signatures.workarounds import is_bypass

_WORTH = 34
_WORTH_OF_A_BYPASS = 22


def rule_on_workaround(cluster: Cluster, scene: Scene) -> Ruling:
    prefix, commands = cluster.signature.procedure, quoted(cluster.commands[:2]) or "commands"
    if is_bypass(prefix):
        return _bypass(cluster, scene, f"Agents skip the Git hooks of {commands} with `{prefix}`")
    title = f"Agents put `{prefix}` before {commands}"
    mentions = scene.guidance.matching(rf"(?<!\w)(?-i:{re.escape(prefix.removesuffix('…'))})", cluster.host)
    if not mentions:
        return missing_fact(cluster, scene, title=title, fact=f"when to put `{prefix}` before {commands}", worth=_WORTH)
    owner = mentions[0].owner
    return Ruling(
        title=title,
        decision=Decision.COVERED,
        current=owner,
        is_exercised=True,
        action=f"Keep {owner}, which asks for it",
        acceptance="the commands keep running at the first try",
        evidence=(cite(owner, "asks for it"),),
    )


def _bypass(cluster: Cluster, scene: Scene, title: str) -> Ruling:
    word, inventory = cluster.signal.subject or cluster.signature.procedure, scene.survey.inventory
    if denial := next((one for one in inventory.denials if one.host == cluster.host and word in one.pattern), None):
        owner = Owner(AssetKind.GATE, denial.place.path, denial.place.line)
        return Ruling(
            title=title, decision=Decision.TRY_EXISTING, current=owner, action=f"Keep {owner}", acceptance=GONE
        )
    guard = edit_guard_owner(scene.survey) if cluster.host in inventory.hosts[:1] else None
    mention = next(iter(scene.guidance.naming(word, cluster.host)), None)
    if mention and not (mention.warns and guard):
        return stated_fact(cluster, scene, title=title, mention=mention)
    if guard is None:
        return missing_fact(cluster, scene, title=title, fact=f"when `{word}` is allowed", worth=_WORTH_OF_A_BYPASS)
    return Ruling(
        title=title,
        decision=write_to(guard, scene),
        current=mention.owner if mention else None,
        proposed=guard,
        worth=_WORTH + _WORTH_OF_A_BYPASS if mention else _WORTH_OF_A_BYPASS,
        gap=f"{mention.owner} forbids it, and nothing stops it" if mention else "nothing stops it",
        action=f"Refuse `{word}` in {guard.path}",
        acceptance=f"a command with `{word}` is refused",
        evidence=(cite(mention.owner, "forbids it"),) if mention else (),
    )
