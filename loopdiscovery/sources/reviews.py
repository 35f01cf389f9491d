"""What a person or a model decided about a loop."""

from collections.abc import Iterator

from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.places import REVIEWS_PATH
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.reviews import Outcome, Review
from loopdiscovery.model.words import Role
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation, Reviewed, Support, about


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    for review in inquiry.reviews:
        if review.decision is not Outcome.REJECT:
            cited = Evidence(
                role=Role.SUPPORTING, provenance=review.by.provenance, path=REVIEWS_PATH, note=verdict_of(review)
            )
            yield from about(review.id, Support((cited,)))
            yield Observation(review.id, Reviewed(review, verdict_of(review)))


def verdict_of(review: Review) -> Reason:
    pattern = review.pattern if review.decision is Outcome.CONFIRM else None
    return Reason(f"review.is-{review.decision}", pattern=pattern, by=review.by, reason=review.reason)
