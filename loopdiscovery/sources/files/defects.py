"""Findings: one loop for each root cause. A duty that a finding undermines takes the repair in its own name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Confidence, EvidenceState, FindingRule, Recurrence, Role, Severity
from loopdiscovery.repo.paths import parent
from loopdiscovery.sources.files import cannot_fail
from loopdiscovery.sources.files.drift_groups import group_by_cause
from loopdiscovery.sources.files.untrue_guidance import mending
from loopdiscovery.sources.files.unwired_assets import making_it_load
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Case, Observation, about


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    duties = [case for case in inquiry.cases() if case.statements]
    yield from _untrue_guidance(inquiry, duties)
    yield from _wiring(inquiry.survey, duties)


def _untrue_guidance(inquiry: Inquiry, duties: list[Case]) -> Iterator[Observation]:
    survey, sound = inquiry.survey, list(duties)
    dead: dict[str, tuple[Proposal, list[Drift]]] = {}
    mend = partial(mending, knows_history=survey.removals is not None)
    for cause, drifts in group_by_cause(survey.drifts, survey.removals).items():
        repair = _owned(mend(drifts), cause, [drift.finding for drift in drifts], survey)
        hit = [duty for duty in sound if any(drift.undermines(duty.statements[0]) for drift in drifts)]
        for duty in hit:
            sound.remove(duty)
            yield from about(duty.key, _for_duty(repair, duty, hit), *(drift.finding for drift in drifts))
        key = short_id("entropy", cause)
        if not hit and repair.harm is Harm.DEAD_REFERENCE and key not in inquiry.skipped_keys:
            dead[key] = repair, drifts
        elif not hit:
            yield from about(key, repair, *(drift.finding for drift in drifts))
    # Dead paths are mended in one sitting, so the first of their loops speaks for them all.
    for at, (key, (repair, own)) in enumerate(dead.items()):
        drifts = own if at else [drift for _, each in dead.values() for drift in each]
        findings = [drift.finding for drift in drifts]
        whole = replace(repair, harm=Harm.SLIGHT) if at else _owned(mend(drifts), repair.signature, findings, survey)
        yield from about(key, whole, *findings)


def _for_duty(repair: Proposal, duty: Case, undermined: list[Case]) -> Proposal:
    """One of the duties that a repair mends takes the slot for all."""
    own = duty.proposal
    stated = [one for one in own.evidence if one.role is Role.PRIMARY]
    stated += (other.proposal.evidence[0] for other in undermined)
    return replace(
        repair,
        harm=Harm.MISLEADING if duty is undermined[0] and repair.asks_for_action else Harm.SLIGHT,
        weight=repair.weight + len(undermined),
        signature=own.signature,
        commands=own.commands,
        recurrence=Recurrence.DECLARED,
        evidence=(*stated, *repair.evidence),
    )


def _wiring(survey: Survey, duties: list[Case]) -> Iterator[Observation]:
    mended = (duty.proposal.proposed for duty in duties if duty.proposal.standing is Standing.AT_FAULT)
    handed_off = {(owner.path, owner.line) for owner in mended if owner}
    # A duty whose tool only rewrites has the same repair as the step that runs it.
    parts = (part for duty in duties if duty.verdict and duty.proposal.asks_for_action for part in duty.verdict.parts)
    leaves = (part.gate_leaf for part in parts if part.shortfall is Shortfall.NOT_COMPARED and part.gate_leaf)
    handed_off |= {(hop.path, hop.line) for leaf in leaves for hop in leaf.chain}
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in survey.findings:
        if (finding.path, finding.line) in handed_off:
            continue
        if finding.rule is FindingRule.GATE_CANNOT_FAIL:
            groups[cannot_fail.cause_of(finding)].append(finding)
        elif cannot_fail.is_rejected_workflow(finding):
            groups[f"rejected {finding.path}"].append(finding)
        elif finding.rule is FindingRule.UNWIRED_ASSET:
            # Assets of one kind in one host's folder, in whatever package, are nearly always dead for one reason.
            folder = re.sub(r"^[^.]*/(?=\.)", "", parent(finding.path.removesuffix("/SKILL.md")))
            groups[f"unwired {_kind(finding, survey)} in {folder or '.'}"].append(finding)
    for cause, findings in groups.items():
        if findings[0].rule is FindingRule.GATE_CANNOT_FAIL:
            repair = cannot_fail.making_it_fail(findings, survey)
        elif cannot_fail.is_rejected_workflow(findings[0]):
            repair = cannot_fail.making_it_load(findings[0])
        else:
            repair = making_it_load(findings, _kind(findings[0], survey), survey)
        yield from about(short_id("entropy", cause), _owned(repair, cause, findings, survey), *findings)


def _owned(repair: Proposal, cause: str, findings: list[Finding], survey: Survey) -> Proposal:
    """The file of the first finding owns the repair or, if that is generated, its source does."""
    first = findings[0]
    owner = Owner(_kind(first, survey), first.path, first.line)
    source = next((guide.generated_from for guide in survey.inventory.guides if guide.path == first.path), None)
    at_source = Reason(
        "defect.at-source" if source else "defect.at-unknown-source", fix=repair.fix, path=first.path, source=source
    )
    is_unwired = first.rule is FindingRule.UNWIRED_ASSET
    return replace(
        repair,
        signature=cause,
        fix=repair.fix if source is None else at_source,
        configured=EvidenceState.PRESENT if is_unwired else survey.configured(first.path),
        current=owner,
        proposed=_in_source(owner, source, first.target, survey) if source else owner,
        confidence=Confidence.HIGH if first.severity is Severity.ERROR or first.suggestion else Confidence.MEDIUM,
        evidence=tuple(Evidence(role=Role.PRIMARY, path=one.path, line=one.line, note=one.message) for one in findings),
    )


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
