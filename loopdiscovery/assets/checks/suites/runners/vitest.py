"""Vitest: `include` less `exclude` in each project, then the filters, which are parts of a path."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from loopdiscovery.assets.checks.suites.collection import (
    TAKES_NOTHING,
    Answer,
    Doubted,
    Left,
    Limit,
    Taken,
    computed,
    excluded,
    operands_of,
    unreadable,
)
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.javascript_settings import (
    ENDINGS,
    PATH_LIKE,
    UnreadSettingError,
    config_names,
    folder_of,
    globbed,
    inherited_tables,
    read_module,
    sure_texts,
)
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.syntax.javascript import CODE, strings_in, tables_in
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import first_file, is_known, located, matching, moved, nearest_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import per_snapshot

_VALUED = (
    "-c --config -r --root --dir --project --reporter --outputFile --shard -t --testNamePattern --pool --environment "
    "--exclude --mode --configLoader --maxWorkers --retry --bail --testTimeout --workspace --changed"
)
_DEFAULT = re.compile(r"\.(?:test|spec)\.[cm]?[jt]sx?$")
_CONFIGS = (*config_names("vitest.config"), *config_names("vite.config"))
_WORKSPACES = (*config_names("vitest.workspace"), "vitest.workspace.json", *config_names("vitest.projects"))


class _Project(NamedTuple):
    name: str
    answers: list[Answer]


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    filters = operands_of(run.args, _VALUED, PATH_LIKE.search)
    if run.tool == "vp" and run.args[:1] != ("test",):
        return
    filters = filters[run.tool == "vp" :]
    if filters[:1] in (["bench"], ["list"], ["init"]) or any(arg.startswith("--merge") for arg in run.args):
        return
    filters = [] if filters[:1] == ["related"] else filters[filters[:1] in (["run"], ["watch"], ["dev"]) :]
    options = read_options(run.args, _VALUED, anywhere=True)
    root, named = moved(run.cwd, options.value("-r", "--root") or "."), options.value("-c", "--config")
    config = moved(root, named) if named else nearest_file(tests.snapshot, root, _CONFIGS) or ""
    try:
        scan, listing = options.value("--dir"), options.value("--workspace")
        projects = _configured(tests.snapshot, tests, root, config, scan, listing)
        answers = [each for project in projects for each in _if_selected(project, options.values("--project"))]
    except UnreadSettingError:
        answers = [unreadable(tests.under(root), config or first_file(tests.snapshot, root, _WORKSPACES) or root)]
    yield from (computed(tests, root, word) for word in filters if not is_known(word))
    parts = [re.sub(r"^\./|:\d+$", "", word).lower() for word in filters if is_known(word)]
    unwanted = globbed(tests.under(root), root, options.values("--exclude"), or_inside=True)
    yield excluded(unwanted)
    for answer in answers:
        if isinstance(answer, Left):
            yield answer
        elif parts or not any("/" in word for word in filters):
            yield answer._replace(files=sorted(set(_filtered(answer.files, root, parts)).difference(unwanted)))
    if parts:
        reachable = frozenset(path for each in answers if isinstance(each, Taken) for path in each.files)
        yield Left(Limit.OPERANDS, root, reachable, last=filters[-1])


def _filtered(files: Sequence[str], root: str, parts: list[str]) -> Sequence[str]:
    if not parts or "." in parts:
        return files
    if any("*" in part for part in parts):  # the shell has expanded it
        parts = [part.partition("*")[0] for part in parts]
    parts = [located(root, part) or part if part.startswith("../") else part for part in parts]
    inside = [path.removeprefix(root).lower() for path in files]
    return [path for part in parts for path, own in zip(files, inside, strict=True) if part in own or part == path]


def _if_selected(project: _Project, names: list[str]) -> list[Answer]:
    wanted = [name for name in names if not name.startswith("!")]
    if not project.name or not wanted or any(not is_known(name) or fnmatchcase(project.name, name) for name in wanted):
        return project.answers
    files = frozenset(path for each in project.answers if isinstance(each, Taken) for path in each.files)
    return [Left(Limit.SELECTION, files=files)]


@per_snapshot
def _configured(
    snapshot: Snapshot, tests: TestFiles, root: str, config: str, scan: str, listing: str
) -> list[_Project]:
    tables = _with_tests(tables_in(read_module(snapshot, config))) if config else []
    listed = [table["test"][key] for table in tables for key in ("projects", "workspace") if key in table["test"]]
    if workspace := first_file(snapshot, root, [listing] if listing else _WORKSPACES):
        config, listed = workspace, [_first_array(read_module(snapshot, workspace))]
    if not listed or not is_within(config, root):  # a list of projects above the root is not about this one
        return [_Project("", list(_files(tests, root, config, tables, scan)))]
    base = parent(config) if workspace else root
    projects = [_Project("", [Left(Limit.UNLISTED, base, place=Place(config, listed[0].line))])]
    for entry in (entry for each in listed for entry in (each if each.tag != CODE else [each])):
        if entry.text:
            projects += _listed_projects(tests, base, entry.text)
        elif inline := list(tables_in(entry)):
            shared = tables if "extends" in inline[0] else []
            projects.append(_Project(_name_in(inline), list(_files(tests, base, config, inline, scan, shared))))
        else:
            raise UnreadSettingError
    return projects


def _name_in(tables: list[Node]) -> str:
    """Empty when it cannot be told. A project that runs in browsers has a name for each."""
    return tables[0]["test"]["name"].text if len(tables) == 1 and "browser" not in tables[0]["test"] else ""


def _first_array(module: Node) -> Node:
    pending = [module]
    for node in pending:
        if node.is_list and node.tag != CODE:
            return node
        pending += list(node) if node.is_list and len(pending) < 1000 else []
    raise UnreadSettingError


def _with_tests(tables: Iterable[Node]) -> list[Node]:
    return [table for table in tables if "test" in table]


def _listed_projects(tests: TestFiles, base: str, glob: str) -> Iterator[_Project]:
    snapshot, pattern = tests.snapshot, located(base, glob)
    if glob.startswith("!") or pattern is None:
        return
    if "**" in pattern or "{" in pattern:
        inside = snapshot.files_under(parent(re.split(r"[*{]", pattern)[0]))
        paths = [p for p in inside if ".config." in p and glob_matches(pattern, p)]
        paths += [parent(p) for p in inside if p.endswith("/package.json") and glob_matches(pattern, parent(p))]
    else:
        paths = matching(snapshot, "", pattern) if pattern else [""]
    for path in paths:
        folder = path if snapshot.is_dir(path) else parent(path)
        config = first_file(snapshot, folder, _CONFIGS) or "" if folder == path else path
        if folder == path or path.endswith(ENDINGS):
            tables = _with_tests(tables_in(read_module(snapshot, config))) if config else []
            is_named = any("name" in table["test"] or "..." in table["test"] for table in tables) or (
                config and not tables
            )
            name = _name_in(tables) if is_named else snapshot.json(under(folder, "package.json"))["name"].text
            yield _Project(name, list(_files(tests, folder, config, tables, "")))


def _files(
    tests: TestFiles, root: str, config: str, tables: list[Node], scan: str, shared: Sequence[Node] = ()
) -> Iterator[Answer]:
    """Of several `test` tables any may be the one that counts, so each adds files and none removes any."""
    snapshot, own = tests.snapshot, [each for table in tables for each in tables_in(table["test"])]
    text = snapshot.text(config) or ""
    inherits = config and ("mergeConfig" in text or not any("include" in table for table in own))
    bases = [*shared, *(inherited_tables(snapshot, config) if inherits else ())]
    inherited = [table["test"] for table in bases if "include" in table["test"]]
    if not own and not inherited and "vitest" in config and re.search(r"\binclude\b", text):  # a function builds it
        yield unreadable(tests.under(root), config)
        return
    for setting in (table["root"] for table in (*own, *tables) if "root" in table):
        root = folder_of(setting, root)
        break
    folder = next((folder_of(table["dir"], root) for table in own if "dir" in table), root)
    folder = moved(root, scan) if scan else folder
    includes = [table["include"] for table in (*own, *inherited) if "include" in table]
    globs = [glob for each in includes for glob in sure_texts(each)]
    files = tests.paths if any(glob.startswith(("../", "/")) for glob in globs) else tests.under(folder)
    found = globbed(files, folder, globs) if includes else list(filter(_DEFAULT.search, files))
    unwanted = globbed(found, folder, sure_texts(own[0]["exclude"]), or_inside=True) if len(own) == 1 else []
    yield Taken(sorted(set(found).difference(unwanted)))
    for entry in (entry for each in includes for entry in ([each] if each.tag == CODE else each) if not entry.text):
        hints = [each.text for each in strings_in(entry) if "*" in each.text or "/" in each.text]
        hints = hints or ([] if own else re.findall(r"""["']([\w./*-]+\.\{?(?:test|spec)[\w.{},]+)["']""", text))
        yield unreadable(globbed(files, folder, hints, or_inside=True) or files, config)
    if includes and not found:  # nobody keeps a list that takes nothing, so something else must complete it
        yield Doubted(files, TAKES_NOTHING)
    if unwanted:
        yield excluded(unwanted, Place(config, own[0]["exclude"].line))
    if written := [table["include"] for table in own if "include" in table]:
        missed = frozenset(files).difference(found)
        yield Left(Limit.SETTING, folder, missed, Place(config, written[0].line), "include", "".join(globs[-1:]))
