"""The inventory as each agent host sees it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.graph import HostLoad
from loopdiscovery.model.words import AssetKind, EvidenceState, Origin

_NO_HOST = "Outside any host"
_MAY_LOAD = (EvidenceState.WIRED, EvidenceState.UNOBSERVED)
_CALLED_BY_NAME = (AssetKind.SKILL, AssetKind.COMMAND, AssetKind.AGENT, AssetKind.MCP)


@dataclass(frozen=True, slots=True)
class Entry:
    """An asset, with its state for one host."""

    asset: Asset
    state: EvidenceState
    reason: str


@dataclass(frozen=True, slots=True)
class Lack:
    """An asset that a host does not load, and the names of the hosts that do."""

    asset: Asset
    loaded_by: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class HostAssets:
    name: str
    is_host: bool
    lacks: tuple[Lack, ...]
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
            name=_name(host),
            is_host=host != _NO_HOST,
            lacks=_lacks(host, entries, load_of.get(host)) if host != _NO_HOST else (),
            entries=tuple(sorted(entries[host], key=_reading_order)),
            wired=_wired(entries[host]),
            load=load_of.get(host),
        )
        for host in hosts
    )


def _name(host: str) -> str:
    return HOSTS[host].name if host in HOSTS else host


def _lacks(host: str, entries: Mapping[str, Sequence[Entry]], load: HostLoad | None) -> tuple[Lack, ...]:
    own = {_identity(entry.asset) for entry in entries[host] if entry.state in _MAY_LOAD}
    imported = {file.path for file in load.files} if load else set()
    lacks: dict[object, Lack] = {}
    for other in sorted(entries.keys() - {host, _NO_HOST}):
        for entry in sorted(entries[other], key=_reading_order):
            identity = _identity(entry.asset)
            if entry.state is EvidenceState.WIRED and identity not in own and entry.asset.path not in imported:
                loaded_by = lacks.setdefault(identity, Lack(entry.asset, [])).loaded_by
                if _name(other) not in loaded_by:
                    loaded_by.append(_name(other))
    return tuple(lacks.values())


def _identity(asset: Asset) -> tuple[object, ...]:
    """A Skill that is copied into each host's folder is one Skill."""
    return (
        (asset.kind, asset.name) if asset.kind in _CALLED_BY_NAME else (asset.kind, asset.name, asset.path, asset.line)
    )


def _wired(entries: Sequence[Entry]) -> Counter[AssetKind]:
    return Counter(entry.asset.kind for entry in entries if entry.state is EvidenceState.WIRED)


def _reading_order(entry: Entry) -> tuple[bool, int, str, int]:
    asset = entry.asset
    return entry.state is EvidenceState.WIRED, list(AssetKind).index(asset.kind), asset.path, asset.line
