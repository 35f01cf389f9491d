"""A check that a Gate is to gain."""

import re
from dataclasses import dataclass

from loopdiscovery.actions.drafts.gates.toolchains import needed_by
from loopdiscovery.actions.drafts.refusal import NoDraftError
from loopdiscovery.actions.drafts.shell import from_root, located, runnable
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.tools.classifier import Activity, classify
from loopdiscovery.tools.command import Context

_TITLES = {
    Activity.FORMAT: "Check formatting",
    Activity.LINT: "Lint",
    Activity.TYPECHECK: "Check types",
    Activity.TEST: "Test",
    Activity.BUILD: "Build",
    Activity.GENERATE: "Check generated files",
    Activity.LOCK: "Check the lock file",
}
_TASK_RUNNERS = ("npm", "pnpm", "yarn", "make", "just", "task", "mise")
_NOT_UNATTENDED = r"(?<![a-z])(?:watch|interactive|serve|--ui)(?![\w=-])"


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    title: str
    command: str
    folder: str = ""
    needs: frozenset[str] = frozenset()  # programs
    runs: frozenset[tuple[str, str]] = frozenset()  # each tool, with its arguments and folder
    is_opaque: bool = False

    @property
    def from_root(self) -> str:
        return from_root(self.command, self.folder)


def check_for(part: Part, survey: Survey) -> Check:
    use = classify(part.leaf.tool, part.leaf.args)
    if not part.check_command or use.activity is Activity.PLUMBING:
        raise NoDraftError(f"no command is known that fails when `{shorten(part.key, 60)}` is skipped")
    title = f"{_TITLES[use.activity]} ({use.key})" if use.activity in _TITLES else ""
    return new_check(part.check_command, survey, title)


def new_check(written: str, survey: Survey, title: str = "") -> Check:
    """`written` is run from the root."""
    command, folder = located(runnable(written))
    shown = shorten(command, 60)
    leaves = survey.expander.expand(command, Context(path="", line=1, cwd=folder))
    ships = any(classify(leaf.tool, leaf.args).activity is Activity.SHIP for leaf in leaves)
    if ships or re.search(_NOT_UNATTENDED, " ".join(map(str, leaves))):
        raise NoDraftError(f"`{shown}` publishes, or waits for a person, so it should not run unattended")
    if "origin/" in command:
        raise NoDraftError(f"`{shown}` needs branches that a CI checkout does not fetch")
    if any(
        leaf.tool in _TASK_RUNNERS and classify(leaf.tool, leaf.args).activity is Activity.UNKNOWN for leaf in leaves
    ):
        raise NoDraftError(f"`{shown}` names a task that cannot be found")
    return Check(
        title=title or f"Run {shorten(command.partition(' && ')[0], 50)}",
        command=command,
        folder=folder,
        needs=frozenset(needed_by(leaves, survey.snapshot)),
        runs=frozenset((str(leaf), leaf.cwd) for leaf in leaves),
        is_opaque=any(classify(leaf.tool, leaf.args).activity is Activity.UNKNOWN for leaf in leaves),
    )
