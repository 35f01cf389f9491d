"""One root cause is one loop: the same loop under another host, or another symptom of it, only supports."""

from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Role
from loopdiscovery.sources.episodes.clusters import Cluster, names_a_folder
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.proposals import Recurring
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.observation import Case, Support
from loopdiscovery.sources.sessions.episode import Cause, SignalKind
from loopdiscovery.sources.sessions.signatures.errands import FAILED_LOGS, REVIEW_THREADS
from loopdiscovery.sources.sessions.signatures.purposes import command_key
from loopdiscovery.sources.sessions.signatures.words import SCRIPT_RUNNERS, TASK_RUNNERS
from loopdiscovery.sources.sessions.signatures.workarounds import is_bypass

_ANSWERING_A_PULL_REQUEST = {REVIEW_THREADS.name, FAILED_LOGS.name}


def by_root_cause(found: list[Recurring], workload: Workload) -> list[tuple[Recurring, list[Support]]]:
    roots: list[tuple[Recurring, list[Support]]] = []
    for one in sorted(found, key=_root_first):
        for root, symptoms in roots:
            if _explains(root, one, workload):
                symptoms.append(_as_support(one, root))
                break
        else:
            roots.append((one, []))
    return roots


def is_defect_behind(defect: Case, failure: Recurring) -> bool:
    """A failure at a line that the files already show to be wrong is that defect's loop, and keeps its id."""
    owner = _repaired(failure)
    if owner is None or defect.proposal.standing is not Standing.AT_FAULT:
        return False
    return any((finding.path, finding.line) == (owner.path, owner.line) for finding in defect.findings)


def _root_first(found: Recurring) -> tuple[bool, bool, bool, int, int, str, str]:
    key, cluster, proposal = found
    is_symptom = cluster.kind is SignalKind.WORKAROUND and not is_bypass(cluster.signature.procedure)
    is_symptom |= cluster.signature.procedure == FAILED_LOGS.name and proposal.asks_for_action
    harm = list(Harm).index(proposal.harm)
    return is_symptom, not proposal.asks_for_action, not _repaired(found), harm, -cluster.count, key, cluster.host


def _explains(root: Recurring, other: Recurring, workload: Workload) -> bool:
    if root.key == other.key or (_repaired(root) and _repaired(root) == _repaired(other)):
        return True
    signal, first = other.cluster.matches[0].signal, root.cluster.matches[0].signal
    if {signal.kind, first.kind} == {SignalKind.FAILED_STEP, SignalKind.FAILURE_AND_FIX}:
        return not _tools(root.cluster, workload).isdisjoint(_tools(other.cluster, workload))
    if signal.kind is first.kind and _is_same_work(root, other):
        return True
    if {root.cluster.signature.procedure, other.cluster.signature.procedure} == _ANSWERING_A_PULL_REQUEST:
        tasks = {match.episode.id for match in root.cluster.matches} if root.proposal.asks_for_action else set()
        return (
            2 * sum(one.episode.id in tasks for one in other.cluster.matches)
            >= min(len(tasks), other.cluster.count)
            > 0
        )
    if is_bypass(skip := root.cluster.signature.procedure) and skip in other.cluster.remedy:
        return True  # the refusal that agents skip the hook to get round
    if signal.kind is not SignalKind.WORKAROUND or root.cluster.host != other.cluster.host or not signal.subject:
        return False
    if first.cause is Cause.SANDBOX and names_a_folder(signal.subject):
        return True
    return any(signal.subject in match.signal.remedy for match in root.cluster.matches)


def _tools(cluster: Cluster, workload: Workload) -> set[str]:
    """Those of the check that fails."""
    if cluster.kind is SignalKind.FAILED_STEP:
        return set(cluster.signature.procedure.split(" + "))
    return {use.key for use in workload.tools_of(cluster.signature.validation, cluster.signature.scope)}


def _is_same_work(root: Recurring, other: Recurring) -> bool:
    """Two wishes for one edit: procedures that share a step, or checks that one tool mends."""
    ours, theirs = root.cluster.matches[0].signal, other.cluster.matches[0].signal
    if root.proposal.proposed is None or root.proposal.proposed != other.proposal.proposed:
        return False
    if ours.kind is SignalKind.FAILURE_AND_FIX:
        tools = {command_key(signal.signature.procedure).partition(" ")[0] for signal in (ours, theirs)}
        return len(tools) == 1 and tools.isdisjoint(SCRIPT_RUNNERS | TASK_RUNNERS)
    steps = set(map(step_key, ours.commands)) & set(map(step_key, theirs.commands))
    return ours.kind is SignalKind.PROCEDURE and bool(steps)


def _as_support(symptom: Recurring, root: Recurring) -> Support:
    key, cluster, proposal = symptom
    note = Reason("seen.also-in", count=cluster.count, host=cluster.host, title=proposal.title)
    evidence = Evidence(role=Role.SUPPORTING, episode=cluster.matches[-1].episode.id, note=note)
    is_a_prefix = cluster.kind is SignalKind.WORKAROUND and key != root.key
    return Support((evidence,), commands=(proposal.signature,) if is_a_prefix else ())


def _repaired(found: Recurring) -> Owner | None:
    return found.proposal.proposed if found.proposal.standing is Standing.AT_FAULT else None
