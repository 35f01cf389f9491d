"""Python's unittest, and Django's runner on top of it: dotted names, or discovery, which enters only packages."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from loopdiscovery.assets.checks.suites.collection import Answer, Left, Limit, Taken, computed
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import ancestors, basename, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, located
from loopdiscovery.tools.options import read_options

_VALUED = "-s --start-directory -p --pattern -t --top-level-directory -k --settings --tag --exclude-tag --verbosity"


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    is_django = basename(run.tool) != "unittest"
    options = read_options(run.args, _VALUED + " -v" * is_django, anywhere=True)
    names = list(options.operands)
    if is_django and names[:1] != ["test"]:
        return
    pattern = options.value("-p", "--pattern") or "test*.py"
    if names[:1] == ["discover"] or not names:
        start = options.value("-s", "--start-directory") or "".join(names[1:2]) or "."
        yield _discovered(run, start, "".join(names[2:3]) or pattern, tests)
        yield Left(Limit.SELECTION, run.cwd)
        return
    names = [name for name in names[is_django:] if not name.isdecimal() and name != "auto"]
    for name in names or ["."]:
        yield _discovered(run, name, pattern, tests)
    yield Left(Limit.SELECTION, run.cwd)


def imported_by(script: str, tests: TestFiles) -> list[Answer]:
    """A script that only imports test classes and calls `unittest.main()` runs those, and no others."""
    text = tests.snapshot.text(script) or ""
    if "unittest.main()" not in text or re.search(r"(?m)^\s*(?:def|class|for) ", text):
        return []
    modules = re.findall(r"(?m)^\s*from ([\w.]+) import", text)
    paths = [under(parent(script), module.replace(".", "/")) for module in modules]
    files = [f"{path}.py" for path in paths if f"{path}.py" in tests]
    if not files or any(map(tests.snapshot.is_dir, paths)):  # a package may import more
        return []
    place = Place(script, text.count("\n", 0, text.rfind("\nfrom ") + 1) + 1)
    return [Taken(files, "unittest"), Left(Limit.IMPORTS, parent(script), place=place)]


def _discovered(run: Command, name: str, pattern: str, tests: TestFiles) -> Answer:
    start = _path_of(run, name, tests.snapshot) if is_known(name + pattern) else None
    if start is None:
        return computed(tests, run.cwd, name)
    if tests.snapshot.is_file(start):
        return Taken(tests.under(start))

    def is_reached(path: str) -> bool:
        between = (folder for folder in ancestors(path) if len(folder) > len(start))
        return all(tests.snapshot.is_file(f"{folder}/__init__.py") for folder in between)

    return Taken([path for path in tests.under(start) if fnmatchcase(basename(path), pattern) and is_reached(path)])


def _path_of(run: Command, name: str, snapshot: Snapshot) -> str | None:
    """A dotted name may go on to a class and a method."""
    parts = name.split(".")
    stems = ["/".join(parts[:length]) for length in range(len(parts), 0, -1)]
    spellings = [name, *(stem + ending for stem in stems if stem for ending in (".py", ""))]
    paths = (located(folder, each) for each in spellings for folder in (run.cwd, parent(run.tool) or run.cwd))
    return next((path for path in paths if path is not None and snapshot.exists(path)), None)
