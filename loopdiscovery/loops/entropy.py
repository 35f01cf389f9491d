"""Entropy-only loops: defects with no demand shown behind them, one loop for each root cause."""

from collections import defaultdict

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.words import AssetKind, Confidence, Decision, EvidenceState, FindingRule, Recurrence, Role
from loopdiscovery.survey import Survey

_REMEDIES = {
    FindingRule.GATE_CANNOT_FAIL: (60, "Let the failure fail the step", "a change that the check flags fails it"),
    FindingRule.UNWIRED_ASSET: (56, "Wire it, or delete it", "`loopdiscovery inventory` shows it as wired"),
}


def entropy_loops(survey: Survey, declared: list[Dossier]) -> list[Dossier]:
    """The declared loops, and a loop for each cause of findings that they do not already stand for."""
    owners = (dossier.loop.proposed_owner for dossier in declared)
    handed_off = {Place(owner.path, owner.line) for owner in owners if owner and owner.line}
    causes: dict[tuple[FindingRule, str], list[Finding]] = defaultdict(list)
    for finding in survey.findings:
        if finding.rule in _REMEDIES and Place(finding.path, finding.line) not in handed_off:
            causes[finding.rule, finding.path].append(finding)
    return [*declared, *(_dossier(findings, survey) for findings in causes.values())]


def _dossier(findings: list[Finding], survey: Survey) -> Dossier:
    first = findings[0]
    worth, action, acceptance = _REMEDIES[first.rule]
    asset = next((asset for asset in survey.assets if asset.path == first.path), None)
    owner = Owner(asset.kind if asset else AssetKind.GATE, first.path, first.line)
    loop = Loop(
        id=short_id(first.rule, first.path),
        title=first.message,
        signature=f"{first.rule} {first.target}",
        recurrence=Recurrence.ENTROPY_ONLY,
        decision=Decision.REPAIR,
        coverage=Coverage(asset.configured if asset else EvidenceState.PRESENT),
        current_owner=owner,
        proposed_owner=owner,
        confidence=Confidence.HIGH,
        priority_score=worth,
        action=action,
        acceptance=acceptance,
        evidence=tuple(Evidence(role=Role.PRIMARY, path=one.path, line=one.line, note=one.message) for one in findings),
    )
    return Dossier(loop=loop, findings=tuple(findings))
