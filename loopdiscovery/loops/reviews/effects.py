"""What a new review will do to the next `discover`, so that one which changes nothing is no surprise."""

from collections import Counter
from collections.abc import Iterator, Sequence

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.observed.clusters import MIN_EPISODES
from loopdiscovery.loops.observed.exercised import controls_behind
from loopdiscovery.loops.observed.ruling import loop_id
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.reviews.packet import reviewables
from loopdiscovery.model.reviews import Outcome, Review, Subject
from loopdiscovery.sources.sessions.episode import SignalKind


def effects(analysis: Analysis, reviews: Sequence[Review]) -> Iterator[str]:
    subjects, scene = reviewables(analysis), Scene(analysis.survey, list(analysis.episodes))
    for review in reviews:
        if review.about is Subject.LOOP or review.decision in (Outcome.REJECT, Outcome.SKIP):
            continue
        reviewed = set(subjects[review.id].episodes) - set(review.excluded)
        hosts = Counter(episode.host for episode in analysis.episodes if episode.id in reviewed)
        if review.about is Subject.BLOCK and not _has_control(review, scene):
            yield f"{review.id} gives no handoff: the transcripts name no Hook or Gate of this repository behind it."
        elif max(hosts.values(), default=0) < MIN_EPISODES:
            yield f"{review.id} is not observed yet: that takes two tasks of one host."
        else:
            yield f"{review.id} is now an observed loop."
        if review.name.endswith(review.id):
            yield f"Its name is a stand-in, since no prompt's words are stored. Confirm {review.id} again with --name."


def _has_control(review: Review, scene: Scene) -> bool:
    return any(
        any(controls_behind(episode, signal, scene))
        for episode in scene.episodes
        for signal in episode.signals
        if signal.kind is SignalKind.BLOCK and loop_id(signal.kind, signal.signature) == review.id
    )
