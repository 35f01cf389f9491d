"""Which files a run looks at, and which changes start it."""

import re
from collections.abc import Sequence
from itertools import takewhile

from loopdiscovery.assets.gates.gate import PathFilter
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.repo.folder_names import FIXTURES, VENDORED
from loopdiscovery.repo.paths import ancestors, is_within, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches, is_glob
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.names import suites_in
from loopdiscovery.tools.node.packages import members, with_dependencies
from loopdiscovery.tools.steps import per_snapshot

_SAMPLE = 40
_FEWEST_FILES = 3  # a package with fewer holds shared settings
_NEGLIGIBLE_SHARE = 0.1  # a stray `setup.py` outside `src` and `tests` is not a gap worth a handoff
_MANIFESTS = {"cargo": "Cargo.toml", "mix": "mix.exs", "tsc": "tsconfig.json"}
_TEST_FILE = re.compile(r"(^|/)test_[^/]*$|[._-](test|spec)\.\w+$|Tests?\.\w+$")
_SET_APART = re.compile(rf"(^|/)({FIXTURES}|{VENDORED}|examples?|\.\w+)/")


def overlaps(wanted: ToolRun, run: ToolRun, snapshot: Snapshot) -> bool:
    """Whether a run looks at any of what a duty's check would."""
    for ours in wanted.paths:
        for theirs in run.paths:
            if share_a_tree(ours, theirs):
                return _same_suite(wanted, run) and _same_module(wanted, run, snapshot)
    return False


def share_a_tree(ours: str, theirs: str) -> bool:
    """A folder that is known only at run time may be any."""
    return is_within(ours, theirs) or is_within(theirs, ours) or "$" in theirs


def suites_of(check: ToolRun) -> frozenset[str]:
    if check.activity is not Activity.TEST:
        return frozenset()
    args = check.leaf.args
    chosen = (
        arg for flag, arg in zip(("", *args), args, strict=False) if not re.search("ignore|exclude|not ", flag + arg)
    )
    return suites_in(" ".join(chosen))


def _same_suite(wanted: ToolRun, run: ToolRun) -> bool:
    """A suite that is chosen by a tag or a configuration file is not part of a plain run. A folder is."""
    if wanted.activity is not Activity.TEST:
        return True
    asked = suites_of(wanted) - suites_in(" ".join(wanted.paths))
    if wanted.key == "go test" and any(arg.lstrip("-").startswith("tags") for arg in wanted.leaf.args):
        asked = suites_of(wanted)
    only = suites_in(" ".join(run.values("-c", "--config", "--project"))) if run.activity is Activity.TEST else None
    return (not asked or asked <= suites_near(run)) and (not only or bool(only & suites_near(wanted)))


def suites_near(check: ToolRun) -> frozenset[str]:
    """The suites that are named anywhere on the way to a run."""
    return suites_in(" ".join([str(check.leaf), check.leaf.cwd, *(hop.text for hop in check.leaf.chain)]))


def _same_module(wanted: ToolRun, run: ToolRun, snapshot: Snapshot) -> bool:
    """`./...` stops at a nested Go module."""
    if wanted.use.entry.suffixes != ".go" or wanted.activity is Activity.FORMAT or snapshot.is_file("go.work"):
        return True
    modules = {parent(path) for path in snapshot.named("go.mod")}
    ours, theirs = (
        next((f for f in (cwd, *ancestors(cwd)) if f in modules), None) for cwd in (wanted.leaf.cwd, run.leaf.cwd)
    )
    return ours == theirs or any("$" in hop.text for hop in run.leaf.chain)


def left_out(wanted: ToolRun, runs: Sequence[ToolRun], snapshot: Snapshot) -> list[str]:
    """The files and folders that a duty's check looks at and none of the runs does."""
    seen = {path for run in runs for path in run.paths}
    if any("$" in path for path in seen) or _has_no_project(wanted, snapshot):
        return []
    missed: dict[str, None] = {}
    for path in wanted.paths:
        if not seen.isdisjoint((path, *ancestors(path))):
            continue
        files = subjects(wanted, path, snapshot)
        unseen = [file for file in files if seen.isdisjoint((file, *ancestors(file)))]
        if len(unseen) > _NEGLIGIBLE_SHARE * len(files):
            missed |= dict.fromkeys(_widest_unseen(file, path, seen) for file in unseen)
    return sorted(missed, key=snapshot.is_file)


def _has_no_project(wanted: ToolRun, snapshot: Snapshot) -> bool:
    """It cannot run where it seems to, so the duty means a folder that it does not name."""
    manifest, cwd = _MANIFESTS.get(wanted.leaf.tool, ""), wanted.leaf.cwd
    homes = {parent(path) for path in snapshot.named(manifest)}
    return bool(homes) and wanted.paths == (cwd,) and homes.isdisjoint((cwd, *ancestors(cwd)))


def _widest_unseen(file: str, top: str, seen: set[str]) -> str:
    folders = (folder for folder in reversed(ancestors(file)) if folder and is_within(folder, top))
    return next((folder for folder in folders if not any(is_within(path, folder) for path in seen)), file)


def subjects(check: ToolRun, path: str, snapshot: Snapshot) -> list[str]:
    """The files at or below `path` that a tool reads."""
    suffixes = tuple(check.use.entry.suffixes.split())
    files = _own_files(snapshot, path, suffixes)
    if check.activity is Activity.TEST and suffixes != (".rs",):
        return [file for file in files if is_test(file)]
    return files


@per_snapshot
def _own_files(snapshot: Snapshot, path: str, suffixes: tuple[str, ...]) -> list[str]:
    files = (file for file in snapshot.files_under(path) or [path] if file.endswith(suffixes))
    return [file for file in files if not _SET_APART.search(file, len(path))]


def imported_packages(check: ToolRun, snapshot: Snapshot) -> dict[str, list[str]]:
    """The code of the workspace's packages on which the checked one depends. A change to it can break this one."""
    everyone = members(snapshot, check.leaf.cwd)
    own = [package for package in everyone if package.folder == check.leaf.cwd]
    code = {one.folder: subjects(check, one.folder, snapshot) for one in with_dependencies(own, everyone)[1:]}
    return {folder: files for folder, files in code.items() if len(files) >= _FEWEST_FILES}


def is_test(file: str) -> bool:
    return _TEST_FILE.search(file) is not None


def files_at(pattern: str, snapshot: Snapshot) -> list[str]:
    """The files that a path, folder or glob of a duty stands for."""
    pattern = pattern.rstrip("/")
    if not is_glob(pattern):
        return [pattern] if snapshot.is_file(pattern) else snapshot.files_under(pattern)
    folder = "/".join(takewhile(lambda part: not is_glob(part), pattern.split("/")))
    anywhere = pattern if "/" in pattern else f"**/{pattern}"
    literal = "" if re.search(r"[{\[]", pattern) else max(re.split(r"[*?/]", pattern), key=len)  # a quick first test
    return [file for file in snapshot.files_under(folder) if literal in file and glob_matches(anywhere, file)]


def sample(files: Sequence[str]) -> Sequence[str]:
    return files[:: 1 + len(files) // _SAMPLE]


def passes(filters: Sequence[PathFilter], files: Sequence[str]) -> bool:
    """Whether a change to one of these files gets through every filter."""
    return not files or any(all(rule.admits(file) for rule in filters) for file in sample(files))
