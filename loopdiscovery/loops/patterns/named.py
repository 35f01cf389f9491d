"""Signals in which a review or another system names the pattern."""

from collections import defaultdict
from collections.abc import Sequence

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import FEWEST_EPISODES, Pattern, PatternMatch, distinct
from loopdiscovery.model.candidates import CandidateAsset, ClaimType
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Decision, Provenance
from loopdiscovery.sources.episodes.clusters import Cluster, Match, cluster_signals
from loopdiscovery.sources.episodes.proposals import loop_id, readable_signature
from loopdiscovery.sources.sessions.episode import AssetRef, Episode, FieldCoverage, Signal, SignalKind
from loopdiscovery.syntax.plain_text import did_you_mean, shorten
from loopdiscovery.syntax.redaction import redact

_REVIEWED = (Provenance.AI_REVIEWED, Provenance.PERSON_REVIEWED)


def named_matches(patterns: Sequence[Pattern], seen: AllEvidence) -> list[tuple[Pattern, PatternMatch]]:
    """What the named signals support. A notice says why any of them was passed over."""
    by_name = {pattern.id.value: pattern for pattern in patterns}
    found, notices = [], []
    for name, naming in sorted(_episodes_by_name(seen).items()):
        pattern = by_name.get(name)
        if pattern is None:
            notices.append(Reason("pattern.unknown", name=shorten(redact(name), 50), guess=did_you_mean(name, by_name)))
            continue
        for cluster in cluster_signals(naming):
            objections = {match.episode.id: _objection(pattern, match) for match in cluster.matches}
            notices += [Reason("pattern.passed-over", name=name, why=why) for why in objections.values() if why]
            matches = tuple(match for match in cluster.matches if not objections[match.episode.id])
            # A readiness claim is about the state of an asset, which one task can show.
            if len(matches) >= (1 if pattern.claim is ClaimType.READINESS else FEWEST_EPISODES):
                found.append((pattern, _detection(pattern, replace(cluster, matches=matches), seen)))
    seen.inquiry.notices += dict.fromkeys(notices)
    return found


def declared_asset(matches: Sequence[Match], seen: AllEvidence) -> tuple[Owner | None, CandidateAsset | None]:
    """The asset that the newest signal names, with the references that all of them give for it."""
    named = [match.signal.asset for match in matches if match.signal.asset]
    if not named:
        return None, None
    last = named[-1]
    named = [one for one in named if one.ref == last.ref]

    def refs(field: str) -> tuple[str, ...]:
        return distinct(redact(ref) for one in named for ref in getattr(one, field))

    owner = _in_repository(last, seen)
    return owner, CandidateAsset(
        kind=(owner or last).kind.label,
        ref=owner.path if owner else redact(last.ref),
        scope=redact(last.scope),
        current_truth_refs=refs("current_truth_refs"),
        required_step_refs=refs("required_step_refs"),
        update_evidence_refs=refs("update_evidence_refs"),
        outcome_evidence_refs=refs("outcome_evidence_refs"),
    )


def _in_repository(reference: AssetRef, seen: AllEvidence) -> Owner | None:
    for asset in seen.survey.assets:
        if reference.ref in (asset.path, *asset.aliases) or (reference.ref, reference.kind) == (asset.name, asset.kind):
            return Owner(asset.kind, asset.path, asset.line)
    return Owner(reference.kind, reference.ref) if seen.survey.snapshot.is_file(reference.ref) else None


def _name(signal: Signal) -> str:
    return (signal.pattern or "").strip().lower().replace("_", "-")


def _episodes_by_name(seen: AllEvidence) -> dict[str, list[Episode]]:
    """Each with only its signals that name that pattern. A review names one on a loop, and so on its matches."""
    reviewed = defaultdict(list)
    for match in (match for dossier in seen.dossiers for match in dossier.matches):
        reviewed[match.episode.id].append(match.signal)
    naming = defaultdict(list)
    for episode in seen.episodes:
        signals = (*reviewed[episode.id], *episode.signals)
        for name in set(map(_name, signals)) - {""}:
            naming[name].append(replace(episode, signals=tuple(one for one in signals if _name(one) == name)))
    return naming


def _objection(pattern: Pattern, match: Match) -> Reason | None:
    signal = match.signal
    is_reviewed = signal.provenance in _REVIEWED
    if signal.kind is SignalKind.BLOCK and not signal.false_positive:
        return Reason("pattern.block-worked")
    if signal.coverage is FieldCoverage.UNAVAILABLE:
        return Reason("pattern.uncovered")
    if pattern.detect is None and not is_reviewed:
        return Reason("pattern.review-only")
    # A review of a loop gives no references, and vouches for the pattern itself.
    if pattern.need and (signal.asset or not is_reviewed) and not pattern.need(match):
        return Reason("pattern.needs", need=Reason(f"pattern.need-{pattern.id}"))
    return None


def _detection(pattern: Pattern, cluster: Cluster, seen: AllEvidence) -> PatternMatch:
    owner, asset = declared_asset(cluster.matches, seen)
    own_id = loop_id(cluster.kind, cluster.signature)
    shown_by = (
        one.loop for one in seen.dossiers for match in one.matches[:1] if _is_same(match.signal, cluster.signal)
    )
    loop = next(shown_by, None)
    signature = readable_signature(cluster)
    summary = loop.title if loop else cluster.summary or signature
    is_severe = cluster.kind is SignalKind.SEVERE_EVENT
    is_answered = loop is None or (loop.proposed_owner is not None and loop.decision is not Decision.COVERED)
    target = owner or (loop.current_owner if loop else None)
    return PatternMatch(
        signature=signature,
        behavior=Reason("pattern.in-tasks", what=summary, tasks=cluster.count),
        loop=loop.id if loop else own_id,
        matches=cluster.matches,
        about=owner,
        asset=asset,
        proposed=_fallback_owner(pattern, cluster, seen) if owner is None else None,
        intervention="" if is_answered else pattern.intervention(target),
        is_severe=is_severe,
    )


def _fallback_owner(pattern: Pattern, cluster: Cluster, seen: AllEvidence) -> Owner | None:
    """What is yet to be written down needs no asset to be named."""
    is_a_fact = pattern.claim is ClaimType.OPPORTUNITY and pattern.standing is Standing.LACKING
    return seen.workload.guidance.rule_file(cluster.host) if is_a_fact else None


def _is_same(one: Signal, other: Signal) -> bool:
    return loop_id(one.kind, one.signature) == loop_id(other.kind, other.signature)
