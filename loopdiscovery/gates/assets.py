"""One Asset for each file and kind, from the Gates that the file holds or calls."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from loopdiscovery.gates.gate import Gate
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.words import AssetKind, EvidenceState
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.text.wording import listed


def gate_assets(snapshot: Snapshot, gates: Iterable[Gate]) -> Iterator[Asset]:
    by_file = defaultdict(list)
    for gate in gates:
        for path in (gate.path, *gate.callers):
            by_file[path].append(gate)
    for path, held in sorted(by_file.items()):
        wired = [gate for gate in held if gate.wired]
        on_change = [gate for gate in wired if gate.on_change]
        unattended = [gate for gate in wired if gate.schedules] or ([] if on_change else wired)
        if on_change:
            yield _asset(snapshot, AssetKind.GATE, path, on_change)
        if unattended:
            yield _asset(snapshot, AssetKind.AUTOMATION, path, unattended)
        if not wired:
            is_automation = all(gate.schedules for gate in held)
            yield _asset(snapshot, AssetKind.AUTOMATION if is_automation else AssetKind.GATE, path, held)


def _asset(snapshot: Snapshot, kind: AssetKind, path: str, gates: list[Gate]) -> Asset:
    first = next((gate for gate in gates if gate.path == path), gates[0])
    reason = first.reason if first.path == path else first.reason.partition(", called from")[0]
    can_block = _can_block(gates) if kind is AssetKind.GATE and first.wired else None
    if kind is AssetKind.AUTOMATION and first.wired and first.schedules:
        reason = f"runs on a schedule ({listed(cron for gate in gates for cron in gate.schedules)})"
    elif can_block is False:
        reason += "; it runs no check that can fail"
    real = snapshot.resolve(path) or path
    return Asset(
        kind=kind,
        path=real,
        name=first.title if first.title and first.path == path else basename(path),
        aliases=tuple(snapshot.aliases(real)),
        configured=EvidenceState.WIRED if first.wired else EvidenceState.PRESENT,
        reason=reason,
        can_block=can_block,
    )


def _can_block(gates: list[Gate]) -> bool | None:
    leaves = [leaf for gate in gates for leaf in gate.leaves if not leaf.swallowed]
    if any(not leaf.opaque for leaf in leaves):
        return True
    return None if leaves else False
