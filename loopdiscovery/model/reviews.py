"""What a person or a model is asked to review, what they decide, and what is kept of it."""

from dataclasses import dataclass, field
from enum import StrEnum

from loopdiscovery.model.candidates import PatternId
from loopdiscovery.model.encoding import OMIT_IF_NONE
from loopdiscovery.model.places import Skipped
from loopdiscovery.model.words import Provenance


class Subject(StrEnum):
    LEAD = "lead"
    BLOCK = "block"
    LOOP = "loop"


class Outcome(StrEnum):
    CONFIRM = "confirm"
    REJECT = "reject"
    FALSE_POSITIVE = "false-positive"
    SKIP = "skip"


OUTCOMES = {
    Subject.LEAD: (Outcome.CONFIRM, Outcome.REJECT, Outcome.SKIP),
    Subject.BLOCK: (Outcome.FALSE_POSITIVE, Outcome.REJECT, Outcome.SKIP),
    Subject.LOOP: (Outcome.CONFIRM, Outcome.SKIP),
}


class WorkKind(StrEnum):
    """What a confirmed lead is. Each is also a kind of signal."""

    REQUEST = "request"
    CORRECTION = "correction"
    PROCEDURE = "procedure"
    REDISCOVERY = "rediscovery"


class Reviewer(StrEnum):
    PERSON = "person"
    MODEL = "model"

    @property
    def provenance(self) -> Provenance:
        return Provenance.PERSON_REVIEWED if self is Reviewer.PERSON else Provenance.AI_REVIEWED


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """One stored decision. It holds no text from a transcript. Leads with one `name` and `kind` are one loop."""

    id: str
    about: Subject = Subject.LOOP
    decision: Outcome
    by: Reviewer = Reviewer.PERSON
    title: str = ""  # to tell entries apart
    name: str = ""
    kind: WorkKind | None = None
    owner: str = ""  # a kind of asset, or a path
    pattern: PatternId | None = None
    reason: str = ""
    episodes: tuple[str, ...] = ()  # those in which a block was judged
    excluded: tuple[str, ...] = ()  # episodes that the decision does not hold for
    seen_in: tuple[str, ...] = ()  # opaque ids of the places where a lead's wording was typed
    fingerprint: str = ""

    @property
    def is_a_skip(self) -> bool:
        return self.decision is Outcome.SKIP


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewFile:
    """`.loopdiscovery/reviews.yaml`, and what the `review` commands print as JSON."""

    schema_version: int = 1
    reviews: tuple[Review, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """Something to decide on. `episodes` has the newest of the `count` tasks that show it."""

    id: str
    about: Subject
    title: str
    count: int
    choices: tuple[Outcome, ...]
    episodes: tuple[str, ...] = ()
    kind: str | None = field(default=None, metadata=OMIT_IF_NONE)
    terms: tuple[str, ...] | None = field(default=None, metadata=OMIT_IF_NONE)
    excerpts: tuple[str, ...] | None = field(default=None, metadata=OMIT_IF_NONE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    """One decision on one item. With `episodes`, it holds for those and not for the item's other episodes."""

    id: str
    decision: Outcome
    name: str = ""
    kind: WorkKind | None = None
    owner: str = ""
    pattern: PatternId | None = None
    reason: str = ""
    episodes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Decisions:
    """The answer to a packet, which `review apply` reads as JSON or YAML."""

    schema_version: int = 1
    packet: str
    reviewer: Reviewer = Reviewer.MODEL
    decisions: tuple[Choice, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Packet:
    """What waits for a review, and how to answer. `omitted` items come in the next packet."""

    schema_version: int = 1
    packet: str
    instructions: tuple[str, ...]
    items: tuple[Item, ...]
    omitted: int
    template: Decisions
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
