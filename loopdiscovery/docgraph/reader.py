"""One doc's references, resolved. The parsed text is dropped at once, so memory does not grow with the docs."""

from collections.abc import Iterator
from dataclasses import dataclass

from loopdiscovery.inventory.records import Guide, Inventory
from loopdiscovery.model.graph import BrokenLink, Edge, EdgeKind, LinkProblem
from loopdiscovery.model.words import AssetKind
from loopdiscovery.references.docs import is_doc, is_placeholder
from loopdiscovery.references.fragments import Fragments
from loopdiscovery.references.imports import IMPORT_HOPS, Import, find_imports, resolve_import
from loopdiscovery.references.links import DocLinks, kind_of
from loopdiscovery.references.mentions import Mentions
from loopdiscovery.references.sites import Sites
from loopdiscovery.references.suggestions import as_written_in, case_variant, likely_meant
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.links import find_pointers, glance
from loopdiscovery.syntax.markdown import Markdown
from loopdiscovery.syntax.templates import template_lines


@dataclass(frozen=True, slots=True)
class References:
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
        for found in find_imports(markdown) if guide else ():
            yield from self._import(self.guides[doc], found)
        is_mdx = doc.lower().endswith(".mdx")
        if not is_mdx and self._points_nowhere(doc, markdown):
            return
        pointers = find_pointers(markdown, is_mdx=is_mdx)
        links = DocLinks(self.snapshot, self._sites, self._fragments, doc, markdown.text)
        templates = template_lines(markdown.text) if guide and pointers.links else ()
        for link in pointers.links:
            outcome = links.resolve(link)
            if outcome.path:
                yield Edge(doc, outcome.path, link.line, kind_of(link))
            if outcome.broken and link.line not in templates:
                yield outcome.broken
        for code in pointers.codes:
            for path in self._mentions.paths(doc, code.text):
                yield Edge(doc, path, code.line, EdgeKind.MENTION)

    def _points_nowhere(self, doc: str, markdown: Markdown) -> bool:
        """True of most docs in a large repository, and far cheaper to learn than by parsing."""
        codes = glance(markdown)
        return codes is not None and not any(any(self._mentions.paths(doc, code)) for code in set(codes))

    def _import(self, guide: Guide, found: Import) -> Iterator[Edge | BrokenLink]:
        hosts = [host for host in guide.hosts if host in IMPORT_HOPS and found.is_kiro_form == (host == "kiro")]
        is_expanded = bool(hosts) and guide.kind is AssetKind.RULE
        # Cursor also tries the root, which must not excuse an import that Claude Code's own files get wrong.
        if "claude-code" in hosts and is_expanded and basename(guide.path) != "AGENTS.md":
            hosts = ["claude-code"]
        elif not is_expanded:
            hosts = ["cursor"]  # a Skill's or command's `@path` may start from either place
        importers = (guide.path, *self.snapshot.aliases(guide.path))
        paths = (resolve_import(self.snapshot, importer, found, host) for importer in importers for host in hosts)
        if path := next(filter(None, paths), None):
            is_loaded = is_expanded or guide.kind is not AssetKind.RULE
            yield Edge(guide.path, path, found.line, EdgeKind.IMPORT if is_loaded else EdgeKind.MENTION)
        elif is_expanded and (broken := self._broken_import(guide.path, found)):
            yield broken

    def _broken_import(self, doc: str, found: Import) -> BrokenLink | None:
        snapshot = self.snapshot
        path = join("" if found.is_kiro_form else parent(doc), found.path)
        if not path or found.is_outside or not found.looks_like_file or is_placeholder(found.path):
            return None
        # An ignored target is a personal file that each developer may add.
        if (
            snapshot.exists(path)
            or path in snapshot.symlinks
            or snapshot.in_submodule(path)
            or snapshot.is_ignored(path)
        ):
            return None
        variant = case_variant(snapshot, path)
        meant = variant or likely_meant(snapshot, doc, found.path, path)
        is_explicit = found.is_kiro_form or found.path.startswith(".") or is_doc(path)
        if path.endswith(".local.md") or not (is_explicit or meant or snapshot.is_dir(parent(path))):
            return None  # `@scope/package/index.js` is no import
        return BrokenLink(
            source=doc,
            line=found.line,
            target=found.target,
            kind=EdgeKind.IMPORT,
            problem=LinkProblem.CASE if variant else LinkProblem.MISSING,
            reason=f"the import loads nothing, as there is no {path}",
            suggestion=as_written_in("" if found.is_kiro_form else doc, meant, found.path) if meant else "",
        )
