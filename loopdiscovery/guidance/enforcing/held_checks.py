"""The checks on which CI fails a change, whether or not anything else defines them."""

from collections.abc import Iterator, Sequence

from loopdiscovery.assets.checks.main_tools import main_tools
from loopdiscovery.assets.gates.commands import REMOTE_ACTION
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.enforcing import reasons, scope
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.outcome import outcome_of
from loopdiscovery.guidance.enforcing.tool_runs import called_name
from loopdiscovery.model.checks import Check
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Enforcement
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.names import activity_of

_CHECKING = (Activity.TEST, Activity.LINT, Activity.FORMAT, Activity.TYPECHECK, Activity.GENERATE)


def held_by_ci(gate_runs: GateRuns) -> list[Run]:
    named = (run for run in gate_runs.failing if run.check.is_catalogued or run.check.source or run.check.runner)
    checks = (run for run in named if run.is_ci and run.check.activity in _CHECKING and "$" not in run.check.key)
    return [run for run in checks if _can_fail(run, gate_runs)]


def _can_fail(run: Run, gate_runs: GateRuns) -> bool:
    """A generator that only prepares a build is no check."""
    outcome = outcome_of(run, run.check, gate_runs)
    is_compared = bool(outcome.diffs) or run.check.asks_to_check
    return not outcome.shortfall and (run.check.activity is not Activity.GENERATE or is_compared)


def other_suites(known: Sequence[Check], gate_runs: GateRuns) -> Iterator[Check]:
    """A row for each test runner in CI whose way of collecting files is not modelled."""
    places = {place for suite in known for place in suite.held_by}
    seen = {suite.tool for suite in known}
    for run in gate_runs.once(held_by_ci):
        check = run.check
        if check.activity is Activity.TEST and not check.source and run.place not in places and check.label not in seen:
            seen.add(check.label)
            files = {file for path in check.paths for file in scope.subjects(check, path, gate_runs.snapshot)}
            yield Check(
                tool=check.label,
                activity=Activity.TEST.value,
                folder="" if "$" in check.leaf.cwd else check.leaf.cwd,
                defined_at=run.written_at,
                enforcement=Enforcement.ENFORCED,
                held_by=(run.place,),
                file_count=len(files),
                reason=Reason("verdict.checked", where=reasons.where([run]), tools=(check.label,)),
            )


def checks_the_code(run: Run) -> bool:
    """It tests, lints or builds a change, or may. A spelling check does not, nor what only leads up to a release."""
    check = run.check
    if not run.is_live or check.is_chore:
        return False
    if check.activity is Activity.TEST or check.key in main_tools():
        return True
    if check.is_catalogued:
        return check.activity.is_check and bool(check.use.entry.suffixes) and not run.ships
    is_another_action = run.leaf.opaque == REMOTE_ACTION and not check.activity.is_check
    return check.hides_work and not is_another_action and not run.ships


def judges_a_change(run: Run) -> bool:
    """Not a job that mends and pushes, a bot that tends pull requests, or the compiler in a release's build."""
    check, gate = run.check, run.gate
    mends = check.mode is Mode.REWRITES and gate.pushes_changes
    is_a_bot = "pull_request_target" in gate.events and not check.activity.is_check
    callers = (activity_of(called_name(hop.text)) for hop in run.leaf.chain[:-1])
    builds = run.ships and gate.is_after_merge and check.activity is Activity.TYPECHECK and Activity.BUILD in callers
    return checks_the_code(run) and not (mends or is_a_bot or builds)


def is_only_for_releases(gate: Gate, snapshot: Snapshot) -> bool:
    """A tag or a published release starts it, and neither a change nor a schedule does."""
    if not gate.wired or gate.on_change or gate.schedules or gate.events.isdisjoint(("push", "release")):
        return False
    push = snapshot.yaml((*gate.callers, gate.path)[0])["on"]["push"]
    return "branches" not in push and ("tags" in push or "push" not in gate.events)
