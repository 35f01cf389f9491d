"""The formats of `graph`, and the file suffixes that stand for them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from loopdiscovery.model.graph import DocGraph
from loopdiscovery.output.graph.dot import render_dot
from loopdiscovery.output.graph.mermaid import render_markdown, render_mermaid
from loopdiscovery.output.json import render_json
from loopdiscovery.output.suffixes import format_of
from loopdiscovery.output.wording import worded


@dataclass(frozen=True, slots=True)
class Style:
    in_full: bool
    max_boxes: int | None


Renderer = Callable[[DocGraph, Style], str]


def _text(graph: DocGraph, style: Style) -> str:
    from loopdiscovery.output.graph.text import render_listing, render_summary  # only text needs rich

    return render_listing(graph) if style.in_full else render_summary(graph)


def _graphml(graph: DocGraph, _: Style) -> str:
    from loopdiscovery.output.graph.graphml import render_graphml  # `check` loads this module, and needs no networkx

    return render_graphml(graph)


FORMATS: dict[str, tuple[tuple[str, ...], Renderer]] = {
    "text": ((".txt",), _text),
    "json": ((".json",), lambda graph, _: render_json(graph)),
    "mermaid": ((".mmd", ".mermaid"), lambda graph, style: render_mermaid(graph, style.max_boxes)),
    "markdown": ((".md",), lambda graph, style: render_markdown(graph, style.max_boxes)),
    "dot": ((".dot", ".gv"), lambda graph, style: render_dot(graph, style.max_boxes)),
    "graphml": ((".graphml",), _graphml),
}


def format_for(name: str | None, output: Path | None) -> Renderer:
    by_suffix = {suffix: each for each, (suffixes, _) in FORMATS.items() for suffix in suffixes}
    return FORMATS[name or format_of(output, by_suffix)][1]


def saved_graph(graph: DocGraph, path: str, format_name: str | None, max_boxes: int | None) -> str:
    """What `graph --output` writes, for the `graph` contract to compare."""
    return format_for(format_name, Path(path))(worded(graph), Style(in_full=True, max_boxes=max_boxes))
