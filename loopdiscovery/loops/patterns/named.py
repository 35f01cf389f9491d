"""Signals in which a review or another system names the pattern."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from loopdiscovery.loops.observed.clusters import Cluster, Match, cluster_signals
from loopdiscovery.loops.observed.ruling import loop_id, readable_signature
from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import FEWEST_EPISODES, Detection, Pattern, distinct
from loopdiscovery.model.candidates import CandidateAsset, ClaimType
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import Decision, Provenance
from loopdiscovery.sources.sessions.episode import AssetRef, FieldCoverage, Signal, SignalKind
from loopdiscovery.syntax.plain_text import counted, did_you_mean, shorten
from loopdiscovery.syntax.redaction import redact

_REVIEWED = (Provenance.AI_REVIEWED, Provenance.PERSON_REVIEWED)


def named_detections(
    patterns: Sequence[Pattern], seen: Observations
) -> tuple[list[tuple[Pattern, Detection]], list[str]]:
    """What the named signals support, and why any of them was passed over."""
    by_name = {pattern.id.value: pattern for pattern in patterns}
    found, notices = [], []
    for name in sorted({_name(signal) for episode in seen.episodes for signal in episode.signals} - {""}):
        pattern = by_name.get(name)
        if pattern is None:
            notices.append(f"no pattern is named `{shorten(redact(name), 50)}`. {did_you_mean(name, by_name)}".strip())
            continue
        for cluster in _clusters(name, seen):
            objections = {match.episode.id: _objection(pattern, match) for match in cluster.matches}
            notices += [f"passed over a `{name}` signal: {why}." for why in objections.values() if why]
            matches = tuple(match for match in cluster.matches if not objections[match.episode.id])
            # A readiness claim is about the state of an asset, which one task can show.
            if len(matches) >= (1 if pattern.claim is ClaimType.READINESS else FEWEST_EPISODES):
                found.append((pattern, _detection(pattern, replace(cluster, matches=matches), seen)))
    return found, list(distinct(notices))


def declared_asset(matches: Sequence[Match], seen: Observations) -> tuple[Owner | None, CandidateAsset | None]:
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


def _in_repository(reference: AssetRef, seen: Observations) -> Owner | None:
    for asset in seen.survey.assets:
        if reference.ref in (asset.path, *asset.aliases) or (reference.ref, reference.kind) == (asset.name, asset.kind):
            return Owner(asset.kind, asset.path, asset.line)
    return Owner(reference.kind, reference.ref) if seen.survey.snapshot.is_file(reference.ref) else None


def _name(signal: Signal) -> str:
    return (signal.pattern or "").strip().lower().replace("_", "-")


def _clusters(name: str, seen: Observations) -> Iterator[Cluster]:
    naming = [
        replace(episode, signals=tuple(signal for signal in episode.signals if _name(signal) == name))
        for episode in seen.episodes
    ]
    yield from cluster_signals(naming)


def _objection(pattern: Pattern, match: Match) -> str:
    signal = match.signal
    is_reviewed = signal.provenance in _REVIEWED
    if signal.kind is SignalKind.BLOCK and not signal.false_positive:
        return "a block is a control that worked, unless it is marked as a false positive"
    if signal.coverage is FieldCoverage.UNAVAILABLE:
        return "its coverage is `unavailable`"
    if pattern.detect is None and not is_reviewed:
        return "only a review can name that pattern"
    # A review of a loop gives no references, and vouches for the pattern itself.
    if pattern.need and (signal.asset or not is_reviewed) and not pattern.need.is_met(match):
        return f"it needs {pattern.need.words}"
    return ""


def _detection(pattern: Pattern, cluster: Cluster, seen: Observations) -> Detection:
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
    target = owner or (loop and loop.current_owner) or "the asset that should hold it"
    return Detection(
        signature=signature,
        behavior=f"{summary}, in {counted(cluster.count, 'task')}",
        loop=loop.id if loop else own_id,
        matches=cluster.matches,
        about=owner,
        asset=asset,
        proposed=_fallback_owner(pattern, cluster, seen) if owner is None else None,
        intervention="" if is_answered else pattern.intervention.format(owner=target),
        is_severe=is_severe,
    )


def _fallback_owner(pattern: Pattern, cluster: Cluster, seen: Observations) -> Owner | None:
    """What is yet to be written down needs no asset to be named."""
    is_a_fact = pattern.claim is ClaimType.OPPORTUNITY and pattern.decision is Decision.EXTEND
    return seen.scene.guidance.rule_file(cluster.host) if is_a_fact else None


def _is_same(one: Signal, other: Signal) -> bool:
    return loop_id(one.kind, one.signature) == loop_id(other.kind, other.signature)
