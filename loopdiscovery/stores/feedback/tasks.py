"""Events grouped into tasks, and what each task's events show."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from loopdiscovery.stores.feedback.reading import Event
from loopdiscovery.stores.feedback.vocabulary import OUTCOMES, REWORK, Kind, Outcome


class Task:
    __slots__ = ("events", "inferred", "is_reworked", "kinds", "started")

    def __init__(self, events: list[Event]) -> None:
        self.events = events
        self.kinds = kinds = {event.kind for event in events}
        self.started = min([event.occurred_at for event in events if event.kind is Kind.TASK_STARTED], default=None)
        self.inferred = next(
            (outcome for outcome, shown_by in OUTCOMES.items() if not kinds.isdisjoint(shown_by)), None
        )
        self.is_reworked = not kinds.isdisjoint(REWORK) or any(event.attempt_count > 1 for event in events)

    @property
    def manual(self) -> Outcome | None:
        """The last verdict given. Any observed evidence sets it aside."""
        if self.inferred or Kind.VERDICT_RECORDED not in self.kinds:
            return None
        return [Outcome(event.verdict.lower()) for event in self.events if event.verdict][-1]

    @property
    def outcome(self) -> Outcome:
        return self.inferred or self.manual or Outcome.UNKNOWN

    def started_within(self, since: datetime | None, until: datetime | None) -> bool:
        """From `since`, and before `until`. A task with no start event is in no window."""
        if self.started is None:
            return False
        return (since is None or since <= self.started) and (until is None or self.started < until)


def group_tasks(events: Iterable[Event]) -> list[Task]:
    by_task = defaultdict(list)
    for event in events:
        by_task[event.task_id].append(event)
    return [Task(group) for group in by_task.values()]
