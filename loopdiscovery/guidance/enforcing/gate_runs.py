"""Everything that a repository's Gates and Hooks run, indexed once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from loopdiscovery.assets.gates.gate import Gate, Gates, Step
from loopdiscovery.assets.inventory.records import Hook, Inventory
from loopdiscovery.guidance.enforcing.covered_tools import covered_keys
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, checks_of
from loopdiscovery.model.places import Place
from loopdiscovery.model.words import EvidenceState, Origin
from loopdiscovery.repo.path_index import PathIndex
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.names import words_of
from loopdiscovery.tools.own_code import OwnCode

AGENT_HOOK = "agent-hook"
_Answer = TypeVar("_Answer")
_SHIPPING = frozenset({"release", "publish", "deploy", "cd", "hosting", "pages"})


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    """A check in its Gate."""

    check: ToolRun
    gate: Gate
    step: Step
    position: int
    sequence: list[Run] = field(repr=False)  # all that its Gate runs, in order

    @property
    def leaf(self) -> Command:
        return self.check.leaf

    @property
    def place(self) -> Place:
        return Place(self.step.path, self.step.line)

    @property
    def written_at(self) -> Place:
        return self.leaf.chain[-1].place if self.leaf.chain else self.place

    @property
    def is_live(self) -> bool:
        return self.gate.wired and self.gate.on_change

    @property
    def can_fail(self) -> bool:
        return self.is_live and not self.leaf.swallowed

    @property
    def is_ci(self) -> bool:
        return not self.gate.is_git_hook and self.gate.system != AGENT_HOOK

    @property
    def ships(self) -> bool:
        """Its Gate is there to release or deploy, and checks only on the way."""
        words = set(words_of(basename(self.gate.path)))
        return not _SHIPPING.isdisjoint(words) and "ci" not in words

    @property
    def can_have_company(self) -> bool:
        """A new check may join its job. One that pushes corrections would lose them when the check failed."""
        is_late = bool(self.gate.events) and "pull_request" not in self.gate.events
        is_named_so = not _SHIPPING.isdisjoint(words_of(self.gate.name))
        return not self.ships and not self.gate.pushes_changes and not (is_late and is_named_so)

    @property
    def later(self) -> list[Run]:
        return self.sequence[self.position + 1 :]


class GateRuns:
    def __init__(self, snapshot: Snapshot, gates: Gates, inventory: Inventory) -> None:
        self.snapshot = snapshot
        self.gates = gates
        self.inventory = inventory
        self._answers: dict[Hashable, Any] = {}
        self._by_path: dict[str, PathIndex[Run]] = {}
        self._sources: dict[tuple[str, str], OwnCode] = {}

    @cached_property
    def runs(self) -> list[Run]:
        """CI comes first, as nobody can skip it."""
        hooks = [_as_gate(hook) for hook in self.blocking_hooks]
        gates = sorted(self.gates.gates, key=lambda gate: gate.is_git_hook)
        return [run for gate in (*gates, *hooks) for run in self._runs_of(gate)]

    @cached_property
    def only_ci(self) -> GateRuns:
        """The same without Git hooks and agents' Hooks."""
        narrowed = GateRuns(self.snapshot, self.gates, self.inventory)
        narrowed.runs = [run for run in self.runs if run.is_ci]
        return narrowed

    @cached_property
    def failing(self) -> list[Run]:
        """The runs whose failure stops a change."""
        return [run for run in self.runs if run.can_fail]

    @cached_property
    def hidden(self) -> list[Run]:
        """Those of them that may run more than can be seen."""
        unknown = (run for run in self.failing if not run.check.is_catalogued and not run.check.is_chore)
        # A workflow may call one of the repository's own by its full name, and that one is read already.
        own = tuple({f"/{self.snapshot.name}/{run.gate.path}" for run in self.failing})
        return [run for run in unknown if run.check.hides_work and not run.leaf.tool.endswith(own)]

    @cached_property
    def blocking_hooks(self) -> list[Hook]:
        ours = (hook for hook in self.inventory.hooks if hook.asset.origin is Origin.PROJECT)
        return [hook for hook in ours if hook.asset.configured is EvidenceState.WIRED and hook.asset.can_block]

    def once(self, question: Callable[..., _Answer], *args: Hashable) -> _Answer:
        """`question(*args, self)`, for what many duties ask alike."""
        if (question, args) not in self._answers:
            self._answers[question, args] = question(*args, self)
        answer: _Answer = self._answers[question, args]
        return answer

    def running(self, key: str) -> list[Run]:
        """The runs of a tool, and of those that do its work too."""
        return self._by_key.get(key, [])

    def running_near(self, key: str, paths: Iterable[str]) -> list[Run]:
        """Those of them that may look at any of the paths. A folder that is known only at run time may be any."""
        if key not in self._by_path:
            covered = ((run, ["" if "$" in path else path for path in run.check.paths]) for run in self.running(key))
            self._by_path[key] = PathIndex(covered)
        return self._by_path[key].near(paths)

    def covered_by(self, check: ToolRun) -> list[str]:
        return covered_keys(check, self.snapshot)

    def source(self, check: ToolRun) -> OwnCode | None:
        if not check.source:
            return None
        identity = (check.source, check.subcommand)
        if identity not in self._sources:
            self._sources[identity] = OwnCode(self.snapshot, *identity)
        return self._sources[identity]

    @cached_property
    def _by_key(self) -> dict[str, list[Run]]:
        index = defaultdict(list)
        for run in self.runs:
            for key in dict.fromkeys([run.check.key, *self.covered_by(run.check)]):
                index[key].append(run)
        return index

    def _runs_of(self, gate: Gate) -> Iterator[Run]:
        sequence: list[Run] = []
        for step in gate.steps:
            for leaf in step.leaves:
                for check in checks_of(leaf, self.snapshot):
                    sequence.append(Run(check, gate, step, len(sequence), sequence))
                    yield sequence[-1]


def _as_gate(hook: Hook) -> Gate:
    path, line = hook.asset.path, hook.asset.line
    step = Step(path=path, line=line, end_line=line, name=hook.event, leaves=hook.leaves)
    return Gate(system=AGENT_HOOK, path=path, line=line, name=hook.event, steps=(step,))
