"""The lines of Rules that give a command. They need be no orders, in any language, and show that people use it."""

from collections.abc import Iterable

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Role
from loopdiscovery.tools.names import mentions
from loopdiscovery.tools.node.managers import MANAGERS

_MOST_LINES = 3


def lines_that_give(commands: Iterable[str], survey: Survey) -> list[Evidence]:
    names = {name for command in commands for name in _spellings(command)}
    rules = (guide.path for guide in survey.inventory.guides if guide.kind is AssetKind.RULE and guide.always_for)
    return [
        Evidence(role=Role.PRIMARY, path=path, line=number, note=Reason("unrun.in-a-guide"))
        for path in rules
        for number, line in enumerate((survey.snapshot.text(path) or "").split("\n"), 1)
        if any(mentions(line, name) for name in names)
    ][:_MOST_LINES]


def _spellings(command: str) -> list[str]:
    """Any package manager runs a package's script, with `run` or without."""
    manager, _, script = command.partition(" run ")
    return [f"{one}{run} {script}" for one in MANAGERS for run in ("", " run")] if manager in MANAGERS else [command]
