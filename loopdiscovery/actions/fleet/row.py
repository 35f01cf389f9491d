"""What one repository adds to a fleet."""

from collections.abc import Iterator

from loopdiscovery.actions.check.contracts.graph import DrawGraph
from loopdiscovery.actions.check.contracts.registry import judge_contract
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.rank import handoffs
from loopdiscovery.model.checks import Check
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.fleet import Fault, FleetRow
from loopdiscovery.model.loops import Loop
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import DutyType, Enforcement, FindingRule
from loopdiscovery.repo.settings.policy import Policy
from loopdiscovery.sources.observation import ToRun
from loopdiscovery.tools.classifier import Activity, classify

_KINDS_OF_CHECK = (Activity.TEST, Activity.LINT, Activity.FORMAT, Activity.TYPECHECK, Activity.GENERATE, Activity.LOCK)
_CANNOT_FAIL = (Shortfall.SWALLOWED, Shortfall.NOT_COMPARED)
_NEVER_RUN = (Shortfall.NOT_RUN, Shortfall.NOT_ON_CHANGE, Shortfall.UNWIRED)
_SAME_FAULT = {FindingRule.BROKEN_LINK: FindingRule.STALE_PATH}


def row_of(name: str, analysis: Analysis, policy: Policy | None, draw: DrawGraph) -> FleetRow:
    survey, checks = analysis.survey, analysis.checks(with_files=False)
    faults: dict[str, Fault] = {}
    for dossier in analysis.dossiers:
        for signature, title in _faults(dossier, survey) if dossier.loop.tier else ():
            faults.setdefault(signature, Fault(signature=signature, title=title, tier=dossier.loop.tier or 0))
    return FleetRow(
        name=name,
        commit=survey.snapshot.commit,
        handoffs=tuple(dossier.loop for dossier in handoffs(analysis.dossiers)),
        checks_held=sum(check.enforcement is Enforcement.ENFORCED for check in checks),
        checks_defined=len(checks),
        faults=tuple(faults.values()),
        breaches=tuple(_breaches(policy, survey, draw)) if policy and name not in policy.exempt else (),
    )


def _faults(dossier: Dossier, survey: Survey) -> Iterator[tuple[str, str]]:
    """Each with a signature and a title that hold no path."""
    loop, to_run = dossier.loop, dossier.case.all(ToRun)
    parts = to_run[0].parts if to_run else dossier.verdict.parts if dossier.verdict and not dossier.findings else ()
    if dossier.matches:
        yield loop.signature, loop.title
    elif to_run and survey.has_no_ci:
        yield "no-ci", Reason("fleet.no-ci")
    elif dossier.case.proposal.harm is Harm.CHORE:
        yield loop.signature, loop.title
    elif gaps := [part for part in parts if part.enforcement.is_gap]:
        for part in gaps:
            how = "cannot-fail" if part.shortfall in _CANNOT_FAIL else "never-runs"
            yield from _of_check(how if part.shortfall in (*_CANNOT_FAIL, *_NEVER_RUN) else "has-holes", part.activity)
    elif not dossier.findings and dossier.statements and dossier.statements[0].type is DutyType.PROTECTED_PATH:
        yield "unguarded-path", Reason("fleet.unguarded-path")
    else:
        for finding in dossier.findings:
            yield from _of_finding(finding, loop)


def _of_finding(finding: Finding, loop: Loop) -> Iterator[tuple[str, str]]:
    rule = _SAME_FAULT.get(finding.rule, finding.rule)
    if rule is FindingRule.GATE_CANNOT_FAIL:
        tool, *args = finding.target.split() or [""]
        yield from _of_check("cannot-fail", classify(tool, args).activity)
    elif rule is FindingRule.UNWIRED_ASSET and loop.current_owner:
        kind = loop.current_owner.kind
        yield f"{rule} {kind}", Reason("fleet.unwired", kind=kind.label)
    else:
        yield rule.value, Reason(f"fleet.rule-{rule}")


def _of_check(how: str, activity: Activity) -> Iterator[tuple[str, str]]:
    """Two checks of no known kind that never run have nothing in common, so they are not grouped."""
    if activity in _KINDS_OF_CHECK or how == "cannot-fail":
        kind = activity.value if activity in _KINDS_OF_CHECK else "other"
        yield f"{kind} check {how}", Reason(f"fleet.is-{how}", check=Reason(f"fleet.check-{kind}"))


def _breaches(policy: Policy, survey: Survey, draw: DrawGraph) -> Iterator[Reason]:
    for activity in policy.enforce:
        checks = [check for check in survey.checks(with_files=False) if check.activity == activity]
        if not any(_may_be_held(check, survey) for check in checks):
            code = "fleet.unenforced" if checks else "fleet.undefined"
            yield Reason(code, activity=activity, tools=tuple(dict.fromkeys(check.tool for check in checks)))
    for rule in policy.forbid:
        if found := [Place(finding.path, finding.line) for finding in survey.findings if finding.rule is rule]:
            yield Reason("fleet.forbidden", rule=rule, places=tuple(found))
    for contract in policy.contracts.all:
        if problem := judge_contract(contract, survey, draw).problem:
            yield Reason("fleet.contract", title=contract.title, problem=problem)


def _may_be_held(check: Check, survey: Survey) -> bool:
    """By CI, since anyone can skip a Git hook. What cannot be followed is not held against a repository."""
    hooks = {gate.path for gate in survey.gates.gates if gate.is_git_hook}
    is_in_ci = check.enforcement is not Enforcement.UNENFORCED and any(at.path not in hooks for at in check.held_by)
    return is_in_ci or check.enforcement is Enforcement.UNRESOLVED
