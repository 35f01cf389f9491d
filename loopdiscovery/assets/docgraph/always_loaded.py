"""How much text each host loads on every task, against its limits."""

from collections.abc import Callable, Iterator

from loopdiscovery.assets.inventory.hosts.host import TextLimit
from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.assets.inventory.records import Guide, Inventory
from loopdiscovery.model.graph import HostLoad, LoadedFile, LoadLimit
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import is_within
from loopdiscovery.repo.snapshot import Snapshot

_MEASURES: dict[str, Callable[[str], int]] = {
    "bytes": lambda text: len(text.encode()),
    "characters": len,
    "lines": lambda text: text.count("\n") + (text[-1:] not in ("", "\n")),
}


def always_loaded(snapshot: Snapshot, inventory: Inventory) -> tuple[HostLoad, ...]:
    hosts = sorted({host for guide in inventory.guides for host in guide.always_for})
    return tuple(
        _load_of(snapshot, host, [guide for guide in inventory.guides if host in guide.hosts]) for host in hosts
    )


def limits_of(snapshot: Snapshot, host: str, guides: list[Guide]) -> tuple[LoadLimit, ...]:
    """How near these guides come to each of the host's limits."""
    files, rules = _files(snapshot, host, guides), [guide for guide in guides if guide.kind is AssetKind.RULE]
    return tuple(_against(snapshot, limit, files, rules) for limit in HOSTS[host].limits if files)


def _files(snapshot: Snapshot, host: str, guides: list[Guide]) -> tuple[LoadedFile, ...]:
    return tuple(
        LoadedFile(path=path, bytes=_size(snapshot, path, "bytes"), lines=_size(snapshot, path, "lines"))
        for path in sorted({guide.path for guide in guides if host in guide.always_for})
    )


def _load_of(snapshot: Snapshot, host: str, guides: list[Guide]) -> HostLoad:
    files = _files(snapshot, host, guides)
    listing = list(_skill_listing(snapshot, guides))
    return HostLoad(
        host=host,
        bytes=sum(file.bytes for file in files),
        lines=sum(file.lines for file in files),
        files=files,
        limits=limits_of(snapshot, host, guides),
        skills=len(listing),
        skill_bytes=sum(len(entry.encode()) for entry in listing),
    )


def _against(snapshot: Snapshot, limit: TextLimit, files: tuple[LoadedFile, ...], rules: list[Guide]) -> LoadLimit:
    """The file or chain that comes nearest to the limit."""
    if limit.applies_to == "chain":
        sizes = [(_size(snapshot, rule.path, limit.unit), rule.scope) for rule in rules]
        uses = [(sum(size for size, scope in sizes if is_within(rule.scope, scope)), rule.path) for rule in rules]
    else:
        uses = [(_size(snapshot, file.path, limit.unit), file.path) for file in files]
    used, path = max(uses, default=(0, files[0].path))
    chosen = snapshot.toml(limit.setting[0])[limit.setting[1]].text if limit.setting else ""
    allowed = int(chosen) if chosen.isdecimal() else limit.allowed
    return LoadLimit(
        applies_to=limit.applies_to,
        unit=limit.unit,
        allowed=allowed,
        used=used,
        path=path,
        enforced=limit.enforced,
        exceeded=used > allowed,
    )


def _size(snapshot: Snapshot, path: str, unit: str) -> int:
    return _MEASURES[unit](snapshot.text(path) or "")


def _skill_listing(snapshot: Snapshot, guides: list[Guide]) -> Iterator[str]:
    for guide in guides:
        is_skill = guide.kind is AssetKind.SKILL and not guide.imported_by
        front_matter = snapshot.markdown(guide.path).front_matter if is_skill else None
        if front_matter and not front_matter.fields["disable-model-invocation"].is_true:
            yield front_matter.fields["name"].text + front_matter.fields["description"].text
