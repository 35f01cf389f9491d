"""Each entry of the ledger against the tasks that a run has read. Nothing is written."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from loopdiscovery.actions.ledger.feedback_metrics import FEEDBACK_MEASURES
from loopdiscovery.actions.ledger.measures import MEASURES
from loopdiscovery.actions.ledger.statistics import total
from loopdiscovery.actions.ledger.task_mix import by_kind
from loopdiscovery.actions.ledger.verdict import FEWEST_TASKS, Verdict, guarded, judge, objections
from loopdiscovery.actions.ledger.windows import Sources, Windows
from loopdiscovery.model.ledger import (
    IN_FILES,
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
from loopdiscovery.model.proposals import Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState, Include
from loopdiscovery.sources.sessions.episode import NORMALISATION_VERSION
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
        verdict = _from_the_files(entry, sources) or Verdict(Outcome.PENDING, obstacle)
    else:
        windows, direction = primary.windows, primary.metric.direction
        verdict = judge(primary.baseline, windows.after, direction, entry.baseline.rivals, windows.turnovers)
    outcome, reason = verdict.outcome, verdict.reason
    against = objections(guardrails)
    if sources.scope.since and sources.scope.since.timestamp() > (seconds(entry.changed_at) or inf):
        against.append(Reason("ledger.since"))
    if against and outcome in (Outcome.SUPPORTED, Outcome.IMPROVING):
        outcome, reason = Outcome.IMPROVING, Reason("ledger.no-claim", objections=tuple(against))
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


def _from_the_files(entry: Entry, sources: Sources) -> Verdict | None:
    """A Gate with no tasks to judge it by, or a mended fault, is at least in place or not."""
    metric, survey, owner = entry.primary_metric.name, sources.inquiry.survey, entry.owner
    is_a_control = owner.kind in (AssetKind.GATE, AssetKind.HOOK) and metric in ("adherence", "protected-edits")
    if metric not in (NO_METRIC, IN_FILES) and not (is_a_control and not sources.scope.has_sessions):
        return None
    case = next((case for case in sources.inquiry.cases() if case.key == entry.loop), None)
    if case and case.proposal.standing in (Standing.AT_FAULT, Standing.LACKING):
        return Verdict(Outcome.NOT_IN_PLACE, Reason("ledger.still-open", why=case.proposal.why or case.proposal.title))
    if case and case.proposal.standing is Standing.OWNED:
        return Verdict(Outcome.IN_PLACE, Reason("ledger.holds", owner=case.proposal.current, how=case.proposal.why))
    if case:
        return None
    # A loop also goes when the whole Gate does.
    is_off = not survey.snapshot.exists(owner.path) or survey.configured(owner.path) is not EvidenceState.WIRED
    if is_off and owner.kind is AssetKind.GATE:
        return Verdict(Outcome.NOT_IN_PLACE, Reason("ledger.owner-is-off", path=owner.path))
    return Verdict(Outcome.IN_PLACE, Reason("ledger.fault-is-gone")) if metric == IN_FILES else None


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


def _obstacle(primary: _Measured, entry: Entry, sources: Sources) -> Reason | None:
    """Why the windows cannot be compared, where their counts alone would not tell."""
    name, matcher, windows = primary.metric.name, primary.metric.matcher or Matcher(), primary.windows
    if name in (NO_METRIC, IN_FILES):
        return Reason("ledger.no-metric")
    if name in FEEDBACK_MEASURES:
        return None if Include.FEEDBACK in sources.scope.include else Reason("ledger.no-feedback")
    if name not in MEASURES:
        return Reason("ledger.unknown-metric", name=name)
    if (needs := MEASURES[name].needs) and not any(getattr(matcher, field) for field in needs):
        return Reason("ledger.matcher-lacks", field=needs[0])
    if not sources.scope.has_episodes:
        return Reason("ledger.no-tasks")
    if entry.host and all(episode.host != entry.host for episode in sources.episodes):
        return Reason("ledger.other-host", host=entry.host)
    if primary.is_stored and entry.baseline.normalisation_version != NORMALISATION_VERSION:
        return Reason("ledger.older-counting")
    if primary.is_stored and matcher.is_reviewed:
        return Reason("ledger.lead-unmatched")
    if len(windows.after) < FEWEST_TASKS and windows.unreadable:
        return Reason("ledger.few-later", tasks=len(windows.after), needed=FEWEST_TASKS, unreadable=windows.unreadable)
    return None
