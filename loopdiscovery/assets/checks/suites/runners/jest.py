"""Jest: `testMatch` or `testRegex` below `roots`, less `testPathIgnorePatterns`; operands are regexes."""

import re
from collections.abc import Iterator, Sequence

from loopdiscovery.assets.checks.suites.collection import (
    Answer,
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
    PATH_LIKE,
    UnreadSettingError,
    config_names,
    folder_of,
    globbed,
    inherited_tables,
    read_module,
    searched,
    sure_texts,
    texts_of,
)
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.javascript import CODE, tables_in
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import first_file, is_known, located, matching, moved, nearest_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import per_snapshot

_VALUED = (
    "-c --config --rootDir -t --testNamePattern -w --maxWorkers --shard --env --outputFile --coverageDirectory "
    "--coverageThreshold --testTimeout --changedSince --testPathPattern --testRegex"
)
# These take every word up to the next option.
_LISTS = (
    "--testPathIgnorePatterns --testPathPatterns --testMatch --selectProjects --ignoreProjects --projects --roots "
    "--reporters --coverageReporters --collectCoverageFrom --setupFiles --setupFilesAfterEnv --findRelatedTests"
)
_DEFAULT = re.compile(r"/__tests__/|[./](?:test|spec)\.[cm]?[jt]sx?$")
_CONFIGS = (*config_names("jest.config"), "jest.config.json", "package.json")
_CHOOSING = ("testMatch", "testRegex", "roots", "rootDir", "projects", "testPathIgnorePatterns")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    if "--listTests" in run.args or (run.tool != "jest" and run.args[:1] != ("test",)):
        return
    args, lists = _without_lists(run.args[run.tool != "jest" :])
    options = read_options(args, _VALUED, anywhere=True)
    named = options.value("-c", "--config")
    config = moved(run.cwd, named) if named else nearest_file(tests.snapshot, run.cwd, _CONFIGS) or ""
    patterns = [*operands_of(args, _VALUED, PATH_LIKE.search), *options.values("--testPathPattern")]
    patterns += lists["--testPathPatterns"]
    try:
        if options.has("--testRegex", "--rootDir") or any(
            lists[key] for key in ("--testMatch", "--projects", "--roots")
        ):
            raise UnreadSettingError
        answers = _configured(tests.snapshot, tests, config, bool(lists["--testPathIgnorePatterns"]))
        found = [path for each in answers if isinstance(each, Taken) for path in each.files]
        unwanted = searched(found, _rooted(lists["--testPathIgnorePatterns"], parent(config)))
        known = [_as_regex(word, run.cwd) for word in patterns if is_known(word.rstrip("$"))]
        wanted = searched(found, known, re.IGNORECASE) if known else found
    except UnreadSettingError:
        yield unreadable(tests.under(run.cwd), config)
        return
    yield from (computed(tests, run.cwd, word) for word in patterns if not is_known(word.rstrip("$")))
    yield Taken(sorted(set(wanted).difference(unwanted)))
    yield excluded(unwanted)
    yield from (each for each in answers if not isinstance(each, Taken))
    if known:
        yield Left(Limit.OPERANDS, run.cwd, frozenset(found), last=patterns[-1])


def _as_regex(word: str, cwd: str) -> str:
    """An operand may be a path from the working directory, or a glob that the shell expands."""
    if word.startswith(("./", "../")):
        word = located(cwd, word) or "."
    return re.sub(r"\*\*/?\*?|(?<=/)\*", ".*", word)


def _without_lists(args: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
    lists: dict[str, list[str]] = {name: [] for name in _LISTS.split()}
    rest: list[str] = []
    target = rest
    for word in args:
        if word.startswith("-"):
            name, _, value = word.partition("=")
            target = lists.get(name, rest)
            word = word if target is rest else value
        target += [word] if word else []
    return rest, lists


def _rooted(expressions: list[str], root: str) -> list[str]:
    return [each.replace("<rootDir>", re.escape(f"/{root}".rstrip("/"))) for each in expressions]


@per_snapshot
def _configured(snapshot: Snapshot, tests: TestFiles, config: str, ignores_are_given: bool) -> list[Answer]:
    answers: list[Answer] = []
    pending = [(config, table) for table in _tables(snapshot, config)]
    seen = {config}
    for path, table in pending:
        if "projects" not in table:
            answers += _project(tests, path, table, ignores_are_given)
            continue
        if table["projects"].tag == CODE:
            raise UnreadSettingError
        for entry in table["projects"]:
            if entry.tag == CODE:
                raise UnreadSettingError
            found = [each for each in _listed(snapshot, parent(path), entry.text) if each not in seen]
            seen.update(found)
            pending += [(each, own) for each in found for own in _tables(snapshot, each)]
            pending += [(path, entry)] if entry.is_mapping else []
        answers.append(Left(Limit.UNLISTED, parent(path), place=Place(path, table["projects"].line)))
    return answers


def _listed(snapshot: Snapshot, root: str, glob: str) -> list[str]:
    if "**" in glob or "{" in glob:
        raise UnreadSettingError
    paths = matching(snapshot, "", located(root, glob.replace("<rootDir>", ".")) or ".") if glob else []
    return [first_file(snapshot, path, _CONFIGS) or f"{path}/" if snapshot.is_dir(path) else path for path in paths]


def _tables(snapshot: Snapshot, config: str) -> list[Node]:
    if not config or config.endswith("/"):
        return [Node({})]
    module = read_module(snapshot, config)
    if basename(config) == "package.json":
        return [module["jest"]]
    inherited = {
        key: table[key] for table in inherited_tables(snapshot, config) for key in _CHOOSING[:3] if key in table
    }
    own = [table for table in tables_in(module) if any(key in table for key in _CHOOSING)]
    own = [table for table in own if "projects" in table] or own
    return [Node(inherited | dict(table.items())) for table in own or [Node({})]]


def _project(tests: TestFiles, config: str, table: Node, ignores_are_given: bool) -> Iterator[Answer]:
    root = folder_of(table["rootDir"], parent(config))
    roots = [folder_of(Node(text), root) for text in texts_of(table["roots"])] or [root]
    files = [path for folder in roots for path in tests.under(folder)]
    if "testMatch" in table:
        found = globbed(files, root, texts_of(table["testMatch"]))
    elif "testRegex" in table:
        found = searched(files, texts_of(table["testRegex"]))
    else:
        found = [path for path in files if _DEFAULT.search(f"/{path}")]
    ignores = table["testPathIgnorePatterns"]
    unwanted = [] if ignores_are_given else searched(found, _rooted(sure_texts(ignores), root))
    yield Taken(sorted(set(found).difference(unwanted)))
    yield excluded(unwanted, Place(config, ignores.line))
    for key, missed in (
        ("roots", set(tests.under(root)).difference(files)),
        ("testMatch", set(files).difference(found)),
    ):
        name = "testRegex" if key == "testMatch" and key not in table else key
        if name in table:
            yield Left(Limit.SETTING, root, frozenset(missed), Place(config, table[name].line), name)
