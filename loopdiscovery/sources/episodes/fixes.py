"""A check that keeps failing on what a command would have mended."""

from collections.abc import Iterable

from loopdiscovery.model.loops import Owner, total_cost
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
from loopdiscovery.tools.command import Command

_RARE_SHARE = 0.1
_MS_WORTH_A_SLOT = 300_000  # over all its tasks


def for_fix(cluster: Cluster, workload: Workload) -> Proposal:
    check, fixer = cluster.signature.validation, cluster.signature.procedure
    names = {"check": check, "fixer": fixer}
    hook = workload.hook_file(cluster.host) if activity_of(fixer) in (Activity.FORMAT, Activity.LINT) else None
    rule_file = workload.guidance.rule_file(cluster.host)
    git_hook = _git_hook_running_it(cluster, workload)
    unowned = Proposal(
        title=Reason("fixer.title", folder=cluster.folder, **names),
        standing=Standing.LACKING,
        proposed=hook or rule_file,
        harm=_harm(cluster, workload),
        why=Reason("fixer.only-git-hook" if git_hook else "fixer.nothing-runs-it", owner=git_hook, **names),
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


def _harm(cluster: Cluster, workload: Workload) -> Harm:
    spent = total_cost(match.signal.cost for match in cluster.matches).active_ms
    is_rare = cluster.count < _RARE_SHARE * len(workload.episodes_of(cluster.host))
    is_cheap = spent is not None and spent < _MS_WORTH_A_SLOT
    return Harm.SLIGHT if is_rare and is_cheap else if_common(Harm.FRICTION, cluster, workload, is_costly=True)


def _has_fixer(leaves: Iterable[Command], cluster: Cluster, workload: Workload) -> bool:
    tools = {use.key.split()[0] for use in workload.tools_of(cluster.signature.procedure, cluster.signature.scope)}
    return any(use.rewrites and use.key.split()[0] in tools for use in tools_in(list(leaves)))


def _git_hook_running_it(cluster: Cluster, workload: Workload) -> Owner | None:
    steps = (step for gate in workload.survey.gates.gates if gate.is_git_hook and gate.wired for step in gate.steps)
    running = (step for step in steps if _has_fixer(step.leaves, cluster, workload))
    return next((Owner(AssetKind.GATE, step.path, step.line) for step in running), None)


def _running_it(cluster: Cluster, workload: Workload) -> Owner | None:
    """A wired Hook of this host that rewrites files with the fixer's tool."""
    for hook in workload.survey.inventory.hooks:
        is_live = hook.host == cluster.host and hook.asset.configured is EvidenceState.WIRED
        if is_live and _has_fixer(hook.leaves, cluster, workload):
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
