"""The docs as boxes and arrows, folded by folder if they are many. It has no line numbers, so it rarely changes."""

import heapq
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from loopdiscovery.model.graph import SIGNATURE, DocGraph, EdgeKind, GraphNode, NodeKind
from loopdiscovery.model.ids import short_id
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.syntax.plain_text import counted, printable

NOTICE = f"{SIGNATURE} (diagram format 1). Regenerate it rather than edit it."


@dataclass(frozen=True, slots=True, kw_only=True)
class Box:
    id: str
    label: str
    is_folded: bool
    is_entry: bool
    is_unreachable: bool
    has_broken_links: bool


@dataclass(frozen=True, slots=True)
class Arrow:
    source: str
    target: str
    kind: EdgeKind  # the surest of the references that it stands for


@dataclass(frozen=True, slots=True)
class Diagram:
    boxes: list[Box]
    arrows: list[Arrow]


def draw(graph: DocGraph, max_boxes: int | None) -> Diagram:
    docs = [node for node in graph.nodes if node.kind is NodeKind.DOC]
    groups = _fold(docs, max_boxes) if max_boxes and len(docs) > max_boxes else [[doc] for doc in docs]
    broken = Counter(link.source for link in graph.broken)
    boxes = [_box(group, sum(broken[doc.path] for doc in group)) for group in groups]
    box_of = {doc.path: box.id for box, group in zip(boxes, groups, strict=True) for doc in group}
    kinds: dict[tuple[str, str], set[EdgeKind]] = defaultdict(set)
    for edge in sorted(graph.edges):
        if edge.target in box_of and box_of[edge.source] != box_of[edge.target]:
            kinds[box_of[edge.source], box_of[edge.target]].add(edge.kind)
    arrows = [Arrow(*ends, next(kind for kind in EdgeKind if kind in found)) for ends, found in kinds.items()]
    return Diagram(boxes, arrows)


def _fold(docs: list[GraphNode], max_boxes: int) -> list[list[GraphNode]]:
    """Start with one box, and open boxes while there is room: those nearest to an entry point, then the shallowest."""

    def queued(group: list[GraphNode]) -> tuple[float, int, int, str, list[GraphNode]]:
        nearest = min((doc.depth for doc in group if doc.depth is not None), default=float("inf"))
        return nearest, _shared_folder(group).count("/"), len(group), group[0].path, group

    closed: list[list[GraphNode]] = []
    waiting = [queued(docs)]
    while waiting:
        group = heapq.heappop(waiting)[-1]
        parts = _parts(group)
        if len(parts) == 1 or len(closed) + len(waiting) + len(parts) > max_boxes:
            closed.append(group)
        else:
            for part in parts:
                heapq.heappush(waiting, queued(part))
    return sorted(closed, key=lambda group: group[0].path)


def _parts(group: list[GraphNode]) -> list[list[GraphNode]]:
    """The next finer division: a folder's own entry points, its other docs and its subfolders, then each one apart."""
    folder = _shared_folder(group)
    by_place: dict[object, list[GraphNode]] = defaultdict(list)
    by_child: dict[object, list[GraphNode]] = defaultdict(list)
    for doc in group:
        child, slash, _ = doc.path.removeprefix(folder).partition("/")
        by_place[slash or doc.entry].append(doc)
        by_child[child].append(doc)
    return list((by_place if len(by_place) > 1 else by_child).values())


def _shared_folder(group: list[GraphNode]) -> str:
    """With its trailing slash. The group is sorted, so its ends decide."""
    folder = parent(group[0].path)
    while folder and not group[-1].path.startswith(f"{folder}/"):
        folder = parent(folder)
    return folder and f"{folder}/"


def _box(group: list[GraphNode], broken: int) -> Box:
    is_entry = any(doc.entry for doc in group)
    name, notes = group[0].path, [f"{broken:,} broken"] if broken else []
    if len(group) > 1:
        folder = _shared_folder(group)
        is_nested = {"/" in doc.path.removeprefix(folder) for doc in group}
        name = folder + ("**" if len(is_nested) > 1 else "*/" if True in is_nested else "*")
        notes.insert(0, counted(len(group), "doc"))
    # The id shows in the diff of a stale file, so it is readable, and depends on no other box.
    word = re.sub(r"[^A-Za-z0-9]+", "_", basename(name.rstrip("*/")))[:20].strip("_")
    return Box(
        id=f"{word if word[:1].isalpha() else 'doc'}_{short_id(name, str(is_entry and len(group) > 1), length=8)}",
        label=printable(name + (f" ({', '.join(notes)})" if notes else "")),
        is_folded=len(group) > 1,
        is_entry=is_entry,
        is_unreachable=all(doc.depth is None for doc in group),
        has_broken_links=bool(broken),
    )
