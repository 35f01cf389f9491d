"""One causal chain is one loop: a detection adds to the loop that it names, or is given one."""

from collections.abc import Iterable
from dataclasses import replace

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.owners import edit_guard_owner, gate_owner
from loopdiscovery.loops.patterns.contract import confidence_in, provenance_of
from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import FEWEST_EPISODES, OPTIONAL_KINDS, Detection, Pattern
from loopdiscovery.model.candidates import PatternId
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import Confidence, Decision, EvidenceState, Recurrence, Role

_MOST_EPISODES_SHOWN = 10
_MOST_FOR_EPISODES = 10


def joined(found: Iterable[tuple[Pattern, Detection]], seen: Observations) -> list[Dossier]:
    dossiers = list(seen.dossiers)
    places = {dossier.loop.id: at for at, dossier in enumerate(dossiers)}
    for pattern, detection in found:
        at = places.get(detection.loop)
        if at is None:
            places[detection.loop] = len(dossiers)
            dossiers.append(_own_loop(pattern, detection, seen))
        elif pattern.id is PatternId.ROUTED_BUT_NOT_APPLIED and dossiers[at].statements:
            dossiers[at] = _with_lapses(dossiers[at], detection)
    return dossiers


def _with_lapses(duty: Dossier, found: Detection) -> Dossier:
    """A duty that agents are seen to skip is more pressing than one that they could skip."""
    loop = duty.loop
    loop = replace(
        loop,
        gap=loop.gap if duty.is_settled or not loop.gap else f"{loop.gap}; skipped in {len(found.matches)} tasks",
        priority_score=loop.priority_score and min(100, loop.priority_score + _for_episodes(found)),
        evidence=(*loop.evidence, *_episodes(found, Role.SUPPORTING, "skipped it")),
    )
    return replace(duty, loop=loop)


def _own_loop(pattern: Pattern, found: Detection, seen: Observations) -> Dossier:
    survey, current = seen.survey, found.about
    current = current if current and survey.snapshot.exists(current.path) else None
    proposed = found.proposed or _enforcing_owner(pattern, current, seen) or current
    decision = (found.decision or pattern.decision) if proposed else Decision.NEEDS_EVIDENCE
    if proposed and decision is Decision.EXTEND and not survey.snapshot.is_file(proposed.path):
        decision = Decision.CREATE
    is_open = decision is Decision.NEEDS_EVIDENCE
    asset = next((one for one in survey.assets if current and one.path == current.path), None)
    configured = asset.configured if asset else EvidenceState.PRESENT if current else EvidenceState.MISSING
    place = [Evidence(role=Role.SUPPORTING, path=current.path, line=current.line, note=pattern.id)] if current else []
    cited = (Evidence(role=Role.PRIMARY, provenance=provenance_of(found), note=ref) for ref in found.refs)
    loop = Loop(
        id=found.loop,
        title=found.behavior,
        signature=found.signature,
        commands=found.matches[-1].signal.commands if found.matches else (),
        recurrence=_recurrence(pattern, found),
        decision=decision,
        coverage=Coverage(configured),
        current_owner=current,
        proposed_owner=None if is_open else proposed,
        host=found.matches[-1].episode.host if found.matches else None,
        episode_count=len(found.matches) if seen.episodes else None,
        confidence=confidence_in(pattern, found, Confidence.LOW),
        priority_score=0 if is_open or not pattern.worth else pattern.worth + _for_episodes(found),
        gap=found.causes[0] if found.causes else pattern.cause,
        action=found.intervention or pattern.intervention.format(owner=proposed or "the asset that should hold it"),
        acceptance=f"comparable later tasks improve on {pattern.metric}",
        missing_proof=(_missing_proof(pattern, proposed),) if is_open else (),
        evidence=(*place, *_episodes(found, Role.PRIMARY, pattern.id), *(() if found.matches else cited)),
    )
    return Dossier(loop=loop, matches=found.matches)


def _enforcing_owner(pattern: Pattern, current: Owner | None, seen: Observations) -> Owner | None:
    if pattern.id is not PatternId.WRONG_DURABLE_OWNER or (current and current.kind not in OPTIONAL_KINDS):
        return None
    return edit_guard_owner(seen.survey) or gate_owner(seen.survey)


def _missing_proof(pattern: Pattern, owner: Owner | None) -> str:
    return f"{pattern.metric}, from tasks" if owner else "which file of the repository it concerns"


def _recurrence(pattern: Pattern, found: Detection) -> Recurrence:
    if len(found.matches) >= FEWEST_EPISODES:
        return Recurrence.OBSERVED
    if found.is_severe:
        return Recurrence.COSTLY_SINGLE
    is_stated = pattern.id in (PatternId.UNVALIDATED_INTERVENTION, PatternId.WRONG_DURABLE_OWNER)
    return Recurrence.DECLARED if is_stated or found.corrections else Recurrence.ENTROPY_ONLY


def _for_episodes(found: Detection) -> int:
    return min(_MOST_FOR_EPISODES, 2 * len(found.matches))


def _episodes(found: Detection, role: Role, note: str) -> list[Evidence]:
    shown = found.matches[-_MOST_EPISODES_SHOWN:]
    return [Evidence(role=role, provenance=one.signal.provenance, episode=one.episode.id, note=note) for one in shown]
