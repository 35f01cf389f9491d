"""The docs and the references between them, in the compact form that the page's explorer reads."""

from collections import defaultdict
from typing import Any

from loopdiscovery.assets.docgraph.reach import Reach
from loopdiscovery.model.graph import DocGraph, EdgeKind, NodeKind
from loopdiscovery.syntax.plain_text import printable, shorten


def explorer_data(graph: DocGraph, reach: Reach) -> dict[str, Any]:
    """A link is `[source, target, kind]`, with the docs given by their index. False and empty fields are left out."""
    docs = [node for node in graph.nodes if node.kind is NodeKind.DOC]
    index = {doc.path: number for number, doc in enumerate(docs)}
    unreachable = set(graph.unreachable)
    broken = defaultdict(list)
    for link in graph.broken:
        broken[link.source].append([link.line, printable(shorten(link.target, 200)), printable(link.reason)])

    kinds: dict[tuple[int, int], set[EdgeKind]] = defaultdict(set)
    for edge in graph.edges:
        if edge.target in index and edge.target != edge.source:
            kinds[index[edge.source], index[edge.target]].add(edge.kind)

    def described(path: str, depth: int | None) -> dict[str, Any]:
        facts = {
            "unreachable": path in unreachable,
            "route": [index[step.source] for step in reach.routes.get(path, ()) if step.source in index],
            "broken": broken[path],
        }
        return {"path": printable(path), "depth": depth} | {name: fact for name, fact in facts.items() if fact}

    return {
        "docs": [described(doc.path, doc.depth) for doc in docs],
        "links": [[*ends, next(kind for kind in EdgeKind if kind in found)] for ends, found in kinds.items()],
    }
