"""A check that keeps failing on what a command would have mended."""

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, EvidenceState
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.proposals import cite, if_common
from loopdiscovery.sources.episodes.workload import Workload, tools_in
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.tools.catalogue.entry import Activity


def for_fix(cluster: Cluster, workload: Workload) -> Proposal:
    check, fixer = cluster.signature.validation, cluster.signature.procedure
    names = {"check": check, "fixer": fixer}
    hook = workload.hook_file(cluster.host) if activity_of(fixer) in (Activity.FORMAT, Activity.LINT) else None
    rule_file = workload.guidance.rule_file(cluster.host)
    unowned = Proposal(
        title=Reason("fixer.title", folder=cluster.folder, **names),
        standing=Standing.LACKING,
        proposed=hook or rule_file,
        harm=if_common(Harm.FRICTION, cluster, workload, is_costly=True),
        why=Reason("fixer.nothing-runs-it", **names),
        fix=Reason("fixer.add-hook" if hook else "fixer.add-line", path=rule_file.path, **names),
        done_if=Reason("fixer.done", **names),
    )
    if owner := _running_it(cluster, workload) or _rule_requiring(fixer, cluster, workload):
        is_hook = owner.kind is AssetKind.HOOK
        return replace(
            unowned,
            standing=Standing.OWNED,
            current=owner,
            proposed=owner,
            harm=if_common(Harm.SMALL, cluster, workload),
            why=Reason("fixer.hook-runs-it" if is_hook else "fixer.rule-asks-for-it", owner=owner, **names),
            fix=Reason("fixer.see-hook" if is_hook else "fixer.reorder", owner=owner, **names),
            evidence=(cite(owner, Reason("fixer.has", command=fixer)),),
        )
    if rule := _rule_requiring(check, cluster, workload):
        return replace(
            unowned,
            current=rule,
            proposed=rule,
            is_exercised=True,
            why=Reason("fixer.check-alone", owner=rule, **names),
            fix=Reason("fixer.ask-first", owner=rule, **names),
            evidence=(cite(rule, Reason("fixer.has", command=check)),),
        )
    return unowned


def _running_it(cluster: Cluster, workload: Workload) -> Owner | None:
    """A wired Hook of this host that rewrites files with the fixer's tool."""
    tools = {use.key.split()[0] for use in workload.tools_of(cluster.signature.procedure, cluster.signature.scope)}
    for hook in workload.survey.inventory.hooks:
        is_live = hook.host == cluster.host and hook.asset.configured is EvidenceState.WIRED
        if is_live and any(use.rewrites and use.key.split()[0] in tools for use in tools_in(hook.leaves)):
            return Owner(AssetKind.HOOK, hook.asset.path, hook.asset.line)
    return None


def _rule_requiring(command: str, cluster: Cluster, workload: Workload) -> Owner | None:
    for statement in workload.survey.statements:
        if statement.guide.kind is AssetKind.RULE and cluster.host in statement.guide.hosts:
            for hop in statement.commands:
                if step_key(command) in workload.steps_of(hop.text) and all(f in hop.text for f in _flags(command)):
                    return Owner(AssetKind.RULE, statement.path, hop.line)
    return None


def _flags(command: str) -> list[str]:
    return [word for word in command.split()[1:] if word.startswith("--")]
