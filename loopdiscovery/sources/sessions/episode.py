"""A Task Episode without private text. This is also the form that `episodes` prints and `--records` reads."""

from dataclasses import dataclass, field
from enum import StrEnum

from loopdiscovery.model.candidates import CandidateAsset
from loopdiscovery.model.encoding import OMIT_IF_NONE
from loopdiscovery.model.loops import Cost
from loopdiscovery.model.words import AssetKind, Provenance

SCHEMA_VERSION = 1
NORMALISATION_VERSION = 1  # raise it when the same transcript would give other signatures
UNAVAILABLE = "unavailable"
ANY_TASK = "a task under way"  # the trigger of work that any task may need; it is part of ids
REPOSITORY = "repository"


class Exposure(StrEnum):
    """What a host records. Nothing is inferred from the absence of what it does not."""

    CALLS = "calls"  # every tool call
    EXIT_STATUS = "exit-status"
    SKILLS = "skills"
    READS = "reads"
    BLOCKS = "blocks"
    TIME = "time"
    TOKENS = "tokens"
    REVIEWS = "reviews"  # of a pull request
    CI_RUNS = "ci-runs"


class SignalKind(StrEnum):
    FAILURE = "failure"
    FAILURE_AND_FIX = "failure-and-fix"
    WORKAROUND = "workaround"
    SKILL_USE = "skill-use"
    MISSING_SKILL = "missing-skill"
    BLOCK = "block"
    PROCEDURE = "procedure"  # most are not signals, and are found in `Episode.commands`
    # Only pull requests give these.
    FAILED_STEP = "failed-step"
    FLAKE = "flake"
    REVIEW_REQUEST = "review-request"
    # Only a review or another system gives these.
    CORRECTION = "correction"
    REQUEST = "request"
    REDISCOVERY = "rediscovery"
    SEVERE_EVENT = "severe-event"
    OTHER = "other"


class Cause(StrEnum):
    """What kind of thing went wrong in a failure."""

    MISSING_PROGRAM = "missing-program"
    MISSING_SCRIPT = "missing-script"
    MISSING_MODULE = "missing-module"
    MISSING_PATH = "missing-path"
    MISSING_VARIABLE = "missing-variable"
    BAD_SUBCOMMAND = "bad-subcommand"
    BAD_OPTION = "bad-option"
    WRONG_FOLDER = "wrong-folder"
    WRONG_VERSION = "wrong-version"
    NOT_SET_UP = "not-set-up"
    GLOB = "glob"
    SHELL_SYNTAX = "shell-syntax"
    SANDBOX = "sandbox"
    PERMISSION = "permission"
    IN_USE = "in-use"
    INTERACTIVE = "interactive"
    GIT_USE = "git-use"
    DEAD_END = "dead-end"  # a search or a read of a path that is not there
    BROKEN_HOOK = "broken-hook"
    UNLISTED = "unlisted"  # in a wording that the table of known errors lacks


class FieldCoverage(StrEnum):
    """Whether every occurrence could be seen, or only some."""

    OBSERVED = "observed"
    PARTIAL = "partial"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True, slots=True, kw_only=True, order=True)
class Signature:
    """The recurring work, not the task around it. Two signals match when all seven fields do."""

    intent: str = UNAVAILABLE
    scope: str = REPOSITORY  # or the folder of a workspace package
    host: str = ""  # empty for the episode's own
    trigger: str = UNAVAILABLE
    procedure: str = UNAVAILABLE
    output: str = UNAVAILABLE
    validation: str = UNAVAILABLE

    @property
    def fields(self) -> tuple[str, ...]:
        return (self.intent, self.scope, self.host, self.trigger, self.procedure, self.output, self.validation)

    @property
    def is_comparable(self) -> bool:
        return all(value.strip().lower() not in ("", UNAVAILABLE) for value in self.fields)


@dataclass(frozen=True, slots=True, kw_only=True)
class AssetRef(CandidateAsset):
    """The asset that a signal is about: its path from the root, or its name."""

    kind: AssetKind


@dataclass(frozen=True, slots=True, kw_only=True)
class Signal:
    """One thing that happened in an episode, however many times."""

    kind: SignalKind
    signature: Signature
    summary: str = ""  # one line for people; for a failure, how its program worded it
    cause: Cause | None = field(default=None, metadata=OMIT_IF_NONE)
    subject: str = ""  # the program, option, script, variable or Skill that it is about
    commands: tuple[str, ...] = ()  # those that failed, were blocked or were prefixed, the most frequent first
    count: int = 1
    worked_around: bool | None = None  # whether the episode got past it; None when that does not apply or is not known
    remedy: str = ""  # the command that got past it
    asset: AssetRef | None = field(default=None, metadata=OMIT_IF_NONE)
    pattern: str | None = field(default=None, metadata=OMIT_IF_NONE)  # a learning-loop pattern, named by a review
    false_positive: bool = False  # a block that a review found wrong
    provenance: Provenance = Provenance.SUPPLIED
    coverage: FieldCoverage = FieldCoverage.OBSERVED
    evidence_refs: tuple[str, ...] = ()  # a few places in the episode, such as `call:12`
    normalisation_version: int = NORMALISATION_VERSION
    cost: Cost = field(default_factory=Cost)  # of its own steps


@dataclass(frozen=True, slots=True, kw_only=True)
class CommandUse:
    """A program with its subcommand or script, and no argument values."""

    command: str
    scope: str = REPOSITORY
    runs: int = 1
    failures: int = 0
    passed: bool | None = None  # on its last run; None when the result was not seen
    cost: Cost = field(default_factory=Cost)


@dataclass(frozen=True, slots=True, kw_only=True)
class Episode:
    """One user goal with one acceptance boundary. Records with the same `id` are the same episode."""

    schema_version: int = SCHEMA_VERSION
    id: str
    host: str
    started: str | None = None  # ISO 8601
    ended: str | None = None
    sessions: int = 1  # how many top-level sessions it folds
    family: str | None = field(default=None, metadata=OMIT_IF_NONE)  # the kind of task, if reviewed or supplied
    provenance: Provenance = Provenance.SUPPLIED
    exposes: tuple[Exposure, ...] = ()
    cost: Cost = field(default_factory=Cost)  # of the whole task
    commands: tuple[CommandUse, ...] = ()  # in the order of their first run, without those that only inspect
    edited: tuple[str, ...] = ()  # files that the repository has
    committed: bool | None = None
    skills: tuple[str, ...] = ()  # the repository's Skills, commands and subagents that were invoked, by name
    servers: tuple[str, ...] = ()  # the repository's MCP servers that were called
    guides_read: tuple[str, ...] = ()  # the repository's Markdown files that were opened
    signals: tuple[Signal, ...] = ()

    @property
    def is_pull_request(self) -> bool:
        return Exposure.REVIEWS in self.exposes
