"""`dotnet test`: the project that it is given or stands in, or each project of a solution."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import (
    Answer,
    Doubted,
    Left,
    Limit,
    Taken,
    computed,
    operands_of,
    unreadable,
    without_xml_comments,
)
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent, under
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, moved

_VALUED = (
    "-c --configuration -f --framework -r --runtime -l --logger -s --settings -v --verbosity -o --output --filter "
    "--collect --results-directory --diag -d -a --arch --os -e --environment --blame-hang-timeout"
)
_PROJECT = re.compile(r"""["']([^"'\n<>]{1,300}\.(?:cs|fs|vb)proj)["']""")
_LISTS = (".sln", ".slnx", ".slnf", ".proj")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    if run.args[:1] not in (("test",), ("run",), ("vstest",)) or "--list-tests" in run.args:
        return
    args = [arg.replace("\\", "/") for arg in run.args[1 : run.args.index("--") if "--" in run.args else None]]
    args = [arg.partition("=")[2] if arg.startswith(("--project=", "--solution=")) else arg for arg in args]
    words = operands_of(args, _VALUED, re.compile(r"[/$]|\.sln|proj$|Test").search)
    for word in [word for word in words if not re.match(r"/\w+:", word)][:1] or ["."]:
        path = moved(run.cwd, word)
        if is_known(word) and tests.snapshot.exists(path):
            yield from _of(path, tests)
        elif run.args[0] != "run":  # a built assembly, or a path whose backslashes a shell has eaten
            yield Doubted(tests.under(run.cwd), computed(tests, run.cwd, word).why)


def _of(path: str, tests: TestFiles) -> Iterator[Answer]:
    snapshot = tests.snapshot
    files = [under(path, name) for name in snapshot.children(path) if name.endswith((*_LISTS, "proj"))] or [path]
    for file in files:
        if not file.endswith(_LISTS):
            yield from _projects([file], tests)
            continue
        text = (snapshot.text(file) or "").replace("\\\\", "/").replace("\\", "/")
        listed = [moved(parent(file), each) for each in _PROJECT.findall(without_xml_comments(text))]
        if not listed or not all(map(snapshot.is_file, listed)):
            yield unreadable(tests.under(parent(file)), file)
        yield from _projects(listed, tests)
        yield Left(Limit.UNLISTED, parent(file), place=Place(file, 1))


def _projects(projects: list[str], tests: TestFiles) -> Iterator[Answer]:
    for project in projects:
        yield Taken(tests.under(parent(project)) if tests.snapshot.is_file(project) else [])
        text = (tests.snapshot.text(project) or "").replace("\\", "/")
        # Tests may be compiled in from another folder, or inherited from a project that this one refers to.
        for shared in re.findall(r"""(?:Include|Project)=["'](\.\./[^"'\n*$]+)""", text):
            yield Doubted(
                tests.under(moved(parent(project), parent(shared))), Reason("suite.shared-sources", path=project)
            )
