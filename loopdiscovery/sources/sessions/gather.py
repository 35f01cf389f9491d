"""From a scope to the independent tasks that its transcripts hold, with an account of what was not used."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from sys import intern

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.places import Skipped
from loopdiscovery.model.reports import SessionWindow
from loopdiscovery.model.scope import Scope
from loopdiscovery.model.words import Include
from loopdiscovery.repo.git import HistoryGit
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.repo.workers import Meanwhile, Progress, results_of
from loopdiscovery.sources.sessions.finding import places
from loopdiscovery.sources.sessions.finding.reading import Outcome, read_session
from loopdiscovery.sources.sessions.finding.workspace import Workspace
from loopdiscovery.sources.sessions.lineage import independent_tasks, is_since
from loopdiscovery.sources.sessions.session import Session
from loopdiscovery.sources.sessions.task import Task
from loopdiscovery.sources.sessions.transcript import Source, Transcript
from loopdiscovery.syntax.plain_text import counted, listed
from loopdiscovery.syntax.times import iso_time

WORTH_SHARING = 12 << 20  # bytes of transcripts, from which more processes save time
_ID_IN_A_NAME = re.compile(r"[0-9a-f]{7}[0-9a-f-]*|ses_\w+", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Gathered:
    tasks: tuple[Task, ...] = ()
    window: SessionWindow
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@dataclass(slots=True)
class _Reading:
    """What came of one source."""

    source: Source
    sessions: list[Session] = field(default_factory=list)
    unused: Counter[str] = field(default_factory=Counter)  # transcripts, by the reason
    problems: Counter[tuple[str, str]] = field(default_factory=Counter)  # by the file's name and the reason

    def add(self, transcript: Transcript, outcome: Outcome) -> None:
        if isinstance(outcome.result, Session):
            self.sessions.append(outcome.result)
            outcome.result.guide = intern(outcome.result.guide)
            for call in outcome.result.calls:  # these repeat, and would otherwise be half of all memory
                call.tool, call.subject, call.output = intern(call.tool), intern(call.subject), intern(call.output)
                call.cwd = call.cwd and intern(call.cwd)
        else:
            self.unused[outcome.result] += 1
        if outcome.problem:
            self.problems[_ID_IN_A_NAME.sub("*", transcript.name), outcome.problem] += 1


def gather_tasks(
    snapshot: Snapshot, scope: Scope, progress: Progress | None = None, meanwhile: Meanwhile | None = None
) -> Gathered:
    workspace = Workspace(snapshot)
    with ExitStack() as streams:
        sources = _sources(snapshot, scope, workspace, streams)
        readings = _read(sources, scope, workspace, progress, meanwhile)
    sessions = [session for reading in readings for session in reading.sessions]
    since = scope.since.timestamp() if scope.since else None
    tasks = independent_tasks(sessions, workspace.default_branches if sessions else (), since)
    seen = [session for session in sessions if is_since(session, since) and not session.parent]
    window = SessionWindow(
        count=len({(session.host, session.id) for session in seen}),
        from_=iso_time(min((session.started for session in seen if session.started), default=None)),
        to=iso_time(max((session.ended for session in seen if session.ended), default=None)),
    )
    notices = _losses(sessions) if seen or not readings else [_nothing_found(readings, since)]
    return Gathered(tasks=tuple(tasks), window=window, notices=tuple(notices), skipped=_skipped(readings))


def _sources(snapshot: Snapshot, scope: Scope, workspace: Workspace, streams: ExitStack) -> list[Source]:
    sources = [places.named_paths(scope.sessions_from)] if scope.sessions_from else []
    if Include.SESSIONS in scope.include:
        sources += places.host_folders(scope.host, workspace.worktrees)
    if snapshot.git:
        git = streams.enter_context(closing(HistoryGit(snapshot.git.folder)))
        if scope.sessions_ref:
            sources.append(places.named_refs(git, scope.sessions_ref))
        if Include.SESSIONS in scope.include:
            sources.append(places.checkpoint_refs(git))
        git.close()  # its pipe opens again when needed, so that no two workers share one
    elif scope.sessions_ref:
        raise LoopDiscoveryError(f"--sessions-ref needs a Git repository, and {snapshot.root} is a plain folder.")
    return sources


def _read(
    sources: Sequence[Source],
    scope: Scope,
    workspace: Workspace,
    progress: Progress | None,
    meanwhile: Meanwhile | None,
) -> list[_Reading]:
    readings = [_Reading(source) for source in sources]
    work = [(reading, transcript) for reading in readings for transcript in reading.source.transcripts]

    def read(number: int) -> Outcome:
        reading, transcript = work[number]
        return read_session(transcript, scope.host, workspace.holds if reading.source.is_shared else None)

    sizes = [transcript.size for _, transcript in work]
    outcomes = results_of(read, Outcome, sizes, worth_sharing=WORTH_SHARING, progress=progress, meanwhile=meanwhile)
    for (reading, transcript), outcome in zip(work, outcomes, strict=True):
        reading.add(transcript, outcome)
    return readings


def _skipped(readings: Sequence[_Reading]) -> tuple[Skipped, ...]:
    return tuple(
        Skipped(f"{reading.source.name}: {name}", reason if count == 1 else f"{reason} ({count:,} files)")
        for reading in readings
        for (name, reason), count in sorted(reading.problems.items())
    )


def _losses(sessions: Sequence[Session]) -> list[str]:
    names = {(session.host, session.id) for session in sessions}
    unknown: dict[tuple[str, str], int] = {}
    orphans = set()
    for session in sessions:
        name = session.host, session.id
        unknown[name] = max(unknown.get(name, 0), session.unknown_rows)
        if session.parent and session.calls and (session.host, session.parent) not in names:
            orphans.add(name)
    notices = []
    if rows := sum(unknown.values()):
        notices.append(f"Passed over {counted(rows, 'transcript row')} that could not be read or had an unknown type.")
    if orphans:
        notices.append(f"Found no parent session for {counted(len(orphans), 'subagent')}; none counts as a task.")
    return notices


def _nothing_found(readings: Sequence[_Reading], since: float | None) -> str:
    places = []
    for reading in readings:
        distinct = {(session.host, session.id): session for session in reading.sessions}.values()
        reasons = reading.unused + Counter(
            "of subagents" if is_since(session, since) else "from before --since" for session in distinct
        )
        if reading.source.exists:
            found = ", ".join(f"{count:,} {reason}" for reason, count in sorted(reasons.items()))
            places.append(f"{reading.source.name} has {f'only these transcripts: {found}' if found else 'none'}.")
    if absent := [reading.source.name for reading in readings if not reading.source.exists]:
        places.append(f"There is no {listed(absent, len(absent), 'or')}.")
        places.append("Name another place with --sessions-from or --sessions-ref.")
    return " ".join(["Found no sessions.", *places])
