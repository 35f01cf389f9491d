"""The doc graph for Graphviz, which has no size limit, so nothing is folded unless that is asked for."""

from loopdiscovery.model.graph import DocGraph, EdgeKind
from loopdiscovery.output.graph.diagram import NOTICE, Box, draw

_ARROWS = {EdgeKind.IMPORT: " [style=bold]", EdgeKind.LINK: "", EdgeKind.MENTION: " [style=dotted]"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def render_dot(graph: DocGraph, max_boxes: int | None = None) -> str:
    diagram = draw(graph, max_boxes)
    lines = [f"// {NOTICE}", "rankdir=LR;", "node [shape=box];"]
    lines += (f"{box.id} [{', '.join(_attributes(box))}];" for box in diagram.boxes)
    lines += (f"{arrow.source} -> {arrow.target}{_ARROWS[arrow.kind]};" for arrow in diagram.arrows)
    return "digraph docs {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _attributes(box: Box) -> list[str]:
    applies = {
        f'label="{box.label.translate(_ESCAPES)}"': True,
        "shape=folder": box.is_folded,
        "penwidth=3": box.is_entry,
        "style=dashed": box.is_unreachable,
        'color="#d1242f"': box.has_broken_links,
    }
    return [attribute for attribute, wanted in applies.items() if wanted]
