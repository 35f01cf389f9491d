"""A reason code for each area: what could be checked, and what the evidence did not allow."""

from loopdiscovery.model.words import FindingRule
from loopdiscovery.survey import Survey

_DRIFT = {FindingRule.BROKEN_LINK, FindingRule.STALE_PATH, FindingRule.STALE_COMMAND, FindingRule.CONTRADICTION}


def reason_codes(survey: Survey) -> dict[str, str]:
    if any(finding.rule in _DRIFT for finding in survey.findings):
        freshness = "candidate-found"
    else:
        freshness = "checked-clean" if survey.inventory.guides else "not-evaluable-missing-freshness-evidence"
    return {
        "assetCoverage": "checked-clean" if survey.assets else "not-evaluable-missing-asset-inventory",
        "capture": "not-evaluable-missing-normalized-events",
        "patternDetection": "insufficient-episodes",
        "routing": "not-evaluable-missing-invocation-events",
        "freshness": freshness,
        "application": "not-evaluable-missing-application-events",
        "evolution": "not-evaluable-missing-update-evidence",
        "effectiveness": "pending-no-later-window",
        "memoryGovernance": "not-evaluable-missing-memory-policy",
    }
