"""A committed doc graph stays current."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from loopdiscovery.actions.check.paths import no_such_file
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.repo.settings.contracts import Graph
from loopdiscovery.repo.settings.entry import RootPath

_DIAGRAMS = (".mmd", ".mermaid", ".dot", ".gv", ".graphml")


def problem(contract: Graph, survey: Survey) -> str:
    from loopdiscovery.assets.docgraph.build import build_doc_graph  # networkx is slow to import
    from loopdiscovery.output.graph.formats import Style, format_for

    saved = survey.snapshot.text(contract.path)
    if saved is None:
        return no_such_file(contract.path, survey) or f"{contract.path} cannot be read"
    try:
        render = format_for(contract.format, Path(contract.path))
        graph = build_doc_graph(
            survey.snapshot,
            survey.inventory,
            start=contract.from_,
            depth=contract.depth,
            route=contract.route,
            exclude=contract.exclude,
        )
    except LoopDiscoveryError as error:
        return str(error).rstrip(".")
    is_current = saved == render(graph, Style(in_full=True, max_boxes=contract.max_nodes))
    return "" if is_current else f"it is out of date. Run `{_command(contract)}`"


def pin(survey: Survey) -> Iterator[Graph]:
    from loopdiscovery.output.graph.diagram import SIGNATURE

    for path in survey.snapshot.files:
        if path.endswith(_DIAGRAMS) and SIGNATURE in (survey.snapshot.text(path, keep=False) or ""):
            yield Graph(path=RootPath(path))


def _command(contract: Graph) -> str:
    options = [
        ("--output", contract.path),
        ("--format", contract.format),
        ("--from", contract.from_),
        ("--depth", contract.depth),
        ("--route", contract.route),
        ("--max-nodes", contract.max_nodes),
        *(("--exclude", pattern) for pattern in contract.exclude),
    ]
    words = (word for option, value in options if value is not None for word in (option, str(value)))
    return f"loopdiscovery graph {shlex.join(words)}"
