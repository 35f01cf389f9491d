"""Skills and commands that agents keep using, and ones that they keep calling in vain."""

import re

from loopdiscovery.model.assets import Asset
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState, Origin, Role
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.proposals import GONE, cite, covered, unproven
from loopdiscovery.sources.episodes.since import change_at
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.owners import skill_owner

_FOLDER_NAME = r"\w[\w.-]*"


def for_skill_use(cluster: Cluster, workload: Workload) -> Proposal | None:
    reference = cluster.signal.asset
    asset = workload.asset_at(Owner(reference.kind, reference.ref)) if reference else None
    asset = asset or _called(cluster.signal.subject, workload)
    if asset is None or asset.origin is Origin.FIXTURE:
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
    word = re.escape(name)
    asked = rf"(?<![\w/.~-])/{word}(?![\w/-]|\.\w)|\b{word}`?\** (?:skill|command)\b|\bskill:? [`*\"]+{word}[`*\"]"
    if mention := next((each for each in workload.guidance.matching(asked, cluster.host) if not each.warns), None):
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


def _called(name: str, workload: Workload) -> Asset | None:
    named = [
        asset
        for asset in workload.survey.assets
        if asset.kind in (AssetKind.SKILL, AssetKind.COMMAND) and asset.origin is not Origin.FIXTURE
        if asset.name.lstrip("/") == name
    ]
    return min(named, key=lambda asset: asset.configured is not EvidenceState.WIRED, default=None)


def _repair(cluster: Cluster, workload: Workload, title: str, owner: Owner, why: Reason, fix: Reason) -> Proposal:
    change = change_at(owner, cluster, workload)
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
        evidence=(cite(owner, Reason("seen.causes-it"), Role.PRIMARY),),
    )
