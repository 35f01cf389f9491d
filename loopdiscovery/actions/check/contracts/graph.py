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
from loopdiscovery.syntax.decoding import text_if_any
from loopdiscovery.syntax.marked_block import with_block

# What a file that `graph` wrote holds, by its suffix. One that only looks like it does not hold as a contract.
_MARKS = {
    **dict.fromkeys(("mmd", "mermaid", "md", "dot", "gv"), SIGNATURE),
    "graphml": 'attr.name="schemaVersion"',
    "json": '\n  "alwaysLoaded": ',
    "txt": " entry point",
}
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
    return None if saved == with_block(saved, current) else Reason("check.graph-outdated", command=_command(contract))


def pin(survey: Survey) -> Iterator[Graph]:
    for path in survey.snapshot.files:
        mark = _MARKS.get(path.rpartition(".")[2].lower())
        if mark and mark in text_if_any(survey.snapshot.read_bytes(path)):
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
