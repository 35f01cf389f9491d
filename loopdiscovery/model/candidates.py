"""Matches of the learning-loop patterns, and the reason codes that say what could be checked."""

from dataclasses import dataclass
from enum import StrEnum

from loopdiscovery.model.words import Confidence, Provenance


class PatternId(StrEnum):
    REPEATED_REDISCOVERY = "repeated-rediscovery"
    RECURRING_CORRECTION = "recurring-correction"
    PRESENT_BUT_NOT_ROUTED = "present-but-not-routed"
    ROUTED_BUT_NOT_APPLIED = "routed-but-not-applied"
    STALE_OR_CONFLICTING_ASSET = "stale-or-conflicting-asset"
    DUPLICATION_OR_CONTRADICTION = "cross-asset-duplication-or-contradiction"
    CORRECTION_NOT_PROMOTED = "correction-not-promoted"
    ASSET_UPDATED_NOT_REEXERCISED = "asset-updated-not-reexercised"
    WRONG_DURABLE_OWNER = "wrong-durable-owner"
    UNVALIDATED_INTERVENTION = "unvalidated-intervention"
    # Only a review can name these.
    SUCCESSFUL_PROCEDURE_NOT_REUSED = "successful-procedure-not-reused"
    LOCAL_GAIN_WITHOUT_TRANSFER = "local-gain-without-transfer"
    CONTEXT_OR_SKILL_REGRESSION = "context-or-skill-regression"
    UNSAFE_MUTABLE_MEMORY = "unsafe-mutable-memory"


class ClaimType(StrEnum):
    """Effectiveness is not among them: only the ledger may claim it."""

    OPPORTUNITY = "opportunity"
    READINESS = "readiness"


class Stage(StrEnum):
    CAPTURE = "capture"
    GENERALIZE = "generalize"
    CODIFY = "codify"
    ROUTE = "route"
    EXERCISE = "exercise"
    EVALUATE = "evaluate"
    MAINTAIN = "maintain"


class ReasonCode(StrEnum):
    CHECKED_CLEAN = "checked-clean"
    CANDIDATE_FOUND = "candidate-found"
    INSUFFICIENT_EPISODES = "insufficient-episodes"
    INSUFFICIENT_RECURRENCE = "insufficient-recurrence"
    PENDING = "pending-no-later-window"
    RESULT_OBSERVED = "comparable-result-observed"
    NO_INVENTORY = "not-evaluable-missing-asset-inventory"
    NO_EVENTS = "not-evaluable-missing-normalized-events"
    NO_INVOCATIONS = "not-evaluable-missing-invocation-events"
    NO_FRESHNESS = "not-evaluable-missing-freshness-evidence"
    NO_APPLICATION = "not-evaluable-missing-application-events"
    NO_UPDATES = "not-evaluable-missing-update-evidence"
    NO_MEMORY_POLICY = "not-evaluable-missing-memory-policy"


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskFingerprint:
    """The kind of task, which is `unavailable` unless reviewed or supplied, and the part of the repository."""

    family: str
    repo_area: str


@dataclass(frozen=True, slots=True, kw_only=True)
class CandidateAsset:
    """The asset that a candidate is about or, when there is none yet, the one that should hold it."""

    kind: str  # as prose spells it: Rule, Skill, Gate
    ref: str
    scope: str = "project"
    current_truth_refs: tuple[str, ...] = ()
    required_step_refs: tuple[str, ...] = ()
    update_evidence_refs: tuple[str, ...] = ()
    outcome_evidence_refs: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class CurrentCost:
    """What the pattern's own steps took. A measure named in `unavailable` was not recorded, and stands at 0."""

    episode_count: int
    tool_calls: int
    elapsed_ms: int
    tokens: int
    user_corrections: int
    unavailable: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """One match of a learning-loop pattern. It is evidence for the loop whose id is in `loop`."""

    id: str
    pattern_id: PatternId
    claim_type: ClaimType
    provenance: Provenance
    source_episodes: tuple[str, ...]
    task_fingerprint: TaskFingerprint
    normalized_signature: str
    asset: CandidateAsset
    observed_behavior: str
    current_cost: CurrentCost
    candidate_causes: tuple[str, ...]
    broken_stage: Stage
    recommended_owner: str
    intervention: str
    primary_metric: str
    guardrails: tuple[str, ...]
    stop_or_revert: str
    confidence: Confidence
    priority_score: int
    evidence_refs: tuple[str, ...]
    loop: str
