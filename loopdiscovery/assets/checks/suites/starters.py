"""The command that would run tests which CI does not: a script of the repository, or else the usual one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from loopdiscovery.assets.checks.main_tools import launcher
from loopdiscovery.assets.checks.suites.collection import Left
from loopdiscovery.assets.checks.suites.collector import answers_for
from loopdiscovery.assets.checks.suites.hidden import named_by_own_runner
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.languages import JAVASCRIPT, JVM, PHP, RUST
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import ancestors, basename, is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command, Context, Target
from loopdiscovery.tools.expander import Expander
from loopdiscovery.tools.folders import nearest_file
from loopdiscovery.tools.names import activity_of, word_set, words_of

_ATTENDED = word_set("watch debug ui headed dev update record open local changed")
_PLAIN_COMMANDS = {
    "pytest": "pytest",
    "go test": "go test ./...",
    "cargo test": "cargo test",
    "rspec": "bundle exec rspec",
    "mvn": "mvn test",
    "gradle": "gradle test",
    "phpunit": "vendor/bin/phpunit",
    "dotnet test": "dotnet test",
    "swift test": "swift test",
    "mix test": "mix test",
    "dart test": "dart test",
    "flutter test": "flutter test",
}
_IN_A_PLUGINS_EXAMPLE = "flutter build apk && cd android && ./gradlew testDebugUnitTest"  # the build writes `gradlew`
_WRAPPERS = {"gradle": ("gradlew",), "mvn": ("mvnw",)}
_MOST_SCRIPTS_IN_A_FOLDER = 20
_LONGEST_COMMAND = 60


class Starter(NamedTuple):
    command: str = ""
    folder: str = ""  # where it is run
    script: Place | None = None  # where the repository defines it


class Starters:
    def __init__(self, snapshot: Snapshot, expander: Expander) -> None:
        self._snapshot = snapshot
        self._all_targets = expander.targets
        self._expander = Expander(snapshot)  # with an allowance of its own, so that no duty goes short
        self._known: dict[tuple[Starter, str], set[str]] = {}

    def of(
        self, files: Sequence[str], wanted: set[str], tool: str, folder: str, tests: TestFiles
    ) -> dict[str, Starter]:
        """For each file: the one that runs most of those `wanted`, and then one that keeps to this project."""
        plain = [Starter(*each) for each in plain_command(tests, folder, tool, files)]
        scripts = [
            Starter(target.command, target.cwd, Place(target.path, target.line))
            for home in dict.fromkeys((folder, *ancestors(folder)))
            for target in self._scripts[home][:_MOST_SCRIPTS_IN_A_FOLDER]
        ]
        # A package's script is how its tests are meant to be run. A Makefile may assume a developer's machine.
        first = scripts if tests.language is JAVASCRIPT else [each for each in scripts if self._prepares(each)]
        choices = list(dict.fromkeys((*first, *plain, *scripts)))
        runs = {each: self._files(each, tool, tests).intersection(files) for each in choices}
        found: dict[str, Starter] = {}
        is_wide = {
            each: tests.language is JAVASCRIPT
            and not all(is_within(path, folder) for path in self._files(each, tool, tests))
            for each in choices
        }
        for each in sorted(choices, key=lambda each: (-len(runs[each] & wanted), is_wide[each])):
            found = dict.fromkeys(runs[each], each) | found
        return found

    @cached_property
    def _scripts(self) -> dict[str, list[Target]]:
        found = defaultdict(list)
        for target in sorted(
            self._all_targets(), key=lambda one: (basename(one.path) != "package.json", len(one.name))
        ):
            if activity_of(target.name) is Activity.TEST and _ATTENDED.isdisjoint(words_of(target.name)):
                found[target.cwd].append(target)
        return found

    def _prepares(self, script: Starter) -> bool:
        """It generates something for the tests, or sets a variable for them, which the bare runner would lack."""
        leaves = self._expander.expand(script.command, Context(path="", line=1, cwd=script.folder))
        return any(
            leaf.activity is Activity.GENERATE or (leaf.activity is Activity.TEST and leaf.env) for leaf in leaves
        )

    def _files(self, starter: Starter, tool: str, tests: TestFiles) -> set[str]:
        if (starter, tool) not in self._known:
            place = starter.script or Place("", 1)
            leaves = self._expander.expand(starter.command, Context(path=place.path, line=1, cwd=starter.folder))
            leaves = () if any("--watch" in str(leaf) for leaf in leaves) else leaves
            self._known[starter, tool] = {path for leaf in leaves for path in _run_by(leaf, tool, tests)}
        return self._known[starter, tool]


def _run_by(leaf: Command, tool: str, tests: TestFiles) -> Iterator[str]:
    own, answers = answers_for(leaf, tests.snapshot)
    if own is tests and answers:
        taken = (each for each in answers if not isinstance(each, Left))
        yield from (path for each in taken if can_run(each.tool, tool, tests) for path in each.files)
    elif tests.language is JAVASCRIPT and _is_a_packages_test_script(leaf):
        yield from (path for path in tests.under(leaf.cwd) if tests.project_of(path) == leaf.cwd)
    else:
        yield from named_by_own_runner(leaf, tests)


def _is_a_packages_test_script(leaf: Command) -> bool:
    """`npm test` may start a runner of the project's own, or one that is not followed."""
    is_own = leaf.opaque is not None and leaf.opaque.code == "opaque.program" and "test" in basename(leaf.tool)
    return (is_own or leaf.activity is Activity.TEST) and leaf.chain[0].text.endswith(" test")


def can_run(runner: str, written_for: str, tests: TestFiles) -> bool:
    """Bun also runs what is written for Jest, Vitest or Node."""
    is_free = tests.language is not JAVASCRIPT or written_for in ("", JAVASCRIPT.tool)
    return is_free or runner == written_for or (runner == "bun test" and written_for != "playwright test")


def plain_command(tests: TestFiles, folder: str, tool: str, files: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The runner's usual command and its folder, if one is known."""
    snapshot = tests.snapshot
    if tests.language is RUST and files:
        homes = (home for home in ancestors(folder) if snapshot.toml(under(home, "Cargo.toml"))["workspace"])
        yield from (("cargo test --workspace", home) for home in homes)
    if tests.language is JAVASCRIPT:
        command = _javascript_command(tests, folder, tool, files)
    elif tests.language is JVM and (wrapper := nearest_file(snapshot, folder, _WRAPPERS.get(tool, ()))):
        command, folder = f"./{basename(wrapper)} test", parent(wrapper)
    elif tool == "gradle" and basename(folder) == "android" and _is_a_flutter_plugin(snapshot, parent(folder)):
        command, folder = _IN_A_PLUGINS_EXAMPLE, under(parent(folder), "example")
    elif tool == "pytest" and '"pytest"' in (snapshot.text(under(folder, "uv.lock")) or ""):
        command = f"uv run {_uv_option(snapshot, folder)}pytest"
    elif tests.language is PHP and "pestphp/pest" in snapshot.json(under(folder, "composer.json"))["require-dev"]:
        command = "vendor/bin/pest"
    else:
        command = _PLAIN_COMMANDS.get(tool, "")
    if command:
        yield command, folder


def _is_a_flutter_plugin(snapshot: Snapshot, folder: str) -> bool:
    """Its Android project builds only as a part of its example app."""
    return snapshot.is_file(under(folder, "pubspec.yaml")) and snapshot.is_dir(under(folder, "example/android"))


def _uv_option(snapshot: Snapshot, folder: str) -> str:
    """Unasked, uv installs the group `dev` and no extra."""
    project = snapshot.toml(under(folder, "pyproject.toml"))
    lists = {
        "": [
            project["project"]["dependencies"],
            project["dependency-groups"]["dev"],
            project["tool"]["uv"]["dev-dependencies"],
        ],
        **{f"--group {name} ": [own] for name, own in project["dependency-groups"].items()},
        **{f"--extra {name} ": [own] for name, own in project["project"]["optional-dependencies"].items()},
    }
    return next((option for option, own in lists.items() if any("'pytest" in str(one.plain()) for one in own)), "")


def _javascript_command(tests: TestFiles, folder: str, tool: str, files: Sequence[str]) -> str:
    snapshot = tests.snapshot
    start = launcher("javascript", folder, snapshot)
    if tool == "node --test":  # older releases of Node read no TypeScript and take no folder, so the shell lists them
        globs = sorted({re.sub(r"[^/]*(?=[._-]test\.[cm]?js$)", "*", path, count=1) for path in files})
        command = " ".join((tool, *(glob[len(under(folder, "")) :] for glob in globs)))
        is_plain = len(command) <= _LONGEST_COMMAND and all(re.fullmatch(r"[\w./*-]*\.[cm]?js", one) for one in globs)
        return command if is_plain and all(set(tests.matching(glob)) <= set(files) for glob in globs) else ""
    if tool == "bun test":
        return tool if start.startswith("bun") else ""
    package = snapshot.json(under(folder, "package.json"))
    is_set_up = tool == "vitest" or "jest" in package or any("jest.config" in one for one in snapshot.children(folder))
    if tool in ("vitest", "jest") and tool in package["devDependencies"] and is_set_up:
        return start + tool + " run" * (tool == "vitest")
    return ""
