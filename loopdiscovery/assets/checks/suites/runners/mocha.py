"""Mocha, and the runners that take paths as it does. Their settings may add files, and are not read."""

from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import Answer, Doubted, Left, Taken, named_by, operands_of
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.javascript_settings import PATH_LIKE
from loopdiscovery.model.reasons import Reason
from loopdiscovery.tools.command import Command

_VALUED = "-r --require -R --reporter -t --timeout -g --grep -u --ui --config -c -p --file --exclude --ignore --filter"


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    is_deno = run.tool == "deno"
    if is_deno and run.args[:1] != ("test",):
        return
    operands = operands_of(run.args[is_deno:], _VALUED, PATH_LIKE.search)
    answers = list(named_by(run, operands, tests)) if operands else []
    yield from (each._replace(tool=run.use.key) if isinstance(each, Taken) else each for each in answers)
    has_settings = (
        any(name.startswith(".mocharc") for name in tests.snapshot.children(run.cwd)) or "--config" in run.args
    )
    if is_deno and not operands:
        yield Taken([path for path in tests.under(run.cwd) if path in tests.named], run.use.key)
    elif has_settings or all(isinstance(each, Left) for each in answers):
        own = [path for path in tests.under(run.cwd) if len(tests.project_of(path)) <= len(run.cwd)]
        yield Doubted(own or tests.under(run.cwd), Reason("suite.runner-not-followed", tool=run.tool), run.use.key)
