"""The verdict on a duty that names a kind of work and no command: "run the tests", "regenerate the code"."""

import re
from collections.abc import Sequence

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing import scope
from loopdiscovery.guidance.enforcing.commands import combined, enforced_by, judge_commands, unresolved
from loopdiscovery.guidance.enforcing.demands import SNAPSHOTS, Demand, Demands
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.hidden_runs import is_remote_pipeline
from loopdiscovery.guidance.enforcing.outcome import outcome_of
from loopdiscovery.guidance.enforcing.reasons import step_name, where
from loopdiscovery.guidance.enforcing.remedy import nearest_step
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Enforcement
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.names import is_umbrella, suites_in

_WORK = {
    Activity.TEST: "verdict.work-test",
    Activity.LINT: "verdict.work-lint",
    Activity.FORMAT: "verdict.work-format",
    Activity.TYPECHECK: "verdict.work-typecheck",
    Activity.BUILD: "verdict.work-build",
    Activity.GENERATE: "verdict.work-generate",
    Activity.LOCK: "verdict.work-lock",
}
_SNAPSHOTS = r"(?i)snapshot|snaps\b|golden"
_COMPILED = (".go", ".rs", ".cs", ".swift")


def judge_activities(
    names: Sequence[str], statement: Statement, gate_runs: GateRuns, demands: Demands
) -> Verdict | None:
    verdicts = [verdict for name in names if (verdict := _judge(name, statement, gate_runs, demands))]
    if not verdicts:
        return None
    lead = min(verdicts, key=lambda verdict: verdict.enforcement is Enforcement.ENFORCED)
    places = tuple(dict.fromkeys(place for verdict in verdicts for place in verdict.enforced_by))
    return replace(lead, enforcement=combined([verdict.enforcement for verdict in verdicts]), enforced_by=places)


def _judge(name: str, statement: Statement, gate_runs: GateRuns, demands: Demands) -> Verdict | None:
    activity = Activity(name)
    if activity is Activity.TEST and re.search(_SNAPSHOTS, statement.text):
        return _judge_snapshots(statement, gate_runs)
    if activity not in _WORK:
        return None
    runs = holding_runs(activity, statement, gate_runs)
    task = _own_task(activity, statement, demands)
    if not runs:
        if task and task.checks:
            return judge_commands([task], statement, gate_runs, demands)
        return _without_gate(activity, statement, gate_runs)
    # The duty is met by any tool of the kind. The repository's own task only lends its key, to join its restatements.
    key = task.key if task and task.checks else runs[0].check.key
    return enforced_by(runs, key, Reason("verdict.kind-checked", where=where(runs), work=Reason(_WORK[activity])))


def holding_runs(activity: Activity, statement: Statement, gate_runs: GateRuns) -> list[Run]:
    suites, folder = suites_in(statement.text) if activity is Activity.TEST else frozenset(), statement.guide.scope
    runs = [
        run
        for run in gate_runs.runs
        if _does(run.check, activity, gate_runs)
        and (not suites or suites <= scope.suites_near(run.check))
        and any(scope.share_a_tree(folder, path) for path in run.check.paths)
        and not outcome_of(run, run.check, gate_runs).shortfall
    ]
    return sorted(runs, key=lambda run: (not run.check.is_catalogued, scope.suites_near(run.check) != suites))


def _does(check: ToolRun, activity: Activity, gate_runs: GateRuns) -> bool:
    if activity is Activity.TYPECHECK and check.use.entry.suffixes in _COMPILED:
        return check.activity in (Activity.BUILD, Activity.TEST, Activity.TYPECHECK)
    if activity is Activity.TEST and check.runner and "test" in " ".join(gate_runs.covered_by(check)):
        return True
    covered = (classify(key.split()[0], key.split()[1:]).activity for key in gate_runs.covered_by(check))
    return check.activity is activity or activity in covered


def _own_task(activity: Activity, statement: Statement, demands: Demands) -> Demand | None:
    suites = suites_in(statement.text) if activity is Activity.TEST else frozenset()
    tasks = demands.tasks_for(activity, statement.cwd or statement.guide.scope)
    return next((task for task in tasks if suites_in(task.command.text) == suites), None)


def _without_gate(activity: Activity, statement: Statement, gate_runs: GateRuns) -> Verdict:
    broad = (
        run for run in gate_runs.hidden if is_umbrella(run.check.task or run.check.name) or is_remote_pipeline(run)
    )
    work = Reason(_WORK[activity])
    if run := next(broad, None):
        return unresolved(activity.value, Reason("verdict.whether-runs-kind", step=step_name(run), work=work))
    return Verdict(
        enforcement=Enforcement.UNENFORCED,
        key=activity.value,
        reason=Reason("verdict.kind-never-run", work=work),
        extend_at=nearest_step(activity, gate_runs),
        is_checkable=False,
    )


def _judge_snapshots(statement: Statement, gate_runs: GateRuns) -> Verdict:
    """A stale snapshot fails the tests that read it."""
    runs = [run for run in holding_runs(Activity.TEST, statement, gate_runs) if run.check.mode is Mode.CHECKS]
    if runs:
        return enforced_by(runs, SNAPSHOTS, Reason("verdict.snapshots-compared", where=where(runs)))
    return replace(_without_gate(Activity.TEST, statement, gate_runs), key=SNAPSHOTS)
