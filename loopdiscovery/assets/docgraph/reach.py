"""What agents can reach, going outward from the files that their hosts load. No other doc is opened."""

from collections.abc import Mapping

from msgspec import Struct

from loopdiscovery.assets.docgraph.reader import DocReader
from loopdiscovery.assets.inventory.records import Guide, Inventory
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.graph import BrokenLink, Edge, EdgeKind, LinkProblem
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, EvidenceState

_DOUBT = {kind: rank for rank, kind in enumerate(EdgeKind)}  # the kinds are listed surest first
_NOT_TEXT = (AssetKind.HOOK, AssetKind.GATE, AssetKind.MCP, AssetKind.AUTOMATION)


class ReachedDoc(Struct, frozen=True, kw_only=True):
    path: str
    start: Guide  # the entry point that `route` leaves from
    route: tuple[Edge, ...]  # a shortest one; empty for an entry point
    edges: tuple[Edge, ...]  # its references that resolve
    broken: tuple[BrokenLink, ...]  # without links to Git-ignored files, which an agent may well find on disk

    @property
    def depth(self) -> int:
        return len(self.route)

    @property
    def by(self) -> EdgeKind | None:
        """The least sure kind of step on the route, or None for an entry point."""
        return max((edge.kind for edge in self.route), key=_DOUBT.__getitem__, default=None)


class Reach(Struct, frozen=True):
    docs: Mapping[str, ReachedDoc]  # nearest first
    routes: Mapping[str, tuple[Edge, ...]]  # to every doc, file and folder that is reached

    @property
    def broken(self) -> list[BrokenLink]:
        return [link for doc in self.docs.values() for link in doc.broken]


def crawl(reader: DocReader) -> Reach:
    """Of routes equally short, the one of surer steps wins, then the one from a file that is always loaded."""
    routes: dict[str, tuple[Edge, ...]] = {path: () for path, guide in reader.guides.items() if not guide.imported_by}
    docs: dict[str, ReachedDoc] = {}

    def doubt(route: tuple[Edge, ...]) -> tuple[object, ...]:
        start = reader.guides[route[0].source]
        return max(_DOUBT[edge.kind] for edge in route), not start.always_for, start.kind != AssetKind.RULE, route

    frontier = sorted(routes)
    while frontier:
        onward = []
        for path in frontier:
            route = routes[path]
            found = reader.references(path)
            if reader.is_doc(path) or path in reader.guides:
                docs[path] = ReachedDoc(
                    path=path,
                    start=reader.guides[route[0].source if route else path],
                    route=route,
                    edges=found.edges,
                    broken=tuple(link for link in found.broken if link.problem is not LinkProblem.IGNORED),
                )
            onward += [(*route, edge) for edge in found.edges if edge.target not in routes]
        best = {route[-1].target: route for route in sorted(onward, key=doubt, reverse=True)}  # the last one stays
        frontier = sorted(best)
        routes |= best
    return Reach(docs, routes)


def note_linked_assets(inventory: Inventory, reader: DocReader) -> tuple[Asset, ...]:
    """Add to the reason of each asset that is only `present` that a wired Rule points at it. It stays `present`."""
    rules = sorted(
        (guide for guide in inventory.guides if guide.kind is AssetKind.RULE),
        key=lambda guide: (not guide.always_for, guide.path),
    )
    edges = [edge for rule in rules for edge in reader.references(rule.path).edges]
    first_to = {edge.target: index for index, edge in reversed(list(enumerate(edges)))}

    def noted(asset: Asset) -> Asset:
        if asset.configured is not EvidenceState.PRESENT or asset.kind in _NOT_TEXT:
            return asset
        targets = (asset.path, asset.path.removesuffix("/SKILL.md"))
        if not (found := [first_to[target] for target in targets if target in first_to]):
            return asset
        edge = edges[min(found)]
        code = "inventory.only-mentioned" if edge.kind is EdgeKind.MENTION else "inventory.only-linked"
        return replace(asset, reason=Reason(code, place=Place(edge.source, edge.line), why=asset.reason))

    return tuple(map(noted, inventory.assets))
