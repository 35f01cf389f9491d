"""What a source is given: the repository, the user's scope, and what is known so far."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.places import REVIEWS_PATH
from loopdiscovery.model.proposals import Proposal
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.scope import Scope
from loopdiscovery.sources.observation import Case, Observation

if TYPE_CHECKING:
    from loopdiscovery.model.ledger import Evaluation
    from loopdiscovery.model.reviews import Review
    from loopdiscovery.repo.workers import Progress
    from loopdiscovery.sources.episodes.reading import Tasks
    from loopdiscovery.sources.sessions.episode import Episode


class Inquiry:
    def __init__(
        self,
        survey: Survey,
        scope: Scope,
        evaluate_ledger: Callable[[Inquiry], tuple[Evaluation, ...]],
        progress: Progress | None = None,
    ) -> None:
        self.survey = survey
        self.scope = scope
        self.notices: list[str] = []  # for standard error
        self.has_notes = False  # whether a memory store held any
        self._evaluate_ledger = evaluate_ledger
        self._progress = progress
        self._observations: dict[str, list[Observation]] = {}

    def add(self, source: str, observations: Iterable[Observation]) -> None:
        for one in list(observations):  # whole, so that a source never meets its own among the cases
            self._observations.setdefault(one.key, []).append(one._replace(source=source))

    def leave_out(self, store: str, error: LoopDiscoveryError, folder: Path) -> None:
        """Say that a private store cannot be read, without its folder, which would put a home path in the output."""
        cause = str(error).replace(os.path.join(folder, ""), "")
        self.notices.append(Reason("feedback.left-out", store=store, cause=cause))

    @property
    def leads(self) -> tuple[Lead, ...]:
        """Those that wait for a review."""
        reviewed = {review.id for review in self.reviews}
        payloads = (one.payload for key, seen in self._observations.items() if key not in reviewed for one in seen)
        return tuple(payload for payload in payloads if isinstance(payload, Lead))

    def cases(self) -> list[Case]:
        """The loops so far: each key that a source has given a Proposal."""
        by_host = Counter(episode.host for episode in self.episodes)
        cases = []
        for key, observations in self._observations.items():
            case = Case(key, tuple(observations))
            if not (proposals := case.all(Proposal)):
                continue
            proposed = (one.proposed.path for one in proposals if one.proposed)
            tasks = by_host[case.matches[-1].episode.host] if case.matches else len(self.episodes)
            cases.append(Case(key, case.observations, frozenset(filter(self.survey.snapshot.is_file, proposed)), tasks))
        return cases

    @cached_property
    def tasks(self) -> Tasks | None:
        """None unless sessions or records are in scope."""
        if not self.scope.has_episodes:
            return None
        from loopdiscovery.sources.episodes.reading import read_tasks

        tasks = read_tasks(self.survey, self.scope, self.reviews, self._progress)
        self.notices += tasks.notices
        return tasks

    @property
    def episodes(self) -> tuple[Episode, ...]:
        return self.tasks.episodes if self.tasks else ()

    @cached_property
    def reviews(self) -> tuple[Review, ...]:
        snapshot = self.survey.snapshot
        if not (snapshot.exists(REVIEWS_PATH) or (snapshot.is_on_disk and (snapshot.root / REVIEWS_PATH).exists())):
            return ()
        from loopdiscovery.stores.reviews import REVIEWS  # most runs have no reviews, and need not import their store

        return REVIEWS.read_or_skip(snapshot)

    @cached_property
    def skipped_keys(self) -> frozenset[str]:
        """The loops that were reviewed away. None of them may speak for other loops."""
        return frozenset(review.id for review in self.reviews if review.is_a_skip)

    @cached_property
    def ledger(self) -> tuple[Evaluation, ...]:
        """Every entry, also the closed ones."""
        return self._evaluate_ledger(self)
