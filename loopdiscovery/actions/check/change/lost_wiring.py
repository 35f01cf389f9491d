"""Assets that were wired and now only lie there. One snapshot cannot tell these from what is off on purpose."""

from collections import defaultdict
from collections.abc import Iterator

from loopdiscovery.actions.check.change.moves import Moves
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, EvidenceState, FindingRule, Origin, Severity


def lost_wiring(base: Survey, head: Survey, moves: Moves) -> Iterator[Finding]:
    """For a Hook it is an error, since nothing else would show that it has stopped."""
    before: dict[tuple[str, str], list[Asset]] = defaultdict(list)
    for asset in (asset for asset in base.assets if asset.origin is Origin.PROJECT):
        before[moves.path(asset.path), asset.name].append(asset)
    reported = {finding.path for finding in head.findings if finding.rule is FindingRule.UNWIRED_ASSET}
    for asset in head.assets:
        is_news = asset.origin is Origin.PROJECT and asset.kind is not AssetKind.SCRIPT and asset.path not in reported
        if is_news and (loss := _why_lost(asset, before[asset.path, asset.name], head.inventory.hosts)):
            host, cause = loss
            message = Reason("change.stops-loading", name=asset.name, host=host, cause=cause)
            finding = new_finding(FindingRule.UNWIRED_ASSET, asset.path, asset.line, asset.name, message)
            yield finding if asset.kind is AssetKind.HOOK else replace(finding, severity=Severity.WARNING)


def _why_lost(asset: Asset, forebears: list[Asset], hosts_in_use: tuple[str, ...]) -> tuple[str | None, str] | None:
    """The host in use that lost it, or None when all did, and the cause."""
    if not forebears or any(old.configured is not EvidenceState.WIRED for old in forebears):
        return None
    if asset.configured is EvidenceState.PRESENT:
        return None, asset.reason
    had_it = (host for host in hosts_in_use if all(old.hosts.get(host) is EvidenceState.WIRED for old in forebears))
    lost_for = next((host for host in had_it if asset.hosts.get(host) is EvidenceState.PRESENT), None)
    return (lost_for, asset.host_reasons[lost_for]) if lost_for else None
