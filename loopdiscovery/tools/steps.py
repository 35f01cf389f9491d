"""What a runner answers when asked what a command does. The Expander follows each answer further."""

import re
import shlex
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, Protocol, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

from msgspec import Struct

from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Command, LostBy, Missing, Swallow, Target
from loopdiscovery.tools.folders import is_known, moved, relative

Env: TypeAlias = tuple[tuple[str, str], ...]
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Marks(Struct, frozen=True):
    """What holds for every leaf below a step."""

    hops: tuple[Hop, ...] = ()
    swallowed: Swallow | None = None
    is_conditional: bool = False
    is_tested: bool = False
    writes: tuple[str, ...] = ()
    unless_staged: Swallow | None = None


class Call(NamedTuple):
    """A program about to be run."""

    words: tuple[str, ...]
    cwd: str
    env: Env = ()
    marks: Marks = Marks()

    @property
    def args(self) -> tuple[str, ...]:
        return self.words[1:]

    def leaf(self, opaque: Reason | None = None, tool: str = "") -> Command:
        tool, *args = (relative(word, self.cwd) for word in (tool or self.words[0], *self.args))
        return Command(tool=tool, args=tuple(args), cwd=self.cwd, env=self.env, opaque=opaque)

    def running(self, *words: str, marks: Marks | None = None) -> "Call":
        return Call(words, self.cwd, self.env, marks or Marks())

    def inside(self, folder: str) -> "Call":
        return self._replace(cwd=moved(self.cwd, folder)) if folder else self


class Shell(NamedTuple):
    """Shell text about to be run. Without a path, it is written where the command that runs it is."""

    text: str
    path: str
    line: int
    cwd: str
    env: Env = ()
    marks: Marks = Marks()
    errexit: bool = False
    pipefail: bool = False
    args: tuple[str, ...] | None = None  # `$1` and on, where they are known


Step: TypeAlias = Call | Shell | Command | Missing


class Runner(Protocol):
    """A module that knows what one program runs."""

    @property
    def PROGRAMS(self) -> tuple[str, ...]: ...  # noqa: N802

    def follow(self, call: Call, snapshot: Snapshot) -> Iterable[Step]: ...


class TaskRunner(Runner, Protocol):
    """One that also has named tasks of its own."""

    def targets(self, snapshot: Snapshot) -> Iterable[Target]: ...


def per_snapshot(
    read: Callable[Concatenate[Snapshot, _Arguments], _Result],
) -> Callable[Concatenate[Snapshot, _Arguments], _Result]:
    """Remembers a function's results for as long as the snapshot lives."""
    results: WeakKeyDictionary[Snapshot, dict[Hashable, _Result]] = WeakKeyDictionary()

    @wraps(read)
    def remembered(snapshot: Snapshot, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        known, key = results.setdefault(snapshot, {}), (args, *kwargs.items())
        if key not in known:
            known[key] = read(snapshot, *args, **kwargs)
        return known[key]

    return remembered


def absent(call: Call, runner: str, name: str, path: str, names: Iterable[str], *, is_sure: bool = True) -> Step:
    """The answer for a task that was not found. `is_sure` says that every place it could be defined in was read."""
    if not is_sure:
        return call.leaf(Reason("opaque.task-not-found", name=name))
    if not is_known(name) or name.isupper() or not re.fullmatch(r"\w[\w:./-]*(?<![:.-])", name):
        return call.leaf(Reason("opaque.task-at-run-time", name=name))
    return Missing(runner, name, path, tuple(names))


def via(path: str, line: int, text: str) -> Marks:
    return Marks((Hop(path, line, text),))


def ignored(path: str, line: int, text: str) -> Marks:
    """For a command whose runner is told to ignore its failure by the setting `text`."""
    return Marks(swallowed=Swallow(Hop(path, line, text), LostBy.SETTING, text.partition(":")[0]))


def dash_prefixed(path: str, line: int, text: str, runner: str) -> Marks:
    """For a command whose failure is ignored because it starts with `-`."""
    return Marks(swallowed=Swallow(Hop(path, line, text), LostBy.DASH_PREFIX, runner))


def lost_here(call: Call, kind: LostBy, word: str) -> Swallow:
    """For a loss that the call itself brings about. The Expander knows where the call is written."""
    return Swallow(Hop("", 0, " ".join(call.words)), kind, word)


def with_args(text: str, args: Iterable[str]) -> str:
    return f"{text.rstrip()} {shlex.join(args)}".rstrip()


def read_config(snapshot: Snapshot, path: str) -> Node:
    """In the format that its name says; YAML when it says none."""
    suffix = path.rpartition(".")[2]
    if suffix == "toml":
        return snapshot.toml(path)
    return snapshot.json(path) if suffix in ("json", "jsonc") else snapshot.yaml(path)


def env_of(table: Node) -> Env:
    return tuple((name, value.text) for name, value in table.items() if value.text)
