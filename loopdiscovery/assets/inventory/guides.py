"""The prose that this project's agents load, with all that it imports."""

from collections.abc import Iterator

from msgspec import Struct

from loopdiscovery.assets.inventory.generated import generated_from
from loopdiscovery.assets.inventory.hosts.registry import IMPORT_STYLES, home_of
from loopdiscovery.assets.inventory.loading import Status
from loopdiscovery.assets.inventory.merge import Item
from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.assets.inventory.sighting import Sighting
from loopdiscovery.assets.references.imports import Import, find_imports, resolve_import
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.snapshot import Snapshot

PROSE_KINDS = (AssetKind.RULE, AssetKind.SKILL, AssetKind.COMMAND, AssetKind.AGENT)

_PROSE_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown", ".txt")
_DATA_SUFFIXES = (".toml", ".json", ".jsonc", ".yaml", ".yml", ".xml", ".roomodes")


class Imported(Struct, frozen=True):
    path: str
    place: Place
    start: Sighting  # the asset from which the chain of imports begins


def follow_imports(snapshot: Snapshot, sightings: list[Sighting]) -> list[Imported]:
    imports: dict[str, list[Import]] = {}
    return [each for found in sightings if _expands_imports(found) for each in _chain(snapshot, found, imports)]


def through_imports(sightings: list[Sighting], imported: list[Imported]) -> list[Sighting]:
    """An asset that a host would miss is wired all the same when one of that host's Rules imports it."""
    rules = {found.spot.real: found for found in sightings if found.kind is AssetKind.RULE and found.spot.is_ours}
    return [
        replace(
            rules[each.path],
            host=each.start.host,
            loading=replace(each.start.loading, reason=Reason("inventory.imported", place=each.place)),
        )
        for each in imported
        if each.path in rules
    ]


def list_guides(
    snapshot: Snapshot, items: list[Item], imported: list[Imported], in_use: tuple[str, ...]
) -> list[Guide]:
    guides: dict[str, Guide] = {}
    for item in items:
        is_prose = item.deciding.kind in PROSE_KINDS and not item.path.endswith(_DATA_SUFFIXES)
        loaders = [found for found in item.by_host.values() if found.loading.status >= Status.CONDITIONAL]
        is_loaded = item.status >= Status.CONDITIONAL or any(found.host in in_use for found in loaders)
        if is_prose and is_loaded and snapshot.is_file(item.path):
            loaders.sort(key=lambda found: found is not item.deciding)
            guides.setdefault(item.path, _guide(snapshot, item.path, loaders or [item.deciding]))
    for each in imported:
        guide = guides.get(each.path) or replace(_guide(snapshot, each.path, [each.start]), imported_by=each.place)
        host, is_always = each.start.host, each.start.loading.always and not each.start.spot.base
        guides[each.path] = replace(
            guide,
            hosts=tuple(dict.fromkeys([*guide.hosts, host])),
            always_for=tuple(dict.fromkeys([*guide.always_for, *([host] if is_always else [])])),
        )
    return [guides[path] for path in sorted(guides)]


def _guide(snapshot: Snapshot, path: str, loaders: list[Sighting]) -> Guide:
    return Guide(
        path=path,
        kind=loaders[0].kind,
        hosts=tuple(found.host for found in loaders if found.host),
        always_for=tuple(found.host for found in loaders if found.loading.always and not found.spot.base),
        scope=loaders[0].spot.base,
        globs=loaders[0].loading.globs,
        generated_from=generated_from(snapshot, path),
    )


def _expands_imports(found: Sighting) -> bool:
    if found.host not in IMPORT_STYLES or not found.loading.is_wired or found.entry:
        return False
    return found.kind is AssetKind.RULE or (
        found.kind in PROSE_KINDS and home_of(found.spot.path) == found.host and IMPORT_STYLES[found.host].in_all_prose
    )


def _chain(snapshot: Snapshot, start: Sighting, imports: dict[str, list[Import]]) -> Iterator[Imported]:
    seen, level = {start.spot.real}, [start.spot.real]
    for _ in range(IMPORT_STYLES[start.host].hops):
        importers, level = level, []
        for importer in importers:
            if importer not in imports:
                imports[importer] = find_imports(snapshot.markdown(importer))
            for found in imports[importer]:
                path = resolve_import(snapshot, importer, found, IMPORT_STYLES[start.host])
                if path and path not in seen and path.lower().endswith(_PROSE_SUFFIXES):
                    seen.add(path)
                    level.append(path)
                    yield Imported(path, Place(importer, found.line), start)
