"""The shape of a CI system whose jobs stand in YAML files."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from loopdiscovery.assets.gates.commands import unreadable_gate
from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches, is_glob
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.expander import Expander


class CiFile(Struct, frozen=True):
    snapshot: Snapshot
    expander: Expander
    system: str
    path: str

    @property
    def root(self) -> Node:
        return self.snapshot.yaml(self.path)

    def gate(
        self, name: str, node: Node, steps: Iterable[Step], *, on_change: bool = True, schedules: Iterable[str] = ()
    ) -> Gate:
        return Gate(
            system=self.system,
            path=self.path,
            line=node.line,
            name=name,
            steps=tuple(steps),
            reason=Reason("gate.on-change" if on_change else "gate.on-other-events", system=self.system),
            on_change=on_change,
            schedules=tuple(schedules),
        )


class CiSystem(Struct, frozen=True):
    name: str
    files: tuple[str, ...]  # a `*` may stand in the last part
    read: Callable[[CiFile], Iterable[Gate]]
    find_others: Callable[[Snapshot], Iterable[str]] = lambda _: ()  # where the server, not a name, says which file

    def __call__(self, snapshot: Snapshot, expander: Expander) -> Iterator[Gate]:
        named = dict.fromkeys(path for pattern in self.files for path in matching_files(snapshot, pattern))
        for path in named or self.find_others(snapshot):
            gates = list(self.read(CiFile(snapshot, expander, self.name, path)))
            unreadable = unreadable_gate(snapshot, self.name, path)
            yield from [unreadable] if unreadable else gates


def matching_files(snapshot: Snapshot, pattern: str) -> list[str]:
    if not is_glob(pattern):
        return [pattern] if snapshot.is_file(pattern) else []
    folder, prefix = parent(pattern), basename(pattern).partition("*")[0]
    paths = (f"{folder}/{name}".lstrip("/") for name in snapshot.children(folder) if name.startswith(prefix))
    return [path for path in paths if glob_matches(pattern, path) and snapshot.is_file(path)]
