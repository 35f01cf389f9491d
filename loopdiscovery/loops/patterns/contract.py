"""From a match and its loop to the published record."""

import re
from collections import Counter
from collections.abc import Iterable

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.pattern import FEWEST_EPISODES, Pattern, PatternMatch, asset_of, distinct
from loopdiscovery.model.candidates import Candidate, CurrentCost, PatternId, TaskFingerprint
from loopdiscovery.model.loops import Loop, Owner
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Confidence, Decision, Provenance, Role
from loopdiscovery.syntax.redaction import redact

_UNAVAILABLE = "unavailable"
_NO_ASSET = Owner(AssetKind.RULE, _UNAVAILABLE)
_MOST_REFS = 12
_LONGEST_SIGNATURE = 100
_WELL_SUPPORTED = 3
_ABOUT_CORRECTIONS = (PatternId.RECURRING_CORRECTION, PatternId.CORRECTION_NOT_PROMOTED)
# A claim is only as direct as the least direct thing that it rests on.
_LEAST_DIRECT_FIRST = (Provenance.SUPPLIED, Provenance.AI_REVIEWED, Provenance.PERSON_REVIEWED)
_FOR_CONFIDENCE = {Confidence.LOW: 0, Confidence.MEDIUM: 2, Confidence.HIGH: 4}


def candidates_of(matched: Iterable[tuple[Pattern, PatternMatch]], dossiers: list[Dossier]) -> tuple[Candidate, ...]:
    """The most pressing first. A loop that was reviewed away, or that will not return, supports none."""
    loops = {dossier.loop.id: dossier.loop for dossier in dossiers if dossier.loop.decision is not Decision.SKIP}
    candidates: dict[str, Candidate] = {}
    for pattern, found in matched:
        if loop := loops.get(found.loop):
            candidate = _candidate(pattern, found, loop)
            if candidate.id in candidates:
                candidate = _candidate(pattern, found._replace(signature=f"{loop.id} {loop.signature}"), loop)
            candidates[candidate.id] = candidate
    return tuple(sorted(candidates.values(), key=lambda candidate: (-candidate.priority_score, candidate.id)))


def _candidate(pattern: Pattern, found: PatternMatch, loop: Loop) -> Candidate:
    signature = re.sub(r"[^\w./]+", "-", found.signature.lower()).strip("-")[:_LONGEST_SIGNATURE] or loop.id
    about = found.about or loop.current_owner or loop.proposed_owner or found.proposed or _NO_ASSET
    confidence = confidence_in(pattern, found, loop.confidence)
    return Candidate(
        id=f"learning-loop:{pattern.id}:{signature}",
        pattern_id=pattern.id,
        claim_type=pattern.claim,
        provenance=provenance_of(found),
        source_episodes=tuple(match.episode.id for match in found.matches),
        task_fingerprint=_fingerprint(found),
        normalized_signature=signature,
        asset=found.asset or asset_of(about),
        observed_behavior=found.behavior,
        current_cost=_cost(pattern, found),
        candidate_causes=found.causes or (pattern.cause,),
        broken_stage=pattern.stage,
        recommended_owner=(loop.proposed_owner or found.proposed or loop.current_owner or about).kind.label,
        intervention=found.intervention or loop.action,
        primary_metric=pattern.metric,
        guardrails=tuple(Reason(f"pattern.guardrail-{name}") for name in pattern.guardrails),
        stop_or_revert=Reason(f"pattern.stop-{pattern.id}"),
        confidence=confidence,
        priority_score=min(100, loop.priority_score + _FOR_CONFIDENCE[confidence]),
        evidence_refs=_refs(found, loop),
        loop=loop.id,
    )


def provenance_of(found: PatternMatch) -> Provenance:
    given = {match.signal.provenance for match in found.matches}
    return found.provenance or next((one for one in _LEAST_DIRECT_FIRST if one in given), Provenance.DERIVED)


def confidence_in(pattern: Pattern, found: PatternMatch, without_episodes: Confidence) -> Confidence:
    count = len(found.matches)
    if found.confidence or not count:
        confidence = found.confidence or without_episodes
    elif count >= (FEWEST_EPISODES if pattern.id in _ABOUT_CORRECTIONS else _WELL_SUPPORTED):
        confidence = Confidence.HIGH
    else:
        confidence = Confidence.MEDIUM if count >= FEWEST_EPISODES else Confidence.LOW
    return Confidence.MEDIUM if found.infers_absence and confidence is Confidence.HIGH else confidence


def _fingerprint(found: PatternMatch) -> TaskFingerprint:
    """A family is never guessed: it is the one that all the episodes were given."""
    families = {match.episode.family for match in found.matches}
    areas = Counter(match.signal.signature.scope for match in found.matches)
    return TaskFingerprint(
        family=redact(families.pop() or _UNAVAILABLE) if len(families) == 1 else _UNAVAILABLE,
        repo_area=areas.most_common(1)[0][0] if areas else "repository",
    )


def _cost(pattern: Pattern, found: PatternMatch) -> CurrentCost:
    costs = [match.signal.cost for match in found.matches]
    known = {
        "toolCalls": [cost.tool_calls for cost in costs if cost.tool_calls is not None],
        "elapsedMs": [cost.active_ms for cost in costs if cost.active_ms is not None],
        "tokens": [cost.tokens for cost in costs if cost.tokens is not None],
        "userCorrections": [match.signal.count for match in found.matches if pattern.id in _ABOUT_CORRECTIONS]
        + [found.corrections] * bool(found.corrections),
    }
    return CurrentCost(
        episode_count=len(found.matches),
        tool_calls=sum(known["toolCalls"]),
        elapsed_ms=sum(known["elapsedMs"]),
        tokens=sum(known["tokens"]),
        user_corrections=sum(known["userCorrections"]),
        unavailable=tuple(name for name, values in known.items() if not values),
    )


def _refs(found: PatternMatch, loop: Loop) -> tuple[str, ...]:
    """Its own, then the loop's places and commits, then the newest episodes."""
    shown = (one for one in loop.evidence if one.path and one.role is Role.PRIMARY)
    places = [f"{one.path}:{one.line}" if one.line else one.path for one in shown]
    commits = [f"commit:{one.commit[:7]}" for one in loop.evidence if one.commit]
    episodes = [
        "#".join([f"episode:{match.episode.id}", *map(redact, match.signal.evidence_refs[:1])])
        for match in reversed(found.matches)
    ]
    return distinct([*found.refs, *places, *commits, *episodes])[:_MOST_REFS]
