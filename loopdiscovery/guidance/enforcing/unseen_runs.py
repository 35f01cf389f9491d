"""What may run a check although no step names it: a build that includes it, or a service outside the repository."""

import re

from loopdiscovery.assets.checks.main_tools import main_tools, nearest_settings, parsed
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.enforcing.covered_tools import next_ignores
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns
from loopdiscovery.guidance.enforcing.parts import Ruling
from loopdiscovery.guidance.enforcing.reasons import step_name
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.guidance.enforcing.verdict import NEVER_STARTED, Shortfall
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, under
from loopdiscovery.tools.catalogue.entry import Activity

_COMPILERS = ("tsc", "vue-tsc")
# A build or a test run, and the sign in its package or its settings that it checks types on the way.
_CHECKS_TYPES = {
    "tsup": r"--dts\b|\bdts\W+(?!false)\w|\bdts\W*: *\{",
    "vite build": "vite-plugin-checker|vite-plugin-dts",
    "webpack": "ts-loader|fork-ts-checker",
    "rollup": "@rollup/plugin-typescript|rollup-plugin-typescript2",
    "react-scripts build": "react-scripts",
    "vitest": r"--typecheck|typecheck: *\{",
}
_BUILDS_EACH_CHANGE = ("vercel.json", "netlify.toml")
_BUILD_WITH_TYPES = r"\b(?:tsc|tsgo|next build|nest build|ng build)\b"


def doubt_about(ruling: Ruling, folder: str, gate_runs: GateRuns) -> Reason | None:
    """The question that stands between a gap in the files and a real one."""
    wanted, snapshot = ruling.wanted, gate_runs.snapshot
    if (tool := main_tools().get(wanted.key)) and (settings := nearest_settings(folder, tool, snapshot)):
        parsed(settings.path, snapshot)
        if snapshot.is_unread(settings.path) or snapshot.skip_reason(settings.path):
            return Reason("unrun.whether-settings-work", path=settings.path)
    if ruling.shortfall is Shortfall.UNWIRED and may_be_hosted(ruling.runs[0].gate, gate_runs):
        return Reason("tolerated.hosted-pre-commit")
    if ruling.shortfall in (*NEVER_STARTED, Shortfall.UNWIRED) and wanted.key in _COMPILERS:
        package = folder if snapshot.is_file(under(folder, "package.json")) else wanted.leaf.cwd
        return _bundler_checks(wanted, package, gate_runs) or _built_elsewhere(folder, gate_runs)
    return None


def may_be_hosted(gate: Gate, gate_runs: GateRuns) -> bool:
    """pre-commit.ci needs no setting in the repository.

    It fails on a hook that needs the project's own programs, and nobody who has it runs the same tools again in CI.
    """
    if gate.system != "pre-commit" or not gate_runs.snapshot.is_dir(".github"):
        return False
    hooks = (hook for repo in gate_runs.snapshot.yaml(gate.path)["repos"] for hook in repo["hooks"])
    if any(hook["language"].text in ("system", "unsupported") for hook in hooks):
        return False
    keys = {leaf.use.key for leaf in gate.leaves if leaf.activity in (Activity.LINT, Activity.FORMAT)}
    return not any(run.is_ci and run.is_live for key in keys for run in gate_runs.running(key))


def _bundler_checks(wanted: ToolRun, folder: str, gate_runs: GateRuns) -> Reason | None:
    snapshot = gate_runs.snapshot
    for key, sign in _CHECKS_TYPES.items():
        for run in (run for run in gate_runs.running_near(key, [folder]) if run.can_fail and run.leaf.cwd == folder):
            names = (name for name in snapshot.children(folder) if name.startswith((f"{run.leaf.tool}.", "package.j")))
            if any(re.search(sign, snapshot.text(under(folder, name)) or "") for name in names):
                return Reason("verdict.whether-does-the-work", step=step_name(run), tool=wanted.label)
    return None


def _built_elsewhere(folder: str, gate_runs: GateRuns) -> Reason | None:
    """The package's `build` checks types, and an image or a hosting service builds every change."""
    snapshot = gate_runs.snapshot
    build = snapshot.json(under(folder, "package.json"))["scripts"]["build"].text
    if not re.search(_BUILD_WITH_TYPES, build) or next_ignores("ignoreBuildErrors", folder, snapshot):
        return None
    hosts = (under(home, name) for home in (folder, *ancestors(folder)) for name in _BUILDS_EACH_CHANGE)
    if host := next(filter(snapshot.is_file, hosts), None):
        return Reason("unrun.whether-host-builds", path=host)
    images = (run for run in gate_runs.running("docker build") if run.can_fail)
    return next((Reason("unrun.whether-image-builds", step=step_name(run)) for run in images), None)
