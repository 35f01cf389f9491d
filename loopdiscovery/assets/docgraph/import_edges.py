"""An `@path` in an agent's file as an edge of the graph, by the rules of the hosts that load that file."""

from loopdiscovery.assets.inventory.hosts.registry import IMPORT_STYLES
from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.assets.references.docs import is_doc, is_placeholder
from loopdiscovery.assets.references.imports import Import, ImportStyle, resolve_import
from loopdiscovery.assets.references.suggestions import as_written_in, case_variant, likely_meant
from loopdiscovery.model.graph import BrokenLink, Edge, EdgeKind, LinkProblem
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot


def follow_import(snapshot: Snapshot, guide: Guide, found: Import) -> Edge | BrokenLink | None:
    """None for what only looks like an import."""
    styles = [IMPORT_STYLES[host] for host in guide.hosts if host in IMPORT_STYLES]
    styles = [style for style in styles if style.is_kiro_form == found.is_kiro_form]
    is_expanded = bool(styles) and guide.kind is AssetKind.RULE
    if not is_expanded:
        styles = [ImportStyle(from_root=True)]  # a Skill's or command's `@path` may start from either place
    elif basename(guide.path) != "AGENTS.md":
        # That one host also tries the root does not excuse an import that the file's other hosts cannot load.
        styles = [style for style in styles if not style.from_root] or styles
    importers = (guide.path, *snapshot.aliases(guide.path))
    paths = (resolve_import(snapshot, importer, found, style) for importer in importers for style in styles)
    if path := next(filter(None, paths), None):
        is_loaded = is_expanded or guide.kind is not AssetKind.RULE
        return Edge(guide.path, path, found.line, EdgeKind.IMPORT if is_loaded else EdgeKind.MENTION)
    return _broken_import(snapshot, guide.path, found) if is_expanded else None


def _broken_import(snapshot: Snapshot, doc: str, found: Import) -> BrokenLink | None:
    path = join("" if found.is_kiro_form else parent(doc), found.path)
    if not path or found.is_outside or not found.looks_like_file or is_placeholder(found.path):
        return None
    # An ignored target is a personal file that each developer may add.
    if snapshot.exists(path) or path in snapshot.symlinks or snapshot.in_submodule(path) or snapshot.is_ignored(path):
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
        reason=Reason("link.import-missing", path=path),
        suggestion=as_written_in("" if found.is_kiro_form else doc, meant, found.path) if meant else "",
    )
