"""`rails test`: all of `test` but the system tests, which have a command of their own. Other tasks are Rake's."""

from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import Answer, Doubted, named_by, operands_of
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.runners import rake
from loopdiscovery.model.reasons import Reason
from loopdiscovery.tools.command import Command

_VALUED = "-n --name -e --environment -s --seed --exclude -i --include"


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    words = operands_of(run.args, _VALUED)
    own = tests.snapshot.text(run.tool) or ""
    if "test" in own and "test" in " ".join(words):  # the stub that Rails writes does not have the word
        yield Doubted(tests.under(run.cwd), Reason("suite.task-is-code", task=run.tool))
    if words[:1] in (["test"], ["t"]) and (paths := [word for word in words[1:] if "/" in word or "$" in word]):
        yield from named_by(run, [path.partition(":")[0] for path in paths], tests)
    elif words and words[0] not in ("runner", "server", "generate", "new"):
        yield from rake.collect(run, tests)
