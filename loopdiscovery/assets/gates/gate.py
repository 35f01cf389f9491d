"""A CI job or a Git hook, in the same terms for every system."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from loopdiscovery.model.assets import Asset
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.tools.command import Command

_PUSHES = r"git (?:-\S+ \S+ )*(?:commit|push)\b|(?:uses: )?\S*(?:auto-?commit|autofix|and-commit)"


class PathFilter(Struct, frozen=True):
    """Which changed files start a Gate. The last glob that matches decides, and `!` negates one."""

    place: Place
    globs: tuple[str, ...]

    def admits(self, path: str) -> bool:
        matching = (glob for glob in reversed(self.globs) if glob_matches(glob.removeprefix("!"), path))
        return not next(matching, "!").startswith("!")


class Step(Struct, frozen=True, kw_only=True):
    path: str
    line: int
    end_line: int
    name: str
    leaves: tuple[Command, ...]
    is_advisory: bool = False  # by its form it is not meant to fail: a reviewer bot, an experimental matrix leg

    def lines(self, snapshot: Snapshot) -> list[str]:
        """As they are written in its file."""
        return (snapshot.text(self.path) or "").split("\n")[self.line - 1 : self.end_line]


class Gate(Struct, frozen=True, kw_only=True):
    """Its steps run in order, in one checkout."""

    system: str  # `github-actions`, `gitlab-ci`, `husky`, `pre-commit` and so on
    path: str
    line: int
    name: str
    steps: tuple[Step, ...]
    is_git_hook: bool = False
    wired: bool = True
    reason: Reason | None = None  # why it runs, or why it does not
    is_opt_in: bool = False  # a Git hook that a guide asks each person to install
    events: frozenset[str] = frozenset()  # the names of the GitHub events that can start it
    on_change: bool = True  # it runs for an ordinary pull request, push or commit
    is_after_merge: bool = False  # the only changes that start it are pushes to a main branch
    is_sharded: bool = False  # it runs several times over, each on a part of a suite
    schedules: tuple[str, ...] = ()
    filters: tuple[PathFilter, ...] = ()  # a change must pass every one
    callers: tuple[str, ...] = ()  # the files that call or include this one, outermost first
    title: str = ""  # the name of its whole workflow
    is_assumed: bool = False  # it counts as wired only because the files cannot show that it is not

    @property
    def leaves(self) -> list[Command]:
        return [leaf for step in self.steps for leaf in step.leaves]

    @property
    def pushes_changes(self) -> bool:
        """It commits what its steps have written."""
        named = (leaf for leaf in self.leaves if leaf.tool == "git" or leaf.opaque)
        return any(re.match(_PUSHES, text) for leaf in named for text in (str(leaf), *(hop.text for hop in leaf.chain)))


@dataclass(frozen=True, slots=True)
class Gates:
    """All that a repository's CI systems and Git-hook managers hold."""

    gates: tuple[Gate, ...] = ()
    assets: tuple[Asset, ...] = ()  # of kind `gate` or `automation`
    findings: tuple[Finding, ...] = ()  # `unwired-asset`, and `gate-cannot-fail` for summary jobs
    comments: Mapping[Place, str] = field(default_factory=dict, hash=False)  # beside each line that loses a failure
