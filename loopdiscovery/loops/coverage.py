"""A reason code for each area: what could be checked, and what the evidence did not allow."""

from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.model.words import FindingRule, Recurrence

_DRIFT = {FindingRule.BROKEN_LINK, FindingRule.STALE_PATH, FindingRule.STALE_COMMAND, FindingRule.CONTRADICTION}


def reason_codes(seen: Observations) -> dict[str, str]:
    survey, episodes, dossiers = seen.survey, seen.episodes, seen.dossiers
    if any(finding.rule in _DRIFT for finding in survey.findings):
        freshness = "candidate-found"
    else:
        freshness = "checked-clean" if survey.inventory.guides else "not-evaluable-missing-freshness-evidence"
    has_events = any(episode.commands or episode.signals or episode.cost.tool_calls for episode in episodes)
    if any(dossier.loop.recurrence is Recurrence.OBSERVED for dossier in dossiers):
        patterns = "candidate-found"
    else:
        patterns = "insufficient-recurrence" if len(episodes) > 1 else "insufficient-episodes"
    return {
        "assetCoverage": "checked-clean" if survey.assets else "not-evaluable-missing-asset-inventory",
        "capture": "checked-clean" if has_events else "not-evaluable-missing-normalized-events",
        "patternDetection": patterns,
        "routing": "not-evaluable-missing-invocation-events",
        "freshness": freshness,
        "application": "not-evaluable-missing-application-events",
        "evolution": "not-evaluable-missing-update-evidence",
        "effectiveness": "pending-no-later-window",
        "memoryGovernance": seen.memory_governance,
    }
