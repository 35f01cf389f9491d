"""What one kind of loop decides about a cluster, and the Dossier that every kind makes of that."""

from dataclasses import dataclass

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.observed.clusters import MIN_EPISODES, Cluster
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import Confidence, Decision, EvidenceState, Recurrence, Role
from loopdiscovery.sources.sessions.episode import REPOSITORY, SignalKind, Signature, total_cost
from loopdiscovery.syntax.plain_text import counted, listed

_MOST_EPISODES_SHOWN = 10
_WELL_SUPPORTED = 3
_MOST_FOR_TIME_LOST = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruling:
    title: str
    decision: Decision
    current: Owner | None = None
    proposed: Owner | None = None
    is_exercised: bool = False  # an episode used the current owner
    worth: int = 0  # on the scale of `Dossier`, before what the episodes add; none for a loop that asks for nothing
    loses_time: bool = False  # each task that shows it is held up, so every further one adds to its worth
    gap: str = ""
    action: str
    acceptance: str
    missing_proof: tuple[str, ...] = ()
    since: str = ""
    evidence: tuple[Evidence, ...] = ()


def dossier_for(cluster: Cluster, ruling: Ruling, scene: Scene) -> Dossier:
    signature = readable_signature(cluster)
    owner = ruling.current
    asset = scene.asset_at(owner) if owner else None
    configured = asset.configured if asset else EvidenceState.PRESENT if owner else EvidenceState.MISSING
    loop = Loop(
        id=loop_id(cluster.kind, cluster.signature),
        title=cluster.summary if cluster.is_supplied and cluster.summary else ruling.title,
        signature=signature,
        commands=cluster.signal.commands if cluster.kind is SignalKind.PROCEDURE else tuple(cluster.commands),
        recurrence=Recurrence.OBSERVED if cluster.count >= MIN_EPISODES else Recurrence.COSTLY_SINGLE,
        decision=ruling.decision,
        coverage=Coverage(configured, EvidenceState.EXERCISED if ruling.is_exercised else EvidenceState.UNOBSERVED),
        current_owner=owner,
        proposed_owner=ruling.proposed,
        host=cluster.host,
        episode_count=cluster.count,
        confidence=confidence_in(cluster),
        priority_score=min(100, ruling.worth + scene.demand(cluster) + _time_lost(cluster, ruling))
        if ruling.worth
        else 0,
        gap=ruling.gap,
        since=ruling.since,
        action=ruling.action,
        acceptance=ruling.acceptance,
        missing_proof=ruling.missing_proof,
        cost=total_cost(match.signal.cost for match in cluster.matches),
        evidence=(*ruling.evidence, *episode_evidence(cluster)),
    )
    return Dossier(loop=loop, matches=cluster.matches)


def _time_lost(cluster: Cluster, ruling: Ruling) -> int:
    return min(_MOST_FOR_TIME_LOST, max(0, cluster.count - MIN_EPISODES)) if ruling.loses_time else 0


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
        case _:
            text = f"{fields.intent}: {fields.procedure}"
    return text + in_scope(cluster)


def confidence_in(cluster: Cluster) -> Confidence:
    if cluster.count >= (MIN_EPISODES if cluster.kind is SignalKind.CORRECTION else _WELL_SUPPORTED):
        return Confidence.HIGH
    return Confidence.MEDIUM if cluster.count >= MIN_EPISODES else Confidence.LOW


def episode_evidence(cluster: Cluster) -> tuple[Evidence, ...]:
    """The newest episodes. `episode_count` says how many there are in all."""
    return tuple(
        Evidence(
            role=Role.PRIMARY,
            provenance=match.signal.provenance,
            episode=match.episode.id,
            note=", ".join(filter(None, [(match.episode.started or "")[:10], counted(match.signal.count, "time")])),
        )
        for match in cluster.matches[-_MOST_EPISODES_SHOWN:]
    )


def cite(owner: Owner, note: str, role: Role = Role.SUPPORTING) -> Evidence:
    return Evidence(role=role, path=owner.path, line=owner.line, note=note)


def write_to(owner: Owner, scene: Scene) -> Decision:
    return Decision.EXTEND if scene.survey.snapshot.is_file(owner.path) else Decision.CREATE


def quoted(commands: list[str] | tuple[str, ...]) -> str:
    return listed((f"`{command}`" for command in commands), limit=4)


def in_scope(cluster: Cluster) -> str:
    return "" if cluster.signature.scope == REPOSITORY else f" in {cluster.signature.scope}/"
