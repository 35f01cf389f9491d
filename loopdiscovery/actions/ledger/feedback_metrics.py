"""The feedback store's rates and causes as metrics. Its tasks are its own, and have no host or kind."""

from collections.abc import Callable
from functools import partial

from loopdiscovery.model.ledger import Direction, Metric
from loopdiscovery.model.reasons import Reason
from loopdiscovery.stores.feedback.rates import HIGHER_IS_BETTER, RATES
from loopdiscovery.stores.feedback.tasks import Task
from loopdiscovery.stores.feedback.vocabulary import NEGATIVE, Cause

PREFIX = "feedback:"


def _has_cause(cause: Cause, task: Task) -> bool:
    return any(event.kind in NEGATIVE and event.cause is cause for event in task.events)


FEEDBACK_MEASURES: dict[str, Callable[[Task], int]] = {
    **{PREFIX + name: count for name, count in RATES.items()},
    **{f"{PREFIX}cause:{cause}": partial(_has_cause, cause) for cause in Cause},
}


def feedback_metric(name: str) -> Metric:
    """A task counts once, also where the store's own rate counts each of its questions."""
    rate = name.removeprefix(PREFIX)
    subject = rate.removesuffix("_rate").removesuffix("_per_task").replace("_", " ")
    code = "metric.feedback-cause" if subject.startswith("cause:") else "metric.feedback"
    direction = Direction.RISE if rate in HIGHER_IS_BETTER else Direction.FALL
    return Metric(name=name, label=Reason(code, subject=subject.removeprefix("cause:")), direction=direction)
