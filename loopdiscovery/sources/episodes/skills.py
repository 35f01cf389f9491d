"""Skills and commands that agents keep using, and ones that they keep calling in vain."""

import re

from loopdiscovery.model.assets import Asset
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState, Origin, Role
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.exercised import is_for_host
from loopdiscovery.sources.episodes.guide_lines import Mention
from loopdiscovery.sources.episodes.missing_facts import missing_fact, stated_fact
from loopdiscovery.sources.episodes.proposals import GONE, cite, covered, unproven
from loopdiscovery.sources.episodes.since import change_at
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.owners import skill_owner

_FOLDER_NAME = r"\w[\w.-]*"


def for_skill_use(cluster: Cluster, workload: Workload) -> Proposal | None:
    reference = cluster.signal.asset
    asset = workload.asset_at(Owner(reference.kind, reference.ref)) if reference else None
    asset = asset or _called(cluster.signal.subject, workload)
    if asset is None or asset.origin is Origin.FIXTURE or not is_for_host(asset, cluster.host):
        return None
    owner = Owner(asset.kind, asset.path, asset.line)
    return covered(Reason("skill.in-use", kind=asset.kind.label, name=asset.name), owner, Reason("skill.is-used"))


def for_missing_skill(cluster: Cluster, workload: Workload) -> Proposal:
    name = cluster.signal.subject or cluster.signature.trigger
    title, new = Reason("skill.unknown", name=name), skill_owner(name, cluster.host)
    if asset := _called(name, workload):
        owner = Owner(asset.kind, asset.path, asset.line)
        if asset.hosts.get(cluster.host) is EvidenceState.WIRED:
            why, keep = Reason("skill.exists-now", path=asset.path), Reason("loop.keep", owner=asset.path)
            return Proposal(title=title, standing=Standing.OWNED, current=owner, why=why, fix=keep, done_if=GONE)
        known = asset.host_reasons.get(cluster.host)
        why = Reason(
            "loop.as-found" if known else "skill.not-loaded", message=known, host=cluster.host, path=asset.path
        )
        return _repair(cluster, workload, title, owner, why, Reason("skill.make-loadable", path=new.path))
    if in_full := cluster.remedy:  # a plugin has it
        if stated := next(iter(workload.guidance.matching(re.escape(in_full), cluster.host)), None):
            return stated_fact(cluster, workload, title=title, mention=stated)
        fact = Reason("advice.call-in-full", name=in_full)
        return missing_fact(cluster, workload, title=title, fact=fact, harm=Harm.FRICTION)
    word = re.escape(name)
    asked = rf"(?<![\w/.~-])/{word}(?![\w/-]|\.\w)|\b{word}`?\** (?:skill|command)\b|\bskill:? [`*\"]+{word}[`*\"]"
    mentions = workload.guidance.matching(asked, cluster.host)
    if mention := next((each for each in mentions if _was_obeyed(each, cluster, workload)), None):
        owner = mention.owner
        fix = Reason("skill.add-or-drop", name=name, owner=owner)
        return _repair(cluster, workload, title, owner, Reason("skill.asked-for", owner=owner), fix)
    if not re.fullmatch(_FOLDER_NAME, name):  # a placeholder, a plugin's name, or a record's prose
        return unproven(title, Reason("skill.find-it"), Reason("skill.proof-of-origin"))
    return Proposal(
        title=title,
        standing=Standing.LACKING,
        proposed=new,
        harm=Harm.FRICTION,
        why=Reason("skill.none", name=name),
        fix=Reason("skill.write-it", path=new.path),
        done_if=Reason("skill.loads", name=name),
    )


def _was_obeyed(mention: Mention, cluster: Cluster, workload: Workload) -> bool:
    if mention.warns or not any(workload.guidance.was_loaded(mention.guide, one.episode) for one in cluster.matches):
        return False
    change = change_at(mention.owner, cluster, workload)
    return change is None or change.after.hits > 0


def _called(name: str, workload: Workload) -> Asset | None:
    named = [
        asset
        for asset in workload.survey.assets
        if asset.kind in (AssetKind.SKILL, AssetKind.COMMAND) and asset.origin is not Origin.FIXTURE
        if asset.name.lstrip("/") == name
    ]
    return min(named, key=lambda asset: asset.configured is not EvidenceState.WIRED, default=None)


def _repair(cluster: Cluster, workload: Workload, title: str, owner: Owner, why: Reason, fix: Reason) -> Proposal:
    change, is_a_line = change_at(owner, cluster, workload), owner.kind is AssetKind.RULE
    return Proposal(
        title=title,
        standing=Standing.AT_FAULT,
        current=owner,
        proposed=owner,
        harm=Harm.FRICTION,
        why=why,
        fix=fix,
        done_if=GONE,
        since=change.rates if change else None,
        evidence=(
            cite(owner, Reason("seen.causes-it" if change or not is_a_line else "seen.asks-for-it"), Role.PRIMARY),
        ),
    )
