"""Reviews as signals on episodes, so that a reviewed loop is found and judged like any other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.reviews import Outcome, Review, Subject, WorkKind
from loopdiscovery.sources.episodes.clusters import Match
from loopdiscovery.sources.episodes.proposals import loop_id
from loopdiscovery.sources.episodes.wordings import Wording
from loopdiscovery.sources.sessions.episode import Episode, FieldCoverage, Signal, SignalKind, Signature
from loopdiscovery.syntax.redaction import redact


def reference(review: Review) -> str:
    """Among a signal's evidence, it names the review that gave or changed the signal."""
    return f"review:{review.id}"


def with_reviewed_signals(
    episodes: Iterable[Episode], reviews: Sequence[Review], wordings: Mapping[str, Wording]
) -> tuple[Episode, ...]:
    added = defaultdict(list)
    for review in reviews:
        if review.name and review.decision is not Outcome.REJECT and (wording := wordings.get(review.id)):
            for task in wording.by_task.keys() - review.excluded:
                added[task].append(_confirmed(review, wording, task))
    wrong = {
        (review.id, episode): review
        for review in reviews
        if review.about is Subject.BLOCK and review.decision is not Outcome.REJECT
        for episode in review.episodes
        if episode not in review.excluded
    }

    def judged(signal: Signal, episode: Episode) -> Signal:
        is_block = signal.kind is SignalKind.BLOCK
        review = wrong.get((loop_id(signal.kind, signal.signature), episode.id)) if is_block else None
        return replace(_marked(signal, review), false_positive=True) if review else signal

    return tuple(
        replace(one, signals=(*(judged(signal, one) for signal in one.signals), *added[one.id])) for one in episodes
    )


def with_named_pattern(match: Match, review: Review | None) -> Match:
    """A loop's signals are known only once it is found, since a procedure's are made from commands."""
    if review is None or match.episode.id in review.excluded:
        return match
    return Match(match.episode, _marked(match.signal, review))


def _confirmed(review: Review, wording: Wording, task: str) -> Signal:
    kind, answer = review.kind or WorkKind(wording.kind), wording.answers[task]
    signal = Signal(
        kind=SignalKind(kind),
        signature=Signature(
            intent=review.name,
            host=answer.host,
            trigger="a person says so",
            procedure=f"a reviewed {kind}",
            output="what was asked for",
            validation="the person accepts it",
        ),
        summary=wording.what_followed(Reason(f"lead.confirmed-{kind}", name=redact(review.name))),
        subject=review.name,
        # A procedure with commands would be given to a script, and a reviewed one needs judgement.
        commands=() if kind is WorkKind.PROCEDURE else wording.commands,
        count=len({ask.prompt for ask in wording.by_task[task]}),
        coverage=FieldCoverage.PARTIAL,  # the same thing said in quite other words is not found
        cost=answer.cost,
    )
    return _marked(signal, review)


def _marked(signal: Signal, review: Review) -> Signal:
    return replace(
        signal,
        provenance=review.by.provenance,
        pattern=review.pattern or signal.pattern,
        evidence_refs=(*signal.evidence_refs, reference(review)),
    )
