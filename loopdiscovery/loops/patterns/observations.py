"""All the evidence that patterns and reason codes are drawn from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.candidates import ReasonCode
from loopdiscovery.model.loops import Owner

if TYPE_CHECKING:
    from loopdiscovery.loops.observed.scene import Scene
    from loopdiscovery.sources.sessions.episode import Episode


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenIntervention:
    """An entry of the ledger that is not closed."""

    loop: str  # its loop's id, which this run need not have found
    owner: Owner
    outcome: str  # the ledger's word: `pending`, `improving`, `unchanged`, `regressing` or `outcome-supported`
    title: str = ""  # the loop's, when it was declared
    place: str = ""  # where the entry is, as `path` or `path:line`

    @property
    def is_pending(self) -> bool:
        return self.outcome == "pending"


@dataclass(frozen=True, slots=True, kw_only=True)
class Testimony:
    """What a person recorded in a store. It is no Task Episode, and so never shows that something recurs in tasks."""

    signature: str  # readable, stable, and free of private text
    summary: str  # one line, free of private text
    refs: tuple[str, ...]  # such as `feedback:ID` or `memory:ID`, one for each event or note
    loop: str | None = None  # the loop that it belongs to; without one, it is given a loop of its own


@dataclass(frozen=True, kw_only=True)
class Observations:
    survey: Survey  # with the findings and, if it was included, the history
    dossiers: tuple[Dossier, ...]
    episodes: tuple[Episode, ...] = ()  # oldest first, with their reviewed signals
    interventions: tuple[OpenIntervention, ...] = ()
    severe_events: tuple[Testimony, ...] = ()
    uncovered_corrections: tuple[Testimony, ...] = ()  # repeated in memory, and stated by no Rule
    memory_governance: ReasonCode = ReasonCode.NO_MEMORY_POLICY

    @cached_property
    def scene(self) -> Scene:
        from loopdiscovery.loops.observed.scene import Scene  # only a run with episodes pays for it

        return Scene(self.survey, list(self.episodes), self.survey.history)
