"""A Hook keeps refusing a program that the repository's guides give as a command to run."""

import re

from loopdiscovery.model.proposals import Harm, Proposal
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.guide_lines import Mention
from loopdiscovery.sources.episodes.missing_facts import missing_fact, stated_fact
from loopdiscovery.sources.episodes.proposals import cite, if_common, over
from loopdiscovery.sources.episodes.since import quiet_tasks
from loopdiscovery.sources.episodes.supplied import for_wrong_block
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import Cause


def line_giving(cluster: Cluster, workload: Workload) -> Mention | None:
    """Only where each refusal named the program: any other may be about an argument."""
    if any(one.signal.cause is not Cause.PERMISSION or one.signal.false_positive for one in cluster.matches):
        return None
    guidance, command = workload.guidance, cluster.signature.trigger
    pattern = rf"(?m)^ *{re.escape(command)}(?![\w:-])"  # a sentence may only say what something else runs
    mentions = (*guidance.matching(pattern, cluster.host), guidance.in_linked_pages(pattern, cluster.host))
    return next((one for one in mentions if one and one.offers), None)


def for_block(cluster: Cluster, workload: Workload) -> Proposal:
    given, command = line_giving(cluster, workload), cluster.signature.trigger
    if given is None:
        return for_wrong_block(cluster, workload)
    title, program = Reason("seen.banned", command=command), re.escape(command.partition(" ")[0])
    if quiet := quiet_tasks(cluster, workload):
        return over(title, Reason("seen.has-stopped", tasks=quiet))
    if warnings := workload.guidance.matching(rf"\b{program}\b.{{0,40}}\b(?:blocked|refused)\b", cluster.host):
        return stated_fact(cluster, workload, title=title, mention=warnings[0])
    fact = Reason("advice.past-a-ban", command=command, owner=given.owner)
    return replace(
        missing_fact(cluster, workload, title=title, fact=fact, harm=if_common(Harm.FRICTION, cluster, workload)),
        why=Reason("seen.gives-banned", owner=given.owner, command=command),
        evidence=(cite(given.owner, Reason("seen.asks-for-it")),),
    )
