"""`mix test`: `test/` of one project or of each app of an umbrella, less the modules whose tag is excluded."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from loopdiscovery.assets.checks.suites.collection import (
    Answer,
    Doubted,
    Left,
    Limit,
    Taken,
    computed,
    line_of,
    operands_of,
    unreadable,
)
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import is_within, parent, under
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, moved
from loopdiscovery.tools.names import is_umbrella
from loopdiscovery.tools.options import Options, read_options

_VALUED = "--include --exclude --only --seed --partitions --max-cases --max-failures --timeout --slowest --formatter"
_EXCLUDES = re.compile(r"(?m)^ExUnit\.(?:start|configure)\b[^)]*?\bexclude: *(:\w+|\[[\w\s:,]*\])\s*[,)\n]")
_BRANCHES = re.compile(r"(?m)^[^#\n]*(?:\binclude:|^[ \t]+ExUnit\.(?:start|configure))")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    task, manifest = "".join(run.args[:1]), under(run.cwd, "mix.exs")
    settings = tests.source(manifest)
    alias = re.search(rf"""(?<![\w.])"?{re.escape(task)}"?: *(\[[^\]]*\]|"[^"]*"|&\w+)""", settings)
    steps = alias[1] if alias else ""
    is_plain = task == "test" or task.partition(".")[0] == "coveralls"
    if is_plain:
        is_code = bool(re.search(r"--include|--only|\bcmd\b|&|test\.\w", steps))
    else:
        given = " ".join(run.args) if task in ("do", "cmd") else task
        is_code = bool(re.search(r"test|coveralls|\$|&", f"{given} {steps}")) or (is_umbrella(task) and task != "run")
    if is_code:
        yield Doubted(tests.under(run.cwd), Reason("suite.task-is-code", task=task))
    if not is_plain:
        return
    apps = re.search(r'apps_path: *"([^"]+)"', settings)
    inside = {tests.project_of(path) for path in tests.under(run.cwd)}
    projects = sorted(one for one in inside if parent(one) == moved(run.cwd, apps[1])) if apps else [run.cwd]
    operands = operands_of(run.args[1:], _VALUED, re.compile(r"[/$]|^test$").search)
    yield from (computed(tests, run.cwd, word) for word in operands if not is_known(word))
    named = [word.partition(":")[0] for word in operands if is_known(word)]
    for project in projects:
        own = [path for path in tests.under(project) if tests.project_of(path) == project]
        if named:
            found = {p for word in named for home in (run.cwd, project) for p in tests.matching(moved(home, word))}
            yield Left(Limit.OPERANDS, run.cwd, frozenset(own) - found, last=operands[-1])
        else:
            found = {path for path in own if is_within(path, under(project, "test"))}
            if "test_paths" in tests.source(under(project, "mix.exs")):
                yield unreadable(own, under(project, "mix.exs"))
        yield from _by_tags(sorted(found), project, read_options(run.args, _VALUED, anywhere=True), tests)


def _by_tags(files: Sequence[str], project: str, options: Options, tests: TestFiles) -> Iterator[Answer]:
    """A tag that is included wins over one that is excluded. A case template may add tags."""
    helper = under(project, "test/test_helper.exs")
    text = tests.source(helper)
    setting = None if _BRANCHES.search(text) else _EXCLUDES.search(text)
    places: dict[str, Place | None] = dict.fromkeys(options.values("--exclude"))
    if setting:
        tags = re.findall(r"(?<!\w):(\w+)|(\w+): true", setting[1])
        places |= dict.fromkeys(map("".join, tags), Place(helper, line_of(text, setting[0])))
    asked = [word.partition(":")[0] for word in options.values("--include", "--only")]
    is_open = any(arg.startswith("$") for arg in (*asked, *options.operands))
    by_tag, unsure = defaultdict(list), []
    for path in files:
        source = tests.source(path) if places or asked else ""
        tag = next((tag for tag in places if _is_wholly(tag, source)), "")
        if any(re.search(rf"tag\b.*\b{re.escape(word)}\b", source) for word in asked):
            by_tag[""].append(path)
        elif (tag and is_open) or (not tag and options.has("--only")):
            unsure.append(path)
        else:
            by_tag[tag].append(path)
    yield Taken(by_tag.pop("", []))
    yield Doubted(unsure, Reason("suite.some-by-tag"))
    yield from (Left(Limit.TAG, files=frozenset(own), place=places[tag], name=tag) for tag, own in by_tag.items())


def _is_wholly(tag: str, source: str) -> bool:
    tagged = re.findall(rf"(?m)^ *@moduletag +(?::{re.escape(tag)}\b|{re.escape(tag)}: true)", source)
    return len(tagged) >= max(len(re.findall(r"(?m)^defmodule \S*Test do", source)), 1)
