"""A loop with the working behind it, which ranking, `explain`, drafts and patterns draw on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.loops import Loop

if TYPE_CHECKING:
    from loopdiscovery.loops.observed.clusters import Match


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    """`loop.priority_score` is on one scale for every source.

    80 to 100: agents are seen to lose time on it in many tasks. 60 to 79: a Gate that looks complete and is not, or
    guidance that fails when obeyed. 40 to 59: a true defect that agents meet on some tasks. Under 30: no handoff.
    """

    loop: Loop
    statements: tuple[Statement, ...] = ()
    verdict: Verdict | None = None
    findings: tuple[Finding, ...] = ()
    matches: tuple[Match, ...] = ()  # every episode that shows it, with its signal, oldest first
    is_settled: bool = False  # a wired Gate or a schedule does the whole job, so it takes no slot
