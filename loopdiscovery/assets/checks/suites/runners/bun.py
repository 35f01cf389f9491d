"""`bun test`: every test file below its root, or those whose path holds a filter. `./` makes an operand a path."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import (
    Answer,
    Left,
    Limit,
    Taken,
    excluded,
    named_by,
    operands_of,
    unreadable,
)
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.javascript_settings import PATH_LIKE, globbed
from loopdiscovery.model.places import Place
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import under
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, moved
from loopdiscovery.tools.options import read_options

_VALUED = (
    "-t --test-name-pattern --timeout --preload -r --reporter --reporter-outfile --coverage-reporter --coverage-dir "
    "--rerun-each --max-concurrency --seed --env-file --cwd --path-ignore-patterns --shard --retry --conditions"
)
_DEFAULT = re.compile(r"[._](?:test|spec)\.[cm]?[jt]sx?$")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    if run.args[:1] != ("test",):
        return
    options = read_options(run.args[1:], _VALUED, anywhere=True)
    cwd = moved(run.cwd, options.value("--cwd") or ".")
    config = under(cwd, "bunfig.toml")
    settings = tests.snapshot.toml(config)["test"]
    if tests.snapshot.skip_reason(config):
        yield unreadable(tests.under(cwd), config)
        return
    root = moved(cwd, settings["root"].text or ".")
    found = [path for path in tests.under(root) if _DEFAULT.search(path) and "/." not in f"/{path[len(root) :]}"]
    ignores = options.values("--path-ignore-patterns") or settings["pathIgnorePatterns"].texts
    unwanted = globbed(found, cwd, ignores, or_inside=True)
    yield excluded(unwanted)
    operands = operands_of(run.args[1:], _VALUED, PATH_LIKE.search)
    if paths := [word for word in operands if word.startswith((".", "/")) or "*" in word or not is_known(word)]:
        yield from named_by(replace(run, cwd=cwd), paths, tests)
    if parts := [word for word in operands if word not in paths]:
        yield Taken([path for path in found if any(part in path[len(cwd) :] for part in parts)])
        yield Left(Limit.OPERANDS, cwd, last=operands[-1])
    if not operands:
        yield Taken(sorted(set(found).difference(unwanted)))
    if root != cwd:
        outside = frozenset(tests.under(cwd)).difference(tests.under(root))
        yield Left(Limit.SETTING, cwd, outside, Place(config, settings["root"].line), "root")
