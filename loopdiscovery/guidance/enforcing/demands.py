"""From a duty's command to the checks that it asks for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from loopdiscovery.guidance.enforcing.scope import suites_of
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, called_name, checks_of, stem
from loopdiscovery.model.places import Hop
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import ancestors, basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue import TASK_RUNNERS
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.command import Context, Target
from loopdiscovery.tools.names import activity_of, is_umbrella

if TYPE_CHECKING:
    from loopdiscovery.tools.expander import Expander

SNAPSHOTS = "update snapshots"
_UPDATES_SNAPSHOTS = r"(?i)update|snap|golden|bless|regen"
_PLACEHOLDER = r"<[\w./:| -]{1,80}>"
_MOVES_TO = r"(?:^cd|^\w+ -C| --(?:directory|project|prefix|cwd|dir))[ =]([\w./-]+)"
_SEARCHES = ("grep", "rg", "diff")
_MAX_TARGETS = 24
_MAX_KEY_TOOLS = 6  # past it, the command says more than a list of its tools
_PREPARATION = (Activity.BUILD, Activity.GENERATE)
_INCIDENTAL = {
    Activity.TEST: _PREPARATION,
    Activity.LINT: _PREPARATION,
    Activity.FORMAT: _PREPARATION,
    Activity.TYPECHECK: _PREPARATION,
    Activity.BUILD: (Activity.GENERATE, Activity.FORMAT),
    Activity.GENERATE: (Activity.BUILD, Activity.FORMAT, Activity.LINT),
}


class Demand(Struct, frozen=True):
    command: Hop
    cwd: str
    checks: tuple[ToolRun, ...]
    is_stale: bool = False  # it names a task or script that does not exist

    @property
    def rewrites(self) -> bool:
        return any(check.mode is Mode.REWRITES for check in self.checks)

    @property
    def is_unknowable(self) -> bool:
        return any(check.is_unknowable for check in self.checks)

    @property
    def key(self) -> str:
        """Equal for commands that come down to the same tools."""
        if self.checks and all(updates_snapshots(check) for check in self.checks):
            return SNAPSHOTS
        names = {" ".join([check.key, *sorted(suites_of(check))]) for check in self.checks if not check.is_unknowable}
        folders = {check.leaf.cwd for check in self.checks}
        where = f" in {min(folders)}" if len(folders) == 1 and min(folders) else ""
        if 0 < len(names) <= _MAX_KEY_TOOLS:
            return " + ".join(sorted(names)) + where
        return " ".join(word for word in self.command.text.split() if word != "run")


def updates_snapshots(check: ToolRun) -> bool:
    switched = any(re.search(_UPDATES_SNAPSHOTS, name) for name, _ in check.leaf.env)
    return check.activity is Activity.TEST and (check.mode is Mode.REWRITES or switched)


class Demands:
    def __init__(self, snapshot: Snapshot, expander: Expander) -> None:
        self._snapshot = snapshot
        self._expander = expander
        self._known: dict[tuple[Hop, str], Demand] = {}
        self._targets: dict[Activity, list[Target]] = {}

    def of(self, command: Hop, cwd: str) -> Demand:
        if (command, cwd) not in self._known:
            text = re.sub(_PLACEHOLDER, "$PLACEHOLDER", command.text)
            context = Context(path=command.path, line=command.line, cwd=self._folder(text, cwd))
            is_stale = bool(self._expander.missing(text, context))
            leaves = () if is_stale else self._expander.expand(text, context)
            checks = [check for leaf in leaves for check in checks_of(leaf, self._snapshot)]
            self._known[command, cwd] = Demand(command, context.cwd, _meaningful(checks, command), is_stale)
        return self._known[command, cwd]

    def tasks_for(self, activity: Activity, cwd: str) -> Iterator[Demand]:
        """The repository's own tasks for an activity: the nearest first, and the plainest name first."""
        if not self._targets:
            for target in self._expander.targets():
                self._targets.setdefault(activity_of(target.name), []).append(target)
        folders = [cwd, *ancestors(cwd)]
        near = [target for target in self._targets.get(activity, []) if target.cwd in folders]
        near.sort(key=lambda target: (folders.index(target.cwd), target.name != activity, len(target.name)))
        return (self.of(Hop(target.path, target.line, target.command), target.cwd) for target in near[:_MAX_TARGETS])

    @cached_property
    def _folders_with(self) -> dict[str, dict[str, None]]:
        """For each task's name, the folders that define it."""
        folders: dict[str, dict[str, None]] = {}
        for target in self._expander.targets():
            folders.setdefault(target.name, {})[target.cwd] = None
        return folders

    def _folder(self, text: str, cwd: str) -> str:
        """Prose is loose about where a command is run: it is the nearest folder, or the only one, with its task."""
        words, near = [word for word in text.split() if "=" not in word], [cwd, *ancestors(cwd)]
        if moved := re.search(_MOVES_TO, text):  # a nested guide often spells its own folder out, from the root
            return next((folder for folder in near if self._snapshot.is_dir(join(folder, moved[1]) or "?")), cwd)
        if not words or any(word.startswith("-") for word in words[1:2]) or words[0] == "cd":
            return cwd
        if words == ["buf", "generate"] and len(homes := self._snapshot.named("buf.gen.yaml")) == 1:
            return parent(homes[0])
        if basename(words[0]) in TASK_RUNNERS and "/" not in words[0]:
            task = next((word for word in words[1:] if word != "run"), "")
            owners = list(self._folders_with.get(task, ()))
            return next((folder for folder in near if folder in owners), owners[0] if len(owners) == 1 else cwd)
        paths = [word for word in words if "/" in word and not word.endswith("...")]
        return next((f for f in near if any(self._snapshot.exists(join(f, path) or "?") for path in paths)), cwd)


def _meaningful(checks: list[ToolRun], command: Hop) -> tuple[ToolRun, ...]:
    """Leave out what only serves the work that the command is for. No rule may leave nothing."""
    purposes = [activity_of(name) for name in called_name(command.text).split() if not is_umbrella(name)]
    incidental = {other for purpose in purposes for other in _INCIDENTAL.get(purpose, ())}.difference(purposes)
    own = _without_prerequisites(checks, incidental) if Activity.TEST in purposes else []
    if any(check.is_unknowable or not check.is_chore for check in own):
        checks = own
    rules: tuple[Callable[[ToolRun], bool], ...] = (
        lambda check: not _is_install(check),
        lambda check: not (check.activity.is_static and check.mode is Mode.REWRITES and check.leaf.swallowed),
        lambda check: check.activity is not Activity.UNKNOWN or check.hides_work,
        lambda check: not check.is_unknowable,
        lambda check: check.activity is not Activity.UNKNOWN or bool(check.task and check.task in command.text),
        lambda check: check.is_catalogued or not check.leaf.swallowed,
        lambda check: check.activity not in incidental,
        lambda check: Activity.GENERATE in purposes or not _generates_for_a_check(check),
        lambda check: check.is_catalogued or check.asks_to_check or not _helps_a_build(check),
    )
    work = [check for check in checks if not check.is_chore] + _shell_scripts(checks)
    work = work or _shell_check(checks, command.text) or [check for check in checks[-1:] if check.is_unknowable]
    for keeps in rules:
        work = list(filter(keeps, work)) or work
    return tuple({(check.key, check.leaf.cwd, check.leaf.args, check.leaf.writes): check for check in work}.values())


def _without_prerequisites(checks: list[ToolRun], incidental: set[Activity]) -> list[ToolRun]:
    """What a task does after the build that it starts with, however little is known of that."""
    last = max((at for at, check in enumerate(checks) if check.activity in incidental), default=-1)
    does_work_before = any(check.activity.is_check and check.activity not in incidental for check in checks[: last + 1])
    return [] if does_work_before or last < 0 else checks[last + 1 :]


def _generates_for_a_check(check: ToolRun) -> bool:
    callers = (activity_of(called_name(hop.text)) for hop in check.leaf.chain[1:-1])
    is_generator = check.activity is Activity.GENERATE and check.mode is Mode.REWRITES
    return is_generator and not {Activity.TEST, Activity.TYPECHECK, Activity.BUILD}.isdisjoint(callers)


def _helps_a_build(check: ToolRun) -> bool:
    """Such as a script that fetches assets before a build, or mends its output after."""
    callers = (activity_of(called_name(hop.text)) for hop in check.leaf.chain[:-1])
    return not check.runner and Activity.BUILD in callers


def _is_install(check: ToolRun) -> bool:
    return check.activity is Activity.LOCK and check.key.endswith(("install", "sync", "ci"))


def _shell_check(checks: list[ToolRun], name: str) -> list[ToolRun]:
    """A check made of `grep` and the like stands as one, under the name that it is called by."""
    searches = [c for c in checks if c.leaf.is_tested or c.leaf.tool in _SEARCHES or "--check" in c.leaf.args]
    return [replace(last, key=" ".join(name.split()), mode=Mode.CHECKS) for last in searches[-1:]]


def _shell_scripts(checks: list[ToolRun]) -> list[ToolRun]:
    """The scripts on the way that are named as checks, and run nothing but plumbing."""
    inside: dict[str, list[ToolRun]] = {}
    for check in checks:
        for path in dict.fromkeys(hop.path for hop in check.leaf.chain[1:] if hop.path.endswith(".sh")):
            inside.setdefault(path, []).append(check)
    plain = (path for path, found in inside.items() if all(check.is_chore for check in found))
    return [check for path in plain if activity_of(stem(path)).is_static for check in _shell_check(inside[path], path)]
