"""Would a Gate or a blocking Hook fail if a duty were skipped?"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from loopdiscovery.assets.gates.gate import Gates
from loopdiscovery.assets.inventory.records import Inventory
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.duties.supplied import KnownGates
from loopdiscovery.guidance.duties.verdict import Verdict
from loopdiscovery.guidance.enforcing.activities import judge_activities
from loopdiscovery.guidance.enforcing.cadence import judge_cadence
from loopdiscovery.guidance.enforcing.commands import judge_commands
from loopdiscovery.guidance.enforcing.coupled import judge_coupling
from loopdiscovery.guidance.enforcing.demands import Demand, Demands
from loopdiscovery.guidance.enforcing.protected import judge_protection
from loopdiscovery.guidance.enforcing.skills import skill_demands
from loopdiscovery.guidance.enforcing.unread import first_unread, in_doubt
from loopdiscovery.guidance.enforcing.watch import Watch
from loopdiscovery.model.words import DutyType, Enforcement
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.repo.snapshot import Snapshot

if TYPE_CHECKING:
    from loopdiscovery.tools.expander import Expander


class Enforcer:
    def __init__(
        self, snapshot: Snapshot, expander: Expander, gates: Gates, inventory: Inventory, settings: Settings
    ) -> None:
        self._watch = Watch(snapshot, gates, inventory)
        self._demands = Demands(snapshot, expander)
        self._known = KnownGates(gates, settings)

    def judge(self, statement: Statement) -> Verdict:
        return self._known.judge(statement, self.by_files)

    def by_files(self, statement: Statement) -> Verdict:
        """The verdict without the Gates that the settings vouch for."""
        verdict = self._by_what_was_read(statement)
        has_gap = verdict.is_checkable and verdict.enforcement.is_gap
        return in_doubt(verdict, self._unread) if has_gap and self._unread else verdict

    @cached_property
    def _unread(self) -> str | None:
        return first_unread(self._watch)

    def _by_what_was_read(self, statement: Statement) -> Verdict:
        asked = [self._demands.of(command, statement.cwd) for command in statement.commands]
        if statement.type is DutyType.CADENCE:
            return judge_cadence(statement, asked, self._watch)
        if statement.type is DutyType.PROTECTED_PATH:
            return self._judge_protection(statement, asked)
        if statement.skill and not asked:
            asked = skill_demands(statement.skill, self._watch, self._demands)
        if asked:
            return judge_commands(asked, statement, self._watch, self._demands)
        verdict = judge_activities(statement.activities, statement, self._watch, self._demands)
        return verdict or judge_coupling(statement, self._watch)

    def _judge_protection(self, statement: Statement, asked: list[Demand]) -> Verdict:
        """In "never edit X; run Y instead", a Gate that enforces Y guards X."""
        verdict = judge_protection(statement, self._watch)
        generators = [demand for demand in asked if demand.rewrites or demand.is_unknowable]
        if verdict.enforcement is Enforcement.ENFORCED or not generators:
            return verdict
        return replace(judge_commands(generators, statement, self._watch, self._demands), key=verdict.key)
