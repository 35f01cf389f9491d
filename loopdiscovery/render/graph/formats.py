"""The formats of `graph`, and the file suffixes that stand for them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.graph import DocGraph
from loopdiscovery.render.graph.dot import render_dot
from loopdiscovery.render.graph.graphml import render_graphml
from loopdiscovery.render.graph.mermaid import render_markdown, render_mermaid
from loopdiscovery.render.json import render_json


@dataclass(frozen=True, slots=True)
class Style:
    in_full: bool
    max_boxes: int | None


Renderer = Callable[[DocGraph, Style], str]


def _text(graph: DocGraph, style: Style) -> str:
    from loopdiscovery.render.graph.text import render_listing, render_summary  # only text needs rich

    return render_listing(graph) if style.in_full else render_summary(graph)


FORMATS: dict[str, tuple[tuple[str, ...], Renderer]] = {
    "text": ((".txt",), _text),
    "json": ((".json",), lambda graph, _: render_json(graph)),
    "mermaid": ((".mmd", ".mermaid"), lambda graph, style: render_mermaid(graph, style.max_boxes)),
    "markdown": ((".md",), lambda graph, style: render_markdown(graph, style.max_boxes)),
    "dot": ((".dot", ".gv"), lambda graph, style: render_dot(graph, style.max_boxes)),
    "graphml": ((".graphml",), lambda graph, _: render_graphml(graph)),
}


def format_for(name: str | None, output: Path | None) -> Renderer:
    if name or output is None:
        return FORMATS[name or "text"][1]
    by_suffix = {suffix: render for suffixes, render in FORMATS.values() for suffix in suffixes}
    if output.suffix.lower() not in by_suffix:
        raise LoopDiscoveryError(
            f"{output} does not tell the format. Add --format, or end it in {', '.join(by_suffix)}."
        )
    return by_suffix[output.suffix.lower()]
