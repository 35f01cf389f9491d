"""The fewest of a repository's own commands that run some checks, and change nothing."""

from collections import defaultdict
from collections.abc import Sequence

from loopdiscovery.assets.checks.definitions import Definition
from loopdiscovery.guidance.enforcing.defined_checks import DefinedCheck
from loopdiscovery.guidance.enforcing.remedy import direct_command, from_root
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity, Mode


def parts_for(checks: Sequence[DefinedCheck], snapshot: Snapshot) -> list[Part]:
    """The command that runs most of them comes first, so that a workspace's root task stands for all its packages."""
    runs: dict[tuple[str, str], list[DefinedCheck]] = defaultdict(list)
    usable = {(one.command, one.cwd): one for check in checks for one in check.definitions}
    usable = {
        name: one for name, one in usable.items() if _only_checks(one) and not _serves_others(one, checks, snapshot)
    }
    for check in checks:
        for name in {(one.command, one.cwd): 0 for one in check.definitions}:
            runs[name].append(check)
    commands: dict[DefinedCheck, str] = {}
    for name in sorted(usable, key=lambda name: (-len(runs[name]), len(usable[name].leaves), len(name[0]))):
        for check in runs[name]:
            commands.setdefault(check, from_root(*name))
    return [_part(check, commands.get(check) or direct_command(check.run, snapshot)) for check in checks]


def _only_checks(definition: Definition) -> bool:
    """A task that also tests or builds would do again what CI does already."""
    is_compared = any(leaf.tool == "git" and "--exit-code" in leaf.args for leaf in definition.leaves)
    static = (leaf for leaf in definition.leaves if leaf.activity.is_static)
    checks = is_compared or all(leaf.mode is Mode.CHECKS or leaf.is_tested for leaf in static)
    return checks and not any(leaf.activity in (Activity.TEST, Activity.SHIP) for leaf in definition.leaves)


def _serves_others(definition: Definition, checks: Sequence[DefinedCheck], snapshot: Snapshot) -> bool:
    """A task that mostly runs other tools, in another folder, needs a set-up that these checks do not."""
    keys = {check.run.key for check in checks}
    others = (leaf for leaf in definition.leaves if leaf.activity.is_static and leaf.use.key not in keys)
    is_elsewhere = all(check.run.leaf.cwd != definition.cwd and direct_command(check.run, snapshot) for check in checks)
    return is_elsewhere and any(leaf.cwd == definition.cwd for leaf in others)


def _part(check: DefinedCheck, command: str) -> Part:
    ruling = check.ruling
    nearest = ruling.runs[0] if ruling.runs else None
    return Part(
        leaf=check.run.leaf,
        key=check.run.key,
        enforcement=check.enforcement,
        activity=check.run.activity,
        shortfall=ruling.shortfall,
        gate=nearest.gate if nearest else None,
        gate_leaf=nearest.leaf if nearest else None,
        fault_at=ruling.fault_at,
        check_command=command,
        missed=ruling.missed,
    )
