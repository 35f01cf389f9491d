"""One Asset for each file and kind, from the Gates that the file holds or calls."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.updaters import UPDATERS
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, EvidenceState
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Command


def gate_assets(snapshot: Snapshot, gates: Sequence[Gate]) -> Iterator[Asset]:
    by_file = defaultdict(list)
    for gate in gates:
        for path in (gate.path, *gate.callers):
            by_file[path].append(gate)
    for path, held in sorted(by_file.items()):
        wired = [gate for gate in held if gate.wired] or _run_by_another(held[0], gates)
        guarding = [gate for gate in wired if gate.on_change or gate.is_git_hook]
        scheduled = [gate for gate in wired if gate.schedules and path == (*gate.callers, gate.path)[0]]
        unattended = scheduled or ([] if guarding else wired)
        if guarding:
            yield _asset(snapshot, AssetKind.GATE, path, guarding)
        if unattended:
            yield _asset(snapshot, AssetKind.AUTOMATION, path, unattended)
        if not wired:
            is_automation = all(gate.schedules for gate in held)
            yield _asset(snapshot, AssetKind.AUTOMATION if is_automation else AssetKind.GATE, path, held)


def _run_by_another(hook: Gate, gates: Sequence[Gate]) -> list[Gate]:
    """A Git hook that nothing installs is wired all the same when CI or another hook runs it."""
    if not hook.is_git_hook or basename(hook.path) == "package.json":
        return []
    live = (gate for gate in gates if gate.wired and gate.on_change)
    callers = (gate for gate in live if any(hop.path == hook.path for leaf in gate.leaves for hop in leaf.chain))
    return [replace(hook, wired=True, reason=Reason("gate.run-by", path=caller.path)) for caller in islice(callers, 1)]


def _asset(snapshot: Snapshot, kind: AssetKind, path: str, gates: list[Gate]) -> Asset:
    own = next((gate for gate in gates if gate.path == path), None)
    first = own or gates[0]
    reason = first.reason
    if own and own.wired and own.events and own.callers:
        reason = Reason("gate.called-from", runs=reason, caller=own.callers[-1])
    is_wired = first.wired and not first.is_assumed
    can_block = _can_block(gates) if kind is AssetKind.GATE and is_wired else None
    if kind is AssetKind.AUTOMATION and is_wired and first.schedules and first.system not in UPDATERS:
        reason = Reason("gate.scheduled", schedules=tuple(cron for gate in gates for cron in gate.schedules))
    elif can_block is False:
        reason = Reason("gate.no-check", runs=reason)
    real = snapshot.resolve(path) or path
    return Asset(
        kind=kind,
        path=real,
        line=own.line if own and basename(path) == "package.json" else 1,
        name=own.title if own and own.title else basename(path),
        aliases=tuple(snapshot.aliases(real)),
        configured=EvidenceState.WIRED if is_wired else EvidenceState.PRESENT,
        reason=reason or "",
        can_block=can_block,
    )


def _can_block(gates: list[Gate]) -> bool | None:
    """None when only code that cannot be followed, or a program that we do not know, could fail it."""
    leaves = [leaf for gate in gates if gate.on_change for leaf in gate.leaves if not leaf.swallowed]
    is_unclear = False
    for leaf in leaves:
        if leaf.use.checks or _fails_on_purpose(leaf):
            return True
        is_unclear |= bool(leaf.opaque) or not leaf.use.is_chore
    return None if is_unclear else False


def _fails_on_purpose(leaf: Command) -> bool:
    return leaf.is_tested or "--exit-code" in leaf.args or (leaf.tool == "exit" and leaf.args != ("0",))
