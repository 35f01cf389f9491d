"""`unrun-check`: the repository defines a check, and a change that fails it still passes.

A check that CI runs in a way that cannot fail is `gate-cannot-fail`. One that a guide requires is `unenforced-duty`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from loopdiscovery.assets.checks.main_tools import main_tools, nearest_settings
from loopdiscovery.guidance.enforcing.defined_checks import DefinedCheck, covered_files, escaping_files, reason_for
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns
from loopdiscovery.guidance.enforcing.verdict import NEVER_STARTED, Part, Shortfall
from loopdiscovery.model.findings import Finding, Withheld, new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import ancestors, basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.command import LostBy
from loopdiscovery.tools.names import activity_of
from loopdiscovery.tools.node.managers import LOCK_FILES

_NOT_RUN = (*NEVER_STARTED, Shortfall.UNWIRED)
_MARKS_A_PROJECT = frozenset({*LOCK_FILES, "uv.lock", "poetry.lock", "go.mod", "Cargo.lock", "Gemfile.lock"})
_CAN_FAIL = r"exit(?:Code)? ?[(=] ?[^0) ]|SystemExit|os\.Exit|\bexit [1-9]|\babort\b"
_LOOKS_OUTSIDE = (
    r"\bfetch\(|https?://localhost|127\.0\.0\.1|\b(?:requests|httpx|urllib|axios|dotenv|octokit)\b|_API_KEY|_TOKEN\b"
    r"|DATABASE_URL|homedir\(|Path\.home|npm view"
)


class Unrun(Struct, frozen=True):
    """One tool that escapes, in all the packages of one project."""

    finding: Finding
    checks: tuple[DefinedCheck, ...]
    project: str
    file_count: int

    @property
    def nearest(self) -> Reason:
        """What comes nearest to running it."""
        return reason_for(self.checks[0])


def find_unrun_checks(
    checks: Iterable[DefinedCheck], required: Iterable[Part], gate_runs: GateRuns, withheld: list[Withheld]
) -> list[Unrun]:
    """`required` are the gaps that are already reported as duties."""
    snapshot = gate_runs.snapshot
    reported = {(part.key, part.leaf.cwd) for part in required}
    groups: dict[tuple[str, str, object], list[DefinedCheck]] = defaultdict(list)
    for check in checks:
        if check.doubt:
            withheld.append(withhold(check.place.path, check.place.line, check.run.label, reason_for(check)))
        if not _escapes(check) or (check.run.key, check.run.leaf.cwd) in reported:
            continue
        if veto := next(_vetoes(check, gate_runs), None):
            withheld.append(withhold(check.place.path, check.place.line, check.run.label, veto))
        else:
            fault = check.ruling.fault_at if check.ruling.shortfall not in _NOT_RUN else None
            groups[check.run.key, _project_of(check.folder, snapshot), fault].append(check)
    return [_unrun(group, project, snapshot) for (_, project, _), group in groups.items()]


def is_never_run(check: DefinedCheck) -> bool:
    return check.ruling.shortfall in _NOT_RUN


def _escapes(check: DefinedCheck) -> bool:
    in_part = check.ruling.shortfall in (Shortfall.FILTERED, Shortfall.NARROW_SCOPE)
    return check.enforcement.is_gap and (is_never_run(check) or (in_part and check.run.key in main_tools()))


def _vetoes(check: DefinedCheck, gate_runs: GateRuns) -> Iterator[Reason]:
    run, snapshot, tool = check.run, gate_runs.snapshot, main_tools().get(check.run.key)
    if rival := rival_of(check, gate_runs):
        yield Reason("unrun.another-tool-does-it", tool=rival)
    if tool and tool.needs and not nearest_settings(check.folder, tool, snapshot):
        yield Reason("unrun.no-settings")
    if run.use.entry.suffixes and not covered_files(check, snapshot):
        yield Reason("unrun.no-files")
    if any(one.gate.wired and one.gate.schedules for one in gate_runs.running_near(run.key, run.paths)):
        yield Reason("unrun.on-a-schedule")
    if not check.definitions and not tool:
        yield Reason("unrun.only-for-the-hook")
    yield from _vetoes_of_a_part(check, gate_runs)
    if run.activity is Activity.FORMAT and run.key in gate_runs.once(_run_after_edits):
        yield Reason("unrun.formatted-on-edit")
    if (check.folder, run.activity) in gate_runs.once(_emptied_tasks):
        yield Reason("unrun.task-only-prints")
    if run.source:
        yield from _vetoes_of_a_script(check, gate_runs)


def _vetoes_of_a_part(check: DefinedCheck, gate_runs: GateRuns) -> Iterator[Reason]:
    """A Gate runs it on some files, and the rest may never have been meant."""
    if check.ruling.shortfall is Shortfall.FILTERED and (rival := _shares_the_files(check, gate_runs)):
        yield Reason("unrun.another-tool-does-it", tool=rival)
    if check.ruling.shortfall is Shortfall.FILTERED and not check.definitions and not check.ruling.runs[0].is_ci:
        yield Reason("unrun.hook-picks-its-files")
    if check.ruling.shortfall is Shortfall.NARROW_SCOPE:
        if all(one.check.mode is Mode.REWRITES and one.is_ci for one in check.ruling.runs):
            yield Reason("withheld.formats-generated-files")
        files = covered_files(check, gate_runs.snapshot)
        if 2 * len(escaping_files(check, files)) < len(files):
            yield Reason("unrun.most-is-checked")


def _vetoes_of_a_script(check: DefinedCheck, gate_runs: GateRuns) -> Iterator[Reason]:
    """Only its name says that a script is a check. It may as well look at a machine, a server or a release."""
    source, snapshot = gate_runs.source(check.run), gate_runs.snapshot
    assert source is not None
    if not re.search(_CAN_FAIL, source.code):
        yield Reason("unrun.script-only-reports")
    if re.search(_LOOKS_OUTSIDE, source.code) or source.reads_a_neighbour:
        yield Reason("unrun.script-looks-outside")
    name, _, ending = basename(check.run.source).rpartition(".")
    tests = (f"{name}.test.{ending}", f"{name}.test.ts", f"{name}.spec.ts", f"test_{name.replace('-', '_')}.py")
    if any(map(snapshot.named, tests)):
        yield Reason("unrun.script-has-a-test")
    names = [basename(check.run.source), *(one.task for one in check.definitions[:1] if ":" in one.task)]
    if any(name in text for text in gate_runs.once(_texts_of_gates) for name in names):
        yield Reason("unrun.script-is-named-in-ci")


def rival_of(check: DefinedCheck, gate_runs: GateRuns) -> str:
    """The other tool with which Gates do all of this one's jobs, on the same files."""
    return _shares_the_files(check, gate_runs) if is_never_run(check) else ""


def _shares_the_files(check: DefinedCheck, gate_runs: GateRuns) -> str:
    tools = main_tools()
    if not (tool := tools.get(check.run.key)):
        return ""
    rivals = (key for key, other in tools.items() if other.is_rival_of(tool) and other is not tool)
    held = [key for key in rivals if any(run.can_fail for run in gate_runs.running_near(key, check.run.paths))]
    return held[0] if set(tool.jobs) <= {job for key in held for job in tools[key].jobs} else ""


def _run_after_edits(gate_runs: GateRuns) -> set[str]:
    return {
        key for hook in gate_runs.inventory.hooks for leaf in hook.leaves for key in (leaf.use.key, *leaf.use.covers)
    }


def _emptied_tasks(gate_runs: GateRuns) -> set[tuple[str, Activity]]:
    leaves = (run.leaf for run in gate_runs.runs if run.is_live)
    losses = ((leaf.cwd, leaf.swallowed) for leaf in leaves if leaf.swallowed)
    return {(cwd, activity_of(loss.word)) for cwd, loss in losses if loss.kind is LostBy.ONLY_ECHOES}


def _texts_of_gates(gate_runs: GateRuns) -> list[str]:
    paths = {gate.path for gate in gate_runs.gates.gates if not gate.is_git_hook}
    return [gate_runs.snapshot.text(path) or "" for path in paths]


def _project_of(folder: str, snapshot: Snapshot) -> str:
    """The folder that is installed as one: a workspace's root, or a package with a lock file of its own."""
    homes = (folder, *ancestors(folder))
    return next((home for home in homes if not _MARKS_A_PROJECT.isdisjoint(snapshot.children(home))), "")


def _unrun(checks: list[DefinedCheck], project: str, snapshot: Snapshot) -> Unrun:
    first = checks[0]
    files = {file for check in checks for file in escaping_files(check, covered_files(check, snapshot))}
    folders = tuple(check.folder for check in checks)
    facts = {"tool": first.run.label, "folders": folders if all(folders) else (), "files": len(files)}
    if not is_never_run(first):
        at, message = first.ruling.fault_at or first.place, reason_for(first)
    else:
        at, why = first.place, reason_for(first) if first.ruling.runs else ""
        task = next((one.command for one in first.definitions if one.task and one.cwd == first.folder), "")
        message = Reason("unrun.never-run", command=task, why=why, **facts)
    target = f"{first.run.label} in {project}" if project else first.run.label
    finding = new_finding(FindingRule.UNRUN_CHECK, at.path, at.line, target, message)
    return Unrun(finding, tuple(checks), project, len(files))
