"""The inventory as each agent host sees it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.graph import HostLoad
from loopdiscovery.model.words import AssetKind, EvidenceState, Origin

_NO_HOST = "Outside any host"


@dataclass(frozen=True, slots=True)
class Entry:
    """An asset, with its state for one host."""

    asset: Asset
    state: EvidenceState
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class HostAssets:
    name: str
    entries: tuple[Entry, ...]  # those that are not wired come first
    wired: Mapping[AssetKind, int]
    load: HostLoad | None


def is_in_use_here(asset: Asset) -> bool:
    return asset.origin in (Origin.PROJECT, Origin.LOCAL)


def by_host(assets: Iterable[Asset], loads: Iterable[HostLoad]) -> tuple[HostAssets, ...]:
    entries: dict[str, list[Entry]] = defaultdict(list)
    for asset in filter(is_in_use_here, assets):
        for host, state in (asset.hosts or {_NO_HOST: asset.configured}).items():
            entries[host].append(Entry(asset, state, asset.host_reasons.get(host, asset.reason)))
    load_of = {load.host: load for load in loads}
    hosts = sorted(entries, key=lambda host: (host == _NO_HOST, -_wired(entries[host]).total(), host))
    return tuple(
        HostAssets(
            name=HOSTS[host].name if host in HOSTS else host,
            entries=tuple(sorted(entries[host], key=_reading_order)),
            wired=_wired(entries[host]),
            load=load_of.get(host),
        )
        for host in hosts
    )


def _wired(entries: Sequence[Entry]) -> Counter[AssetKind]:
    return Counter(entry.asset.kind for entry in entries if entry.state is EvidenceState.WIRED)


def _reading_order(entry: Entry) -> tuple[bool, int, str, int]:
    asset = entry.asset
    return entry.state is EvidenceState.WIRED, list(AssetKind).index(asset.kind), asset.path, asset.line
