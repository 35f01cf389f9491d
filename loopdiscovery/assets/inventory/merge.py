"""From each host's sightings to assets. A file and its symlinks are one asset."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from loopdiscovery.assets.inventory.hosts.registry import HOSTS, home_of
from loopdiscovery.assets.inventory.loading import Status
from loopdiscovery.assets.inventory.sighting import NOT_OURS, Sighting
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState, Origin


class Item(Struct, frozen=True):
    """One asset, with what each host makes of it."""

    path: str  # the real file
    deciding: Sighting
    by_host: dict[str, Sighting]

    @property
    def origin(self) -> Origin:
        return self.deciding.spot.origin

    @property
    def status(self) -> Status:
        return self.deciding.loading.status if self.deciding.spot.is_ours else Status.OFF

    def asset(self) -> Asset:
        found = self.deciding
        return Asset(
            kind=found.kind,
            path=self.path,
            line=found.line,
            name=found.name,
            aliases=tuple(found.spot.snapshot.aliases(self.path)),
            configured=_state(self.status),
            reason=NOT_OURS.get(self.origin) or reason_of(found),
            hosts={host: _state(each.loading.status) for host, each in self.by_host.items()},
            host_reasons={host: reason_of(each) for host, each in self.by_host.items()},
            can_block=found.can_block,
            origin=self.origin,
        )


def reason_of(found: Sighting) -> Reason:
    does = found.loading.reason
    return Reason("inventory.by-host", host=HOSTS[found.host].name, does=does) if found.host else does


def merge(sightings: Iterable[Sighting]) -> list[Item]:
    groups: dict[tuple[str, AssetKind, str], list[Sighting]] = {}
    for found in sightings:
        groups.setdefault((found.spot.real, found.kind, found.entry), []).append(found)
    # What a host saw entry by entry is not also an asset as a whole file.
    itemised = {(path, kind) for path, kind, entry in groups if entry}
    items = (_item(key[0], group) for key, group in groups.items() if key[2] or key[:2] not in itemised)
    return sorted(items, key=lambda item: (item.path, item.deciding.line))


def hosts_in_use(items: Iterable[Item]) -> tuple[str, ...]:
    """Those that the project has files of their own for, most used first."""
    own = (
        host
        for item in items
        if item.origin is Origin.PROJECT
        for host, found in item.by_host.items()
        if home_of(found.spot.path) == host
    )
    return tuple(host for host, _ in Counter(own).most_common())


def _item(path: str, group: list[Sighting]) -> Item:
    hosted = [found for found in group if found.host and found.spot.is_ours]
    if not hosted:
        return Item(path, max(group, key=lambda found: (not found.spot.is_ours, found.loading.status)), {})
    by_host: dict[str, Sighting] = {}
    for found in hosted:
        by_host[found.host] = max(by_host.get(found.host, found), found, key=_standing)
    at_home = [found for found in hosted if home_of(found.spot.path) in (None, found.host)]
    if any(found.loading.status is Status.WIRED for found in hosted):  # under its key, so it was written for that host
        at_home = [found for found in at_home if found.loading.reason.code != "inventory.server-wrong-key"]
    return Item(path, max(at_home or hosted, key=_standing), by_host)


def _standing(found: Sighting) -> tuple[Status, bool, bool]:
    return found.loading.status, found.loading.always, home_of(found.spot.real) == found.host


def _state(status: Status) -> EvidenceState:
    return EvidenceState.WIRED if status is Status.WIRED else EvidenceState.PRESENT
