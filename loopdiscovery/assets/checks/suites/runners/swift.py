"""`swift test`: the test targets of one package. Which tests an Xcode scheme has is not read."""

from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import Answer, Doubted, Taken, computed
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, moved
from loopdiscovery.tools.options import read_options


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    if run.tool != "swift":
        if any(arg.startswith(("test", "$")) for arg in run.args):
            yield Doubted(tests.paths, Reason("suite.runner-not-followed", tool=run.tool))
        return
    if run.args[:1] != ("test",) or not {"list", "--list-tests", "-l"}.isdisjoint(run.args):
        return
    options = read_options(run.args, "--package-path --filter", anywhere=True)
    named = options.value("--package-path") or "."
    if not is_known(named):
        yield computed(tests, run.cwd, named)
        return
    package = parent(tests.manifest_above(moved(run.cwd, named)))
    files = [path for path in tests.under(package) if tests.project_of(path) == package]
    yield Doubted(files, Reason("suite.some-by-name")) if options.has("--filter") else Taken(files)
