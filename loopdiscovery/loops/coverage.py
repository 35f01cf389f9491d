"""A reason code for each area: what could be checked, and what the evidence did not allow."""

from collections.abc import Sequence

from loopdiscovery.episodes.episode import Episode
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.words import FindingRule, Recurrence
from loopdiscovery.survey import Survey

_DRIFT = {FindingRule.BROKEN_LINK, FindingRule.STALE_PATH, FindingRule.STALE_COMMAND, FindingRule.CONTRADICTION}


def reason_codes(survey: Survey, episodes: Sequence[Episode] = (), dossiers: Sequence[Dossier] = ()) -> dict[str, str]:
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
        "memoryGovernance": "not-evaluable-missing-memory-policy",
    }
