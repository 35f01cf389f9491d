"""Would a Gate or a blocking Hook fail if a duty were skipped?"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from loopdiscovery.assets.gates.gate import Gates
from loopdiscovery.assets.gates.hooks.installers import Installers
from loopdiscovery.assets.inventory.hooks.unregistered import unread_settings
from loopdiscovery.assets.inventory.records import Inventory
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.activities import judge_activities
from loopdiscovery.guidance.enforcing.cadence import judge_cadence
from loopdiscovery.guidance.enforcing.commands import judge_commands, unresolved
from loopdiscovery.guidance.enforcing.coupled import judge_coupling
from loopdiscovery.guidance.enforcing.demands import Demand, Demands
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns
from loopdiscovery.guidance.enforcing.known_gates import KnownGates
from loopdiscovery.guidance.enforcing.protected import judge_protection
from loopdiscovery.guidance.enforcing.skill_commands import skill_demands
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import DutyType, Enforcement
from loopdiscovery.repo.paths import basename, join
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.expander import PAST_THE_LIMIT

if TYPE_CHECKING:
    from loopdiscovery.tools.expander import Expander


class Enforcer:
    def __init__(
        self, snapshot: Snapshot, expander: Expander, gates: Gates, inventory: Inventory, settings: Settings
    ) -> None:
        self.gate_runs = GateRuns(snapshot, gates, inventory)
        self._demands = Demands(snapshot, expander)
        self._known = KnownGates(gates, settings)
        self._verdicts: dict[Statement, Verdict] = {}

    def judge(self, statement: Statement) -> Verdict:
        if statement not in self._verdicts:
            self._verdicts[statement] = self._known.judge(statement, self.by_files)
        return self._verdicts[statement]

    def by_files(self, statement: Statement) -> Verdict:
        """The verdict without the Gates that the settings vouch for."""
        verdict = self._by_what_was_read(statement)
        has_gap = verdict.is_checkable and verdict.enforcement.is_gap
        return _in_doubt(verdict, self.unread) if has_gap and self.unread else verdict

    @cached_property
    def unread(self) -> str | None:
        return _first_unread(self.gate_runs)

    def _by_what_was_read(self, statement: Statement) -> Verdict:
        asked = [self._demands.of(command, statement.cwd) for command in statement.commands]
        if statement.type is DutyType.CADENCE:
            return judge_cadence(statement, asked, self.gate_runs)
        if statement.type is DutyType.PROTECTED_PATH:
            return self._judge_protection(statement, asked)
        if statement.skill and not asked:
            asked = skill_demands(statement.skill, self.gate_runs, self._demands)
        if asked:
            return judge_commands(asked, statement, self.gate_runs, self._demands)
        verdict = judge_activities(statement.activities, statement, self.gate_runs, self._demands)
        return verdict or judge_coupling(statement, self.gate_runs)

    def _judge_protection(self, statement: Statement, asked: list[Demand]) -> Verdict:
        """In "never edit X; run Y instead", a Gate that enforces Y guards X."""
        verdict = judge_protection(statement, self.gate_runs)
        generators = [demand for demand in asked if demand.rewrites or demand.is_unknowable]
        if verdict.enforcement is Enforcement.ENFORCED or not generators:
            return verdict
        return replace(judge_commands(generators, statement, self.gate_runs, self._demands), key=verdict.key)


def _first_unread(gate_runs: GateRuns) -> str | None:
    """A file that may hold a check, and that was skipped or not followed to its end."""
    cut = (run.step.path for run in gate_runs.failing if run.leaf.opaque == PAST_THE_LIMIT)
    unread = filter(gate_runs.snapshot.is_unread, _may_hold_a_check(gate_runs))
    has_idle_hook = any(gate.is_git_hook and not gate.wired for gate in gate_runs.gates.gates)
    return next(chain(unread, Installers(gate_runs.snapshot).unread() if has_idle_hook else (), cut), None)


def _in_doubt(verdict: Verdict, path: str) -> Verdict:
    """A gap is certain only when all that could close it was read."""
    question = Reason("verdict.whether-unread-enforces", path=path)
    return replace(unresolved(verdict.key, question), enforcer=verdict.enforcer)


def _may_hold_a_check(gate_runs: GateRuns) -> Iterator[str]:
    yield from (gate.path for gate in gate_runs.gates.gates)
    yield from unread_settings(gate_runs.snapshot)
    yield from (hook.script for hook in gate_runs.inventory.hooks if hook.script and "." in basename(hook.script))
    for run in gate_runs.hidden:
        # A program without a suffix may rightly be binary, and one that builds or ships holds no check.
        if "." in basename(run.check.source) and run.check.activity not in (Activity.BUILD, Activity.SHIP):
            yield run.check.source
        if run.leaf.tool == "make":
            yield join(run.leaf.cwd, "Makefile") or ""
