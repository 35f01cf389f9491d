"""One doc's references, resolved. The parsed text is dropped at once, so memory does not grow with the docs."""

from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from loopdiscovery.assets.docgraph.import_edges import follow_import
from loopdiscovery.assets.inventory.records import Inventory
from loopdiscovery.assets.references.docs import is_doc
from loopdiscovery.assets.references.fragments import Fragments
from loopdiscovery.assets.references.imports import find_imports
from loopdiscovery.assets.references.links import DocLinks, kind_of
from loopdiscovery.assets.references.mentions import Mentions
from loopdiscovery.assets.references.sites import Sites
from loopdiscovery.model.graph import BrokenLink, Edge, EdgeKind
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.links import codes_if_linkless, find_pointers
from loopdiscovery.syntax.markdown import Markdown
from loopdiscovery.syntax.nested_fences import template_lines


class References(Struct, frozen=True):
    edges: tuple[Edge, ...] = ()
    broken: tuple[BrokenLink, ...] = ()


class DocReader:
    def __init__(self, snapshot: Snapshot, inventory: Inventory) -> None:
        self.guides = {guide.path: guide for guide in inventory.guides}
        self.snapshot = snapshot
        self._is_excluded = inventory.is_excluded
        self._sites = Sites(snapshot)
        self._fragments = Fragments(snapshot)
        self._mentions = Mentions(snapshot)
        # The copies of a guide share their Markdown.
        self._pointers_of_guide, self._imports = cache(find_pointers), cache(find_imports)
        self._read: dict[str, References] = {}

    def is_doc(self, path: str) -> bool:
        """Markdown, or a Rule without a suffix such as `.cursorrules`."""
        if (guide := self.guides.get(path)) and guide.kind is AssetKind.RULE and not guide.imported_by:
            return True
        return is_doc(path) and self.snapshot.is_file(path) and not self._is_excluded(path)

    def references(self, doc: str) -> References:
        if not self.is_doc(doc):
            return References()
        if doc not in self._read:
            found = list(dict.fromkeys(self._find(doc)))
            edges = (item for item in found if isinstance(item, Edge) and item.target not in (doc, ""))
            self._read[doc] = References(
                tuple(sorted(edges, key=lambda edge: (edge.line, edge.target, edge.kind))),
                tuple(sorted(item for item in found if isinstance(item, BrokenLink))),
            )
        return self._read[doc]

    def _find(self, doc: str) -> Iterator[Edge | BrokenLink]:
        guide = self.guides.get(doc)
        markdown = self.snapshot.markdown(doc) if guide else Markdown(self.snapshot.text(doc, keep=False) or "")
        if guide:
            yield from filter(None, (follow_import(self.snapshot, guide, found) for found in self._imports(markdown)))
        is_mdx = doc.lower().endswith(".mdx")
        if not is_mdx and self._points_nowhere(doc, markdown):
            return
        pointers = (self._pointers_of_guide if guide else find_pointers)(markdown, is_mdx=is_mdx)
        links = DocLinks(self.snapshot, self._sites, self._fragments, doc, markdown.text)
        templates = template_lines(markdown.text) if guide and pointers.links else ()
        for link in pointers.links:
            outcome = links.resolve(link)
            if outcome.path:
                yield Edge(doc, outcome.path, link.line, kind_of(link))
            if outcome.broken and link.line not in templates:
                if guide and self._sites.is_route_in_guide(doc, outcome.broken.target):
                    continue
                yield outcome.broken
        for code in pointers.codes:
            for path in self._mentions.paths(doc, code.text):
                yield Edge(doc, path, code.line, EdgeKind.MENTION)

    def _points_nowhere(self, doc: str, markdown: Markdown) -> bool:
        """True of most docs in a large repository, and far cheaper to learn than by parsing."""
        codes = codes_if_linkless(markdown)
        return codes is not None and not any(any(self._mentions.paths(doc, code)) for code in set(codes))
