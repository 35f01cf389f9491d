"""The ledger's entries and their results, as text and as Markdown."""

from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.model.ledger import (
    IN_FILES,
    NO_METRIC,
    Comparison,
    Count,
    Entry,
    Evaluation,
    Ledger,
    LedgerReport,
    Metric,
    Outcome,
)
from loopdiscovery.output.markup import document, prose
from loopdiscovery.syntax.plain_text import counted

_NOTHING = "No {}entry in the ledger. `loopdiscovery ledger declare LOOP` records a change."
_STYLES = {
    Outcome.SUPPORTED: "green",
    Outcome.IN_PLACE: "green",
    Outcome.REGRESSING: "red",
    Outcome.NOT_IN_PLACE: "red",
}
_SMALLEST_P = 0.0001


class _Card(NamedTuple):
    heading: str
    state: str
    style: str
    fields: list[tuple[str, str]]


def ledger_text(report: Ledger | LedgerReport, done: str = "") -> str:
    """`done` is what has just happened to the entries, such as `Declared`."""
    from loopdiscovery.output.terminal import Page  # rich is slow to import

    page, cards = Page(), _cards(report, done)
    for index, card in enumerate(cards):
        if index:
            page.blank()
        page.spread([(card.heading, "bold")], (card.state, card.style))
        for label, text in card.fields:
            page.field(label, text, indent=3, label_width=10)
    if not cards:
        page.line(_nothing(report))
    return str(page)


def ledger_markdown(report: Ledger | LedgerReport, done: str = "") -> str:
    blocks = []
    for card in _cards(report, done):
        blocks.append(f"## {prose(card.heading)}: {card.state}")
        blocks.append("\n".join(f"- **{label}:** {prose(text)}" for label, text in card.fields))
    return document(["# Intervention ledger", *(blocks or [_nothing(report)])])


def evaluation_fields(evaluation: Evaluation, *, show_rule: bool) -> list[tuple[str, str]]:
    return [*_change(evaluation.entry), *_results(evaluation, show_rule=show_rule), *_ending(evaluation.entry)]


def _before_and_after(comparison: Comparison) -> str:
    stored = " (as stored)" if comparison.is_baseline_stored else ""
    return f"{_share(comparison.before)} before{stored}, {_share(comparison.after)} after"


def _nothing(report: Ledger | LedgerReport) -> str:
    return _NOTHING.format("" if isinstance(report, Ledger) else "open ")


def _cards(report: Ledger | LedgerReport, done: str) -> list[_Card]:
    if isinstance(report, Ledger):
        return [
            _Card(f"{one.id} {one.owner}", one.resolution or "open", "dim", [*_change(one), *_plan(one), *_ending(one)])
            for one in report.interventions
        ]
    return [
        _Card(
            f"{done} {one.entry.id} {one.entry.owner}".lstrip(),
            one.outcome,
            _STYLES.get(one.outcome, "dim"),
            evaluation_fields(one, show_rule=done == "Declared"),
        )
        for one in report.evaluations
    ]


def _change(entry: Entry) -> Iterator[tuple[str, str]]:
    yield "Loop", f"{entry.title} ({entry.loop})"
    yield "Change", f"{entry.intervention} ({_when(entry.changed_at)})"


def _plan(entry: Entry) -> Iterator[tuple[str, str]]:
    metric = entry.primary_metric
    stored = Count(sum(count.hits for count in metric.baseline), sum(count.tasks for count in metric.baseline))
    yield "Metric", _aim(metric)
    yield "Baseline", f"{_share(stored) if stored.tasks else 'not counted'}; {_window(entry, entry.host)}"
    yield "Guards", _guardrail_names(entry)
    yield "If worse", entry.stop_or_revert


def _results(evaluation: Evaluation, *, show_rule: bool) -> Iterator[tuple[str, str]]:
    entry, primary = evaluation.entry, evaluation.primary
    if not evaluation.has_result and not evaluation.is_pending:
        yield "Why", evaluation.reason
        return
    yield "Metric", _aim(primary)
    yield "Tasks", _before_and_after(primary)
    if change := primary.difference:
        points = (
            f"{100 * change.estimate:+.0f} points, 95% interval {100 * change.low:+.0f} to {100 * change.high:+.0f}"
        )
        p_value = f"< {_SMALLEST_P}" if change.p_value < _SMALLEST_P else f"= {change.p_value:.2g}"
        yield "Moved", f"{points}; exact test p {p_value}"
    yield "Why", evaluation.reason
    yield "Baseline", _window(entry, evaluation.host)
    if evaluation.task_mix:
        yield "Task mix", evaluation.task_mix
    left_out = {"under way at the change": evaluation.straddling, "with no date": evaluation.undated}
    if any(left_out.values()):
        yield "Left out", ", ".join(f"{counted(count, 'task')} {why}" for why, count in left_out.items() if count)
    if not primary.after.tasks:
        yield "Guards", _guardrail_names(entry)
    for one in evaluation.guardrails if primary.after.tasks else ():
        state = "" if evaluation.outcome is Outcome.PENDING else f"{one.state}: "
        yield "Guard", f"{state}{one.label}, {one.before} before, {one.after} after"
    if evaluation.should_stop or show_rule:
        yield "Act now" if evaluation.should_stop else "If worse", entry.stop_or_revert


def _ending(entry: Entry) -> Iterator[tuple[str, str]]:
    if closed := entry.closed:
        counts = f", {closed.before} before and {closed.after} after" if closed.before and closed.after else ""
        why = f": {closed.reason}" if closed.reason else ""
        yield "Closed", f"{closed.resolution} on {closed.at[:10]} (then {closed.outcome}{counts}){why}"


def _aim(metric: Metric | Comparison) -> str:
    return "none" if metric.name in (NO_METRIC, IN_FILES) else f"the share of {metric.label} should {metric.direction}"


def _guardrail_names(entry: Entry) -> str:
    return ", ".join(one.name for one in entry.guardrails) or "none"


def _window(entry: Entry, host: str | None) -> str:
    start = f"from {_when(entry.baseline.from_)} " if entry.baseline.from_ else ""
    return f"{host or ''} tasks {start}until {_when(entry.baseline.to)}".lstrip()


def _when(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC" if time.endswith("Z") else time


def _share(count: Count) -> str:
    return f"{count} ({count.rate:.0%})" if count.tasks else "none"
