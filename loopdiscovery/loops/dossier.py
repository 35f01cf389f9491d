"""A decided loop beside its case, which `explain`, drafts and patterns draw on."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from loopdiscovery.model.words import Decision

if TYPE_CHECKING:
    from loopdiscovery.guidance.duties.statement import Statement
    from loopdiscovery.guidance.enforcing.verdict import Verdict
    from loopdiscovery.model.findings import Finding
    from loopdiscovery.model.loops import Loop
    from loopdiscovery.sources.episodes.clusters import Match
    from loopdiscovery.sources.observation import Case


class Dossier(NamedTuple):
    case: Case
    loop: Loop

    @property
    def statements(self) -> tuple[Statement, ...]:
        return self.case.statements

    @property
    def verdict(self) -> Verdict | None:
        return self.case.verdict

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.case.findings

    @property
    def matches(self) -> tuple[Match, ...]:
        return self.case.matches

    @property
    def is_settled(self) -> bool:
        """Its owner does the whole job, and nothing is asked for."""
        return self.loop.decision in (Decision.COVERED, Decision.TRY_EXISTING) and self.loop.proposed_owner is None
