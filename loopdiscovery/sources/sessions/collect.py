"""Every Task Episode in scope: those derived from transcripts, pooled with those that were supplied."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.places import Skipped
from loopdiscovery.model.records import replace
from loopdiscovery.model.reports import SessionWindow
from loopdiscovery.model.scope import Scope
from loopdiscovery.repo.paths import is_within
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.repo.workers import Meanwhile, Progress, collector_paused
from loopdiscovery.sources.sessions.asks import Ask, asks_in
from loopdiscovery.sources.sessions.episode import Episode
from loopdiscovery.sources.sessions.gather import gather_tasks
from loopdiscovery.sources.sessions.grouping import group_asks
from loopdiscovery.sources.sessions.hosts.registry import HOSTS
from loopdiscovery.sources.sessions.signals import to_episodes
from loopdiscovery.sources.sessions.task import Task
from loopdiscovery.syntax.plain_text import counted
from loopdiscovery.syntax.times import iso_time


@dataclass(frozen=True, slots=True, kw_only=True)
class Collected:
    episodes: tuple[Episode, ...]  # oldest first, each id once
    tasks: tuple[Task, ...]  # private text; a task has the id of its episode
    alike: Callable[[], list[list[Ask]]] = list  # their asks, grouped by wording on the first call
    window: SessionWindow
    supplied: int  # how many of the episodes only records gave
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@collector_paused()
def collect_episodes(
    snapshot: Snapshot, scope: Scope, progress: Progress | None = None, meanwhile: Meanwhile | None = None
) -> Collected:
    """A caller that gives `meanwhile` is taken to want `alike` too, which is then also made while workers are busy."""
    supplied, notices = _supplied(scope)
    gathered = gather_tasks(snapshot, scope, progress, meanwhile)
    alike = cache(collector_paused()(lambda: group_asks(asks_in(gathered.tasks))))
    derived = to_episodes(gathered.tasks, snapshot, alike if meanwhile else None)
    read = {episode.id for episode in derived}
    added = [episode for episode in supplied if episode.id not in read]
    return Collected(
        episodes=tuple(sorted([*derived, *added], key=lambda episode: (episode.started or "", episode.id))),
        tasks=gathered.tasks,
        alike=alike,
        window=_widened(gathered.window, added),
        supplied=len(added),
        notices=(*gathered.notices, *notices),
        skipped=gathered.skipped,
    )


def episodes_in(folder: str, episodes: Iterable[Episode]) -> tuple[Episode, ...]:
    """Those that edited a file or ran a command in a folder. Every episode is in the root."""
    return tuple(
        episode
        for episode in episodes
        if not folder
        or any(is_within(path, folder) for path in (*episode.edited, *(use.scope for use in episode.commands)))
    )


def _supplied(scope: Scope) -> tuple[list[Episode], list[str]]:
    copies, notices = defaultdict(list), []
    for name in sorted(set(scope.records)):
        from loopdiscovery.sources.sessions.records import read_records  # its parsers are slow to import

        records, about_file = read_records(name)
        notices += about_file
        for record in records:
            copies[record.id].append(record)
    episodes = [_merged(group) for group in copies.values()]
    hosts = sorted({*HOSTS, *(episode.host for episode in episodes)})
    if scope.host not in (None, *hosts):
        raise LoopDiscoveryError(f"cannot read sessions of the host `{scope.host}`. Choose from {', '.join(hosts)}.")
    since = iso_time(max(scope.since.timestamp(), 0)) if scope.since else ""
    kept = [
        episode
        for episode in episodes
        if scope.host in (None, episode.host) and (episode.ended or episode.started or "") >= (since or "")
    ]
    if episodes and not kept:
        notices.append(f"--host or --since leaves out all that was supplied: {counted(len(episodes), 'episode')}.")
    return kept, notices


def _merged(copies: Sequence[Episode]) -> Episode:
    """The latest record of an episode, with any signal or command that only the others have."""
    if len(copies) == 1:
        return copies[0]
    latest_first = sorted(copies, key=lambda copy: (copy.ended or "", len(copy.signals), repr(copy)), reverse=True)
    signals, commands = list(latest_first[0].signals), list(latest_first[0].commands)
    for copy in latest_first[1:]:
        known = {(signal.kind, signal.signature) for signal in signals}
        signals += [signal for signal in copy.signals if (signal.kind, signal.signature) not in known]
        run = {(use.command, use.scope) for use in commands}
        commands += [use for use in copy.commands if (use.command, use.scope) not in run]
    return replace(latest_first[0], signals=tuple(signals), commands=tuple(commands))


def _widened(window: SessionWindow, added: Iterable[Episode]) -> SessionWindow:
    count, times = window.count, [window.from_, window.to]
    for episode in added:
        count += episode.sessions
        times += (episode.started, episode.ended)
    known = [time for time in times if time]
    return SessionWindow(count=count, from_=min(known, default=None), to=max(known, default=None))
