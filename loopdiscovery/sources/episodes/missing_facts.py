"""A fact that agents keep lacking: one line in a Rule, unless a guide has it already."""

from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.guide_lines import Mention
from loopdiscovery.sources.episodes.proposals import GONE, cite, if_common
from loopdiscovery.sources.episodes.since import change_at
from loopdiscovery.sources.episodes.workload import Workload

_TASKS_THAT_SHOW_IT_WORKS = 3


def missing_fact(cluster: Cluster, workload: Workload, *, title: str, fact: Reason, harm: Harm) -> Proposal:
    rule = workload.guidance.rule_file(cluster.host)
    return Proposal(
        title=title,
        standing=Standing.LACKING,
        proposed=rule,
        harm=harm,
        why=Reason("seen.no-rule-warns"),
        fix=Reason("seen.say", path=rule.path, fact=fact),
        done_if=GONE,
    )


def stated_fact(cluster: Cluster, workload: Workload, *, title: str, mention: Mention) -> Proposal:
    """Only history can tell a line that agents ignore from one that was written since."""
    owner = mention.owner
    change = change_at(owner, cluster, workload)
    is_ignored = change is not None and change.after.hits > 1
    has_stopped = change is not None and not change.after.hits and change.after.tasks >= _TASKS_THAT_SHOW_IT_WORKS
    why = "seen.line-is-ignored" if is_ignored else "seen.line-has-worked" if has_stopped else "seen.line-covers-it"
    return Proposal(
        title=title,
        standing=Standing.OWNED,
        current=owner,
        proposed=owner if is_ignored else None,
        harm=if_common(Harm.SMALL, cluster, workload),
        why=Reason(why, owner=owner),
        fix=Reason("seen.move-into-commands" if is_ignored else "loop.keep", owner=owner),
        done_if=GONE,
        missing_proof=() if change else (Reason("seen.proof-of-age"),),
        since=change.rates if change else None,
        evidence=(cite(owner, Reason("seen.covers-it")), *([change.evidence] if change else [])),
    )
