"""How far one run in a Gate goes towards enforcing a duty's check."""

from msgspec import Struct

from loopdiscovery.guidance.enforcing.diffs import Diff, commits_after, diffs_after
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.outputs import outputs_of
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.tools.catalogue.entry import Activity, Mode

_FROZEN_BY = {"uv sync": "UV_LOCKED", "bundle install": "BUNDLE_FROZEN"}


class Outcome(Struct, frozen=True):
    run: Run
    shortfall: Shortfall | None = None
    diffs: tuple[Diff, ...] = ()  # when it is they that fail, and not the tool


def outcome_of(run: Run, wanted: ToolRun, gate_runs: GateRuns) -> Outcome:
    if not run.gate.wired:
        return Outcome(run, Shortfall.UNWIRED)
    if not run.gate.on_change:
        return Outcome(run, Shortfall.NOT_ON_CHANGE)
    if _fails_by_itself(run, wanted, gate_runs):
        # A script that compares with `diff` or `grep` keeps its own account of what failed.
        is_own_affair = wanted.activity is Activity.PLUMBING and run.leaf.swallowed == wanted.leaf.swallowed
        return Outcome(run, Shortfall.SWALLOWED if run.leaf.swallowed and not is_own_affair else None)
    if run.check.mode is not Mode.REPORTS and (diffs := gate_runs.once(diffs_after, run)):
        is_lost = diffs[0].run is run and run.leaf.swallowed and not run.gate.is_git_hook
        return Outcome(run, Shortfall.SWALLOWED if is_lost else None, tuple(diffs))
    if wanted.activity is Activity.GENERATE and outputs_of(wanted, gate_runs).are_ignored:
        return Outcome(run)  # nothing is committed, so nothing can go stale
    return Outcome(run, Shortfall.NOT_COMPARED)


def _fails_by_itself(run: Run, wanted: ToolRun, gate_runs: GateRuns) -> bool:
    check = run.check
    if wanted.activity is Activity.GENERATE and check.activity in (Activity.BUILD, Activity.UNKNOWN):
        return check.asks_to_check  # only the duty says that it generates
    if check.mode is Mode.REWRITES:
        # In CI its mending is thrown away with the checkout. A task's name does not show that it really mends.
        is_lost = run.is_ci and check.is_catalogued and not commits_after(run)
        is_linter = check.use.fails_on_the_rest if check.is_catalogued else check.activity is Activity.LINT
        still_fails = is_linter and wanted.activity is not Activity.FORMAT and (not is_lost or bool(run.leaf.swallowed))
        return still_fails or _is_frozen(run, gate_runs) or (check.key == "go fmt" and run.leaf.is_tested)
    return check.mode is Mode.CHECKS or run.leaf.is_tested


def _is_frozen(run: Run, gate_runs: GateRuns) -> bool:
    """An install that refuses a stale lock file without a flag that says so."""
    key = run.check.key
    if any(arg.startswith(("--no-frozen", "--no-immutable", "--frozen-lockfile=")) for arg in run.leaf.args):
        return False
    if key == "pnpm install" or (key == "yarn install" and gate_runs.snapshot.named(".yarnrc.yml")):
        return run.is_ci
    return dict(run.leaf.env).get(_FROZEN_BY.get(key, ""), "") not in ("", "0", "false")
