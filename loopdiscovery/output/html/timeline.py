"""When each loop showed, against all the tasks that were read."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.sources.sessions.episode import Episode

_MOST_PERIODS = 20  # so that each has room for its counts on a phone
_NAMED_PERIODS = {1: "day", 2: "two days", 7: "week", 14: "two weeks", 28: "four weeks"}


@dataclass(frozen=True, slots=True)
class Period:
    start: date
    tasks: int  # of the loop's host
    hits: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Timeline:
    first: date
    last: date
    period: str
    peak: int  # the most tasks in one period, so that all loops are drawn to one scale
    starts: tuple[date, ...]
    periods: Mapping[str, tuple[Period, ...]]  # by the loop's id


def timeline_of(dossiers: Iterable[Dossier], episodes: Sequence[Episode]) -> Timeline | None:
    days = {episode.id: day for episode in episodes if (day := _day(episode))}
    if not days:
        return None
    first, last = min(days.values()), max(days.values())
    span = (last - first).days
    length = next((length for length in _NAMED_PERIODS if span // length < _MOST_PERIODS), span // _MOST_PERIODS + 1)
    starts = [first + timedelta(days=offset) for offset in range(0, span + 1, length)]

    def tally(some: Iterable[Episode]) -> Counter[int]:
        return Counter(bisect_right(starts, days[id_]) - 1 for id_ in {one.id for one in some} & days.keys())

    periods = {}
    for dossier in dossiers:
        if hits := tally(match.episode for match in dossier.matches):
            hosts = {match.episode.host for match in dossier.matches}
            tasks = tally(episode for episode in episodes if episode.host in hosts)
            periods[dossier.loop.id] = tuple(Period(start, tasks[at], hits[at]) for at, start in enumerate(starts))
    return Timeline(
        first=first,
        last=last,
        period=_NAMED_PERIODS.get(length, f"{length} days"),
        peak=max(tally(episodes).values()),
        starts=tuple(starts),
        periods=periods,
    )


def _day(episode: Episode) -> date | None:
    try:
        return date.fromisoformat((episode.started or "")[:10])
    except ValueError:
        return None
