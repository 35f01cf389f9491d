"""The tasks that a run has read, cut into the windows before and after a change."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil, inf
from statistics import median
from typing import NamedTuple

from loopdiscovery.actions.ledger.feedback_metrics import FEEDBACK_MEASURES
from loopdiscovery.actions.ledger.measures import MEASURES, size_of
from loopdiscovery.actions.ledger.task_mix import OTHER, Mark, kind_of
from loopdiscovery.model.ledger import Entry, Matcher, Metric
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.scope import Scope
from loopdiscovery.model.words import Include
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.sessions.episode import Episode
from loopdiscovery.stores.feedback.reading import read_log
from loopdiscovery.stores.feedback.tasks import Task, group_tasks
from loopdiscovery.stores.feedback.vocabulary import FILE_NAME
from loopdiscovery.stores.private import local_file
from loopdiscovery.syntax.times import seconds

_TIMES_THE_MEDIAN = 1.5
_LEAST_MARGIN = 5  # or a change that adds one call to short tasks would make them all long
_SHORTEST_RETENTION = 30 * 24 * 3600  # seconds; Claude Code's default


class Span(NamedTuple):
    """In seconds, from `start` and before `end`."""

    start: float
    end: float

    def holds(self, started: float | None, ended: float | None) -> bool:
        return started is not None and self.start <= started and max(started, ended or started) < self.end


@dataclass(slots=True)
class Windows:
    before: list[Mark] = field(default_factory=list)
    after: list[Mark] = field(default_factory=list)  # oldest first
    straddling: int = 0
    undated: int = 0
    unreadable: int = 0  # later tasks in which the metric cannot be seen, or to which it does not apply
    turnovers: float = 0  # how many windows of later tasks may have been pruned


class _Reading(NamedTuple):
    started: float | None
    ended: float | None
    kind: str
    is_hit: bool | None


def baseline_span(entry: Entry) -> Span:
    return Span(seconds(entry.baseline.from_) or -inf, seconds(entry.baseline.to) or -inf)


def _turnovers(starts: Sequence[float], change: float) -> float:
    """Zero while a task from before the change survives, since the oldest are pruned first."""
    return max(0, starts[0] - change) / max(starts[-1] - starts[0], _SHORTEST_RETENTION) if starts else 0


@dataclass(frozen=True)
class Sources:
    inquiry: Inquiry

    @property
    def snapshot(self) -> Snapshot:
        return self.inquiry.survey.snapshot

    @property
    def scope(self) -> Scope:
        return self.inquiry.scope

    @property
    def episodes(self) -> Sequence[Episode]:
        return self.inquiry.episodes

    @cached_property
    def feedback(self) -> list[Task]:
        if Include.FEEDBACK not in self.scope.include:
            return []
        return group_tasks(read_log(local_file(self.snapshot.root, FILE_NAME)).events.values())

    def host_for(self, entry: Entry) -> str | None:
        """An entry that was declared without sessions takes the host that has most of its baseline."""
        span = baseline_span(entry)
        tasks = (one for one in self.episodes if not one.is_pull_request)
        hosts = Counter(one.host for one in tasks if span.holds(seconds(one.started), seconds(one.ended)))
        return entry.host or max(sorted(hosts), key=hosts.__getitem__, default=None)

    def calibrated(self, metric: Metric, entry: Entry) -> Metric:
        """A metric of size gets its limit from the baseline."""
        span, matcher = baseline_span(entry), metric.matcher or Matcher()
        earlier = (one for one in self._episodes_for(entry) if span.holds(seconds(one.started), seconds(one.ended)))
        sizes = [size for episode in earlier if (size := size_of(metric.name, episode)) is not None]
        if matcher.above is not None or not sizes:
            return metric
        limit = ceil(max(_TIMES_THE_MEDIAN * median(sizes), median(sizes) + _LEAST_MARGIN))
        return replace(metric, label=Reason(f"metric.over-{metric.name}", limit=limit), matcher=Matcher(above=limit))

    def windows(self, metric: Metric, entry: Entry, until: float = inf) -> Windows:
        earlier, later = baseline_span(entry), Span(seconds(entry.changed_at) or inf, until)
        readings = sorted(self._readings(metric, entry), key=lambda one: one.started or 0)
        windows = Windows(turnovers=_turnovers([one.started for one in readings if one.started], later.start))
        for started, ended, kind, is_hit in readings:
            if started is None:
                windows.undated += 1
            elif started < later.start <= (ended or started):
                windows.straddling += 1
            elif is_hit is None:
                windows.unreadable += later.holds(started, ended)
            elif earlier.holds(started, ended):
                windows.before.append(Mark(kind, is_hit))
            elif later.holds(started, ended):
                windows.after.append(Mark(kind, is_hit))
        return windows

    def _episodes_for(self, entry: Entry) -> list[Episode]:
        host = self.host_for(entry)
        return [episode for episode in self.episodes if episode.host == host]

    def _readings(self, metric: Metric, entry: Entry) -> Iterator[_Reading]:
        if count := FEEDBACK_MEASURES.get(metric.name):
            for task in self.feedback:
                ended = max(event.occurred_at for event in task.events).timestamp()
                yield _Reading(task.started.timestamp() if task.started else None, ended, OTHER, count(task) > 0)
            return
        read, matcher = MEASURES[metric.name].read, metric.matcher or Matcher()
        for episode in self._episodes_for(entry):
            yield _Reading(seconds(episode.started), seconds(episode.ended), kind_of(episode), read(episode, matcher))
