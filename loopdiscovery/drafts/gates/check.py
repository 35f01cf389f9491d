"""A check that a Gate is to gain."""

import re
from dataclasses import dataclass

from loopdiscovery.drafts.gates.toolchains import needed_by
from loopdiscovery.drafts.refusal import NoDraftError
from loopdiscovery.drafts.shell import from_root, located, runnable
from loopdiscovery.duties.verdict import Part
from loopdiscovery.runners.leaf import Context
from loopdiscovery.runners.tools import Activity, classify
from loopdiscovery.survey import Survey
from loopdiscovery.text.wording import shorten

_TITLES = {
    Activity.FORMAT: "Check formatting",
    Activity.LINT: "Lint",
    Activity.TYPECHECK: "Check types",
    Activity.TEST: "Test",
    Activity.BUILD: "Build",
    Activity.GENERATE: "Check generated files",
    Activity.LOCK: "Check the lock file",
}
_NOT_UNATTENDED = r"(?<![a-z])(?:watch|interactive|serve|--ui)(?![\w=-])"


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    title: str
    command: str
    folder: str = ""
    needs: frozenset[str] = frozenset()  # programs

    @property
    def from_root(self) -> str:
        return from_root(self.command, self.folder)


def check_for(part: Part, survey: Survey) -> Check:
    if not part.check_command:
        raise NoDraftError(f"no command is known that fails when `{shorten(part.key, 60)}` is skipped")
    command, folder = located(runnable(part.check_command))
    shown, use = shorten(command, 60), classify(part.leaf.tool, part.leaf.args)
    leaves = survey.expander.expand(command, Context(path="", line=1, cwd=folder))
    uses = [classify(leaf.tool, leaf.args) for leaf in leaves]
    if use.activity is Activity.PLUMBING:
        raise NoDraftError(f"`{shown}` prints something for a person to judge, and its exit status is no verdict")
    if any(each.activity is Activity.SHIP for each in uses) or re.search(_NOT_UNATTENDED, " ".join(map(str, leaves))):
        raise NoDraftError(f"`{shown}` publishes, or waits for a person, so it does not belong in a Gate")
    if "origin/" in command:
        raise NoDraftError(f"`{shown}` needs branches that a CI checkout does not fetch")
    title = f"{_TITLES[use.activity]} ({use.key})" if use.activity in _TITLES else f"Run {shorten(part.key, 40)}"
    title = title if "{{" not in title else "Check"
    return Check(title=title, command=command, folder=folder, needs=frozenset(needed_by(leaves, survey.snapshot)))
