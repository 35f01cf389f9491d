"""What a runner's module answers about one command line, and the reading of operands that most of them share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, located

_HOLDS_OPTIONS = re.compile(
    r"(?i)^\$\W*\w*(?:flag|opt(?:ion)?s|cov|verbos|race|report|timeout|parallel|marker)|^\$\(.*/--"
)

TAKES_NOTHING = Reason("suite.takes-nothing")  # a doubt only where no other run takes a file of the project


class Limit(StrEnum):
    """What keeps a run from a file."""

    OPERANDS = "operands"  # the command lists other paths
    SETTING = "setting"  # the runner's settings list other paths
    IMPORTS = "imports"  # a script runs the tests that it imports
    ONE_PACKAGE = "one-package"  # `go test` without `./...`
    ROOT_CRATE = "root-crate"  # `cargo test` without `--workspace`
    SELECTION = "selection"  # options pick other packages, targets or suites
    PROJECT = "project"  # `--project` names others than the one that has the file
    TASK = "task"  # the task that CI calls does not lead to the one that has the file
    UNLISTED = "unlisted"  # its project is not in the solution, workspace or list of modules
    PATTERN = "pattern"  # the runner is at work in its project, and looks for other names or in other folders
    BUILD_TAG = "build-tag"
    UNMARKED = "unmarked"  # the run selects a marker that the file lacks
    TAG = "tag"  # the file has a marker or tag that no run asks for
    EXCLUDED = "excluded"  # by name, and so on purpose
    NO_STEP = "no-step"  # nothing runs tests in its project


class Taken(NamedTuple):
    files: Sequence[str]
    tool: str = ""  # when it is not the runner's own name


class Doubted(NamedTuple):
    """Files that the run may or may not collect."""

    files: Sequence[str]
    why: Reason
    tool: str = ""


class Left(NamedTuple):
    """Why the run passes over the files of `folder` that it does not take, or over `files`."""

    limit: Limit
    folder: str = ""
    files: frozenset[str] | None = None
    place: Place | None = None  # when it is not where the command is written
    name: str = ""  # of the setting, tag or task
    last: str = ""  # the last entry of the list, as written
    entry: str = ""  # what the list lacks, when that is not a path


Answer: TypeAlias = Taken | Doubted | Left


def excluded(files: Iterable[str], place: Place | None = None) -> Left:
    return Left(Limit.EXCLUDED, files=frozenset(files), place=place)


def unreadable(files: Sequence[str], path: str) -> Doubted:
    return Doubted(files, Reason("suite.settings-unread", path=path))


def computed(tests: TestFiles, cwd: str, word: str) -> Doubted:
    """For a path that only a run could settle: all that lies below its fixed start."""
    start = located(cwd, parent(re.split(r"[$`{]", word)[0]) or ".")
    files = tests.under(start) if start is not None and tests.snapshot.is_dir(start) else tests.under(cwd)
    return Doubted(files, Reason("suite.computed-argument", word=word))


def operands_of(args: Sequence[str], valued: str, is_operand: Callable[[str], object] = bool) -> list[str]:
    """Plugins add options, so a word after one that is not in `valued` is an operand only if `is_operand` says so."""
    takes_value, found = valued.split(), []
    for before, word in zip(("", *args), args, strict=False):
        follows_option = before.startswith("-") and "=" not in before and before != "--"
        if word.startswith("-") or not word or before in takes_value or _HOLDS_OPTIONS.match(word):
            continue
        if not follows_option or is_operand(word):
            found.append(word)
    return found


def named_by(run: Command, operands: Sequence[str], tests: TestFiles) -> Iterator[Answer]:
    """For a runner whose operands are files, folders or globs."""
    for word in operands:
        path = located(run.cwd, word) if is_known(word) and word != "{}" else None
        if path is None:
            yield computed(tests, run.cwd, word)
        elif files := tests.matching(path):
            yield Taken(files)
        elif not tests.snapshot.exists(path) and tests.snapshot.is_ignored(parent(path.partition("*")[0]) or path):
            yield Doubted(tests.under(run.cwd), Reason("suite.built-files", word=word))
    yield Left(Limit.OPERANDS, run.cwd, last=operands[-1])


def is_piped(run: Command) -> bool:
    """`xargs` or `find` adds operands that the command line does not show."""
    return any(re.search(r"\bxargs\b|\btests (?:run|split)\b", hop.text) for hop in run.chain[-2:])


def line_of(text: str, word: str) -> int:
    return text.count("\n", 0, max(text.find(word), 0)) + 1


def without_xml_comments(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)
