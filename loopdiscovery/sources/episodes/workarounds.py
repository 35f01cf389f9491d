"""A prefix that agents keep finding for themselves, or a way around a Git hook that they keep taking."""

import re

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Role
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.missing_facts import missing_fact, stated_fact
from loopdiscovery.sources.episodes.proposals import GONE, cite, covered, if_common
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.signatures.workarounds import is_bypass


def for_workaround(cluster: Cluster, workload: Workload) -> Proposal:
    prefix, shown = cluster.signature.procedure, tuple(cluster.commands[:2])
    names = {"prefix": prefix, "commands": Reason("advice.these" if shown else "workaround.commands", commands=shown)}
    if is_bypass(prefix):
        return _bypass(cluster, workload, Reason("workaround.skips-hooks", **names))
    title = Reason("workaround.prefix", **names)
    written, guidance = rf"(?<!\w)(?-i:{re.escape(prefix.removesuffix('…'))})", workload.guidance
    if mention := next(iter(guidance.matching(written, cluster.host)), None):
        return covered(title, mention.owner, Reason("workaround.asks-for-it"))
    if mention := guidance.in_references(written):
        return stated_fact(cluster, workload, title=title, mention=mention)
    return missing_fact(
        cluster,
        workload,
        title=title,
        fact=Reason("workaround.when-to-prefix", **names),
        harm=if_common(Harm.SMALL, cluster, workload, is_costly=True),
    )


def _bypass(cluster: Cluster, workload: Workload, title: Reason) -> Proposal:
    word, inventory = cluster.signal.subject or cluster.signature.procedure, workload.survey.inventory
    if denial := next((one for one in inventory.denials if one.host == cluster.host and word in one.pattern), None):
        owner = Owner(AssetKind.GATE, denial.place.path, denial.place.line)
        keep = Reason("loop.keep", owner=owner)
        return Proposal(title=title, standing=Standing.OWNED, current=owner, fix=keep, done_if=GONE)
    guard = workload.hook_file(cluster.host)
    mention = next(iter(workload.guidance.naming(word, cluster.host)), None)
    hooks = (one for one in workload.survey.gates.gates if one.is_git_hook and one.wired)
    git_hook = next((Owner(AssetKind.GATE, one.path, one.line) for one in hooks), None)
    if mention and mention.insists:
        return Proposal(
            title=title,
            standing=Standing.AT_FAULT,
            current=git_hook or mention.owner,
            proposed=git_hook or mention.owner,
            harm=Harm.REWORK,
            why=Reason("workaround.ordered", owner=mention.owner),
            fix=Reason("workaround.mend-the-hook", hook=git_hook or Reason("workaround.the-hook"), owner=mention.owner),
            done_if=GONE,
            evidence=(cite(mention.owner, Reason("workaround.asks-for-it"), Role.PRIMARY),),
        )
    if mention and not (mention.warns and guard):
        return stated_fact(cluster, workload, title=title, mention=mention)
    harm = Harm.REWORK if mention else if_common(Harm.REWORK, cluster, workload)
    if guard is None:
        unwritten = missing_fact(
            cluster, workload, title=title, fact=Reason("workaround.when-allowed", word=word), harm=harm
        )
        return replace(unwritten, why=Reason("workaround.unstopped", owner=None, hook=git_hook))
    return Proposal(
        title=title,
        standing=Standing.LACKING,
        current=mention.owner if mention else None,
        proposed=guard,
        harm=harm,
        why=Reason("workaround.unstopped", owner=mention and mention.owner, hook=git_hook),
        fix=Reason("workaround.refuse", word=word, path=guard.path),
        done_if=Reason("workaround.refused", word=word),
        evidence=(cite(mention.owner, Reason("workaround.forbids-it")),) if mention else (),
    )
