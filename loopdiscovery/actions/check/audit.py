"""One snapshot held to its own settings, before any baseline or base is taken into account."""

from dataclasses import dataclass
from datetime import UTC, date, datetime

from loopdiscovery.actions.check.contracts.graph import DrawGraph
from loopdiscovery.actions.check.contracts.registry import judge_contract
from loopdiscovery.actions.check.stale_settings import stale_settings
from loopdiscovery.actions.check.suppressions import Waiver, faulty_waivers, read_waivers
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.check import ContractResult
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.stores.baseline import Accepted


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    survey: Survey
    baseline: list[tuple[Accepted, int]]
    contracts: list[ContractResult]
    waivers: list[Waiver]
    findings: list[Finding]  # the suppressed ones too
    today: date


def audit(survey: Survey, baseline: list[tuple[Accepted, int]], draw: DrawGraph) -> Audit:
    today = datetime.now(UTC).date()
    contracts = [judge_contract(contract, survey, draw) for contract in survey.settings.contracts.all]
    broken = (
        new_finding(
            FindingRule.BROKEN_CONTRACT,
            one.path,
            one.line,
            one.title,
            Reason("check.about", subject=one.title, problem=one.problem),
        )
        for one in contracts
        if not one.holds
    )
    waivers = read_waivers(survey)
    findings = [*survey.findings, *broken, *stale_settings(survey), *faulty_waivers(survey.findings, waivers, today)]
    return Audit(survey=survey, baseline=baseline, contracts=contracts, waivers=waivers, findings=findings, today=today)
