"""What a new review will do to the next `discover`, so that one which changes nothing is no surprise."""

from collections import Counter
from collections.abc import Iterator, Sequence

from loopdiscovery.actions.reviews.packet import reviewables
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.reviews import Outcome, Review, Subject
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES
from loopdiscovery.sources.episodes.exercised import controls_behind
from loopdiscovery.sources.episodes.proposals import loop_id
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import SignalKind


def effects(analysis: Analysis, reviews: Sequence[Review]) -> Iterator[Reason]:
    subjects, workload = reviewables(analysis), Workload(analysis.survey, list(analysis.episodes))
    for review in reviews:
        if review.about is Subject.LOOP or review.decision in (Outcome.REJECT, Outcome.SKIP):
            continue
        reviewed = set(subjects[review.id].episodes) - set(review.excluded)
        hosts = Counter(episode.host for episode in analysis.episodes if episode.id in reviewed)
        if review.about is Subject.BLOCK and not _has_control(review, workload):
            yield Reason("review.no-control", id=review.id)
        elif max(hosts.values(), default=0) < MIN_EPISODES:
            yield Reason("review.not-observed", id=review.id)
        else:
            yield Reason("review.now-observed", id=review.id)
        if review.name.endswith(review.id):
            yield Reason("review.stand-in-name", id=review.id)


def _has_control(review: Review, workload: Workload) -> bool:
    return any(
        any(controls_behind(episode, signal, workload))
        for episode in workload.episodes
        for signal in episode.signals
        if signal.kind is SignalKind.BLOCK and loop_id(signal.kind, signal.signature) == review.id
    )
