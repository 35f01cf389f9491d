"""The intervention ledger: what was changed and how to judge it, and what later tasks showed."""

from dataclasses import dataclass, field
from enum import StrEnum

from loopdiscovery.model.encoding import OMIT_IF_NONE
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.places import Skipped


class Outcome(StrEnum):
    PENDING = "pending"
    IMPROVING = "improving"
    UNCHANGED = "unchanged"
    REGRESSING = "regressing"
    SUPPORTED = "outcome-supported"
    # What the files show of a change that no task can judge.
    IN_PLACE = "in-place"
    NOT_IN_PLACE = "not-in-place"


NO_METRIC = "none"  # the name of the metric of a loop that no task shows
IN_FILES = "files"  # of one that no task shows, and the repository's files do


class Direction(StrEnum):
    """The way in which a rate should move."""

    FALL = "fall"
    RISE = "rise"


class GuardrailState(StrEnum):
    HELD = "held"
    DOUBTFUL = "doubtful"  # much worse, in too few tasks to rule out chance
    WORSE = "worse"
    UNMEASURABLE = "unmeasurable"


class Resolution(StrEnum):
    KEPT = "kept"
    REVERTED = "reverted"
    ABANDONED = "abandoned"  # never made, or declared by mistake


@dataclass(frozen=True, slots=True)
class Count:
    """How many tasks show something, of those that could. `kind` is a kind of task, or empty for all of them."""

    hits: int
    tasks: int
    kind: str | None = field(default=None, metadata=OMIT_IF_NONE)

    @property
    def rate(self) -> float:
        return self.hits / self.tasks if self.tasks else 0.0

    def __str__(self) -> str:
        return f"{self.hits:,} of {self.tasks:,}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Matcher:
    """What to look for in a task. It holds digests, command templates and the repository's own names."""

    signals: tuple[str, ...] = ()  # digests of signatures
    is_supplied: bool = False  # another system gave the signals, so no transcript shows them
    is_reviewed: bool = False  # a confirmed lead, which is known by its likeness to the tasks that were reviewed
    commands: tuple[str, ...] = ()
    activities: tuple[str, ...] = ()
    skill: str = ""
    edits: tuple[str, ...] = ()
    after_editing: tuple[str, ...] = ()
    above: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Metric:
    """A share of tasks. `baseline` is its count when it was declared, which outlives the transcripts."""

    name: str
    label: str
    direction: Direction
    matcher: Matcher | None = None
    baseline: tuple[Count, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Baseline:
    """The earlier window. `rivals` is how many loops it showed, any of which might have been chosen."""

    from_: str | None = None
    to: str
    rivals: int = 1
    normalisation_version: int = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Closing:
    """How an entry ended, and the result as it then stood."""

    at: str
    resolution: Resolution
    reason: str = ""
    outcome: Outcome = Outcome.PENDING
    before: Count | None = None
    after: Count | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One declared change."""

    id: str
    loop: str
    title: str
    intervention: str
    owner: Owner
    host: str | None = None
    changed_at: str
    commit: str | None = None
    baseline: Baseline
    primary_metric: Metric
    guardrails: tuple[Metric, ...] = ()
    stop_or_revert: str
    closed: Closing | None = None

    @property
    def resolution(self) -> Resolution | None:
        return self.closed.resolution if self.closed else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Ledger:
    """What `.loopdiscovery/ledger.yaml` holds, and `ledger list` prints."""

    schema_version: int = 1
    interventions: tuple[Entry, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """The later rate less the earlier, its 95% interval, and the one-sided exact test in the way that it moved."""

    estimate: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    """One metric, before and after. `difference` is None while the windows cannot be compared."""

    name: str
    label: str
    direction: Direction
    before: Count
    after: Count
    difference: Difference | None = None
    is_baseline_stored: bool = False  # its tasks could not all be read again
    state: GuardrailState | None = field(default=None, metadata=OMIT_IF_NONE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    """What the tasks read in this run say about one entry."""

    entry: Entry
    outcome: Outcome
    reason: str
    host: str | None
    primary: Comparison
    guardrails: tuple[Comparison, ...]
    task_mix: str  # how alike the work in the two windows is, or empty before that can be judged
    straddling: int  # tasks left out because they were under way when the change was made
    undated: int
    should_stop: bool  # the entry's stop-or-revert rule applies

    @property
    def is_pending(self) -> bool:
        return self.outcome is Outcome.PENDING

    @property
    def has_result(self) -> bool:
        """Later tasks were compared with earlier ones."""
        return self.outcome not in (Outcome.PENDING, Outcome.IN_PLACE, Outcome.NOT_IN_PLACE)


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerReport:
    """What `ledger evaluate`, `declare` and `close` print."""

    schema_version: int = 1
    evaluations: tuple[Evaluation, ...]
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
