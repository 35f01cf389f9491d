"""A prefix that agents keep finding for themselves, or a way around a Git hook that they keep taking."""

import re

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.missing_facts import missing_fact, stated_fact
from loopdiscovery.sources.episodes.proposals import GONE, cite, covered, if_common
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.owners import edit_guard_owner
from loopdiscovery.sources.sessions.signatures.workarounds import is_bypass


def for_workaround(cluster: Cluster, workload: Workload) -> Proposal:
    prefix, shown = cluster.signature.procedure, tuple(cluster.commands[:2])
    names = {"prefix": prefix, "commands": Reason("advice.these" if shown else "workaround.commands", commands=shown)}
    if is_bypass(prefix):
        return _bypass(cluster, workload, Reason("workaround.skips-hooks", **names))
    title = Reason("workaround.prefix", **names)
    mentions = workload.guidance.matching(rf"(?<!\w)(?-i:{re.escape(prefix.removesuffix('…'))})", cluster.host)
    if mentions:
        return covered(title, mentions[0].owner, Reason("workaround.asks-for-it"))
    return missing_fact(
        cluster, workload, title=title, fact=Reason("workaround.when-to-prefix", **names), harm=Harm.SMALL
    )


def _bypass(cluster: Cluster, workload: Workload, title: Reason) -> Proposal:
    word, inventory = cluster.signal.subject or cluster.signature.procedure, workload.survey.inventory
    if denial := next((one for one in inventory.denials if one.host == cluster.host and word in one.pattern), None):
        owner = Owner(AssetKind.GATE, denial.place.path, denial.place.line)
        keep = Reason("loop.keep", owner=owner)
        return Proposal(title=title, standing=Standing.OWNED, current=owner, fix=keep, done_if=GONE)
    guard = edit_guard_owner(workload.survey) if cluster.host in inventory.hosts[:1] else None
    mention = next(iter(workload.guidance.naming(word, cluster.host)), None)
    if mention and not (mention.warns and guard):
        return stated_fact(cluster, workload, title=title, mention=mention)
    harm = Harm.REWORK if mention else if_common(Harm.REWORK, cluster, workload)
    if guard is None:
        return missing_fact(
            cluster, workload, title=title, fact=Reason("workaround.when-allowed", word=word), harm=harm
        )
    return Proposal(
        title=title,
        standing=Standing.LACKING,
        current=mention.owner if mention else None,
        proposed=guard,
        harm=harm,
        why=Reason("workaround.unstopped", owner=mention and mention.owner),
        fix=Reason("workaround.refuse", word=word, path=guard.path),
        done_if=Reason("workaround.refused", word=word),
        evidence=(cite(mention.owner, Reason("workaround.forbids-it")),) if mention else (),
    )
