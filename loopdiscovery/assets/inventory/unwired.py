"""`unwired-asset` findings. They fail a user's CI, so each must be certain, or be a warning."""

from collections.abc import Iterator

from loopdiscovery.assets.inventory.left_out import find_left_out
from loopdiscovery.assets.inventory.loading import Status
from loopdiscovery.assets.inventory.merge import Item, reason_of
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, FindingRule, Origin, Severity
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot

_SETTINGS_SUFFIXES = (".json", ".jsonc", ".toml", ".rules")
_NEED_A_HOST = (AssetKind.SKILL, AssetKind.AGENT)  # a mention of one that its host rejects does not mend it


def find_unwired(
    snapshot: Snapshot, items: list[Item], in_use: tuple[str, ...], guides: list[str], programs: list[str]
) -> list[Finding]:
    """`guides` and `programs` are the files that could still reach an asset by naming it."""
    findings: dict[str, Finding] = {}
    for item in _dead(items, in_use):
        found, loading = item.deciding, item.deciding.loading
        is_whole_file = not found.entry
        others = programs if item.path.endswith(_SETTINGS_SUFFIXES) else [*guides, *programs]
        is_misplaced = bool(loading.move_to) or not (found.spot.front_matter and found.kind in _NEED_A_HOST)
        if is_whole_file and is_misplaced and not loading.file_line and _is_named(snapshot, item.path, others):
            continue
        target = found.spot.path if is_whole_file or loading.file_line else found.name
        line = loading.file_line or found.line
        finding = new_finding(FindingRule.UNWIRED_ASSET, item.path, line, target, reason_of(found), loading.move_to)
        is_certain = not loading.warns and not _is_rescued(item, in_use)
        findings.setdefault(finding.id, finding if is_certain else replace(finding, severity=Severity.WARNING))
    return [*findings.values(), *find_left_out(snapshot, items)]


def _dead(items: list[Item], in_use: tuple[str, ...]) -> Iterator[Item]:
    for item in items:
        # Another host may tolerate a subagent, but whoever put it in this host's folder meant it for this host.
        is_for_its_host = item.deciding.kind is AssetKind.AGENT and bool(item.deciding.spot.front_matter)
        if (
            (item.status is Status.DEAD or (item.deciding.loading.warns and not item.deciding.spot.base))
            and item.origin is Origin.PROJECT
            and (is_for_its_host or not _is_rescued(item, in_use))
        ):
            yield item


def _is_rescued(item: Item, in_use: tuple[str, ...]) -> bool:
    loadings = (found.loading for host, found in item.by_host.items() if host in in_use)
    return any(loading.is_wired and not loading.warns for loading in loadings)


def _is_named(snapshot: Snapshot, path: str, others: list[str]) -> bool:
    is_common_name = basename(path).lower() == "skill.md" or path.endswith(_SETTINGS_SUFFIXES)
    name = f"{basename(parent(path))}/{basename(path)}" if is_common_name else basename(path)
    return any(name in (snapshot.text(other) or "") for other in others if other != path)
