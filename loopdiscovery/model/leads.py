"""Similar wording that recurs. It hints at a loop, and proves none."""

from dataclasses import dataclass, field
from enum import StrEnum

from loopdiscovery.model.encoding import OMIT_IF_NONE
from loopdiscovery.model.words import Confidence


class LeadKind(StrEnum):
    REQUEST = "request"
    CORRECTION = "correction"
    NOTE = "note"  # from ritual memory


@dataclass(frozen=True, slots=True, kw_only=True)
class Lead:
    """Similar wording in three or more tasks or notes. Always uncertain: only a review makes it a signature."""

    id: str
    kind: LeadKind
    title: str  # holds no word of the wording itself
    count: int  # of tasks or notes
    episode_count: int = 0
    uncertain: bool = True
    confidence: Confidence = Confidence.LOW
    episodes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # the ids of memory notes
    hosts: tuple[str, ...] = ()
    from_: str | None = None
    to: str | None = None
    commands: tuple[str, ...] = ()  # those that most often followed it
    paths: tuple[str, ...] = ()  # the repository's files that were most often edited after it
    supports: str | None = None  # the id of a loop that it coincides with
    terms: tuple[str, ...] | None = field(default=None, metadata=OMIT_IF_NONE)  # only with `--excerpts`
