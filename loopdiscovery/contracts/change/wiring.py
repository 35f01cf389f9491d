"""Assets that were wired and now only lie there. One snapshot cannot tell these from what is off on purpose."""

from collections.abc import Iterator
from dataclasses import replace

from loopdiscovery.contracts.change.moves import Moves
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.words import AssetKind, EvidenceState, FindingRule, Origin, Severity
from loopdiscovery.survey import Survey


def lost_wiring(base: Survey, head: Survey, moves: Moves) -> Iterator[Finding]:
    """For a Hook it is an error, since nothing else would show that it has stopped."""
    states: dict[tuple[str, str], bool] = {}
    for asset in base.assets:
        key = moves.path(asset.path) if asset.origin is Origin.PROJECT else asset.path, asset.name
        states[key] = states.get(key, True) and asset.configured is EvidenceState.WIRED
    reported = {finding.path for finding in head.findings if finding.rule is FindingRule.UNWIRED_ASSET}
    for asset in head.assets:
        is_idle = asset.configured is EvidenceState.PRESENT and asset.origin is Origin.PROJECT
        is_news = asset.kind is not AssetKind.SCRIPT and asset.path not in reported
        if is_idle and is_news and states.get((asset.path, asset.name)):
            message = f"it was wired before this change. {asset.reason[:1].upper()}{asset.reason[1:]}"
            finding = new_finding(FindingRule.UNWIRED_ASSET, asset.path, asset.line, asset.name, message)
            yield finding if asset.kind is AssetKind.HOOK else replace(finding, severity=Severity.WARNING)
