"""pytest: its operands or else `testpaths`, less what `--ignore`, `norecursedirs` and `python_files` leave out."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from loopdiscovery.assets.checks.suites.collection import (
    Answer,
    Doubted,
    Left,
    Limit,
    Taken,
    computed,
    excluded,
    line_of,
    named_by,
    operands_of,
    unreadable,
)
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.runners.pytest_markers import selected_by
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, basename, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, located, moved
from loopdiscovery.tools.options import Options, read_options
from loopdiscovery.tools.steps import per_snapshot

_VALUED = (
    "-k -m -p -c -o -n -W -r --ignore --ignore-glob --deselect --rootdir --config-file --override-ini --cov "
    "--cov-config --cov-report --junitxml --junit-xml --basetemp --confcutdir --tb --maxfail --durations --timeout "
    "--dist --splits --group --reruns --numprocesses --durations-path --html --ds --shard-id --num-shards"
)
_RUNS_NOTHING = ("--collect-only", "--co", "--version", "--help", "--fixtures", "--markers", "--setup-plan")
_PATH_LIKE = re.compile(r"[/$]|\.py\b")
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")
_NOT_ENTERED = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}")
_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_SECTION = re.compile(r"^\[(?:tool:)?pytest\][^\n]*\n((?:(?!\[)[^\n]*\n?)*)", re.MULTILINE)
_INI_SETTING = re.compile(r"^(\w+)[ \t]*[=:](.*(?:\n(?:[ \t#;].*)?$)*)", re.MULTILINE)


class _Settings(NamedTuple):
    path: str
    table: Node

    def words(self, key: str) -> list[str]:
        return [re.sub("[\"']", "", word) for text in self.table[key].texts for word in _WORD.findall(text)]


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    given = (*dict(run.env).get("PYTEST_ADDOPTS", "").split(), *run.args)
    if any(word in _RUNS_NOTHING for word in given):
        return
    settings = _settings_for(run, given, tests.snapshot)
    if tests.snapshot.skip_reason(settings.path):
        yield unreadable(tests.under(parent(settings.path)), settings.path)
        return
    if not any(word.endswith("addopts=") for word in given):
        given = (*settings.words("addopts"), *given)
    options = read_options(given, _VALUED, anywhere=True)
    operands = _operands(run, given, tests.snapshot)
    if options.has("--pyargs") or any(word.startswith("@") for word in operands):
        yield Doubted(tests.under(run.cwd) or tests.paths, Reason("suite.computed-argument", word=operands[-1:]))
        return
    listed = settings.words("testpaths") if run.cwd == parent(settings.path) else []
    if known := [word for word in operands if is_known(word)]:
        yield from (each for each in named_by(run, operands, tests) if not isinstance(each, Taken))
    else:
        yield from (computed(tests, run.cwd, word) for word in operands)
        if any("/" in word for word in operands):
            yield Left(Limit.SELECTION, run.cwd)
            return
        if any(tests.matching(located(run.cwd, word) or word) for word in listed):
            known, place = listed, Place(settings.path, settings.table["testpaths"].line)
            yield Left(Limit.SETTING, run.cwd, place=place, name="testpaths", last=listed[-1])
    ignored = _ignored(run.cwd, options, tests)
    yield excluded(ignored)
    starts = (located(run.cwd, word) for word in known or ["."])
    for answer in (each for start in starts if start is not None for each in _walk(start, ignored, settings, tests)):
        if isinstance(answer, Taken):
            yield from selected_by(options.value("-m"), answer.files, settings.table["markers"].texts, tests)
        else:
            yield answer


def _operands(run: Command, args: Sequence[str], snapshot: Snapshot) -> list[str]:
    words = operands_of(args, _VALUED, lambda word: _PATH_LIKE.search(word) or snapshot.exists(moved(run.cwd, word)))
    return [word.partition("::")[0] for word in words]


def _walk(start: str, ignored: set[str], settings: _Settings, tests: TestFiles) -> Iterator[Answer]:
    found = tests.matching(start)
    if start in tests or start.endswith(".py"):  # a file that is named is taken whatever the settings say
        yield Taken(found)
        return
    skipped, names = settings.words("norecursedirs"), settings.words("python_files")
    depth = start.count("/") + bool(start)
    closed = {folder for folder in set(map(parent, found)) if _is_closed(folder, depth, skipped or _NOT_ENTERED)}
    shut_out = {path for path in found if path in ignored or parent(path) in closed}
    patterns = names or ("test_*.py", "*_test.py")
    misnamed = {p for p in found if not any(fnmatchcase(f"/{p}", f"*/{name}") and _fits(p, name) for name in patterns)}
    yield Taken([path for path in found if path not in shut_out and path not in misnamed])
    yield excluded(path for path in shut_out if skipped)
    if names:
        place = Place(settings.path, settings.table["python_files"].line)
        yield Left(Limit.SETTING, files=frozenset(misnamed), place=place, name="python_files")


def _fits(path: str, pattern: str) -> bool:
    return "/" in pattern or fnmatchcase(basename(path), pattern)


def _is_closed(folder: str, depth: int, patterns: Sequence[str]) -> bool:
    names = folder.split("/") if folder else []
    below = ("/".join(names[: at + 1]) for at in range(depth, len(names)))
    return any(fnmatchcase(f"/{path}", f"*/{each}") and _fits(path, each) for path in below for each in patterns)


def _ignored(cwd: str, options: Options, tests: TestFiles) -> set[str]:
    words = (word for word in options.values("--ignore", "--deselect") if "::" not in word)
    found = {path for word in words if (start := located(cwd, word)) for path in tests.under(start)}
    for glob in filter(None, (located(cwd, word) for word in options.values("--ignore-glob"))):
        found.update(path for path in tests.under(cwd) if fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*"))
    return found


def _settings_for(run: Command, args: Sequence[str], snapshot: Snapshot) -> _Settings:
    """Searched for from the operands upwards."""
    if named := read_options(args, _VALUED, anywhere=True).value("-c", "--config-file"):
        path = located(run.cwd, named) or ""
        return _read(snapshot, path) or _Settings(path, Node())
    paths = [located(run.cwd, word) for word in _operands(run, args, snapshot)]
    existing = [path for path in paths if path is not None and snapshot.exists(path)]
    start = posixpath.commonpath(existing) if existing else run.cwd
    files = (under(folder, name) for folder in (start, *ancestors(start)) for name in _FILES)
    return next(
        filter(None, (_read(snapshot, path) for path in files if snapshot.is_file(path))), _Settings("", Node())
    )


@per_snapshot
def _read(snapshot: Snapshot, path: str) -> _Settings | None:
    """None for a file that leaves pytest alone."""
    if path.endswith(".toml"):
        own = snapshot.toml(path)["tool"]["pytest"]
        table = own["ini_options"] or own or snapshot.toml(path)["pytest"]
    else:
        text, table = snapshot.text(path) or "", Node()
        if section := _SECTION.search(text):
            found = _INI_SETTING.finditer(text, section.start(1), section.end(1))
            table = Node({m[1]: Node(re.sub(r"\n\s*[#;].*", "", m[2]), line_of(text, m[0])) for m in found})
    is_own = table or "pytest." in basename(path) or snapshot.skip_reason(path)
    return _Settings(path, table) if is_own else None
