"""From a duty's command to the checks that it asks for."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from loopdiscovery.duties.enforcing.checks import Check, called_name, checks_of
from loopdiscovery.duties.enforcing.names import activity_of
from loopdiscovery.duties.enforcing.scope import suites_of
from loopdiscovery.model.places import Hop
from loopdiscovery.repo.paths import ancestors
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.runners.leaf import Context
from loopdiscovery.runners.tools import Activity, Mode

if TYPE_CHECKING:
    from loopdiscovery.runners.expander import Expander, Target

SNAPSHOTS = "update snapshots"
_UPDATES_SNAPSHOTS = r"(?i)update|snap|golden|bless|regen"
_PLACEHOLDER = r"<[\w./:| -]{1,80}>"
_MAX_TARGETS = 24


@dataclass(frozen=True, slots=True)
class Demand:
    command: Hop
    cwd: str
    checks: tuple[Check, ...]
    is_stale: bool = False  # it names a task or script that does not exist

    @property
    def rewrites(self) -> bool:
        return any(check.mode is Mode.REWRITES for check in self.checks)

    @property
    def key(self) -> str:
        """Equal for commands that come down to the same tools."""
        if self.checks and all(updates_snapshots(check) for check in self.checks):
            return SNAPSHOTS
        names = {" ".join([check.key.removeprefix("> "), *sorted(suites_of(check))]) for check in self.checks}
        folders = {check.leaf.cwd for check in self.checks}
        where = f" in {min(folders)}" if len(folders) == 1 and min(folders) else ""
        return " + ".join(sorted(names)) + where if names else " ".join(self.command.text.split())


def updates_snapshots(check: Check) -> bool:
    switched = any(re.search(_UPDATES_SNAPSHOTS, name) for name, _ in check.leaf.env)
    return check.activity is Activity.TEST and (check.mode is Mode.REWRITES or switched)


class Demands:
    def __init__(self, snapshot: Snapshot, expander: Expander) -> None:
        self._snapshot = snapshot
        self._expander = expander
        self._known: dict[tuple[Hop, str], Demand] = {}
        self._targets: dict[Activity, list[Target]] = {}

    def of(self, command: Hop, cwd: str) -> Demand:
        """Prose is loose about where a command is run, so the folders above and the task's own are tried too."""
        if (command, cwd) not in self._known:
            text = re.sub(_PLACEHOLDER, "$PLACEHOLDER", command.text)
            contexts = (Context(path=command.path, line=command.line, cwd=f) for f in self._folders(text, cwd))
            context = next((context for context in contexts if not self._expander.missing(text, context)), None)
            leaves = self._expander.expand(text, context) if context else ()
            checks = [check for leaf in leaves for check in checks_of(leaf, self._snapshot)]
            folder = context.cwd if context else cwd
            self._known[command, cwd] = Demand(command, folder, _meaningful(checks, command), not context)
        return self._known[command, cwd]

    def tasks_for(self, activity: Activity, cwd: str) -> list[Demand]:
        """The repository's own tasks for an activity: the nearest first, and the plainest name first."""
        if not self._targets:
            for target in self._expander.targets():
                self._targets.setdefault(activity_of(target.name), []).append(target)
        folders = [cwd, *ancestors(cwd)]
        near = [target for target in self._targets.get(activity, []) if target.cwd in folders]
        near.sort(key=lambda target: (folders.index(target.cwd), target.name != activity, len(target.name)))
        return [self.of(Hop(target.path, target.line, target.command), target.cwd) for target in near[:_MAX_TARGETS]]

    def _folders(self, text: str, cwd: str) -> list[str]:
        words = text.split()
        owners = {target.cwd for target in self._expander.targets() if target.name in words[1:3]}
        return [cwd, *ancestors(cwd), *(owners if len(owners) == 1 else ())]


def _meaningful(checks: list[Check], command: Hop) -> tuple[Check, ...]:
    """Leave out what only prepares for the work that the command is for."""
    work = [check for check in checks if not check.is_chore and "$" not in check.key]
    purpose = activity_of(called_name(command.text))
    named = [check for check in work if check.activity is not Activity.UNKNOWN]
    work = named or work
    work = [check for check in work if not _is_install(check)] or work
    work = [check for check in work if check.is_catalogued or not check.leaf.swallowed] or work
    if purpose is Activity.GENERATE:
        work = [check for check in work if check.activity is not Activity.BUILD] or work
    elif purpose in (Activity.TEST, Activity.FORMAT, Activity.TYPECHECK) or "lint" in command.text:
        work = [check for check in work if check.activity not in (Activity.BUILD, Activity.GENERATE)] or work
    work = work or [check for check in checks if "$" in check.key] or _shell_check(checks, command)
    return tuple({(check.key, check.leaf.cwd, check.leaf.args): check for check in work}.values())


def _is_install(check: Check) -> bool:
    return check.activity is Activity.LOCK and check.key.endswith(("install", "sync", "ci"))


def _shell_check(checks: list[Check], command: Hop) -> list[Check]:
    """A check made of `grep` and the like stands as one, under the name that it is called by."""
    searches = (
        c for c in checks if c.leaf.is_tested or c.leaf.tool in ("grep", "rg", "diff") or "--check" in c.leaf.args
    )
    last = next(reversed(list(searches)), None)
    return [replace(last, key=" ".join(command.text.split()), mode=Mode.CHECKS)] if last else []
