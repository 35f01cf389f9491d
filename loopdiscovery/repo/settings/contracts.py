"""The promises that `check` holds a repository to."""

from dataclasses import dataclass, fields
from typing import Literal, Self

from loopdiscovery.repo.settings.entry import Entry, RootPath


@dataclass(frozen=True, kw_only=True)
class Contract(Entry):
    @property
    def subject(self) -> str:
        raise NotImplementedError

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def title(self) -> str:
        return f"{self.kind}: {self.subject}"

    def implies(self, other: Self) -> bool:
        """Whether it asks at least as much as `other`, which has the same title."""
        return True


@dataclass(frozen=True, kw_only=True)
class Enforced(Contract):
    """A duty stays stated and enforced. `duty` is its command, or words of its sentence; `path` is where it stands."""

    duty: str
    path: RootPath | None = None

    @property
    def subject(self) -> str:
        return self.duty

    def implies(self, other: Self) -> bool:
        return self.path in (None, other.path)


@dataclass(frozen=True, kw_only=True)
class Gated(Contract):
    """CI keeps failing a change on a tool, as `gates` names it: somewhere or, if `folders` are named, in each."""

    tool: str
    folders: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return self.tool

    def implies(self, other: Self) -> bool:
        return set(self.folders) >= set(other.folders)


@dataclass(frozen=True, kw_only=True)
class Wired(Contract):
    """An asset stays wired, for each of `hosts` if any are named. `name` picks one of the assets of a file."""

    path: RootPath
    name: str | None = None
    hosts: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return f"{self.path} ({self.name})" if self.name else self.path

    def implies(self, other: Self) -> bool:
        return set(self.hosts) >= set(other.hosts)


@dataclass(frozen=True, kw_only=True)
class Reachable(Contract):
    """Agents can get to a doc from a file that their host loads."""

    path: RootPath
    max_depth: int | None = None

    @property
    def subject(self) -> str:
        return self.path

    def implies(self, other: Self) -> bool:
        return _is_as_tight(self.max_depth, other.max_depth)


@dataclass(frozen=True, kw_only=True)
class Graph(Contract):
    """A file that `graph --output` wrote is current. The other keys are that command's options."""

    path: RootPath
    format: Literal["text", "json", "mermaid", "markdown", "dot", "graphml"] | None = None
    from_: RootPath | None = None
    depth: int | None = None
    route: RootPath | None = None
    exclude: tuple[str, ...] = ()
    max_nodes: int | None = None

    @property
    def subject(self) -> str:
        return self.path


@dataclass(frozen=True, kw_only=True)
class Size(Contract):
    """The text that a host, or each host, loads on every task stays within a size."""

    host: str | None = None
    max_bytes: int | None = None
    max_lines: int | None = None

    def __post_init__(self) -> None:
        if self.max_bytes is None and self.max_lines is None:
            raise ValueError("a size contract needs `max-bytes` or `max-lines`")

    @property
    def subject(self) -> str:
        return self.host or "every host"

    def implies(self, other: Self) -> bool:
        return _is_as_tight(self.max_bytes, other.max_bytes) and _is_as_tight(self.max_lines, other.max_lines)


@dataclass(frozen=True, kw_only=True)
class Contracts(Entry):
    """What `check` holds the repository to."""

    graph: tuple[Graph, ...] = ()  # first, since a JSON graph lists the files that have been skipped so far
    enforced: tuple[Enforced, ...] = ()
    gated: tuple[Gated, ...] = ()
    wired: tuple[Wired, ...] = ()
    reachable: tuple[Reachable, ...] = ()
    size: tuple[Size, ...] = ()

    @property
    def all(self) -> list[Contract]:
        return [contract for kind in fields(self) if not kind.metadata for contract in getattr(self, kind.name)]


def _is_as_tight(limit: int | None, other: int | None) -> bool:
    return other is None or (limit is not None and limit <= other)
