"""The graph of all of a repository's docs, or of the part that was asked for."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module

from loopdiscovery.assets.docgraph.always_loaded import always_loaded
from loopdiscovery.assets.docgraph.reach import Reach, crawl
from loopdiscovery.assets.docgraph.reader import DocReader, References
from loopdiscovery.assets.inventory.records import Inventory
from loopdiscovery.assets.references.docs import is_doc, is_specimen
from loopdiscovery.assets.references.suggestions import case_variant, likely_meant
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.graph import DocGraph, GraphNode, NodeKind, Route
from loopdiscovery.repo.paths import ancestors, is_within, join
from loopdiscovery.repo.snapshot import Snapshot

WORTH_SHARING = 800  # docs
_DOCS_IN_A_BATCH = 64


def build_doc_graph(
    snapshot: Snapshot,
    inventory: Inventory,
    *,
    start: str | None = None,
    depth: int | None = None,
    route: str | None = None,
    exclude: str | Iterable[str] = (),
) -> DocGraph:
    """`start` and `depth` cut out a part, and `exclude` takes `.gitignore` patterns. Reach is judged on the whole."""
    if depth is not None and depth < 0:
        raise LoopDiscoveryError(f"the depth is {depth}, but must be 0 or more.")
    origin, goal = (None if typed is None else _locate(snapshot, typed) for typed in (start, route))
    reader = DocReader(snapshot, inventory)
    reach = crawl(reader)
    docs = {path for path in snapshot.files if is_doc(path)} | reach.docs.keys()
    excluded = _matching(snapshot, [exclude] if isinstance(exclude, str) else exclude)
    excluded.update(filter(inventory.is_excluded, docs))
    sources = sorted(doc for doc in docs - excluded if is_within(doc, snapshot.subfolder))
    references = _read_all(reader, sources)
    from loopdiscovery.assets.docgraph.shape import find_cycles, find_hubs, neighbourhood

    edges = [edge for doc in sources for edge in references[doc].edges if edge.target not in excluded]
    edges = [edge for edge in edges if not inventory.is_excluded(edge.target)]
    paths = {*sources, *(edge.target for edge in edges)}
    if origin is not None or depth is not None:
        starts = [path for path in paths if _is_start(path, origin, reach)]
        steps = neighbourhood(edges, starts, depth)
        paths, sources = set(steps), [doc for doc in sources if doc in steps]
        edges = [edge for edge in edges if edge.source in paths and edge.target in paths]
    return DocGraph(
        nodes=tuple(_node(snapshot, path, path in docs, reach) for path in sorted(paths)),
        edges=tuple(edges),
        broken=tuple(link for doc in sources for link in references[doc].broken),
        unreachable=tuple(doc for doc in sources if doc not in reach.routes and not is_specimen(doc)),
        cycles=find_cycles(edges),
        hubs=find_hubs(edge for edge in edges if edge.target in docs),
        always_loaded=always_loaded(snapshot, inventory),
        route=None if goal is None else _route(goal, reach),
        skipped=snapshot.skipped,
    )


def _is_start(path: str, origin: str | None, reach: Reach) -> bool:
    return reach.routes.get(path) == () if origin is None else is_within(path, origin)


def _node(snapshot: Snapshot, path: str, is_a_doc: bool, reach: Reach) -> GraphNode:
    kind = NodeKind.DOC if is_a_doc else NodeKind.FILE if snapshot.is_file(path) else NodeKind.FOLDER
    route = reach.routes.get(path)
    return GraphNode(path=path, kind=kind, entry=route == (), depth=None if route is None else len(route))


def _route(goal: str, reach: Reach) -> Route:
    steps = reach.routes.get(goal)
    if steps is None:
        return Route(target=goal, start=None)
    start = reach.docs[steps[0].source if steps else goal].start
    return Route(target=goal, start=start.path, always_for=start.always_for, steps=steps)


def _matching(snapshot: Snapshot, patterns: Iterable[str]) -> set[str]:
    """The files that the patterns match, and their folders that match too."""
    if not (lines := "\n".join(patterns)):
        return set()
    from loopdiscovery.repo.ignores import Ignores

    ignores = Ignores(lambda path: lines if path == ".gitignore" else None)
    files = set(filter(ignores.match, snapshot.files))
    return files | {folder for file in files for folder in ancestors(file) if ignores.match(f"{folder}/")}


def _locate(snapshot: Snapshot, typed: str) -> str:
    """The real path for one that the user gave from the folder being read, from the root, or from where they are."""
    on_disk = os.path.relpath(os.path.realpath(typed), snapshot.root)
    for folder, path in ((snapshot.subfolder, typed), ("", typed), ("", on_disk)):
        joined = join(folder, path.replace(os.sep, "/"))
        if joined is not None and (real := snapshot.resolve(joined)) is not None:
            return real
    path = join(snapshot.subfolder, typed) or ""
    meant = path and (case_variant(snapshot, path) or likely_meant(snapshot, "", typed, path))
    remedy = f"Did you mean {meant}?" if meant else "Give a path from the repository's root."
    raise LoopDiscoveryError(f"{typed} is not among the repository's files. {remedy}")


def _read_all(reader: DocReader, docs: Sequence[str]) -> dict[str, References]:
    """Thousands of docs are read on several cores."""
    if len(docs) <= WORTH_SHARING:
        return {doc: reader.references(doc) for doc in docs}
    import pickle

    from loopdiscovery.repo.workers import results_of

    snapshot = reader.snapshot
    if snapshot.git:
        snapshot.git.close()  # so that each process opens a pipe of its own
    batches = [docs[start : start + _DOCS_IN_A_BATCH] for start in range(0, len(docs), _DOCS_IN_A_BATCH)]

    def read(number: int) -> bytes:
        """Pickled, so that a Reason stays one. A worker notes what it skips only in its own copy of the snapshot."""
        return pickle.dumps(([reader.references(doc) for doc in batches[number]], snapshot.skipped))

    found: list[References] = []
    load_networkx = partial(import_module, "networkx")  # it is slow to import, and needed next
    for batch in results_of(read, bytes, list(map(len, batches)), worth_sharing=WORTH_SHARING, meanwhile=load_networkx):
        references, skipped = pickle.loads(batch)
        found += references
        for file in skipped:
            snapshot.skip(file.path, file.reason)
    return dict(zip(docs, found, strict=True))
