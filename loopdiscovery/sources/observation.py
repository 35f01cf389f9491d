"""An Observation is one thing that a source saw about one loop. A Case is all of them that share a key."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from msgspec import Struct

from loopdiscovery.model.findings import Finding
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import EvidenceState

if TYPE_CHECKING:
    from loopdiscovery.guidance.duties.statement import Statement
    from loopdiscovery.guidance.enforcing.verdict import Part, Verdict
    from loopdiscovery.model.leads import Lead
    from loopdiscovery.model.reviews import Review
    from loopdiscovery.sources.episodes.clusters import Match

_Payload = TypeVar("_Payload")


class Stated(NamedTuple):
    """Guides require it. The first statement stands for the rest, and the verdict is that one's."""

    statements: tuple[Statement, ...]
    verdict: Verdict


class ToRun(NamedTuple):
    """What a Gate should gain, or run more widely."""

    parts: tuple[Part, ...]
    tests: tuple[tuple[str, str], ...] = ()  # each command, with its folder


class Occurred(NamedTuple):
    """One independent task showed it. Nothing else can make a loop `observed`."""

    match: Match


class Support(NamedTuple):
    """More to look at. It changes neither a loop's class nor its decision."""

    evidence: tuple[Evidence, ...] = ()
    since: Reason | None = None
    commands: tuple[str, ...] = ()
    weight: int = 0
    shows_no_cost: bool = False  # so the loop takes no slot, unless tasks show one
    shows_a_cost: bool = False  # which outweighs that


class Exercised(NamedTuple):
    """A task used this owner, or was stopped by it."""

    owner: Owner


class Noted(NamedTuple):
    """A person recorded it in a store. That is no task, and so never shows that something recurs."""

    is_severe: bool  # an event that must not happen; otherwise a correction that no Rule states
    signature: str  # stable, and like `summary` free of private text
    summary: str
    refs: tuple[str, ...]  # such as `feedback:3` or `memory:12`


class Reviewed(NamedTuple):
    review: Review
    verdict: Reason


class BorneOut(NamedTuple):
    """The ledger found that a change worked. `owner` and its state are given when the loop has ended with it."""

    result: Reason
    owner: Owner | None = None
    configured: EvidenceState = EvidenceState.WIRED


class Observation(NamedTuple):
    key: str  # the loop's id. Users' reviews and ledgers hold it, so what it is made from never changes
    payload: Proposal | Finding | Stated | ToRun | Occurred | Support | Exercised | Noted | Reviewed | BorneOut | Lead
    source: str = ""  # filled in by the registry


class Case(Struct, frozen=True):
    key: str
    observations: tuple[Observation, ...]  # in the order of their sources
    existing: frozenset[str] = frozenset()  # those of the proposed owners' files that the repository has
    tasks_read: int = 0  # under the host that showed it, or in all

    def all(self, kind: type[_Payload]) -> list[_Payload]:
        return [one.payload for one in self.observations if isinstance(one.payload, kind)]

    @property
    def proposal(self) -> Proposal:
        """The account that leads. Only a case that has one is a loop."""
        standings, harms = list(Standing), list(Harm)
        latest_first = reversed(self.all(Proposal))
        return min(latest_first, key=lambda one: (standings.index(one.standing), harms.index(one.harm)))

    @property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(statement for stated in self.all(Stated) for statement in stated.statements)

    @property
    def verdict(self) -> Verdict | None:
        return next((stated.verdict for stated in self.all(Stated)), None)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(self.all(Finding))

    @property
    def matches(self) -> tuple[Match, ...]:
        """Every task that shows it, with its signal, oldest first."""
        return tuple({one.match.episode.id: one.match for one in self.all(Occurred)}.values())


def about(
    key: str, *payloads: Proposal | Finding | Stated | ToRun | Occurred | Support | Noted
) -> Iterator[Observation]:
    return (Observation(key, payload) for payload in payloads)
