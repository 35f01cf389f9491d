"""The commands behind a duty that says to use a Skill."""

from collections.abc import Iterator

from loopdiscovery.guidance.enforcing.demands import Demand, Demands
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns
from loopdiscovery.model.places import Hop
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.blocks import BlockKind
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.names import activity_of, is_umbrella, mentions

_CHECKING = (Activity.TEST, Activity.LINT, Activity.FORMAT, Activity.TYPECHECK)
_SHELLS = ("", "sh", "bash", "shell", "zsh")


def skill_demands(name: str, gate_runs: GateRuns, demands: Demands) -> list[Demand]:
    """The checks of the shell script that a Skill wraps or, if checking is what it is for, those that it names."""
    name = name.lstrip("$/")
    skills = (asset for asset in gate_runs.inventory.assets if asset.kind in (AssetKind.SKILL, AssetKind.COMMAND))
    path = next((asset.path for asset in skills if name in (asset.name, basename(parent(asset.path)))), None)
    if path is None:
        return []
    wrapped = _checking(_script_calls(path, gate_runs.snapshot), demands)
    if wrapped or not (activity_of(name) in _CHECKING or is_umbrella(name)):
        return wrapped
    return _checking(_commands(path, gate_runs.snapshot), demands)


def _checking(calls: Iterator[Hop], demands: Demands) -> list[Demand]:
    asked = (demands.of(call, "") for call in calls)
    found = (demand for demand in asked if any(c.is_catalogued and c.activity in _CHECKING for c in demand.checks))
    return list({demand.key: demand for demand in found}.values())


def _script_calls(path: str, snapshot: Snapshot) -> Iterator[Hop]:
    lines = list(enumerate((snapshot.text(path) or "").split("\n"), 1))
    for script in snapshot.files_under(parent(path)) if basename(path) == "SKILL.md" else ():
        named_at = (number for number, line in lines if mentions(line, basename(script)))
        if script.endswith(".sh") and (number := next(named_at, 0)):
            yield Hop(path, number, f"bash {script}")


def _commands(path: str, snapshot: Snapshot) -> Iterator[Hop]:
    for block in snapshot.markdown(path).blocks:
        yield from (Hop(path, code.line, code.text) for code in block.codes if " " in code.text)
        if block.kind is BlockKind.FENCE and block.info in _SHELLS:
            yield from (Hop(path, at, line) for at, line in enumerate(block.text.split("\n"), block.text_line) if line)
