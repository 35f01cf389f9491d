"""Every node and edge of the doc graph, for Gephi, yEd or networkx."""

from __future__ import annotations

import re
from collections import Counter

import networkx as nx

from loopdiscovery.model.graph import DocGraph
from loopdiscovery.syntax.plain_text import printable


def render_graphml(graph: DocGraph) -> str:
    network: nx.MultiDiGraph[str] = nx.MultiDiGraph(schemaVersion=graph.schema_version)
    broken = Counter(link.source for link in graph.broken)
    for node in graph.nodes:
        depth = {} if node.depth is None else {"depth": node.depth}
        network.add_node(_name(node.path), kind=node.kind.value, entry=node.entry, broken=broken[node.path], **depth)
    for edge in graph.edges:
        source, target = _name(edge.source), _name(edge.target)
        key = f"{source}:{edge.line}:{edge.kind}:{target}"  # ids are unique in the whole file
        network.add_edge(source, target, key, kind=edge.kind.value, line=edge.line)
    return "".join(f"{line}\n" for line in nx.generate_graphml(network))


def _name(path: str) -> str:
    """XML has no way to write control codes or these two non-characters."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(path))
