"""The check that would close a gap, and where it belongs."""

import shlex
from collections.abc import Sequence

from loopdiscovery.assets.checks.main_tools import is_foreign_to_node
from loopdiscovery.guidance.enforcing.demands import Demand, Demands, updates_snapshots
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.parts import Ruling
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import ancestors, basename, join
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.classifier import check_twin
from loopdiscovery.tools.names import suites_in, word_set, words_of
from loopdiscovery.tools.node.managers import LOCK_FILES

_THEN_COMPARE = " && git diff --exit-code"
_SLOW_SUITES = word_set("e2e integration acceptance smoke")
_MEASURES = word_set("bench benchmark benchmarks fuzz fuzzing")
_NODE_LAUNCHERS = {"pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}
_LAUNCHERS = word_set("uv uvx poetry pdm pipenv hatch npx pnpm yarn bunx bun bundle python python3 go mise")


def check_command(wanted: ToolRun, demand: Demand, demands: Demands, snapshot: Snapshot) -> str:
    """Shell, run from the root, that fails if the check was skipped. Empty when it cannot be written in full."""
    if updates_snapshots(wanted) or wanted.activity is Activity.PLUMBING:  # a search succeeds when it finds something
        return ""
    as_written = from_root(demand.command.text, demand.cwd) if "<" not in demand.command.text else ""
    is_alone = all(check.key == wanted.key for check in demand.checks)
    if wanted.mode is Mode.CHECKS and is_alone and not wanted.leaf.swallowed:
        return as_written
    if task := _checking_task(wanted, demand, demands):
        return from_root(task.command.text, task.cwd)
    if wanted.activity is Activity.BUILD and wanted.leaf.chain[1:] and not wanted.leaf.swallowed and as_written:
        return from_root(wanted.leaf.chain[0].text, demand.cwd)  # a build's own command line is long, and one of many
    if direct := direct_command(wanted, snapshot):
        return direct
    return as_written + _THEN_COMPARE if as_written and demand.rewrites else as_written


def direct_command(wanted: ToolRun, snapshot: Snapshot) -> str:
    """The tool itself in its checking mode, without the task that it is a part of."""
    direct = _direct(wanted, snapshot) if wanted.is_catalogued else ""
    return direct and from_root(direct, wanted.leaf.cwd)


def _checking_task(wanted: ToolRun, demand: Demand, demands: Demands) -> Demand | None:
    """A task of the repository's own that runs just this tool, in its checking mode."""
    for task in demands.tasks_for(wanted.activity, demand.cwd) if wanted.activity.is_static else ():
        same = [check for check in task.checks if check.key == wanted.key and check.mode is Mode.CHECKS]
        is_whole = any(check.leaf.cwd == wanted.leaf.cwd and not check.leaf.swallowed for check in same)
        if is_whole and len(same) == len(task.checks):
            return task
    return None


def _direct(wanted: ToolRun, snapshot: Snapshot) -> str:
    leaf = wanted.leaf
    if any("$" in word or word == "{}" for word in (leaf.tool, *leaf.args)) or wanted.use.is_chore:
        return ""
    twin = shlex.join((leaf.tool, *leaf.args)) if wanted.mode is Mode.CHECKS else check_twin(leaf.tool, leaf.args)
    written = (word for hop in leaf.chain[-1:] for word in hop.text.split()[:1] if "$" not in word)
    program = next((word for word in written if word.endswith(f"bin/{leaf.tool}")), "")
    if program and twin.startswith(leaf.tool):
        return program + twin.removeprefix(leaf.tool)
    return f"{_launcher(wanted, snapshot)} {twin}".strip() if twin else ""


def _launcher(wanted: ToolRun, snapshot: Snapshot) -> str:
    """What stands before the tool where it is written, or what puts a package's programs on the path."""
    leaf = wanted.leaf
    for hop in leaf.chain[-1:]:
        words = hop.text.lstrip("@-").split()
        names = [basename(word).partition("@")[0] for word in words]
        before = words[: names.index(leaf.tool)] if leaf.tool in names else []
        if before and before[0] in _LAUNCHERS and not any("$" in word for word in before):
            return " ".join(before)
        if (
            basename(hop.path) == "package.json"
            and not is_foreign_to_node(wanted.key)
            and leaf.tool not in (*_LAUNCHERS, "npm", "node", "cargo")
        ):
            return _node_launcher(leaf.cwd, snapshot)
    return ""


def _node_launcher(cwd: str, snapshot: Snapshot) -> str:
    for folder in (cwd, *ancestors(cwd)):
        for lock, manager in LOCK_FILES.items():
            if manager in _NODE_LAUNCHERS and snapshot.is_file(join(folder, lock) or ""):
                return _NODE_LAUNCHERS[manager]
    return "npx"


def from_root(command: str, cwd: str) -> str:
    return f"(cd {shlex.quote(cwd)} && {command})" if cwd else command


def extend_at(rulings: Sequence[Ruling], gate_runs: GateRuns) -> Place | None:
    """The step that nearly does the job, or else the one that does the most similar work."""
    gap = next((ruling for ruling in rulings if ruling.shortfall not in (None, Shortfall.UNKNOWN)), None)
    if gap is None:
        return None
    if gap.runs and gap.runs[0].is_live:
        return gap.fault_at if gap.shortfall is Shortfall.NARROW_DIFF else gap.runs[0].place
    siblings = [run for ruling in rulings if ruling.shortfall is None for run in ruling.runs]
    return nearest_step(gap.wanted.activity, gate_runs, gap.wanted, siblings)


def nearest_step(
    activity: Activity, gate_runs: GateRuns, like: ToolRun | None = None, siblings: Sequence[Run] = ()
) -> Place | None:
    suffixes = frozenset(like.use.entry.suffixes.split() if like else ())
    fits = gate_runs.once(_best_fits, activity, suffixes, like.name if like else "", frozenset(siblings))
    best = (fits.get(like.leaf.cwd) if like else None) or next(iter(fits.values()), None)
    return best.place if best else None


def _best_fits(
    activity: Activity, suffixes: frozenset[str], program: str, siblings: frozenset[Run], gate_runs: GateRuns
) -> dict[str, Run]:
    """Of the runs that fit best, the first in each folder."""

    def fit(run: Run) -> tuple[bool, ...]:
        check = run.check
        return (
            run.is_ci,
            run.can_have_company,
            _MEASURES.isdisjoint(words_of(f"{basename(run.gate.path)} {run.gate.name}")),
            not run.gate.is_after_merge,
            not run.gate.is_sharded,
            run in siblings,
            not (activity.is_static and suites_in(f"{basename(run.gate.path)} {run.gate.name}") & _SLOW_SUITES),
            check.name == program,
            not suffixes.isdisjoint(check.use.entry.suffixes.split()),
            check.mode is Mode.CHECKS,
            all(rule.globs[:1] == ("**",) for rule in run.gate.filters),  # it may only leave some files out
            check.activity is activity,
            check.activity.is_static,
            check.is_catalogued,
        )

    checking = (run for run in gate_runs.failing if not run.check.is_chore and run.check.activity is not Activity.LOCK)
    known = (run for run in checking if run.check.activity is not Activity.UNKNOWN)
    fits = {run: fit(run) for run in known if run.check.key != "docker build"}
    best = max(fits.values(), default=None)
    by_folder: dict[str, Run] = {}
    for run in (run for run in fits if fits[run] == best):
        by_folder.setdefault(run.leaf.cwd, run)
    return by_folder
