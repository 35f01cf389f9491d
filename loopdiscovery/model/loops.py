"""Recurring work: the duties that declare it, and the loops that merge all its evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from loopdiscovery.model.encoding import OMIT_IF_NONE
from loopdiscovery.model.places import Place
from loopdiscovery.model.words import (
    AssetKind,
    Confidence,
    Decision,
    DutyType,
    Enforcement,
    EvidenceState,
    Provenance,
    Recurrence,
    Role,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Duty:
    """One statement that something checkable must be done. Its restatements share a `loop`."""

    path: str
    line: int
    end_line: int
    type: DutyType
    commands: tuple[str, ...]
    enforcement: Enforcement
    enforced_by: tuple[Place, ...]
    loop: str
    text: str
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """Something to look at. Primary evidence shows the loop; the rest supports it."""

    role: Role
    provenance: Provenance = Provenance.DERIVED
    path: str | None = field(default=None, metadata=OMIT_IF_NONE)
    line: int | None = field(default=None, metadata=OMIT_IF_NONE)
    end_line: int | None = field(default=None, metadata=OMIT_IF_NONE)
    episode: str | None = field(default=None, metadata=OMIT_IF_NONE)
    commit: str | None = field(default=None, metadata=OMIT_IF_NONE)
    note: str = ""


@dataclass(frozen=True, slots=True)
class Owner:
    """The asset that holds a loop, or should. `line` is None for a file that is yet to be written."""

    kind: AssetKind
    path: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


@dataclass(frozen=True, slots=True)
class Coverage:
    """What the files show, and what episodes show. The two are never merged."""

    configured: EvidenceState
    observed: EvidenceState = EvidenceState.UNOBSERVED


@dataclass(frozen=True, slots=True, kw_only=True)
class Cost:
    """What a loop's own steps took. None means that the host does not record it."""

    tool_calls: int | None = None
    active_ms: int | None = None
    tokens: int | None = None


def total_cost(costs: Iterable[Cost]) -> Cost:
    """A measure that no part records stays unknown."""
    parts = list(costs)

    def total(values: Iterable[int | None]) -> int | None:
        known = [value for value in values if value is not None]
        return sum(known) if known else None

    return Cost(
        tool_calls=total(part.tool_calls for part in parts),
        active_ms=total(part.active_ms for part in parts),
        tokens=total(part.tokens for part in parts),
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Loop:
    """One piece of recurring work, merged over all its evidence."""

    id: str
    title: str
    signature: str
    commands: tuple[str, ...] = ()
    recurrence: Recurrence
    decision: Decision
    coverage: Coverage
    current_owner: Owner | None
    proposed_owner: Owner | None
    host: str | None = None
    episode_count: int | None = None
    confidence: Confidence
    priority_score: int = 0
    tier: int | None = None  # 1 to 5, the dearest to leave alone first; None when it takes no slot
    extent: str = ""
    gap: str = ""
    since: str = ""
    action: str
    acceptance: str
    missing_proof: tuple[str, ...] = ()
    cost: Cost | None = None
    reviewed_by: str | None = field(default=None, metadata=OMIT_IF_NONE)  # `person` or `model`
    evidence: tuple[Evidence, ...]
