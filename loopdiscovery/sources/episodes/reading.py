"""The Task Episodes in scope, with what reviews added to them."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import NamedTuple

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.records import replace
from loopdiscovery.model.reports import SessionWindow
from loopdiscovery.model.reviews import Review
from loopdiscovery.model.scope import Scope
from loopdiscovery.repo.workers import Progress
from loopdiscovery.sources.episodes.leads import Wordings, find_wordings
from loopdiscovery.sources.episodes.reviewed_signals import with_reviewed_signals
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.collect import Collected, collect_episodes
from loopdiscovery.sources.sessions.episode import Episode
from loopdiscovery.sources.sessions.grouping import group_asks


class Tasks(NamedTuple):
    episodes: tuple[Episode, ...]  # oldest first
    workload: Workload
    wordings: Wordings  # private text, for leads and review packets
    window: SessionWindow | None  # of the sessions; None when only pull requests are in scope
    supplied: int  # how many of the episodes only records gave
    notices: tuple[str, ...]


def read_tasks(survey: Survey, scope: Scope, reviews: Sequence[Review], progress: Progress | None) -> Tasks:
    found = all_episodes(survey, scope, progress, meanwhile=partial(_work_ahead, survey))
    for skipped in found.skipped:
        survey.snapshot.skip(skipped.path, skipped.reason)
    wordings = find_wordings(found.alike(), reviews, survey.snapshot) if found.episodes else Wordings()
    episodes = with_reviewed_signals(found.episodes, reviews, wordings.reviewed)
    loaded = {task.id: task.guide for task in found.tasks if task.guide}
    workload = Workload(survey, list(episodes), survey.history, loaded)
    window = found.window if scope.has_sessions else None
    return Tasks(episodes, workload, wordings, window, found.supplied, found.notices)


def all_episodes(
    survey: Survey, scope: Scope, progress: Progress | None, meanwhile: Callable[[], None] | None = None
) -> Collected:
    """Those of sessions and records, and then of pull requests."""
    sessions = collect_episodes(survey.snapshot, scope, progress, meanwhile)
    if not scope.has_pulls:
        return sessions
    from loopdiscovery.sources.pulls.reading import read_pulls

    pulls = read_pulls(survey, scope)
    episodes = {episode.id: episode for episode in (*sessions.episodes, *pulls.episodes)}
    return replace(
        sessions,
        episodes=tuple(sorted(episodes.values(), key=lambda episode: (episode.started or "", episode.id))),
        alike=lambda: [*sessions.alike(), *group_asks(pulls.asks)],
        notices=(*sessions.notices, *pulls.notices),
    )


def _work_ahead(survey: Survey) -> None:
    """While workers read transcripts, import the next stage and fill the survey's slowest cached parts."""
    import_module(f"{__package__}.source")
    _ = survey.verdicts, survey.drifts
