"""What the network of docs shows: cycles, hubs and neighbourhoods."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import islice

import networkx as nx

from loopdiscovery.model.graph import Cycle, Edge, EdgeKind, Hub

MAX_CYCLES = 50
MAX_HUBS = 10
_MIN_HUB_NEIGHBOURS = 3


def neighbourhood(edges: Iterable[Edge], starts: Collection[str], depth: int | None) -> dict[str, int]:
    """The paths at most `depth` steps from any of `starts`, and the steps to each."""
    network = _network(edges)
    network.add_nodes_from(starts)
    layers = islice(nx.bfs_layers(network, list(starts)), None if depth is None else depth + 1)
    return {path: steps for steps, layer in enumerate(layers) for path in layer}


def find_cycles(edges: Collection[Edge]) -> tuple[Cycle, ...]:
    """One for each group of docs that lead to each other, since listing every round trip takes exponential time."""
    imports = _cycles(EdgeKind.IMPORT, (edge for edge in edges if edge.kind is EdgeKind.IMPORT))
    links = _cycles(EdgeKind.LINK, (edge for edge in edges if edge.kind is not EdgeKind.MENTION))
    cycles = [*imports.values(), *(cycle for docs, cycle in links.items() if docs not in imports)]
    return tuple(cycles[:MAX_CYCLES])


def find_hubs(edges_between_docs: Iterable[Edge]) -> tuple[Hub, ...]:
    network = _network(edges_between_docs)
    hubs = [
        Hub(path=path, incoming=len(network.pred[path]), outgoing=len(network.succ[path]))
        for path in network
        if len({*network.pred[path], *network.succ[path]}) >= _MIN_HUB_NEIGHBOURS
    ]
    return tuple(sorted(hubs, key=lambda hub: (-hub.incoming - hub.outgoing, hub.path))[:MAX_HUBS])


def _cycles(kind: EdgeKind, edges: Iterable[Edge]) -> dict[frozenset[str], Cycle]:
    network = _network(edges)
    groups = [frozenset(group) for group in nx.strongly_connected_components(network) if len(group) > 1]
    groups.sort(key=lambda group: (-len(group), min(group)))
    return {
        group: Cycle(kind=kind, path=_round_trip(network, min(group)), size=len(group)) for group in groups[:MAX_CYCLES]
    }


def _round_trip(network: nx.DiGraph[str], start: str) -> tuple[str, ...]:
    last = next(path for _, path in nx.bfs_edges(network, start) if network.has_edge(path, start))
    return (*nx.shortest_path(network, start, last), start)


def _network(edges: Iterable[Edge]) -> nx.DiGraph[str]:
    network: nx.DiGraph[str] = nx.DiGraph()
    network.add_edges_from((edge.source, edge.target) for edge in edges)
    return network
