"""The Task Episodes in scope, with what reviews added to them."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import NamedTuple

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reports import SessionWindow
from loopdiscovery.model.reviews import Review
from loopdiscovery.model.scope import Scope
from loopdiscovery.repo.workers import Progress
from loopdiscovery.sources.episodes.leads import Wordings, find_wordings
from loopdiscovery.sources.episodes.reviewed_signals import with_reviewed_signals
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.collect import collect_episodes
from loopdiscovery.sources.sessions.episode import Episode


class Tasks(NamedTuple):
    episodes: tuple[Episode, ...]  # oldest first
    workload: Workload
    wordings: Wordings  # private text, for leads and review packets
    window: SessionWindow
    supplied: int  # how many of the episodes only records gave
    notices: tuple[str, ...]


def read_tasks(survey: Survey, scope: Scope, reviews: Sequence[Review], progress: Progress | None) -> Tasks:
    collected = collect_episodes(survey.snapshot, scope, progress, meanwhile=partial(_work_ahead, survey))
    for skipped in collected.skipped:
        survey.snapshot.skip(skipped.path, skipped.reason)
    wordings = find_wordings(collected.alike(), reviews, survey.snapshot) if collected.episodes else Wordings()
    episodes = with_reviewed_signals(collected.episodes, reviews, wordings.reviewed)
    workload = Workload(survey, list(episodes), survey.history)
    return Tasks(episodes, workload, wordings, collected.window, collected.supplied, collected.notices)


def _work_ahead(survey: Survey) -> None:
    """While workers read transcripts, import the next stage and fill the survey's slowest cached parts."""
    import_module(f"{__package__}.source")
    _ = survey.verdicts, survey.drifts
