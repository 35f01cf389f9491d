"""What the doc graph tells, for a person."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from loopdiscovery.model.graph import BrokenLink, DocGraph, EdgeKind, HostLoad, LoadLimit, NodeKind, Route
from loopdiscovery.output.terminal import Page, Piece
from loopdiscovery.syntax.plain_text import counted, listed, printable

_Item = TypeVar("_Item")
_Row = tuple[int, list[Piece]]  # its indent, and its text
_BROKEN_SHOWN = 20
_OTHERS_SHOWN = 5
_VERBS = {EdgeKind.IMPORT: "imports", EdgeKind.LINK: "links to", EdgeKind.MENTION: "mentions"}


def render_summary(graph: DocGraph) -> str:
    """The first few of each list, wrapped to the terminal."""
    page = Page()
    for indent, pieces in _Report(graph, in_full=False).rows():
        if pieces:
            page.line(*pieces, indent=indent)
        else:
            page.blank()
    return str(page)


def render_listing(graph: DocGraph) -> str:
    """Every item, and the same bytes on any terminal."""
    lines = (
        " " * indent + "".join(printable(piece if isinstance(piece, str) else piece[0]) for piece in pieces)
        for indent, pieces in _Report(graph, in_full=True).rows()
    )
    return "".join(f"{line}\n" for line in lines)


class _Report:
    def __init__(self, graph: DocGraph, in_full: bool) -> None:
        self._graph = graph
        self._in_full = in_full
        self._docs = [node for node in graph.nodes if node.kind is NodeKind.DOC]

    def rows(self) -> Iterator[_Row]:
        if self._graph.route:
            yield from _route(self._graph.route)
            return
        if not self._docs:
            yield 0, ["No Markdown docs were found, so no link was checked."]
            return
        kinds = Counter(edge.kind for edge in self._graph.edges)
        entries = counted(sum(doc.entry for doc in self._docs), "entry point")
        counts = ", ".join(counted(kinds[kind], kind.value) for kind in EdgeKind)
        yield 0, [(counted(len(self._docs), "doc"), "bold"), f" · {entries} · {counts}"]
        for section in (self._broken, self._unreachable, self._loads, self._hubs, self._cycles, self._skipped):
            if rows := list(section()):
                yield 0, []
                yield from rows

    def _broken(self) -> Iterator[_Row]:
        reached = {doc.path for doc in self._docs if doc.depth is not None}
        links = sorted(self._graph.broken, key=lambda link: link.source not in reached)
        in_reach = sum(link.source in reached for link in links)
        yield _heading(
            "Broken links", f"{len(links):,}, {in_reach:,} of them within agents' reach" if links else "none"
        )
        for link in links if self._in_full else _sample(links):
            yield 2, [(f"{link.source}:{link.line}", "cyan"), "  ", (link.target, "red")]
            yield 4, [link.reason, f"; did you mean {link.suggestion}?" if link.suggestion else ""]
        yield from self._more(links, _BROKEN_SHOWN)

    def _unreachable(self) -> Iterator[_Row]:
        docs = self._graph.unreachable
        if not self._graph.always_loaded and all(doc.depth is None for doc in self._docs):
            yield _heading("Unreachable", "every doc, as no Rule, Skill, command or subagent leads to one")
            return
        yield _heading("Unreachable", f"{counted(len(docs), 'doc')} that no entry point leads to" if docs else "none")
        if self._in_full or len(docs) <= 2 * _OTHERS_SHOWN:
            for doc in docs:
                yield 2, [doc]
            return
        places = Counter("".join(doc.partition("/")[:2]) for doc in docs).most_common()
        for place, count in self._first(places):
            yield 2, [place, f"  {counted(count, 'doc')}" if place.endswith("/") else ""]
        yield from self._more(places)

    def _loads(self) -> Iterator[_Row]:
        alike: dict[object, list[HostLoad]] = defaultdict(list)
        for load in self._graph.always_loaded:
            alike[load.files].append(load)
        if alike:
            yield _heading("Loaded on every task", "")
        for loads in alike.values():
            first = loads[0]
            hosts = listed((load.host for load in loads), limit=len(loads))
            files = listed(file.path for file in sorted(first.files, key=lambda file: -file.bytes))
            yield 2, [(hosts, "cyan"), f"  {counted(first.bytes, 'byte')}, {counted(first.lines, 'line')}: {files}"]
            for load in loads:
                if load.limits:
                    yield 4, _limit(load.host, max(load.limits, key=lambda limit: limit.used / max(limit.allowed, 1)))
            if most := max(loads, key=lambda load: load.skill_bytes).skill_bytes:
                yield 4, [f"and up to {counted(most, 'byte')} of Skills' names and descriptions"]

    def _hubs(self) -> Iterator[_Row]:
        if self._graph.hubs:
            yield _heading("Hubs", "")
        for hub in self._first(self._graph.hubs):
            yield 2, [hub.path, f"  {hub.incoming:,} in, {hub.outgoing:,} out"]

    def _cycles(self) -> Iterator[_Row]:
        if self._graph.cycles:
            yield _heading("Cycles", "")
        for cycle in self._first(self._graph.cycles):
            imports = "  (imports)" if cycle.kind is EdgeKind.IMPORT else ""
            group = f"  (among {cycle.size:,} docs that lead to each other)" if cycle.size >= len(cycle.path) else ""
            yield 2, [" → ".join(cycle.path), (imports, "red"), (group, "dim")]
        yield from self._more(self._graph.cycles)

    def _skipped(self) -> Iterator[_Row]:
        if self._graph.skipped:
            yield _heading("Not read", "")
        for file in self._first(self._graph.skipped):
            yield 2, [f"{file.path}: {file.reason}"]
        yield from self._more(self._graph.skipped)

    def _first(self, items: Sequence[_Item], count: int = _OTHERS_SHOWN) -> Sequence[_Item]:
        return items if self._in_full else items[:count]

    def _more(self, items: Sequence[object], count: int = _OTHERS_SHOWN) -> Iterator[_Row]:
        if not self._in_full and len(items) > count:
            yield 2, [(f"and {len(items) - count:,} more; --all lists everything", "dim")]


def _sample(links: list[BrokenLink]) -> list[BrokenLink]:
    """So that one rotten file does not crowd out the others, each gets its first few before any gets more."""
    places = (place for _, group in groupby(links, lambda link: link.source) for place, _ in enumerate(group))
    order = sorted((place >= _OTHERS_SHOWN, index) for index, place in enumerate(places))
    return [links[index] for index in sorted(index for _, index in order[:_BROKEN_SHOWN])]


def _heading(title: str, summary: str) -> _Row:
    return 0, [(title, "bold"), f"  {summary}" if summary else ""]


def _limit(host: str, limit: LoadLimit) -> list[Piece]:
    what = limit.path if limit.applies_to == "file" else f"the chain down to {limit.path}"
    allowance = f"{host} {'reads' if limit.enforced else 'advises'} at most {limit.allowed:,}"
    used = counted(limit.used, limit.unit.removesuffix("s"))
    return [("over: " if limit.exceeded else "", "red"), f"{what} has {used}; {allowance}"]


def _route(route: Route) -> Iterator[_Row]:
    if route.start is None:
        yield 0, [f"No entry point leads to {route.target}. Link it from a Rule, or from a doc that one leads to."]
        return
    hosts = listed(route.always_for, limit=len(route.always_for))
    yield (
        0,
        [
            (route.start, "bold"),
            f"  loaded on every task by {hosts}" if hosts else "  an entry point, loaded on demand",
        ],
    )
    for step in route.steps:
        yield 2, [(f"{step.source}:{step.line}", "cyan"), f" {_VERBS[step.kind]} {step.target}"]
