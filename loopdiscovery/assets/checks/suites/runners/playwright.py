"""Playwright: each project's `testMatch` below its `testDir`, less `testIgnore`; operands are regexes."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from loopdiscovery.assets.checks.suites.collection import (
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
    PATH_LIKE,
    UnreadSettingError,
    config_names,
    folder_of,
    globbed,
    inherited_tables,
    read_module,
    searched,
)
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.javascript import CODE, REGEX, is_literal, tables_in
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import first_file, is_known, moved
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import per_snapshot

_VALUED = "-c --config --project -g --grep --grep-invert --reporter --shard -j --workers --retries --timeout --output"
_DEFAULT = re.compile(r"\.(?:test|spec)\.[cm]?[jt]sx?$")
_CHOOSING = ("testDir", "testMatch", "testIgnore", "projects")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    if run.args[:1] != ("test",) or "--list" in run.args:
        return
    named = moved(run.cwd, read_options(run.args, _VALUED, anywhere=True).value("-c", "--config") or ".")
    is_folder = tests.snapshot.is_dir(named)
    config = first_file(tests.snapshot, named, config_names("playwright.config")) or "" if is_folder else named
    operands = operands_of(run.args[1:], _VALUED, PATH_LIKE.search)
    known = [re.sub(r"^(?:\.\.?/)+|:\d+$", "", re.sub(r"\.?\*+/?", ".*", word)) for word in operands if is_known(word)]
    try:
        root = named if is_folder else parent(named)
        answers = _configured(tests.snapshot, tests, root, config, _projects_asked(run.args))
        found = [path for each in answers if isinstance(each, Taken) for path in each.files]
        yield Taken(searched(found, known, re.IGNORECASE) if known else found)
    except UnreadSettingError:
        yield unreadable(tests.under(run.cwd), config)
        return
    yield from (Doubted(found, computed(tests, run.cwd, word).why) for word in operands if not is_known(word))
    yield from (each for each in answers if not isinstance(each, Taken))
    if known:
        yield Left(Limit.OPERANDS, run.cwd, frozenset(found), last=operands[-1])


def _projects_asked(args: Sequence[str]) -> tuple[str, ...]:
    """Empty for all, and where that is not known. `--project a b` names two."""
    names = []
    for at, word in enumerate(args):
        if word.startswith("--project="):
            names.append(word.partition("=")[2])
        elif word == "--project":
            names += takewhile(lambda name: not name.startswith("-"), args[at + 1 :])
    return tuple(names) if all(map(is_known, names)) else ()


def _chosen(tables: list[Node], asked: Sequence[str]) -> list[Node]:
    """With the projects that set up for them and tear down."""
    links = [[table["dependencies"], table["teardown"]] for table in tables]
    is_plain = all(table["name"].text and is_literal(table["name"]) for table in tables)
    if not is_plain or not all(is_literal(link) for own in links for link in own):
        return tables
    names = {
        each["name"].text for each in tables for one in asked if fnmatchcase(each["name"].text.lower(), one.lower())
    }
    for _ in tables:
        reached = (own for table, own in zip(tables, links, strict=True) if table["name"].text in names)
        names |= {name for own in reached for link in own for name in link.texts}
    return [table for table in tables if table["name"].text in names] or tables


@per_snapshot
def _configured(snapshot: Snapshot, tests: TestFiles, root: str, config: str, asked: tuple[str, ...]) -> list[Answer]:
    written = [*tables_in(read_module(snapshot, config)), *inherited_tables(snapshot, config)] if config else []
    shared = {key: table[key] for table in reversed(written) for key in _CHOOSING if key in table}
    projects = shared.get("projects", Node())
    is_open = projects.tag == CODE or any(each.tag == CODE for each in projects)
    tables = [*tables_in(projects), *([Node({})] if is_open or not projects else [])]
    answers: list[Answer] = []
    chosen = _chosen(tables, asked) if asked else tables
    for own, table in ((each, Node(shared | dict(each.items()))) for each in tables):
        files = tests.under(folder_of(table["testDir"], root))
        if not is_literal(table["testMatch"]):
            answers.append(unreadable(files, config))
            continue
        found = _matched(files, table["testMatch"]) if "testMatch" in table else set(filter(_DEFAULT.search, files))
        unwanted = found & _matched(files, table["testIgnore"])
        if not any(each is own for each in chosen):
            answers.append(Left(Limit.PROJECT, files=frozenset(found - unwanted), name=own["name"].text))
            continue
        answers += [Taken(sorted(found - unwanted)), excluded(unwanted, Place(config, table["testIgnore"].line))]
        if "testMatch" in table:
            place = Place(config, table["testMatch"].line)
            answers.append(Left(Limit.SETTING, root, frozenset(files) - found, place, "testMatch"))
    return answers


def _matched(files: list[str], setting: Node) -> set[str]:
    entries = [] if setting.tag == CODE else [each for each in setting if each.text]
    globs = [f"**/{each.text.removeprefix('**/').removeprefix('./')}" for each in entries if each.tag != REGEX]
    return {*globbed(files, "", globs), *searched(files, (each.text for each in entries if each.tag == REGEX))}
