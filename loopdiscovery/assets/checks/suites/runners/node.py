"""Node's own runner: the files and globs that it is given, or else those with a test's name or in a folder `test`."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import Answer, Taken, named_by, operands_of
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.tools.command import Command

_VALUED = (
    "-r --require --import --loader --experimental-loader -C --conditions --test-reporter --test-reporter-destination "
    "--test-name-pattern --test-skip-pattern --test-concurrency --test-timeout --test-shard --env-file --tsconfig"
)
_DEFAULT = re.compile(r"/test/|(?:[./_-]test|/test-[^/]*)\.[cm]?[jt]s$")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    if "--test" not in run.args:
        return
    if operands := operands_of(run.args, _VALUED):
        yield from named_by(run, operands, tests)
    else:
        yield Taken([path for path in tests.under(run.cwd) if _DEFAULT.search(f"/{path[len(run.cwd) :]}")])
