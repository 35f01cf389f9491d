"""The committed list of declared changes."""

from loopdiscovery.model.ledger import Entry, Metric
from loopdiscovery.stores.committed import CommittedFile
from loopdiscovery.syntax.times import seconds
from loopdiscovery.syntax.validation import InvalidFieldError, Steps

_MOST_TASKS = 1_000_000
_MOST_KINDS = 20


def _check(entry: Entry) -> None:
    changed, end = _time(entry.changed_at, "changedAt"), _time(entry.baseline.to, "baseline", "to")
    if end > changed:
        raise InvalidFieldError(("baseline", "to"), "must not be later than `changedAt`")
    if entry.baseline.from_ is not None and _time(entry.baseline.from_, "baseline", "from") > end:
        raise InvalidFieldError(("baseline", "from"), "must not be later than `to`")
    if entry.baseline.rivals < 1:
        raise InvalidFieldError(("baseline", "rivals"), "must be 1 or more")
    if entry.closed:
        _time(entry.closed.at, "closed", "at")
    _check_counts(entry.primary_metric, ("primaryMetric", "baseline"))
    for index, guardrail in enumerate(entry.guardrails):
        _check_counts(guardrail, ("guardrails", index, "baseline"))


def _time(text: str, *steps: str) -> float:
    if (moment := seconds(text)) is None:
        raise InvalidFieldError(steps, "must be a time, such as 2026-03-01T09:00:00Z")
    return moment


def _check_counts(metric: Metric, steps: Steps) -> None:
    if not len({count.kind for count in metric.baseline}) == len(metric.baseline) <= _MOST_KINDS:
        raise InvalidFieldError(steps, f"must have each `kind` once, and at most {_MOST_KINDS} of them")
    for index, count in enumerate(metric.baseline):
        if count.tasks > _MOST_TASKS:
            raise InvalidFieldError((*steps, index, "tasks"), f"must be at most {_MOST_TASKS:,}")
        if count.hits > count.tasks:
            raise InvalidFieldError((*steps, index, "hits"), "must not be more than `tasks`")


LEDGER = CommittedFile(
    name="ledger.yaml",
    key="interventions",
    entry_type=Entry,
    header="Changes made to end a loop, and how each is to be judged. Commit this file.\n"
    "`loopdiscovery ledger evaluate` compares later tasks with each baseline.",
    check=_check,
)
