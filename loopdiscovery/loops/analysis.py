"""One run's conclusions. Each stage of `assemble` adds to them, and every report is drawn from them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from loopdiscovery.model.candidates import ReasonCode

if TYPE_CHECKING:
    from loopdiscovery.guidance.survey import Survey
    from loopdiscovery.loops.dossier import Dossier
    from loopdiscovery.loops.leads.finding import Wordings
    from loopdiscovery.loops.patterns.observations import OpenIntervention, Testimony
    from loopdiscovery.model.assets import Asset
    from loopdiscovery.model.candidates import Candidate
    from loopdiscovery.model.leads import Lead
    from loopdiscovery.model.ledger import Evaluation
    from loopdiscovery.model.reports import SessionWindow
    from loopdiscovery.model.reviews import Review
    from loopdiscovery.model.scope import Scope
    from loopdiscovery.sources.sessions.episode import Episode


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    survey: Survey
    scope: Scope
    assets: tuple[Asset, ...]
    dossiers: list[Dossier] = field(default_factory=list)  # ranked by the last stage
    reviews: tuple[Review, ...] = ()
    leads: tuple[Lead, ...] = ()
    notices: tuple[str, ...] = ()

    # From sessions and records
    episodes: tuple[Episode, ...] = ()
    sessions: SessionWindow | None = None
    supplied_episodes: int = 0
    wordings: Wordings | None = None  # private text, for review packets

    # From the stores
    severe_events: tuple[Testimony, ...] = ()
    uncovered_corrections: tuple[Testimony, ...] = ()
    memory_governance: ReasonCode = ReasonCode.NO_MEMORY_POLICY
    ledger: tuple[Evaluation, ...] = ()  # every entry, also the closed ones
    interventions: tuple[OpenIntervention, ...] = ()

    # From the patterns
    candidates: tuple[Candidate, ...] = ()
    coverage: dict[str, str] = field(default_factory=dict)
