"""How a repository's docs point at each other, and what that means for the agents that read them."""

from dataclasses import dataclass
from enum import StrEnum

from loopdiscovery.model.places import Skipped


class EdgeKind(StrEnum):
    """From the most to the least sure to be followed."""

    IMPORT = "import"
    LINK = "link"
    MENTION = "mention"


class NodeKind(StrEnum):
    DOC = "doc"
    FILE = "file"
    FOLDER = "folder"


class LinkProblem(StrEnum):
    MISSING = "missing"
    CASE = "case"  # works on macOS and Windows, and neither on Linux nor on GitHub
    ANCHOR = "anchor"
    IGNORED = "ignored"  # may be on the author's disk, but is in no clone
    OUTSIDE = "outside"


@dataclass(frozen=True, slots=True, order=True)
class Edge:
    """A reference that resolves. `target` is the real file or folder."""

    source: str
    target: str
    line: int
    kind: EdgeKind


@dataclass(frozen=True, slots=True, order=True, kw_only=True)
class BrokenLink:
    """A link or import that leads nowhere. `target` is as written; `suggestion` is what to write, if that is known."""

    source: str
    line: int
    target: str
    kind: EdgeKind
    problem: LinkProblem
    reason: str
    suggestion: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class GraphNode:
    """A doc, or a file or folder that a doc points at."""

    path: str
    kind: NodeKind
    entry: bool = False  # a host loads it without being led to it
    depth: int | None = None  # steps from the nearest entry point; None when there is no way


@dataclass(frozen=True, slots=True, kw_only=True)
class Cycle:
    """Docs that all lead to each other. `path` is a shortest round trip among them, which ends where it starts."""

    kind: EdgeKind
    path: tuple[str, ...]
    size: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Hub:
    """A doc that joins many others. The counts are of distinct docs."""

    path: str
    incoming: int
    outgoing: int


@dataclass(frozen=True, slots=True, kw_only=True)
class LoadedFile:
    path: str
    bytes: int
    lines: int


@dataclass(frozen=True, slots=True, kw_only=True)
class LoadLimit:
    """One of a host's limits, and how much of it is used. `path` is the file measured, or the last of a chain."""

    applies_to: str  # `file`, or `chain`: a folder's instructions together with those of the folders above it
    unit: str
    allowed: int
    used: int
    path: str
    enforced: bool  # False for the vendor's advice
    exceeded: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class HostLoad:
    """The text that one host puts before the model on every task."""

    host: str
    bytes: int
    lines: int
    files: tuple[LoadedFile, ...]
    limits: tuple[LoadLimit, ...]
    skills: int = 0  # those whose name and description are listed as well
    skill_bytes: int = 0  # of that listing; not a part of `bytes`


@dataclass(frozen=True, slots=True, kw_only=True)
class Route:
    """The shortest way to a file. `start` is None when there is none; `steps` is empty for an entry point."""

    target: str
    start: str | None
    always_for: tuple[str, ...] = ()  # the hosts that load `start` on every task
    steps: tuple[Edge, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class DocGraph:
    """The result of `graph`."""

    schema_version: int = 1
    nodes: tuple[GraphNode, ...] = ()
    edges: tuple[Edge, ...] = ()
    broken: tuple[BrokenLink, ...] = ()
    unreachable: tuple[str, ...] = ()
    cycles: tuple[Cycle, ...] = ()
    hubs: tuple[Hub, ...] = ()
    always_loaded: tuple[HostLoad, ...] = ()
    route: Route | None = None
    skipped: tuple[Skipped, ...] = ()
