"""A reason code for each area: what could be checked, and what the evidence did not allow."""

from collections.abc import Collection, Sequence

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.model.candidates import Candidate, PatternId, ReasonCode

_FRESHNESS = {PatternId.STALE_OR_CONFLICTING_ASSET, PatternId.DUPLICATION_OR_CONTRADICTION}
_EVOLUTION = {
    PatternId.ASSET_UPDATED_NOT_REEXERCISED,
    PatternId.CORRECTION_NOT_PROMOTED,
    PatternId.CONTEXT_OR_SKILL_REGRESSION,
}


def reason_codes(seen: AllEvidence, candidates: Sequence[Candidate]) -> dict[str, str]:
    found = {candidate.pattern_id for candidate in candidates}
    tasks = (episode for episode in seen.episodes if not episode.is_pull_request)
    has_events = any(episode.commands or episode.signals or episode.cost.tool_calls for episode in tasks)
    has_result = any(one.has_result for one in seen.interventions)
    codes = {
        "assetCoverage": ReasonCode.CHECKED_CLEAN if seen.survey.assets else ReasonCode.NO_INVENTORY,
        "capture": ReasonCode.CHECKED_CLEAN if has_events else ReasonCode.NO_EVENTS,
        "patternDetection": _pattern_detection(seen, candidates),
        "routing": _routing(seen, found),
        "freshness": _freshness(seen, found),
        "application": _application(seen, found),
        "evolution": _evolution(seen, found),
        "effectiveness": ReasonCode.RESULT_OBSERVED if has_result else ReasonCode.PENDING,
        # The memory store brings its own policy (decay, superseding, no secrets), so its notes can be judged.
        "memoryGovernance": ReasonCode.CHECKED_CLEAN if seen.inquiry.has_notes else ReasonCode.NO_MEMORY_POLICY,
    }
    return {area: code.value for area, code in codes.items()}


def _pattern_detection(seen: AllEvidence, candidates: Sequence[Candidate]) -> ReasonCode:
    """This area is about tasks. What the files alone show is reported under freshness."""
    if any(candidate.source_episodes for candidate in candidates):
        return ReasonCode.CANDIDATE_FOUND
    return ReasonCode.INSUFFICIENT_RECURRENCE if len(seen.episodes) > 1 else ReasonCode.INSUFFICIENT_EPISODES


def _routing(seen: AllEvidence, found: Collection[PatternId]) -> ReasonCode:
    if PatternId.PRESENT_BUT_NOT_ROUTED in found:
        return ReasonCode.CANDIDATE_FOUND
    if not seen.episodes:
        return ReasonCode.NO_INVOCATIONS
    from loopdiscovery.loops.patterns import not_routed  # only a run with episodes pays for it

    return ReasonCode.CHECKED_CLEAN if not_routed.can_run(seen) else ReasonCode.NO_INVOCATIONS


def _application(seen: AllEvidence, found: Collection[PatternId]) -> ReasonCode:
    if PatternId.ROUTED_BUT_NOT_APPLIED in found:
        return ReasonCode.CANDIDATE_FOUND
    if not seen.episodes:
        return ReasonCode.NO_APPLICATION
    from loopdiscovery.loops.patterns import not_applied

    return ReasonCode.CHECKED_CLEAN if not_applied.can_run(seen) else ReasonCode.NO_APPLICATION


def _freshness(seen: AllEvidence, found: Collection[PatternId]) -> ReasonCode:
    if not _FRESHNESS.isdisjoint(found):
        return ReasonCode.CANDIDATE_FOUND
    return ReasonCode.CHECKED_CLEAN if seen.survey.inventory.guides else ReasonCode.NO_FRESHNESS


def _evolution(seen: AllEvidence, found: Collection[PatternId]) -> ReasonCode:
    if not _EVOLUTION.isdisjoint(found):
        return ReasonCode.CANDIDATE_FOUND
    has_later_window = [one.has_result for one in seen.interventions]
    if seen.episodes:
        from loopdiscovery.loops.patterns import not_reexercised

        has_later_window += not_reexercised.later_windows(seen)
    if not has_later_window:
        return ReasonCode.NO_UPDATES
    return ReasonCode.RESULT_OBSERVED if any(has_later_window) else ReasonCode.PENDING
