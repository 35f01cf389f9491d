"""Gradle: a task runs in the project that its path names, or else in every project of the build below the folder."""

import re
from collections.abc import Iterator
from functools import cache

from loopdiscovery.assets.checks.suites.collection import Answer, Doubted, Left, Limit, Taken, operands_of
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import is_known, moved, nearest_file
from loopdiscovery.tools.names import is_umbrella
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import per_snapshot

_VALUED = "-p --project-dir -x --exclude-task --tests --console --max-workers --warning-mode -I --init-script -g"
_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_SCRIPTS = ("build.gradle", "build.gradle.kts")
_RUNS_TESTS = re.compile(r"^(?:build|check|buildNeeded)$|^(?!compile|assemble|lint|detekt)\w*[tT]est(?!Classes)")
_MAY_RUN_TESTS = re.compile(r"(?i)cover|jacoco|sonar|verif|^ci|^(?:all|pre\w+|connected\w*)$|\$")


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    snapshot, options = tests.snapshot, read_options(run.args, _VALUED, anywhere=True)
    if options.has("-m", "--dry-run", "--stop") or "test" in options.values("-x", "--exclude-task"):
        return
    cwd = moved(run.cwd, options.value("-p", "--project-dir") or ".")
    settings = nearest_file(snapshot, cwd, _SETTINGS)
    root = cwd if settings is None else parent(settings)
    files = _of_build(snapshot, tests, root)
    scripts = "".join(snapshot.text(under(root, name)) or "" for name in _SCRIPTS)
    for word in operands_of(options.operands, "") or re.findall(r"defaultTasks\W+(\w+)", scripts):
        project, has_path, task = word.rpartition(":")
        is_own = bool(re.search(rf"""(?:register|create|task)\W+(?:\w+>\W+)?{re.escape(task)}\b""", scripts))
        folder = moved(root if word.startswith(":") else cwd, project.strip(":").replace(":", "/") or ".")
        if not snapshot.is_dir(folder) or not is_known(word) or (is_own and "dependsOn" in scripts):
            if _RUNS_TESTS.search(task) or _MAY_RUN_TESTS.search(task) or is_umbrella(task):
                yield Doubted([*tests.under(root), *_of_plugin(root, tests)], Reason("suite.task-is-code", task=word))
            continue
        inside = [p for p in files if (tests.project_of(p) == folder if has_path else is_within(p, folder))]
        if _RUNS_TESTS.search(task):
            yield from _by_source_set(inside, task)
            yield Left(Limit.SELECTION, files=frozenset(files))
            yield Doubted(_of_plugin(root, tests), Reason("suite.task-is-code", task=word))
        elif _MAY_RUN_TESTS.search(task):
            yield Doubted(inside, Reason("suite.task-is-code", task=word))
    if settings and "includedBuild" in scripts:
        yield Doubted(tests.under(root), Reason("suite.task-is-code", task="includedBuild"))


def _of_plugin(root: str, tests: TestFiles) -> list[str]:
    """The example app of a Flutter or React Native plugin takes the plugin's own project into its build."""
    is_example = f"/{root}".endswith("/example/android")
    return tests.under(under(parent(parent(root)), "android")) if is_example else []


def _by_source_set(files: list[str], task: str) -> Iterator[Answer]:
    """Which task reads a source set other than `test` is for the build's code to say."""
    plain = [path for path in files if re.search(r"(?:^|/)src/(?:test|commonTest|jvmTest)/", path)]
    on_device = [path for path in files if re.search(r"src/android(?:Instrumented)?Test", path)]
    yield Taken(on_device if "Android" in task else plain)
    yield Doubted(sorted(set(files).difference(on_device)), Reason("suite.task-is-code", task=task))


@per_snapshot
def _of_build(snapshot: Snapshot, tests: TestFiles, root: str) -> list[str]:
    """A project that the settings do not name is in no build, or in another if it has settings of its own."""
    text = re.sub(r"(?m)^\s*//.*", "", "".join(snapshot.text(under(root, name)) or "" for name in _SETTINGS))
    is_computed = re.search(r"each|Each|for ?\(|\$|apply|listFiles|walk", text) or "include" not in text

    @cache
    def is_in_build(project: str) -> bool:
        own = nearest_file(snapshot, project, _SETTINGS)
        is_named = project == root or bool(is_computed) or basename(project) in text
        is_included = re.search(rf"""\binclude\b.*["':]{re.escape(basename(project))}["']""", text)
        return bool(is_included) or (is_named and (own is None or len(parent(own)) <= len(root)))

    return [path for path in tests.under(root) if is_in_build(tests.project_of(path))]
