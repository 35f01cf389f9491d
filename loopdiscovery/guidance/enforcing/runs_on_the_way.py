"""Steps that may run a check without naming it: an image's build, a plugin, or work that is not accounted for."""

import re

from loopdiscovery.assets.checks.suites.hidden import is_called_the_tests
from loopdiscovery.assets.gates.commands import REMOTE_ACTION
from loopdiscovery.guidance.enforcing.covered_tools import covered_keys
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.hidden_runs import is_general
from loopdiscovery.guidance.enforcing.scope import share_a_tree
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, checks_of
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import basename, is_within, parent
from loopdiscovery.tools import containers
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander
from loopdiscovery.tools.node.packages import package_at

_BUILDS_AN_IMAGE = frozenset({"build", "bake", "--build"})
_IMAGE_FILE = r"(?i)(?:^|[/.])(?:docker|container)file(?:[.-][\w.-]+)?$"
_RUN_LINE = r"(?m)^RUN\s+(?:--\S+\s+(?:\\\s+)?)*((?:.*\\\r?\n)*.*)"
_MOST_IMAGE_FILES = 20
# For each check: the programs that can load it, and the packages by which they do.
_AS_A_PLUGIN = {
    "eslint": (
        ("vite", "webpack", "react-scripts"),
        r'"(?:vite-plugin-eslint\d?|eslint-webpack-plugin|react-scripts)"',
    ),
    "prettier": (("eslint", "react-scripts"), r'"eslint-plugin-prettier"'),
}
_FOLLOW_IMPORTS = ("tsc", "tsgo", "vue-tsc")
_COMPILES_RUST = ("tauri", "maturin", "napi", "wasm-pack", "trunk", "cross")


def runs_on_the_way(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    if not wanted.is_catalogued or not wanted.activity.is_check:
        return []
    finders = (_image_builds, _plugin_hosts, _rust_builds, _importers)
    return next(filter(None, (find(wanted, gate_runs) for find in finders)), [])


def unaccounted_for(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    """A step called "Lint" that shows no linter runs one all the same, and it may be this one."""
    if not wanted.is_catalogued or wanted.activity is Activity.BUILD:
        return []
    runs = (run for run in gate_runs.once(_showing_no_check) if share_a_tree(wanted.leaf.cwd, run.leaf.cwd))
    # Where CI shows no check at all, its one step of tests may be a whole pipeline.
    is_blind = not gate_runs.once(_showing_a_check)
    return [
        run
        for run in runs
        if _is_named_for(run, wanted, gate_runs) or (is_blind and is_called_the_tests(run.step, run.leaf))
    ]


def _showing_a_check(gate_runs: GateRuns) -> set[Place]:
    checks = (run for run in gate_runs.runs if run.is_ci and run.check.is_catalogued and run.check.activity.is_check)
    return {run.place for run in checks if run.check.activity is not Activity.BUILD}


def _showing_no_check(gate_runs: GateRuns) -> list[Run]:
    """What cannot be seen into, in the steps that run no known test, linter, formatter or type check."""
    explained = gate_runs.once(_showing_a_check)
    unknown = (run for run in gate_runs.failing if run.is_ci and not run.check.is_catalogued and not run.check.runner)
    unknown = (run for run in unknown if run.place not in explained and not run.check.is_chore)
    return [run for run in unknown if _may_start_another(run.check, gate_runs)]


def _may_start_another(check: ToolRun, gate_runs: GateRuns) -> bool:
    source = gate_runs.source(check)
    return not source or bool(check.subcommand) or source.starts_processes or source.loads_code


def _is_named_for(run: Run, wanted: ToolRun, gate_runs: GateRuns) -> bool:
    """By its name, a task that it calls or its subcommand, or by an input that it gives to an action."""
    step = run.step
    if not run.check.hides_work:  # another project's program is most likely the linter itself
        return False
    if any(is_general(name, wanted) for name in (step.name, run.check.subcommand, *run.check.callers) if name != "run"):
        return True
    is_an_action = run.leaf.opaque == REMOTE_ACTION and " " not in wanted.key
    return is_an_action and any(line.strip().startswith(wanted.key) for line in step.lines(gate_runs.snapshot))


def _image_builds(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    """Which file a step builds is not followed, so any that is about the check's folder counts."""
    builds = gate_runs.once(_building_images)
    return builds if builds and wanted.key in gate_runs.once(_run_in_images, wanted.leaf.cwd) else []


def _building_images(gate_runs: GateRuns) -> list[Run]:
    runs = (run for run in gate_runs.failing if run.leaf.tool in containers.PROGRAMS and not run.ships)
    return [run for run in runs if not _BUILDS_AN_IMAGE.isdisjoint(run.leaf.args)]


def _image_files(gate_runs: GateRuns) -> dict[str, str]:
    snapshot = gate_runs.snapshot
    paths = [path for path in snapshot.files if "erfile" in path and re.search(_IMAGE_FILE, path)]
    return {path: snapshot.text(path) or "" for path in paths[:_MOST_IMAGE_FILES]}


def _run_in_images(folder: str, gate_runs: GateRuns) -> set[str]:
    snapshot, keys = gate_runs.snapshot, set()
    for path, text in gate_runs.once(_image_files).items():
        if is_within(parent(path), folder) or basename(folder) in text:
            script = "\n".join(re.findall(_RUN_LINE, text))
            leaves = Expander(snapshot).expand(script, Context(path=path, line=1, cwd=folder))
            for check in (check for leaf in leaves if not leaf.swallowed for check in checks_of(leaf, snapshot)):
                keys |= {check.key, *covered_keys(check, snapshot)}
    return keys


def _plugin_hosts(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    """Settings may come from another package of the workspace, so any manifest may name the plugin."""
    if wanted.key not in _AS_A_PLUGIN:
        return []
    hosts, sign = _AS_A_PLUGIN[wanted.key]
    runs = [run for run in gate_runs.failing if run.leaf.tool in hosts and share_a_tree(wanted.leaf.cwd, run.leaf.cwd)]
    manifests = (gate_runs.snapshot.text(path) or "" for path in gate_runs.snapshot.named("package.json"))
    return runs if runs and any(re.search(sign, text) for text in manifests) else []


def _rust_builds(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    runs = gate_runs.failing if wanted.key in ("cargo check", "cargo build") else ()
    return [run for run in runs if run.leaf.tool in _COMPILES_RUST and not run.check.is_chore]


def _importers(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    """A package that exports its sources, and no declarations, is checked with each project that imports it."""
    snapshot = gate_runs.snapshot
    package = package_at(snapshot, wanted.leaf.cwd) if wanted.key in _FOLLOW_IMPORTS else None
    if package is None:
        return []
    entries = str([package.manifest[key].plain() for key in ("exports", "main", "types")])
    if not re.search(r"\.[cm]?tsx?'", entries) or re.search(r"\.d\.[cm]?ts'", entries):
        return []
    runs = (run for run in gate_runs.failing if run.check.key in _FOLLOW_IMPORTS)
    return [run for run in runs if (one := package_at(snapshot, run.leaf.cwd)) and package.name in one.dependencies]
