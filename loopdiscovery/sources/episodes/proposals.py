"""What every kind of observed loop shares: its id, its signature, and how sure its tasks make it."""

from typing import NamedTuple

from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner, total_cost
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Confidence, EvidenceState, Recurrence, Role
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster
from loopdiscovery.sources.episodes.since import quiet_tasks
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import SignalKind, Signature

GONE = Reason("seen.gone")

_WELL_SUPPORTED = 3
_COMMON_COUNT = 4
_COMMON_SHARE = 0.4
_RARE_SHARE = 0.1
_NEVER_RARE = 10
_MS_OF_A_CALL = 15_000
_MISHAPS = (SignalKind.FAILURE, SignalKind.FAILURE_AND_FIX, SignalKind.WORKAROUND, SignalKind.MISSING_SKILL)


class Recurring(NamedTuple):
    key: str
    cluster: Cluster
    proposal: Proposal


def recurring(cluster: Cluster, proposal: Proposal, workload: Workload) -> Recurring:
    if cluster.kind in _MISHAPS and proposal.asks_for_action and (quiet := quiet_tasks(cluster, workload)):
        proposal = replace(over(proposal.title, Reason("seen.has-stopped", tasks=quiet)), current=proposal.current)
    owner = proposal.current
    asset = workload.asset_at(owner) if owner else None
    is_procedure = cluster.kind is SignalKind.PROCEDURE
    complete = replace(
        proposal,
        title=cluster.summary if cluster.is_supplied and cluster.summary else proposal.title,
        signature=readable_signature(cluster),
        commands=proposal.commands or (cluster.signal.commands if is_procedure else tuple(cluster.commands)),
        recurrence=Recurrence.COSTLY_SINGLE,
        configured=asset.configured if asset else EvidenceState.PRESENT if owner else EvidenceState.MISSING,
        confidence=_confidence(cluster, proposal),
        weight=_weight(cluster, proposal),
    )
    return Recurring(loop_id(cluster.kind, cluster.signature), cluster, complete)


def _weight(cluster: Cluster, proposal: Proposal) -> int:
    if proposal.harm in (Harm.FRICTION, Harm.REWORK):
        return _calls_lost(cluster)
    return 0 if cluster.is_a_slip else cluster.count  # a slip comes after any fault in the repository's own files


def _calls_lost(cluster: Cluster) -> int:
    """With time counted as calls, so that one slow failure weighs as much as several quick ones."""
    cost = total_cost(match.signal.cost for match in cluster.matches)
    return max(cluster.count, (cost.tool_calls or 0) + (cost.active_ms or 0) // _MS_OF_A_CALL)


def _confidence(cluster: Cluster, proposal: Proposal) -> Confidence:
    if cluster.count >= (MIN_EPISODES if cluster.kind is SignalKind.CORRECTION else _WELL_SUPPORTED):
        return Confidence.HIGH
    # One task is proposed on only if it was severe, or a release.
    return Confidence.MEDIUM if cluster.count >= MIN_EPISODES or proposal.asks_for_action else Confidence.LOW


def if_common(harm: Harm, cluster: Cluster, workload: Workload, *, is_costly: bool = False) -> Harm:
    """Among many tasks, a few will share a mishap by chance. What costs one task next to nothing needs more of them."""
    tasks = len(workload.episodes_of(cluster.host))
    enough = _WELL_SUPPORTED if is_costly else min(max(_COMMON_COUNT, _RARE_SHARE * tasks), _NEVER_RARE)
    return harm if cluster.count >= min(enough, _COMMON_SHARE * tasks) else Harm.SLIGHT


def over(title: str, why: Reason) -> Proposal:
    return Proposal(title=title, standing=Standing.OVER, why=why, fix=Reason("seen.nothing"), done_if=GONE)


def covered(title: str, owner: Owner, note: Reason) -> Proposal:
    return Proposal(
        title=title,
        standing=Standing.OWNED,
        current=owner,
        is_exercised=True,
        fix=Reason("loop.keep", owner=owner),
        done_if=Reason("seen.keeps-being-used"),
        evidence=(cite(owner, note),),
    )


def unproven(title: str, fix: Reason, proof: Reason) -> Proposal:
    done_if = Reason("loop.proof-in-hand")
    return Proposal(title=title, standing=Standing.UNPROVEN, fix=fix, done_if=done_if, missing_proof=(proof,))


def cite(owner: Owner, note: Reason, role: Role = Role.SUPPORTING) -> Evidence:
    return Evidence(role=role, path=owner.path, line=owner.line, note=note)


def symptoms_of(cluster: Cluster) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(
            role=Role.SUPPORTING,
            episode=one.matches[-1].episode.id,
            note=Reason("seen.symptom", count=one.count, error=one.signature.trigger, folder=one.folder),
        )
        for one in cluster.symptoms
    )


def loop_id(kind: SignalKind, signature: Signature) -> str:
    """The same under every host."""
    return short_id(kind, *(signature.fields[:2] + signature.fields[3:]))


def readable_signature(cluster: Cluster) -> str:
    fields = cluster.signature
    match cluster.kind:
        case SignalKind.FAILURE | SignalKind.MISSING_SKILL:
            text = f"{fields.trigger} (from {fields.procedure})"
        case SignalKind.FAILURE_AND_FIX:
            text = f"{fields.trigger}, then {fields.procedure}"
        case SignalKind.PROCEDURE | SignalKind.WORKAROUND | SignalKind.SKILL_USE:
            text = fields.procedure
        case SignalKind.FAILED_STEP | SignalKind.FLAKE | SignalKind.REVIEW_REQUEST:
            text = f"{cluster.kind}: {fields.procedure}"
        case _:
            text = f"{fields.intent}: {fields.procedure}"
    return f"{text} in {cluster.folder}/" if cluster.folder else text
