"""One causal chain is one loop: a match adds to the loop that it names, or is given one."""

from collections.abc import Iterable, Iterator

from loopdiscovery.loops.patterns.contract import confidence_in, provenance_of
from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import OPTIONAL_KINDS, Pattern, PatternMatch
from loopdiscovery.model.candidates import PatternId
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Confidence, EvidenceState, Recurrence, Role
from loopdiscovery.sources.observation import Observation, Occurred, Support, about
from loopdiscovery.sources.owners import edit_guard_owner, gate_owner

_MOST_EPISODES_SHOWN = 10


def observations_of(matched: Iterable[tuple[Pattern, PatternMatch]], seen: AllEvidence) -> Iterator[Observation]:
    known = {dossier.loop.id: dossier.statements for dossier in seen.dossiers}
    for pattern, found in matched:
        if found.loop not in known:
            known[found.loop] = ()
            yield from about(found.loop, _proposal(pattern, found, seen), *map(Occurred, found.matches))
        elif pattern.id is PatternId.ROUTED_BUT_NOT_APPLIED and known[found.loop]:
            yield Observation(found.loop, _lapses(found))


def _lapses(found: PatternMatch) -> Support:
    """A duty that agents are seen to skip is more pressing than one that they could skip."""
    note = Reason("pattern.skipped-it")
    cited = tuple(
        Evidence(role=Role.SUPPORTING, provenance=one.signal.provenance, episode=one.episode.id, note=note)
        for one in found.matches[-_MOST_EPISODES_SHOWN:]
    )
    return Support(cited, Reason("pattern.skipped-in", tasks=len(found.matches)), weight=4 * len(found.matches))


def _proposal(pattern: Pattern, found: PatternMatch, seen: AllEvidence) -> Proposal:
    survey, current = seen.survey, found.about
    current = current if current and survey.snapshot.exists(current.path) else None
    proposed = found.proposed or _enforcing_owner(pattern, current, seen) or current
    standing = pattern.standing if proposed else Standing.UNPROVEN
    is_open = standing is Standing.UNPROVEN
    asset = next((one for one in survey.assets if current and one.path == current.path), None)
    place = [Evidence(role=Role.SUPPORTING, path=current.path, line=current.line, note=pattern.id)] if current else []
    cited = (Evidence(role=Role.PRIMARY, provenance=provenance_of(found), note=ref) for ref in found.refs)
    proof = Reason("pattern.proof-of-metric" if proposed else "pattern.proof-of-file", metric=pattern.metric)
    return Proposal(
        title=found.behavior,
        standing=standing,
        why=Reason("loop.as-found", message=found.causes[0]) if found.causes else pattern.cause,
        fix=Reason("loop.as-found", message=found.intervention)
        if found.intervention
        else pattern.intervention(proposed),
        done_if=Reason("pattern.improves", metric=pattern.metric),
        current=current,
        proposed=None if is_open else proposed,
        harm=pattern.harm,
        weight=len(found.matches),
        confidence=confidence_in(pattern, found, Confidence.LOW),
        signature=found.signature,
        commands=found.matches[-1].signal.commands if found.matches else (),
        recurrence=_recurrence(pattern, found),
        configured=asset.configured if asset else EvidenceState.PRESENT if current else EvidenceState.MISSING,
        missing_proof=(proof,) if is_open else (),
        evidence=(*place, *(() if found.matches else cited)),
    )


def _enforcing_owner(pattern: Pattern, current: Owner | None, seen: AllEvidence) -> Owner | None:
    if pattern.id is not PatternId.WRONG_DURABLE_OWNER or (current and current.kind not in OPTIONAL_KINDS):
        return None
    return edit_guard_owner(seen.survey) or gate_owner(seen.survey)


def _recurrence(pattern: Pattern, found: PatternMatch) -> Recurrence:
    if found.is_severe:
        return Recurrence.COSTLY_SINGLE
    is_stated = pattern.id in (PatternId.UNVALIDATED_INTERVENTION, PatternId.WRONG_DURABLE_OWNER)
    return Recurrence.DECLARED if is_stated or found.corrections else Recurrence.ENTROPY_ONLY
