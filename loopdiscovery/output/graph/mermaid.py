"""The doc graph as a Mermaid flowchart that is small enough for GitHub to render."""

import re

from loopdiscovery.model.graph import DocGraph, EdgeKind
from loopdiscovery.output.graph.diagram import NOTICE, Box, Diagram, draw

MAX_BOXES = 120
# Mermaid refuses a chart with more, and GitHub does not raise its defaults.
_MAX_ARROWS = 500
_MAX_CHARACTERS = 50_000

_ARROWS = {EdgeKind.IMPORT: "==>", EdgeKind.LINK: "-->", EdgeKind.MENTION: "-.->"}
_STYLES = {"entry": "stroke-width:3px", "unreachable": "stroke-dasharray:4 4", "broken": "stroke:#d1242f"}
# A label is read as HTML and as Markdown, and Mermaid's lexer finds `direction TB` even between quotes.
_SPECIAL = re.compile(r"[^\w ./(),-]|(?<![^\W_])_|_(?![^\W_])|(?<=direction) |(?<=\d)[.)](?= )|^[ -]")


def render_mermaid(graph: DocGraph, max_boxes: int | None = None) -> str:
    """A `max_boxes` that is given is obeyed, whatever GitHub makes of the result. 0 means no folding."""
    if max_boxes is not None:
        return _chart(draw(graph, max_boxes))
    diagram = draw(graph, MAX_BOXES)
    while len(chart := _chart(diagram)) >= _MAX_CHARACTERS or len(diagram.arrows) >= _MAX_ARROWS:
        diagram = draw(graph, max(len(diagram.boxes) * 4 // 5, 1))
    return chart


def render_markdown(graph: DocGraph, max_boxes: int | None = None) -> str:
    return f"```mermaid\n{render_mermaid(graph, max_boxes)}```\n"


def _chart(diagram: Diagram) -> str:
    lines = [f"%% {NOTICE}", "%% Thick arrow: import. Plain: link. Dotted: mention."]
    for box in diagram.boxes:
        label = _SPECIAL.sub(lambda found: f"#{ord(found[0])};", box.label)
        lines.append(f'{box.id}[["{label}"]]' if box.is_folded else f'{box.id}["{label}"]')
    lines += (f"{arrow.source} {_ARROWS[arrow.kind]} {arrow.target}" for arrow in diagram.arrows)
    lines += (f"class {box.id} {name}" for box in diagram.boxes for name in _classes(box))
    lines += (f"classDef {name} {style}" for name, style in _STYLES.items())
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _classes(box: Box) -> list[str]:
    applies = {"entry": box.is_entry, "unreachable": box.is_unreachable, "broken": box.has_broken_links}
    return [name for name in _STYLES if applies[name]]
