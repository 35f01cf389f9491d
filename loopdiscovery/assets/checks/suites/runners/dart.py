"""`dart test` and `flutter test`: their operands, or else `test/` of one package."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import Answer, Doubted, Taken, named_by, operands_of, unreadable
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent, under
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import moved

_VALUED = (
    "-n --name -N --plain-name -t --tags -x --exclude-tags -p --platform -P --preset -j --concurrency -r --reporter "
    "--file-reporter --timeout --coverage-path -d --device-id --dart-define --dart-define-from-file --flavor"
)
_LAUNCHERS = ("run", "pub", "global", "packages")
_MAY_TEST = re.compile(r"test|melos|very_good|mono_repo|grind|drive|\$|\bci\b")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    words = [word for word in run.args if not word.startswith("-") and word not in _LAUNCHERS]
    if run.tool == "very_good" or words[:1] != ["test"]:
        program = moved(run.cwd, "".join(words[:1]))
        is_a_program = "run" in run.args or run.tool == "very_good" or program.endswith(".dart")
        code = tests.source(program) if is_a_program and tests.snapshot.is_file(program) else ""
        if program in tests:
            yield Taken([program])
        elif _MAY_TEST.search(" ".join(words[: 3 if is_a_program else 1])) or re.search(r"""['"]test\b""", code):
            yield Doubted(tests.under(run.cwd), Reason("suite.runner-not-followed", tool="".join(words[:1])))
        return
    package = parent(tests.manifest_above(run.cwd))
    tool = f"{run.tool} test"
    operands = operands_of(run.args[run.args.index("test") + 1 :], _VALUED, re.compile(r"[/$]|test$|\.dart$").search)
    if not operands:
        yield Taken(tests.under(under(package, "test")), tool)
    else:
        yield from (
            one._replace(tool=tool) if isinstance(one, Taken) else one for one in named_by(run, operands, tests)
        )
    for word in (word for word in operands if word.endswith(".dart")):  # one file may import and run the others
        path = moved(run.cwd, word)
        if not tests.snapshot.is_file(path) or "_test.dart" in tests.source(path):
            yield Doubted(tests.under(package), Reason("suite.computed-argument", word=word), tool)
    if "paths:" in tests.source(settings := under(package, "dart_test.yaml")):
        yield unreadable(tests.under(package), settings)
