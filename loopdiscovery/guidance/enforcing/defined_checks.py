"""Every lint, format, type and drift check that a repository defines, held against its Gates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from loopdiscovery.assets.checks.definitions import Definition, is_the_project
from loopdiscovery.assets.checks.main_tools import MANIFESTS, main_tools
from loopdiscovery.guidance.enforcing import reasons, scope
from loopdiscovery.guidance.enforcing.bundled_types import unchecked_client
from loopdiscovery.guidance.enforcing.diffs import diffs_after
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.parts import Ruling, rule_on
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, called_name, checks_of
from loopdiscovery.guidance.enforcing.unseen_runs import doubt_about
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.model.checks import Check
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Enforcement
from loopdiscovery.repo.paths import ancestors, is_within
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.names import activity_of, words_of

_MANIFEST_NAMES = frozenset(name for names in MANIFESTS.values() for name in names)
_NOT_ABOUT_FILES = ("commitlint", "changeset", "changeset status")


class DefinedCheck(Struct, frozen=True, eq=False):
    """One tool in one folder."""

    ruling: Ruling
    folder: str
    place: Place
    definitions: tuple[Definition, ...] = ()  # the fittest first; none when only a Gate defines it
    doubt: Reason | None = None  # what may run it, other than a step that cannot be followed

    @property
    def run(self) -> ToolRun:
        return self.ruling.wanted

    @property
    def enforcement(self) -> Enforcement:
        return Enforcement.UNRESOLVED if self.doubt else self.ruling.enforcement

    @property
    def holders(self) -> tuple[Run, ...]:
        return self.ruling.runs if self.enforcement in (Enforcement.ENFORCED, Enforcement.PARTIAL) else ()


class _Folders:
    """For each tool, the folders in which it is defined."""

    def __init__(self) -> None:
        self._at: set[tuple[str, str]] = set()
        self._above: set[tuple[str, str]] = set()

    def add(self, key: str, folder: str) -> None:
        self._at.add((key, folder))
        self._above.update((key, one) for one in ancestors(folder))

    def overlap(self, key: str, folder: str) -> bool:
        return (key, folder) in self._above or any((key, one) in self._at for one in (folder, *ancestors(folder)))


def judge_definitions(definitions: Iterable[Definition], gate_runs: GateRuns, unread: str | None) -> list[DefinedCheck]:
    """A task says most about a check. Settings speak where no task does, and a Gate's step where neither does."""
    snapshot, known = gate_runs.snapshot, _Folders()
    found: dict[tuple[str, str], list[tuple[ToolRun, Definition]]] = defaultdict(list)
    for definition in definitions:
        for run in checks_in(definition, snapshot):
            folder = folder_of(run, snapshot)
            if is_the_project(folder) and (definition.task or not _has_task(run.key, folder, known)):
                found[run.key, folder].append((run, definition))
                if definition.task:
                    known.add(run.key, folder)
    checks = []
    parts = {(part, folder) for (_, folder), ways in found.items() for part in _parts_of(ways[0][0])}
    for (key, folder), ways in found.items():
        ways.sort(key=lambda way: (way[0].mode is not Mode.CHECKS, len(way[1].leaves), len(way[1].task)))
        run, definition = ways[0]
        ruling = rule_on(run, None, gate_runs)
        if not definition.task and ruling.shortfall is Shortfall.NARROW_SCOPE:
            if client := unchecked_client(ruling, gate_runs):
                unrun = Ruling(replace(run, paths=(client,)), Enforcement.UNENFORCED, shortfall=Shortfall.NOT_RUN)
                checks.append(DefinedCheck(unrun, client, definition.place, (definition,)))
            continue  # settings do not say which other files are meant, so the Gate's choice stands
        known.add(key, folder)
        if (key, folder) not in parts:
            place = run.leaf.chain[-1].place if run.leaf.chain and not definition.script else definition.place
            checks.append(DefinedCheck(ruling, folder, place, tuple(way[1] for way in ways)))
    for step in sorted((run for run in gate_runs.runs if _defines_a_check(run, gate_runs)), key=_by_breadth):
        if not known.overlap(step.check.key, folder := folder_of(step.check, snapshot)):
            known.add(step.check.key, folder)
            checks.append(DefinedCheck(rule_on(step.check, None, gate_runs), folder, step.written_at))
    return [_with_doubt(check, gate_runs, unread) for check in checks]


def checks_in(definition: Definition, snapshot: Snapshot) -> Iterator[ToolRun]:
    if definition.script.endswith(".sh") and definition.leaves:
        yield from _shell_script(definition, snapshot)
        return
    is_compared = any(leaf.tool == "git" and "--exit-code" in leaf.args for leaf in definition.leaves)
    is_named_so = not {"lint", "check"}.isdisjoint(words_of(definition.task))  # `verify` and `audit` are often by hand
    for leaf in (leaf for leaf in definition.leaves if not leaf.swallowed and "$" not in leaf.cwd):
        if any(activity_of(called_name(hop.text)) is Activity.BUILD for hop in leaf.chain[1:-1]):
            continue  # it is a part of a build that the task starts with
        if leaf.activity.is_static or leaf.activity in (Activity.GENERATE, Activity.UNKNOWN):
            for run in checks_of(leaf, snapshot):
                is_drift = run.activity is Activity.GENERATE and (_compares(run) or is_compared)
                is_own = bool(run.source) and run.activity.is_static and run.mode is Mode.CHECKS and is_named_so
                is_own = is_own or (bool(run.runner) and run.task == definition.task and run.key in main_tools())
                if _is_static_tool(run) or is_own or (is_drift and (run.is_catalogued or run.source)):
                    yield run


def _shell_script(definition: Definition, snapshot: Snapshot) -> Iterator[ToolRun]:
    """One that is made of `grep` and the like is a check of its own. The tools that others call are known already."""
    runs = [run for leaf in definition.leaves for run in checks_of(leaf, snapshot)]
    if all(run.activity is Activity.PLUMBING for run in runs):
        script = definition.script
        yield replace(runs[-1], key=script, source=script, mode=Mode.CHECKS, paths=("",))


def folder_of(run: ToolRun, snapshot: Snapshot) -> str:
    """Where it runs or, when it is pointed at one package from outside, that package."""
    cwd, paths = run.leaf.cwd, run.paths
    below = [folder for folder in (paths[0], *ancestors(paths[0])) if folder != cwd and is_within(folder, cwd)]
    homes = (folder for folder in below if all(is_within(path, folder) for path in paths))
    return next((folder for folder in homes if not _MANIFEST_NAMES.isdisjoint(snapshot.children(folder))), cwd)


def _parts_of(run: ToolRun) -> list[str]:
    """The other subcommands of its program that it includes, as `biome check` does `biome format`."""
    return [key for key in run.use.covers if key.partition(" ")[0] == run.key.partition(" ")[0]]


def _compares(generator: ToolRun) -> bool:
    return generator.asks_to_check or (generator.is_catalogued and generator.mode is Mode.CHECKS)


def _is_static_tool(run: ToolRun) -> bool:
    is_about_files = not run.use.entry.is_scanner and run.key not in _NOT_ABOUT_FILES
    return run.is_catalogued and run.activity.is_static and is_about_files


def _has_task(key: str, folder: str, known: _Folders) -> bool:
    tools = main_tools()
    rivals = (other for other, tool in tools.items() if key in tools and tool.is_rival_of(tools[key]))
    return any(known.overlap(other, folder) for other in (key, *rivals))


def _defines_a_check(run: Run, gate_runs: GateRuns) -> bool:
    check = run.check
    if "$" in check.leaf.cwd or "$" in check.key or not (run.is_live or run.gate.is_git_hook):
        return False
    if check.activity is Activity.GENERATE and (check.is_catalogued or check.source) and run.is_ci:
        return _compares(check) or bool(gate_runs.once(diffs_after, run))
    is_named_check = check.activity.is_static and check.mode is Mode.CHECKS and bool(check.source or check.runner)
    return _is_static_tool(check) or (is_named_check and run.can_fail and not run.ships)


def _by_breadth(run: Run) -> tuple[bool, int]:
    return not run.is_ci, len(run.leaf.cwd)


def _with_doubt(check: DefinedCheck, gate_runs: GateRuns, unread: str | None) -> DefinedCheck:
    if not check.ruling.enforcement.is_gap:
        return check
    doubt = Reason("verdict.whether-unread-enforces", path=unread) if unread else None
    return replace(check, doubt=doubt or doubt_about(check.ruling, check.folder, gate_runs))


def covered_files(check: DefinedCheck, snapshot: Snapshot) -> list[str]:
    """Those of the tool's kinds, where it is pointed. None are known for a tool that reads any kind."""
    return sorted({file for path in check.run.paths for file in scope.subjects(check.run, path, snapshot)})


def escaping_files(check: DefinedCheck, files: list[str]) -> list[str]:
    ruling = check.ruling
    if check.enforcement is not Enforcement.PARTIAL or ruling.flags:
        return files if check.enforcement is Enforcement.UNENFORCED else []
    missed = {"" if isinstance(path, Reason) else path for path in ruling.missed}
    return [file for file in files if not missed.isdisjoint((file, *ancestors(file)))]


def reason_for(check: DefinedCheck) -> Reason:
    ruling = check.ruling
    if check.doubt or ruling.shortfall is Shortfall.UNKNOWN:
        return Reason("verdict.cannot-tell", question=check.doubt or reasons.open_question(ruling))
    if ruling.shortfall is None:
        return Reason("verdict.checked", where=reasons.where(ruling.runs), tools=(ruling.runs[0].check.label,))
    if ruling.shortfall is Shortfall.UNWIRED and ruling.runs[0].gate.is_git_hook:
        return Reason("unrun.only-in-a-hook", path=ruling.runs[0].gate.path, why=ruling.runs[0].gate.reason)
    return reasons.near_miss([ruling]) if ruling.runs else Reason("unrun.nothing-runs-it")


def row_of(check: DefinedCheck, files: list[str]) -> Check:
    tasks = (one.command for one in check.definitions if one.cwd == check.folder)
    return Check(
        tool=check.run.label,
        activity=check.run.activity.value,
        folder=check.folder,
        defined_at=check.place,
        enforcement=check.enforcement,
        held_by=tuple(dict.fromkeys(run.place for run in check.holders)),
        file_count=len(files),
        escaping=tuple(escaping_files(check, files)),
        command=next(tasks, ""),
        reason=reason_for(check),
    )
