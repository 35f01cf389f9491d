"""Tests that fail when a generated file is stale. They hold a generator that no Gate runs."""

from itertools import islice

from loopdiscovery.assets.checks.suites.index import find_test_files
from loopdiscovery.guidance.enforcing import scope
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, stem
from loopdiscovery.repo.paths import basename
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.own_code import OwnCode

_MOST_TESTS = 1500


def tests_that_regenerate(wanted: ToolRun, gate_runs: GateRuns) -> tuple[Run, ...]:
    """The test runs that take in a test named after the duty's own script, which imports or runs that script."""
    if not wanted.source or wanted.activity not in (Activity.GENERATE, Activity.UNKNOWN):
        return ()
    snapshot, name = gate_runs.snapshot, stem(wanted.source)
    ending = basename(wanted.source).rpartition(".")[2]
    spellings = (f"{name}.test.{ending}", f"{name}.test.ts", f"test_{name.replace('-', '_')}.py")
    tests = [path for spelling in spellings for path in snapshot.named(spelling) if name in (snapshot.text(path) or "")]
    return tuple(
        run
        for run in gate_runs.failing
        if run.check.activity is Activity.TEST and any(_takes(run, t, gate_runs) for t in tests)
    )


def tests_that_ask_for_it(wanted: ToolRun, gate_runs: GateRuns) -> tuple[Run, ...]:
    """The test runs near a test that speaks of stale files, and whose code gives the command that regenerates them."""
    snapshot = gate_runs.snapshot
    runs = [run for run in gate_runs.failing if run.check.activity is Activity.TEST]
    commands = {" ".join(hop.text.split()[:3]) for hop in wanted.leaf.chain if len(hop.text.split()) > 1}
    paths = (path for tests in find_test_files(snapshot).values() for path in tests.paths) if runs and commands else ()
    naming = (path for path in islice(paths, _MOST_TESTS) if _has_any(snapshot.peek(path), commands))
    sources = (OwnCode(snapshot, path) for path in naming)
    asking = [one.path for one in sources if one.complains_of_staleness and any(map(one.lines_naming, commands))]
    return tuple(run for run in runs if any(scope.share_a_tree(run.leaf.cwd, path) for path in asking))


def _has_any(text: bytes, commands: set[str]) -> bool:
    return any(command.encode(errors="replace") in text for command in commands)


def _takes(run: Run, test: str, gate_runs: GateRuns) -> bool:
    return any(test in scope.subjects(run.check, path, gate_runs.snapshot) for path in run.check.paths)
