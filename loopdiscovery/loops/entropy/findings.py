"""Loops from findings: one for each root cause. A duty that a finding undermines takes the repair in its own name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.entropy.grouping import group_by_cause
from loopdiscovery.loops.entropy.repairs import Repair, cannot_fail_repair, drift_repair, unwired_repair
from loopdiscovery.loops.rank import MENDED_WITH_ANOTHER
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import (
    AssetKind,
    Confidence,
    Decision,
    EvidenceState,
    FindingRule,
    Recurrence,
    Role,
    Severity,
)
from loopdiscovery.repo.paths import parent

_DEMANDED = 4  # a duty sends agents to the dead reference


def entropy_loops(survey: Survey, declared: list[Dossier]) -> list[Dossier]:
    """The declared loops, and a loop for each cause of findings that they do not already stand for."""
    duties = list(declared)
    loose = []
    for key, drifts in group_by_cause(survey.drifts).items():
        repair = _dossier(key, [drift.finding for drift in drifts], drift_repair(drifts), survey)
        hit = [index for index, duty in enumerate(duties) if not duty.findings and _is_undermined(duty, drifts)]
        stated = [duties[index].loop.evidence[0] for index in hit]
        for index in hit:
            duties[index] = _as_repair(duties[index], repair, stated, takes_slot=index == hit[0])
        if not hit:
            loose.append(repair)
    return [*duties, *loose, *_wiring_loops(survey, duties)]


def _is_undermined(duty: Dossier, drifts: list[Drift]) -> bool:
    """A duty that its first statement still states soundly keeps its own decision."""
    return any(drift.undermines(statement) for statement in duty.statements[:1] for drift in drifts)


def _as_repair(duty: Dossier, repair: Dossier, stated: list[Evidence], *, takes_slot: bool) -> Dossier:
    """`stated` are all the duties that the repair mends. One of them takes the slot for all."""
    first = duty.statements[0]
    own = (evidence for evidence in duty.loop.evidence if evidence.role is Role.PRIMARY)
    loop = replace(
        repair.loop,
        id=duty.loop.id,
        signature=duty.loop.signature,
        commands=duty.loop.commands,
        recurrence=Recurrence.DECLARED,
        gap=f"the duty at {first.path}:{first.line} cannot be done as written: {repair.loop.gap}",
        priority_score=repair.loop.priority_score + _DEMANDED if takes_slot else MENDED_WITH_ANOTHER,
        evidence=tuple(dict.fromkeys((*own, *stated, *repair.loop.evidence))),
    )
    return replace(duty, loop=loop, findings=repair.findings, is_settled=False)


def _wiring_loops(survey: Survey, duties: list[Dossier]) -> Iterator[Dossier]:
    owners = (duty.loop.proposed_owner for duty in duties if duty.loop.decision is Decision.REPAIR)
    handed_off = {(owner.path, owner.line) for owner in owners if owner}
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in survey.findings:
        if (finding.path, finding.line) in handed_off:
            continue
        if finding.rule is FindingRule.GATE_CANNOT_FAIL:
            groups[f"{finding.rule} {finding.path}"].append(finding)
        elif finding.rule is FindingRule.UNWIRED_ASSET:
            # Assets of one kind in one host's folder, in whatever package, are nearly always dead for one reason.
            folder = re.sub(r"^[^.]*/(?=\.)", "", parent(finding.path.removesuffix("/SKILL.md")))
            groups[f"unwired {_kind(finding, survey)} in {folder or '.'}"].append(finding)
    for key, findings in groups.items():
        if findings[0].rule is FindingRule.GATE_CANNOT_FAIL:
            yield _dossier(key, findings, cannot_fail_repair(findings), survey)
        else:
            yield _dossier(key, findings, unwired_repair(findings, _kind(findings[0], survey)), survey)


def _dossier(key: str, findings: list[Finding], repair: Repair, survey: Survey) -> Dossier:
    first = findings[0]
    owner = Owner(_kind(first, survey), first.path, first.line)
    source = next((guide.generated_from for guide in survey.inventory.guides if guide.path == first.path), None)
    action = repair.action
    if source is not None:
        action += f". {first.path} is generated, so edit {source or 'its source'} and regenerate it"
    is_unwired = first.rule is FindingRule.UNWIRED_ASSET
    loop = Loop(
        id=short_id("entropy", key),
        title=repair.title,
        signature=key,
        recurrence=Recurrence.ENTROPY_ONLY,
        decision=Decision.REPAIR,
        coverage=Coverage(EvidenceState.PRESENT if is_unwired else survey.configured(first.path)),
        current_owner=owner,
        proposed_owner=_in_source(owner, source, first.target, survey) if source else owner,
        confidence=Confidence.HIGH if first.severity is Severity.ERROR or first.suggestion else Confidence.MEDIUM,
        priority_score=repair.worth,
        gap=repair.gap,
        action=action,
        acceptance=repair.acceptance,
        evidence=tuple(Evidence(role=Role.PRIMARY, path=one.path, line=one.line, note=one.message) for one in findings),
    )
    return Dossier(loop=loop, findings=tuple(findings))


def _kind(finding: Finding, survey: Survey) -> AssetKind:
    """That of the nearest asset above the finding in its file; for a linked doc, that of the asset that leads to it."""
    assets = [asset for asset in survey.inventory.assets if asset.path == finding.path]
    if assets:
        return min(assets, key=lambda asset: (asset.line > finding.line, abs(asset.line - finding.line))).kind
    if doc := survey.reach.docs.get(finding.path):
        return doc.start.kind
    return AssetKind.SKILL if finding.rule is FindingRule.STALE_PATH else AssetKind.GATE


def _in_source(owner: Owner, source: str, written: str, survey: Survey) -> Owner:
    snapshot = survey.snapshot
    for path in snapshot.files_under(source) if snapshot.is_dir(source) else [source]:
        above, found, _ = (snapshot.text(path) or "").partition(written)
        if found:
            return Owner(owner.kind, path, above.count("\n") + 1)
    return Owner(owner.kind, source)
