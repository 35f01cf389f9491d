"""Every CI system, Git-hook manager and update bot that is read."""

from collections.abc import Callable, Iterable

from loopdiscovery.gates.assets import gate_assets
from loopdiscovery.gates.gate import Gate, Gates
from loopdiscovery.gates.github.workflows import read_workflows
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.runners.expander import Expander

READERS: tuple[Callable[[Snapshot, Expander], Iterable[Gate]], ...] = (read_workflows,)


def find_gates(snapshot: Snapshot, expander: Expander) -> Gates:
    gates = tuple(gate for read in READERS for gate in read(snapshot, expander))
    return Gates(gates, tuple(gate_assets(snapshot, gates)))
