"""What reviews change in any loop or lead. This needs no episodes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.reviews import REVIEWS_PATH, Outcome, Review
from loopdiscovery.model.words import Decision, Role
from loopdiscovery.repo.snapshot import Snapshot

_PAST = {
    Outcome.CONFIRM: "confirmed",
    Outcome.REJECT: "rejected",
    Outcome.FALSE_POSITIVE: "found a false positive",
    Outcome.SKIP: "skipped",
}


def stored_reviews(snapshot: Snapshot) -> tuple[Review, ...]:
    if not (snapshot.exists(REVIEWS_PATH) or (snapshot.is_on_disk and (snapshot.root / REVIEWS_PATH).exists())):
        return ()
    from loopdiscovery.stores.reviews import REVIEWS  # most runs have no reviews, and need not import their store

    return REVIEWS.read_or_skip(snapshot)


def in_words(review: Review) -> str:
    pattern = f" as {review.pattern}" if review.pattern and review.decision is Outcome.CONFIRM else ""
    return f"{_PAST[review.decision]}{pattern} by a {review.by}" + (f": {review.reason}" if review.reason else "")


def with_reviews(analysis: Analysis) -> Analysis:
    """A reviewed loop carries its verdict, and a reviewed lead waits no longer."""
    settled = {review.id for review in analysis.reviews}
    leads = tuple(lead for lead in analysis.leads if lead.id not in settled)
    return replace(analysis, dossiers=with_verdicts(analysis.dossiers, analysis.reviews), leads=leads)


def with_verdicts(dossiers: Iterable[Dossier], reviews: Sequence[Review]) -> list[Dossier]:
    by_id = {review.id: review for review in reviews if review.decision is not Outcome.REJECT}
    return [_reviewed(one, by_id[one.loop.id]) if one.loop.id in by_id else one for one in dossiers]


def _reviewed(dossier: Dossier, review: Review) -> Dossier:
    cited = Evidence(role=Role.SUPPORTING, provenance=review.by.provenance, path=REVIEWS_PATH, note=in_words(review))
    loop = replace(dossier.loop, evidence=(*dossier.loop.evidence, cited), reviewed_by=review.by.value)
    if review.decision is Outcome.SKIP:
        loop = replace(
            loop,
            decision=Decision.SKIP,
            proposed_owner=None,
            priority_score=0,
            gap=in_words(review),
            action=f"Nothing. `loopdiscovery review undo {review.id}` brings it back",
            acceptance="the reason still holds",
            missing_proof=(),
        )
    return replace(dossier, loop=loop)
