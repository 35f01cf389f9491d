"""The commands behind a duty that says to use a Skill."""

from loopdiscovery.duties.enforcing.demands import Demand, Demands
from loopdiscovery.duties.enforcing.names import mentions
from loopdiscovery.duties.enforcing.watch import Watch
from loopdiscovery.model.places import Hop
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.runners.tools import Activity
from loopdiscovery.syntax.blocks import BlockKind

_CHECKING = (Activity.TEST, Activity.LINT, Activity.FORMAT, Activity.TYPECHECK)
_SHELLS = ("", "sh", "bash", "shell", "zsh")
_MAX_COMMANDS = 6  # a Skill with more is a procedure, not a wrapper


def skill_demands(name: str, watch: Watch, demands: Demands) -> list[Demand]:
    """The checks of the shell script that a Skill wraps, or else those of its few commands."""
    name = name.lstrip("$/")
    skills = (asset for asset in watch.inventory.assets if asset.kind in (AssetKind.SKILL, AssetKind.COMMAND))
    path = next(
        (asset.path for asset in skills if name in (asset.name, asset.path, basename(parent(asset.path)))), None
    )
    if path is None:
        return []
    snapshot = watch.snapshot
    lines = list(enumerate((snapshot.text(path) or "").split("\n"), 1))
    scripts = [
        file for file in snapshot.files_under(parent(path)) if file.endswith(".sh") and path.endswith("SKILL.md")
    ]
    calls = [
        Hop(path, number, f"bash {script}")
        for script in scripts
        if (number := next((number for number, line in lines if mentions(line, basename(script))), 0))
    ]
    fences = (
        block for block in snapshot.markdown(path).blocks if block.kind is BlockKind.FENCE and block.info in _SHELLS
    )
    calls = calls or [
        Hop(path, number, line)
        for block in fences
        for number, line in enumerate(block.text.split("\n"), block.text_line)
        if line.strip() and not line.startswith("#")
    ]
    asked = [demands.of(call, "") for call in calls] if len(calls) <= _MAX_COMMANDS else []
    return [demand for demand in asked if any(c.is_catalogued and c.activity in _CHECKING for c in demand.checks)]
