"""A loop in time: the guides as they were, how often it showed before and after a line, and whether it has stopped."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Role
from loopdiscovery.repo.history import Commit
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.guide_lines import GuideLines
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import Episode

_FEWEST_QUIET_TASKS = 5
_CHANCE = 0.1


class Rate(NamedTuple):
    hits: int
    tasks: int


class Change(NamedTuple):
    commit: Commit
    before: Rate
    after: Rate

    @property
    def rates(self) -> Reason:
        before = Reason("seen.before" if self.before.tasks else "seen.none-before", **self.before._asdict())
        after = Reason("seen.after" if self.after.tasks else "seen.none-after", **self.after._asdict())
        return Reason("seen.line-added", commit=self.commit.short_id, before=before, after=after)

    @property
    def evidence(self) -> Evidence:
        return Evidence(role=Role.SUPPORTING, commit=self.commit.id, note=Reason("seen.added-the-line"))


def change_at(owner: Owner, cluster: Cluster, workload: Workload) -> Change | None:
    commit = workload.history.introduced(owner.path, owner.line) if workload.history and owner.line else None
    if commit is None:
        return None
    hits = {match.episode.id for match in cluster.matches}
    dated = [
        (start, episode.id in hits) for episode in workload.episodes_of(cluster.host) if (start := _start(episode))
    ]
    before = [is_hit for start, is_hit in dated if start < commit.at]
    after = [is_hit for start, is_hit in dated if start >= commit.at]
    return Change(commit, Rate(sum(before), len(before)), Rate(sum(after), len(after))) if dated else None


def guides_then(episode: Episode, workload: Workload) -> GuideLines | None:
    """The Rules that a task had, from its transcript or else from history. None when neither shows them."""
    always, history, start = workload.guidance.always_loaded(episode.host), workload.history, _start(episode)
    if text := workload.loaded.get(episode.id):
        return GuideLines(workload.survey, {guide.path: text for guide in always[:1]})
    if history and start:
        return GuideLines(workload.survey, {guide.path: history.text_at(guide.path, start) for guide in always})
    return None


def quiet_tasks(cluster: Cluster, workload: Workload) -> int:
    """How many comparable tasks came after the last that showed it, if they are too many for chance. Otherwise 0."""
    hits, work = {match.episode.id for match in cluster.matches}, set(map(step_key, cluster.commands))
    tasks = [one for one in workload.episodes_of(cluster.host) if one.started]
    at_work = [one for one in tasks if one.id in hits or any(step_key(use.command) in work for use in one.commands)]
    comparable = at_work if len(at_work) > len(hits) else tasks
    shown = [one.id in hits for one in comparable]
    if sum(shown) < MIN_EPISODES or _has_paused_longer(cluster, comparable[-1]):
        return 0
    first, quiet = shown.index(True), shown[::-1].index(True)
    rate = sum(shown) / (len(shown) - first)  # over the quiet tasks too, so that two in a row are no certainty
    return quiet if quiet >= _FEWEST_QUIET_TASKS and (1 - rate) ** quiet < _CHANCE else 0


def _has_paused_longer(cluster: Cluster, latest: Episode) -> bool:
    """One busy day without it says little of a loop that came back after a week."""
    starts = [start for one in (*(match.episode for match in cluster.matches), latest) if (start := _start(one))]
    *pauses, since = [later - earlier for earlier, later in pairwise(starts)] or [timedelta()]
    return any(pause > since for pause in pauses)


def _start(episode: Episode) -> datetime | None:
    try:
        start = datetime.fromisoformat(episode.started or "")
    except ValueError:
        return None
    return start if start.tzinfo else start.replace(tzinfo=UTC)
