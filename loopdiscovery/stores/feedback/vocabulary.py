"""The only words that an event can hold. They are the stored format, so none may be renamed."""

from enum import StrEnum, auto

FORMAT_VERSION = 1
FILE_NAME = "events.jsonl"
MAX_ATTEMPTS = 1000
UUID4 = "^[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-4[0-9a-fA-F]{3}-[89abAB][0-9a-fA-F]{3}-[0-9a-fA-F]{12}$"


class Kind(StrEnum):
    TASK_STARTED = auto()
    TOOL_SUCCEEDED = auto()
    TOOL_FAILED = auto()
    VALIDATION_PASSED = auto()
    VALIDATION_FAILED = auto()
    USER_CORRECTION = auto()
    USER_OVERRIDE = auto()
    MATERIAL_BLOCKER = auto()
    EVIDENCE_INVALIDATED = auto()
    WORK_REOPENED = auto()
    DRIFT_RECURRED = auto()
    UNVERIFIED_CLAIM = auto()
    QUESTION_ASKED = auto()
    GATE_FALSE_POSITIVE = auto()
    RELEASE_CLOSED = auto()
    HANDOFF_COMPLETED = auto()
    VERDICT_RECORDED = auto()


class Cause(StrEnum):
    INTENT = auto()
    SCOPE = auto()
    EVIDENCE = auto()
    ARCHITECTURE = auto()
    REUSE = auto()
    DIRECTORIZATION = auto()
    DATA_CONTRACT = auto()
    API_CONTRACT = auto()
    ACCESS = auto()
    STATE = auto()
    LIFECYCLE = auto()
    REACHABILITY = auto()
    INTEGRATION = auto()
    OPERATIONS = auto()
    UI_UX = auto()
    STATUS_CLAIM = auto()
    SAFETY_PRIVACY = auto()
    CONTINUITY = auto()
    MODEL_PORTABILITY = auto()
    DISTRIBUTION = auto()
    QUESTION_BURDEN = auto()
    TOOLING = auto()
    UNKNOWN = auto()


class ValidationScope(StrEnum):
    NONE = auto()
    FOCUSED = auto()
    INTEGRATION = auto()
    END_TO_END = auto()
    RENDERED = auto()
    PRODUCTION = auto()


class Source(StrEnum):
    INFERRED = auto()
    SYSTEM = auto()
    USER_VERDICT = auto()


class Verdict(StrEnum):
    WORKED = "Worked"
    PARTLY = "Partly"
    WRONG = "Wrong"


class Outcome(StrEnum):
    WRONG = auto()
    BLOCKED = auto()
    PARTLY = auto()
    WORKED = auto()
    UNKNOWN = auto()


# The first that applies is a task's outcome, so that no amount of passing hides a failure.
OUTCOMES = {
    Outcome.WRONG: {Kind.VALIDATION_FAILED, Kind.USER_CORRECTION, Kind.DRIFT_RECURRED, Kind.UNVERIFIED_CLAIM},
    Outcome.BLOCKED: {Kind.MATERIAL_BLOCKER},
    Outcome.PARTLY: {Kind.USER_OVERRIDE, Kind.EVIDENCE_INVALIDATED, Kind.WORK_REOPENED, Kind.GATE_FALSE_POSITIVE},
    Outcome.WORKED: {Kind.VALIDATION_PASSED, Kind.RELEASE_CLOSED},
}
DECISIVE = frozenset().union(*OUTCOMES.values())
NEGATIVE = DECISIVE - OUTCOMES[Outcome.WORKED]
REWORK = frozenset({Kind.USER_CORRECTION, Kind.USER_OVERRIDE, Kind.WORK_REOPENED, Kind.DRIFT_RECURRED})
SEVERE_CAUSES = frozenset({Cause.SAFETY_PRIVACY, Cause.ACCESS, Cause.STATUS_CLAIM})
