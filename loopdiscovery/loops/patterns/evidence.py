"""All the evidence that patterns and reason codes are drawn from."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Noted

if TYPE_CHECKING:
    from loopdiscovery.model.ledger import Evaluation
    from loopdiscovery.sources.episodes.workload import Workload
    from loopdiscovery.sources.sessions.episode import Episode


class AllEvidence(NamedTuple):
    inquiry: Inquiry
    dossiers: list[Dossier]  # as the sources alone decide them

    @property
    def survey(self) -> Survey:
        return self.inquiry.survey

    @property
    def episodes(self) -> tuple[Episode, ...]:
        return self.inquiry.episodes

    @property
    def workload(self) -> Workload:
        from loopdiscovery.sources.episodes.workload import Workload  # a run on files alone does not pay for it

        return self.inquiry.tasks.workload if self.inquiry.tasks else Workload(self.survey, [])

    @property
    def interventions(self) -> list[Evaluation]:
        """The ledger's open entries."""
        return [one for one in self.inquiry.ledger if one.entry.closed is None]

    def noted(self, *, is_severe: bool) -> list[tuple[str, Noted]]:
        """What people recorded in the stores, each with the key of its loop."""
        return [
            (dossier.case.key, one)
            for dossier in self.dossiers
            for one in dossier.case.all(Noted)
            if one.is_severe is is_severe
        ]
