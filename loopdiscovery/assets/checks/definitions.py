"""Where a repository defines a lint, format, type or drift check: in a task, or in a tool's settings."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from loopdiscovery.assets.checks.main_tools import MANIFESTS, is_installed, launcher, main_tools, settings_in
from loopdiscovery.model.places import Place
from loopdiscovery.repo.folder_names import FIXTURES, VENDORED
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command, Context
from loopdiscovery.tools.expander import Expander
from loopdiscovery.tools.names import activity_of, is_umbrella, word_set, words_of

_NOT_THE_PROJECT = re.compile(
    rf"(?i)(?:^|[/_.-])(?:{FIXTURES}|{VENDORED}|examples?|samples?|demos?|starters?|playgrounds?|boilerplates?|skills"
    r"|archived?|deprecated|legacy|test-app\w*)(?:$|[/_.-])|(?:^|/)(?:tests?|__tests__)/|\{\{"
)
_NOT_FOR_A_CHECKOUT = word_set("watch staged changed dev diff ui install setup init update baseline report")
_RUNS_A_CHECK_SCRIPT = (
    r"`(?P<command>(?:(?:bash|sh|node|python3?) (?:\./)?|\./)"
    r"(?P<script>[\w./-]{0,200}?\b(?:check|lint)[_-][\w-]{1,80}\.(?:sh|py|[cm]?js)))`"
)
_FIXING = word_set("fix tidy style biome eslint ruff knip")


class Definition(NamedTuple):
    """A command that runs checks. It is a task's, or else the usual one for a tool that has settings."""

    command: str
    cwd: str
    place: Place
    leaves: tuple[Command, ...]
    task: str = ""
    script: str = ""  # when no task calls it, and a guide does


def is_the_project(folder: str) -> bool:
    """False for examples, templates, fixtures and vendored code, whose checks are for whoever copies them."""
    return not _NOT_THE_PROJECT.search(folder)


def find_definitions(snapshot: Snapshot, expander: Expander) -> Iterator[Definition]:
    for target in expander.targets():
        if _may_check(target.name) and is_the_project(target.cwd):
            leaves = expander.expand(target.command, Context(path=target.path, line=target.line, cwd=target.cwd))
            yield Definition(target.command, target.cwd, Place(target.path, target.line), leaves, target.name)
    yield from _by_settings(snapshot, expander)


def named_by_guides(paths: Iterable[str], snapshot: Snapshot, expander: Expander) -> Iterator[Definition]:
    """A script whose name says that it checks, and that a guide gives as a whole command."""
    for path in paths:
        text = snapshot.text(path) or ""
        for found in re.finditer(_RUNS_A_CHECK_SCRIPT, text):
            if snapshot.is_file(script := found["script"]) and is_the_project(parent(script)):
                place = Place(path, text.count("\n", 0, found.start()) + 1)
                leaves = expander.expand(found["command"], Context(path=place.path, line=place.line))
                yield Definition(found["command"], "", place, leaves, "check", script)


def _may_check(name: str) -> bool:
    words, activity = set(words_of(name)), activity_of(name)
    if not words.isdisjoint(_NOT_FOR_A_CHECKOUT):
        return False
    is_compared = activity is Activity.GENERATE and not words.isdisjoint(("check", "verify"))
    return activity.is_static or is_compared or is_umbrella(name) or not words.isdisjoint(_FIXING)


def _by_settings(snapshot: Snapshot, expander: Expander) -> Iterator[Definition]:
    homes = {
        language: list(filter(is_the_project, {parent(path): 0 for name in names for path in snapshot.named(name)}))
        for language, names in MANIFESTS.items()
    }
    for tool in (tool for tool in main_tools().values() if tool.command):
        for folder in homes[tool.language]:
            if (place := settings_in(folder, tool, snapshot)) and is_installed(tool, folder, snapshot):
                command = launcher(tool.language, folder, snapshot) + tool.command
                leaves = expander.expand(command, Context(path=place.path, line=place.line, cwd=folder))
                yield Definition(command, folder, place, leaves)
