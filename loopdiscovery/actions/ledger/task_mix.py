"""Kinds of task, so that like is compared with like."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from loopdiscovery.actions.ledger.statistics import Pair, exact_test, total
from loopdiscovery.model.ledger import Count, Direction
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Provenance
from loopdiscovery.sources.sessions.episode import Episode
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.syntax.redaction import redact

OTHER = "other"
_MOST_KINDS = 6
_FEWEST_OF_A_KIND = 3
_LARGE_SHIFT = 0.35
_UNLIKELY = 0.01
_PROSE = (".md", ".mdx", ".mdc", ".rst", ".txt", ".adoc")


class Mark(NamedTuple):
    """One task's part in a metric."""

    kind: str
    is_hit: bool


class Mix(NamedTuple):
    is_comparable: bool
    description: Reason


def kind_of(episode: Episode) -> str:
    """The family that a record gives, or else where the task edited most.

    A review names families only for the tasks that show its loop, so those would sort tasks by the metric itself.
    Ledgers store these names with their baselines, so they cannot be reworded.
    """
    if episode.family and episode.provenance is not Provenance.DERIVED:
        return shorten(redact(episode.family), 40)
    if not episode.edited:
        return "no tool calls" if episode.cost.tool_calls == 0 else "no edits"
    code = [path for path in sorted(episode.edited) if not path.lower().endswith(_PROSE)]
    areas = Counter(path.partition("/")[0] + "/" if "/" in path else "the root" for path in code)
    return f"edits in {areas.most_common(1)[0][0]}" if code else "edits to docs"


def by_kind(marks: Sequence[Mark]) -> tuple[Count, ...]:
    """Rare kinds are pooled, since a kind with one task can be compared with nothing."""
    common = Counter(mark.kind for mark in marks).most_common(_MOST_KINDS)
    return _tally(marks, {kind for kind, tasks in common if tasks >= _FEWEST_OF_A_KIND})


def paired(baseline: Iterable[Count], later: Sequence[Mark]) -> list[Pair]:
    """Each of the baseline's kinds, with the later tasks of that kind."""
    before = {count.kind or OTHER: count for count in baseline}
    after = {count.kind or OTHER: count for count in _tally(later, before)}
    return [
        (before.get(kind, Count(0, 0, kind)), after.get(kind, Count(0, 0, kind))) for kind in sorted(before | after)
    ]


def judge_mix(strata: Sequence[Pair]) -> Mix:
    """Not comparable when one kind's share of the tasks moved far, and by more than chance would explain."""
    earlier, later = (total(window).tasks for window in zip(*strata, strict=True))
    shares = [(Count(before.tasks, earlier, after.kind), Count(after.tasks, later)) for before, after in strata]
    shares.sort(key=lambda pair: (-round(_shift(pair), 6), pair[0].kind == OTHER))
    shifted = [
        pair
        for pair in shares
        if _shift(pair) >= _LARGE_SHIFT and min(exact_test([pair], way) for way in Direction) <= _UNLIKELY
    ]
    before, after = (shifted or shares)[0]
    if len(shares) == 1:
        return Mix(True, Reason("ledger.no-kinds" if before.kind == OTHER else "ledger.one-kind", kind=before.kind))
    moved = Reason(
        "ledger.kind-moved", kind=before.kind, before=round(100 * before.rate), after=round(100 * after.rate)
    )
    return Mix(not shifted, moved if shifted else Reason("ledger.alike", shift=moved))


def _shift(pair: Pair) -> float:
    return abs(pair[1].rate - pair[0].rate)


def _tally(marks: Sequence[Mark], kinds: Collection[str]) -> tuple[Count, ...]:
    pooled = [(mark.kind if mark.kind in kinds else OTHER, mark.is_hit) for mark in marks]
    tasks, hits = Counter(kind for kind, _ in pooled), Counter(kind for kind, is_hit in pooled if is_hit)
    return tuple(Count(hits[kind], tasks[kind], kind) for kind in sorted(tasks))
