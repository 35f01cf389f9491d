"""A note, and what one may hold."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.syntax.redaction import secret_kind

FORMAT_VERSION = 1
DECAY_AFTER = timedelta(days=60)
MAX_CHARACTERS = 4000


class EntryType(StrEnum):
    FACT = "fact"
    PREFERENCE = "preference"
    PROCEDURE = "procedure"
    PATTERN = "pattern"
    CORRECTION = "correction"
    ANTI_PATTERN = "anti-pattern"


class Source(StrEnum):
    USER = "user"
    INFERRED = "inferred"
    INGESTED = "ingested"


class Certainty(StrEnum):
    SURE = "sure"
    LIKELY = "likely"
    UNCERTAIN = "uncertain"


class Status(StrEnum):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    DECAYED = "decayed"


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One note. Times are ISO 8601, in UTC."""

    id: int
    type: EntryType
    content: str
    source: Source
    confidence: Certainty
    tags: tuple[str, ...]
    status: Status
    superseded_by: int | None
    reason: str
    created_at: str
    used_at: str

    def is_due_to_decay(self, now: datetime) -> bool:
        """What a user stated stays until it is corrected; a habit or a guess has to keep proving itself."""
        can_decay = self.type is EntryType.PATTERN or self.source is Source.INFERRED
        return can_decay and self.status is Status.ACTIVE and now - datetime.fromisoformat(self.used_at) >= DECAY_AFTER


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    score: float
    shared_tags: tuple[str, ...]
    entry: Entry


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    """An entry that seems worth adding. It is never added without being asked for."""

    type: EntryType
    reason: str
    based_on: tuple[int, ...]
    command: str


@dataclass(frozen=True, slots=True, kw_only=True)
class MemoryReport:
    """What a `memory` command listed or changed, or the matches that it found."""

    schema_version: int = FORMAT_VERSION
    entries: tuple[Entry, ...] = ()
    matches: tuple[Match, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()


def storable(text: str, what: str, *, may_be_empty: bool = False) -> str:
    """The text as it is to be stored, or an error that does not repeat it."""
    text = text.strip().encode(errors="replace").decode().replace("\r\n", "\n")
    if not text and not may_be_empty:
        raise LoopDiscoveryError(f"the {what} is empty, so nothing was stored.")
    if len(text) > MAX_CHARACTERS:
        raise LoopDiscoveryError(f"the {what} is over {MAX_CHARACTERS:,} characters, so nothing was stored.")
    if kind := secret_kind(text):
        raise LoopDiscoveryError(f"the {what} looks like {kind}, so nothing was stored. Say where it is kept instead.")
    return text


def parse_tags(text: str) -> tuple[str, ...]:
    tags = (" ".join(tag.split()).casefold() for tag in storable(text, "tag list", may_be_empty=True).split(","))
    return tuple(dict.fromkeys(filter(None, tags)))
