"""Rates over started tasks, each with its numerator and denominator, and the summary that holds them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from loopdiscovery.stores.feedback.reading import Log
from loopdiscovery.stores.feedback.tasks import Task, group_tasks
from loopdiscovery.stores.feedback.vocabulary import FORMAT_VERSION, NEGATIVE, Kind, Outcome

_VALIDATIONS = {Kind.VALIDATION_PASSED, Kind.VALIDATION_FAILED}
_PRIORITY_FROM = 2
# What one task adds to each rate's numerator.
RATES: dict[str, Callable[[Task], int]] = {
    "inference_coverage": lambda task: task.inferred is not None,
    "validation_coverage": lambda task: not task.kinds.isdisjoint(_VALIDATIONS),
    "first_pass_verified_rate": lambda task: task.outcome is Outcome.WORKED and not task.is_reworked,
    "correction_rate": lambda task: Kind.USER_CORRECTION in task.kinds,
    "rework_rate": lambda task: task.is_reworked,
    "reopen_rate": lambda task: Kind.WORK_REOPENED in task.kinds,
    "drift_recurrence_rate": lambda task: Kind.DRIFT_RECURRED in task.kinds,
    "false_completion_rate": lambda task: Kind.UNVERIFIED_CLAIM in task.kinds,
    "gate_false_positive_rate": lambda task: Kind.GATE_FALSE_POSITIVE in task.kinds,
    "questions_per_task": lambda task: [event.kind for event in task.events].count(Kind.QUESTION_ASKED),
}
HIGHER_IS_BETTER = frozenset({"inference_coverage", "validation_coverage", "first_pass_verified_rate"})


class Rate(NamedTuple):
    numerator: int
    denominator: int  # tasks started
    insufficient_evidence: int  # those of them with no outcome, inferred or manual

    @property
    def value(self) -> float | None:
        return round(self.numerator / self.denominator, 4) if self.denominator else None


def _rates_of(tasks: Sequence[Task]) -> dict[str, Rate]:
    lacking = sum(task.outcome is Outcome.UNKNOWN for task in tasks)
    return {name: Rate(sum(map(count, tasks)), len(tasks), lacking) for name, count in RATES.items()}


def summarise(log: Log, since: datetime | None = None, until: datetime | None = None) -> dict[str, Any]:
    """Counts only: no id and no time, so that it is also what may be exported."""
    every_task = group_tasks(log.events.values())
    tasks = [task for task in every_task if task.started_within(since, until)]
    rates = _rates_of(tasks)
    outcomes = _counts(task.outcome for task in tasks)
    causes = _counts(event.cause for task in tasks for event in task.events if event.kind in NEGATIVE)
    return {
        "schema_version": FORMAT_VERSION,
        "task_denominator": len(tasks),
        "insufficient_evidence": outcomes.get(Outcome.UNKNOWN, 0),
        "outcomes": outcomes,
        "inferred_outcomes": _counts(task.inferred for task in tasks),
        "manual_verdicts": _counts(task.manual for task in tasks),
        **{name: rate.value for name, rate in rates.items()},
        "rates": {name: rate._asdict() for name, rate in rates.items()},
        "negative_cause_counts": causes,
        "priority_causes": [
            {"cause": cause, "count": count}
            for cause, count in Counter(causes).most_common()
            if count >= _PRIORITY_FROM
        ],
        "tasks_without_start": sum(task.started is None for task in every_task),
        "damaged_lines": len(log.faults),
    }


def _counts(words: Iterable[str | None]) -> dict[str, int]:
    return {str(word): count for word, count in sorted(Counter(filter(None, words)).items())}
