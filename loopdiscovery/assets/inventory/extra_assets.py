"""Assets that the settings name, in places where no host looks by itself."""

from collections.abc import Iterator

from loopdiscovery.assets.inventory.finders import is_about_folder, skill_name
from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import wired
from loopdiscovery.assets.inventory.sighting import Sighting
from loopdiscovery.assets.references.docs import is_doc
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Origin
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.settings.records import ExtraAsset, Settings, covers
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.plain_text import did_you_mean


def as_settings_say(layout: Layout, sightings: list[Sighting], settings: Settings) -> list[Sighting]:
    """Add the extra assets, in place of what was only guessed about their files, and drop what is excluded."""
    for wanted in settings.contracts.wired:
        _require_known(wanted.hosts, wanted.place)
    for size in settings.contracts.size:
        _require_known((size.host,) if size.host else (), size.place)
    supplied = [found for extra in settings.assets for found in _sightings(layout, extra)]
    paths = {found.spot.real for found in supplied}
    kept = (found for found in sightings if found.spot.real not in paths or (found.host and found.loading.is_wired))
    return [found for found in (*kept, *supplied) if not settings.excludes(found.spot.path)]


def files_of(snapshot: Snapshot, extra: ExtraAsset) -> list[str]:
    """A file that is named is taken as it is. A folder or a glob gives the files that look like the kind."""
    if snapshot.is_file(extra.path):
        return [extra.path]
    paths = [path for path in snapshot.files if covers(extra.path, path)]
    if extra.kind == "skill":
        return [path for path in paths if basename(path) == "SKILL.md"] or list(filter(is_doc, paths))
    is_prose_folder = extra.kind != "script" and snapshot.is_dir(extra.path)
    return list(filter(is_doc, paths)) if is_prose_folder else paths


def _sightings(layout: Layout, extra: ExtraAsset) -> Iterator[Sighting]:
    _require_known(extra.hosts, extra.place)
    kind = AssetKind(extra.kind)
    for path in files_of(layout.snapshot, extra):
        spot = Spot(layout, "", path, Origin.PROJECT)
        if path != extra.path and kind is not AssetKind.RULE and is_about_folder(spot):
            continue
        name = skill_name(spot) if basename(path) == "SKILL.md" else spot.stem
        found = Sighting(kind, spot, name, wired(Reason("inventory.supplied", place=extra.place)))
        by_host = wired(Reason("inventory.supplied-for-host", place=extra.place))
        yield from [replace(found, host=host, loading=by_host) for host in extra.hosts] or [found]


def _require_known(hosts: tuple[str, ...], place: Place) -> None:
    for host in hosts:
        if host not in HOSTS:
            remedy = did_you_mean(host, HOSTS) or f"Choose from {', '.join(HOSTS)}."
            raise LoopDiscoveryError(f"{place}: `{host}` is not a host. {remedy}")
