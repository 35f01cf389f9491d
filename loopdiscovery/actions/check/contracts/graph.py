"""A committed doc graph stays current."""

import shlex
from collections.abc import Callable, Iterator

from loopdiscovery.actions.check.lookup import no_such_file
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.graph import SIGNATURE, DocGraph
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.settings.contracts import Graph
from loopdiscovery.repo.settings.entry import RootPath

_DIAGRAMS = (".mmd", ".mermaid", ".dot", ".gv", ".graphml")
# Takes the file's path, its format and its most boxes, and gives the text that `graph --output` would write.
DrawGraph = Callable[[DocGraph, str, str | None, int | None], str]


def problem(contract: Graph, survey: Survey, draw: DrawGraph) -> Reason | None:
    from loopdiscovery.assets.docgraph.build import build_doc_graph  # networkx is slow to import

    saved = survey.snapshot.text(contract.path)
    if saved is None:
        return no_such_file(contract.path, survey) or Reason("check.unreadable", path=contract.path)
    try:
        graph = build_doc_graph(
            survey.snapshot,
            survey.inventory,
            start=contract.from_,
            depth=contract.depth,
            route=contract.route,
            exclude=contract.exclude,
        )
        current = draw(graph, contract.path, contract.format, contract.max_nodes)
    except LoopDiscoveryError as error:
        return Reason("check.graph-impossible", error=str(error).rstrip("."))
    return None if saved == current else Reason("check.graph-outdated", command=_command(contract))


def pin(survey: Survey) -> Iterator[Graph]:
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
