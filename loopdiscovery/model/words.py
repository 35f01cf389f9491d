"""The vocabulary of every output. An enumeration may gain values, and never loses one."""

from enum import StrEnum


class AssetKind(StrEnum):
    SKILL = "skill"
    RULE = "rule"
    HOOK = "hook"
    GATE = "gate"
    COMMAND = "command"
    AGENT = "agent"
    MCP = "mcp"
    AUTOMATION = "automation"
    SCRIPT = "script"

    @property
    def label(self) -> str:
        """The kind as prose spells it."""
        return {"mcp": "MCP server", "agent": "Subagent"}.get(self.value, self.value.capitalize())

    @property
    def is_invoked(self) -> bool:
        """Whether it takes effect only when an agent or a person calls it by name."""
        return self in (AssetKind.SKILL, AssetKind.COMMAND, AssetKind.AGENT)


class Origin(StrEnum):
    """Whom an asset is for. Only a `project` asset can be wired for the team, or be reported as dead."""

    PROJECT = "project"
    FIXTURE = "fixture"
    DISTRIBUTED = "distributed"
    LOCAL = "local"


class DutyType(StrEnum):
    RUN_COMMAND = "run-command"
    CHANGE_COUPLED = "change-coupled"
    PROTECTED_PATH = "protected-path"
    CADENCE = "cadence"


class Enforcement(StrEnum):
    ENFORCED = "enforced"
    PARTIAL = "partial"
    UNENFORCED = "unenforced"
    UNRESOLVED = "unresolved"

    @property
    def is_gap(self) -> bool:
        """Whether the files show that a change can skip the duty, or a part of it."""
        return self in (Enforcement.PARTIAL, Enforcement.UNENFORCED)


class FindingRule(StrEnum):
    BROKEN_LINK = "broken-link"
    STALE_PATH = "stale-path"
    STALE_COMMAND = "stale-command"
    UNWIRED_ASSET = "unwired-asset"
    GATE_CANNOT_FAIL = "gate-cannot-fail"
    UNENFORCED_DUTY = "unenforced-duty"
    UNRUN_TESTS = "unrun-tests"
    UNRUN_CHECK = "unrun-check"
    STALE_SYMBOL = "stale-symbol"
    STALE_VERSION = "stale-version"
    TRUNCATED_GUIDE = "truncated-guide"
    DUPLICATE_ASSET = "duplicate-asset"
    CONTRADICTION = "contradiction"
    BROKEN_CONTRACT = "broken-contract"
    STALE_SETTING = "stale-setting"
    LOST_ENFORCEMENT = "lost-enforcement"
    LOST_CHECK = "lost-check"
    WEAKENED_CONTRACT = "weakened-contract"
    INVALID_SUPPRESSION = "invalid-suppression"
    UNUSED_SUPPRESSION = "unused-suppression"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class FailOn(StrEnum):
    """The least severity that fails `check`, from the strictest choice to the laxest."""

    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"
    NEVER = "never"

    @property
    def rank(self) -> int:
        return list(FailOn).index(self)

    def is_met_by(self, severity: Severity) -> bool:
        return FailOn(severity).rank >= self.rank


class Recurrence(StrEnum):
    OBSERVED = "observed"
    DECLARED = "declared"
    COSTLY_SINGLE = "costly-single"
    ENTROPY_ONLY = "entropy-only"
    UNCERTAIN = "uncertain"  # only where `explain` is given a lead


class EvidenceState(StrEnum):
    PRESENT = "present"
    WIRED = "wired"
    EXERCISED = "exercised"
    OUTCOME_SUPPORTED = "outcome-supported"
    MISSING = "missing"
    UNOBSERVED = "unobserved"
    NOT_APPLICABLE = "not-applicable"


class Decision(StrEnum):
    COVERED = "covered"
    TRY_EXISTING = "try-existing"
    REPAIR = "repair"
    EXTEND = "extend"
    CREATE = "create"
    NEEDS_EVIDENCE = "needs-evidence"
    SKIP = "skip"


class Confidence(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Role(StrEnum):
    PRIMARY = "primary"
    SUPPORTING = "supporting"


class Provenance(StrEnum):
    HOST_OBSERVED = "host-observed"
    DERIVED = "deterministic-derived"
    AI_REVIEWED = "ai-reviewed"
    PERSON_REVIEWED = "person-reviewed"
    SUPPLIED = "supplied"
    UNAVAILABLE = "unavailable"


class Include(StrEnum):
    """What `--include` can add to the repository's files."""

    HISTORY = "history"
    SESSIONS = "sessions"
    PULLS = "pulls"
    LOCAL = "local"
    FEEDBACK = "feedback"
    MEMORY = "memory"
    USER_MEMORY = "user-memory"
