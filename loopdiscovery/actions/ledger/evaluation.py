"""Each entry of the ledger against the tasks that a run has read. Nothing is written."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from loopdiscovery.actions.ledger.feedback import FEEDBACK_MEASURES
from loopdiscovery.actions.ledger.measures import MEASURES
from loopdiscovery.actions.ledger.mix import by_kind
from loopdiscovery.actions.ledger.statistics import total
from loopdiscovery.actions.ledger.verdict import FEWEST_TASKS, Verdict, guarded, judge, objections
from loopdiscovery.actions.ledger.windows import Sources, Windows
from loopdiscovery.model.ledger import (
    NO_METRIC,
    Comparison,
    Count,
    Difference,
    Entry,
    Evaluation,
    GuardrailState,
    Matcher,
    Metric,
    Outcome,
    Resolution,
)
from loopdiscovery.model.words import Include
from loopdiscovery.sources.sessions.episode import NORMALISATION_VERSION
from loopdiscovery.syntax.plain_text import counted, listed
from loopdiscovery.syntax.times import seconds


class _Measured(NamedTuple):
    metric: Metric
    windows: Windows
    baseline: tuple[Count, ...]
    is_stored: bool

    def comparison(self, difference: Difference | None = None) -> Comparison:
        later = self.windows.after
        return Comparison(
            name=self.metric.name,
            label=self.metric.label,
            direction=self.metric.direction,
            before=total(self.baseline),
            after=Count(sum(mark.is_hit for mark in later), len(later)),
            difference=difference,
            is_baseline_stored=self.is_stored,
        )


def evaluate_entries(entries: Sequence[Entry], sources: Sources) -> tuple[Evaluation, ...]:
    return tuple(evaluate(entry, entries, sources) for entry in entries)


def evaluate(entry: Entry, ledger: Sequence[Entry], sources: Sources) -> Evaluation:
    until = _end_of_later_window(entry, ledger)
    primary = _measured(entry.primary_metric, entry, sources, until)
    guardrails = tuple(guarded(_measured(one, entry, sources, until).comparison()) for one in entry.guardrails)
    if obstacle := _obstacle(primary, entry, sources):
        verdict = Verdict(Outcome.PENDING, obstacle)
    else:
        windows, direction = primary.windows, primary.metric.direction
        verdict = judge(primary.baseline, windows.after, direction, entry.baseline.rivals, windows.turnovers)
    outcome, reason = verdict.outcome, verdict.reason
    against = objections(guardrails)
    if sources.scope.since and sources.scope.since.timestamp() > (seconds(entry.changed_at) or inf):
        against.append("--since leaves out the first later tasks")
    if against and outcome in (Outcome.SUPPORTED, Outcome.IMPROVING):
        outcome, reason = Outcome.IMPROVING, f"better, but no claim is made: {listed(against)}"
    is_harmful = outcome is Outcome.REGRESSING or any(one.state is GuardrailState.WORSE for one in guardrails)
    return Evaluation(
        entry=entry,
        outcome=outcome,
        reason=reason,
        host=None if primary.metric.name in FEEDBACK_MEASURES else sources.host_for(entry),
        primary=primary.comparison(verdict.difference),
        guardrails=guardrails,
        task_mix=verdict.task_mix,
        straddling=primary.windows.straddling,
        undated=primary.windows.undated,
        should_stop=is_harmful and outcome is not Outcome.PENDING and entry.resolution in (None, Resolution.KEPT),
    )


def _end_of_later_window(entry: Entry, ledger: Sequence[Entry]) -> float:
    """Tasks after the next change to the same loop, or after this one was undone, say nothing about this one."""
    others = (one for one in ledger if one.loop == entry.loop and one.resolution is not Resolution.ABANDONED)
    ends = [seconds(one.changed_at) or inf for one in others]
    if entry.closed and entry.resolution is not Resolution.KEPT:
        ends.append(seconds(entry.closed.at) or inf)
    return min((end for end in ends if end > (seconds(entry.changed_at) or inf)), default=inf)


def _measured(metric: Metric, entry: Entry, sources: Sources, until: float) -> _Measured:
    """While its tasks can all be read, the baseline is counted again, so that both windows are read the same way."""
    if metric.name not in MEASURES and metric.name not in FEEDBACK_MEASURES:
        return _Measured(metric, Windows(), metric.baseline, is_stored=True)
    metric = sources.calibrated(metric, entry)
    windows = sources.windows(metric, entry, until)
    is_stored = len(windows.before) < total(metric.baseline).tasks
    return _Measured(metric, windows, metric.baseline if is_stored else by_kind(windows.before), is_stored)


def _obstacle(primary: _Measured, entry: Entry, sources: Sources) -> str:
    """Why the windows cannot be compared, where their counts alone would not tell."""
    name, matcher, windows = primary.metric.name, primary.metric.matcher or Matcher(), primary.windows
    if name == NO_METRIC:
        return "no task can show this loop, so none can bear the change out; `declare --metric` names what to count"
    if name in FEEDBACK_MEASURES:
        return "" if Include.FEEDBACK in sources.scope.include else "feedback was not read; add --include feedback"
    if name not in MEASURES:
        return f"this release has no metric `{name}`; correct the entry, or upgrade loopdiscovery"
    if (needs := MEASURES[name].needs) and not any(getattr(matcher, field) for field in needs):
        return f"the metric's matcher lacks `{needs[0]}`; correct the entry, or declare it again"
    if not sources.scope.has_episodes:
        return "no tasks were read; add --include sessions, or name a source"
    if entry.host and all(episode.host != entry.host for episode in sources.episodes):
        return f"no {entry.host} task was read, and tasks of another host are not comparable"
    if primary.is_stored and entry.baseline.normalisation_version != NORMALISATION_VERSION:
        return "the stored baseline was counted by a release that read transcripts differently, and its tasks are gone"
    if primary.is_stored and matcher.is_reviewed:
        return "a confirmed lead is known by its likeness to the baseline's tasks, and those were not all read"
    if len(windows.after) < FEWEST_TASKS and windows.unreadable:
        found = f"the later window has {counted(len(windows.after), 'task')}, and needs {FEWEST_TASKS}"
        return f"{found}; in {windows.unreadable:,} more the metric does not apply, or is not recorded"
    return ""
