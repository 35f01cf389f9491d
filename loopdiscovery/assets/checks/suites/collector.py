"""From a command to its runner's answers."""

from collections.abc import Iterable, Sequence

from loopdiscovery.assets.checks.suites.collection import (
    TAKES_NOTHING,
    Answer,
    Doubted,
    Left,
    Taken,
    computed,
    is_piped,
)
from loopdiscovery.assets.checks.suites.index import TestFiles, find_test_files
from loopdiscovery.assets.checks.suites.languages import PYTHON
from loopdiscovery.assets.checks.suites.registry import BY_PROGRAM
from loopdiscovery.assets.checks.suites.runners.unittest import imported_by
from loopdiscovery.assets.checks.suites.set_aside import is_a_test, is_set_aside
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known
from loopdiscovery.tools.steps import per_snapshot

_FAIL_WITHOUT_TESTS = ("pytest", "vitest", "jest", "playwright test")
_READ_BY_RUNNERS = ("GOFLAGS", "PYTEST_ADDOPTS")


def answers_for(leaf: Command, snapshot: Snapshot) -> tuple[TestFiles | None, list[Answer]]:
    """Nothing for a command that is no test runner's."""
    python = find_test_files(snapshot).get(PYTHON) if leaf.tool.endswith(".py") and not leaf.args else None
    if python and (listed := imported_by(leaf.tool, python)):
        return python, listed
    words = (leaf.tool, *leaf.args)
    # A wrapper that is not in the catalogue, such as `appraisal rails-8 rake`, still shows what it starts.
    starts = words if leaf.activity is Activity.UNKNOWN and not leaf.opaque else words[:1]
    at = next((at for at, word in enumerate(starts) if basename(word) in BY_PROGRAM), None)
    if at is None:
        return None, []
    env = tuple(each for each in leaf.env if each[0] in _READ_BY_RUNNERS)
    args = (*words[at + 1 :], *(["$(xargs)"] if is_piped(leaf) else []))
    return _answers(snapshot, Command(tool=words[at], args=args, cwd=leaf.cwd, env=env))


@per_snapshot
def _answers(snapshot: Snapshot, run: Command) -> tuple[TestFiles | None, list[Answer]]:
    runner = BY_PROGRAM[basename(run.tool)]
    if not (tests := find_test_files(snapshot).get(runner.language)):
        return None, []
    if snapshot.is_dir(run.cwd):
        answers = [*runner.collect(replace(run, cwd=snapshot.resolve(run.cwd) or ""), tests)]
        if runner.tool in _FAIL_WITHOUT_TESTS and _takes_nothing(run, answers):
            answers.append(Doubted(_meant_by(run, tests), TAKES_NOTHING))
        return tests, [one if isinstance(one, Left) else one._replace(tool=one.tool or runner.tool) for one in answers]
    is_testing = any(runner.collect(replace(run, cwd=""), tests))
    return tests, [in_unknown_folder(tests, run.cwd)] if is_testing else []


def _takes_nothing(run: Command, answers: list[Answer]) -> bool:
    """Such a step would fail on every change, so it is more likely that it was misread."""
    is_empty = bool(answers) and not any(each.files for each in answers if not isinstance(each, Left))
    return is_empty and not any(arg.lower().replace("-", "").startswith("passwithnotests") for arg in run.args)


def _meant_by(run: Command, tests: TestFiles) -> Sequence[str]:
    """Its paths may start from another folder than it seems, as in a container."""
    here, paths = tests.under(run.cwd), [f"/{arg.removeprefix('./')}" for arg in run.args if "/" in arg.strip("./")]
    return [file for file in here if any(path in f"/{file}" for path in paths)] or here


def in_unknown_folder(tests: TestFiles, cwd: str) -> Doubted:
    """One that is chosen at run time, or holds a copy. Any other is a checkout of some other repository."""
    why = Reason("suite.computed-folder", folder=cwd)
    if is_known(cwd) and not cwd.startswith(("/", "..")):
        copied = cwd.partition("/")[2]
        return Doubted(tests.under(copied) if copied or tests.snapshot.is_ignored(cwd) else (), why)
    return Doubted(computed(tests, "", cwd).files, why)


def taken_by(leaf: Command, snapshot: Snapshot) -> set[str]:
    return {path for each in answers_for(leaf, snapshot)[1] if isinstance(each, Taken) for path in each.files}


def left_out(whole: Command, parts: Iterable[Command], snapshot: Snapshot) -> list[str]:
    """The tests that one command collects and that, for sure, none of the others does."""
    tests, files = answers_for(whole, snapshot)[0], taken_by(whole, snapshot)
    for part in parts if files else ():
        own, answers = answers_for(part, snapshot)
        if own is None:
            return []
        sure = (each for each in answers if not (isinstance(each, Doubted) and each.why == TAKES_NOTHING))
        files.difference_update(*(each.files for each in sure if not isinstance(each, Left)))
    return [path for path in sorted(files) if tests and not is_set_aside(path, tests) and is_a_test(path, tests)]
