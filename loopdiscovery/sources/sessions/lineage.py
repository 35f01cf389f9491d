"""Which sessions are one Task Episode. When in doubt they are, since counting one task twice would invent a loop."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence

from loopdiscovery.model.ids import short_id
from loopdiscovery.sources.sessions.folding import Marks, call_marks, fold
from loopdiscovery.sources.sessions.session import Session
from loopdiscovery.sources.sessions.task import Task

_RETRY_WINDOW = 24 * 3600
_TOPIC_LIFE = 7 * 24 * 3600

Name = tuple[str, str]  # a host, and its id for a session


def independent_tasks(
    sessions: Iterable[Session], default_branches: Collection[str], since: float | None = None
) -> list[Task]:
    """The tasks, oldest first. `since` is applied last, so that it changes neither who is related nor any id."""
    ordered = sorted(sessions, key=_order)
    in_full = {_name(session) for session in ordered if not session.is_outline}
    ordered = [session for session in ordered if not (session.is_outline and _name(session) in in_full)]
    marks = {id(session): call_marks(session) for session in ordered}
    families = _Families()
    for one, other in _relations(ordered, marks):
        families.join(one, other)
    for one, other in _attempts(_originals(ordered), default_branches):
        families.join(one, other)
    members = defaultdict(list)
    for session in ordered:
        members[families.root(_name(session))].append(session)
    tasks = []
    for family in members.values():
        kept = [session for session in family if is_since(session, since)]
        if _originals(kept) and any(session.calls or session.prompts for session in kept):
            tasks.append(fold(short_id(*_name(_originals(family)[0]), length=12), kept, marks))
    return sorted(tasks, key=lambda task: (task.started or 0, task.id))


def is_since(session: Session, since: float | None) -> bool:
    return since is None or (session.ended or 0) >= since


def _name(session: Session) -> Name:
    return session.host, session.id


def _order(session: Session) -> tuple[object, ...]:
    """Oldest first, an origin before its forks, and the fullest copy of a session before the others."""
    answered = sum(call.failed is not None for call in session.calls)
    fullness = (-len(session.calls), -answered, -len(session.prompts), -(session.ended or 0))
    place = (not session.branch, session.branch or "", session.cwd or "")
    return (session.started or math.inf, bool(session.continues), _name(session), fullness, place)


def _originals(sessions: Iterable[Session]) -> list[Session]:
    """One copy of each top-level session."""
    first: dict[Name, Session] = {}
    for session in sessions:
        if not session.parent:
            first.setdefault(_name(session), session)
    return list(first.values())


def _relations(sessions: Iterable[Session], marks: Marks) -> Iterator[tuple[Name, Name]]:
    """Subagents, forks, resumptions and plan handoffs that name their origin, and copies that share a call with it."""
    makers: dict[Hashable, Name] = {}
    for session in sessions:
        name = _name(session)
        for origin in (session.parent, session.continues):
            if origin and "REDACTED" not in origin:
                yield name, (session.host, origin)
        for mark in marks[id(session)]:
            if (maker := makers.setdefault(mark, name)) != name:
                yield name, maker


def _attempts(sessions: Sequence[Session], default_branches: Collection[str]) -> Iterator[tuple[Name, Name]]:
    """Sessions on one topic branch, or with one opening prompt on one branch, within a day of the first of them."""
    topics = _topic_branches(sessions, default_branches)
    firsts: dict[Hashable, Session] = {}
    for session in sessions:
        branch = _known_branch(session)
        if branch in topics:
            key = (session.host, branch, "")
        elif session.prompts:
            key = (session.host, branch, " ".join(session.prompts[0].text.split()))
        else:
            continue
        first = firsts.setdefault(key, session)
        if session.started is None or session.started - (first.started or 0) <= _RETRY_WINDOW:
            yield _name(session), _name(first)
        else:
            firsts[key] = session


def _known_branch(session: Session) -> str:
    return "" if session.branch in ("HEAD", "REDACTED") else session.branch or ""


def _topic_branches(sessions: Iterable[Session], default_branches: Collection[str]) -> set[str]:
    starts = defaultdict(list)
    for session in sessions:
        if (branch := _known_branch(session)) and branch not in default_branches and session.started:
            starts[branch].append(session.started)
    return {branch for branch, times in starts.items() if max(times) - min(times) <= _TOPIC_LIFE}


class _Families:
    """Disjoint sets of names. A name need not have been read: two forks of a lost session are still related."""

    def __init__(self) -> None:
        self._above: dict[Name, Name] = {}

    def root(self, name: Name) -> Name:
        while (above := self._above.get(name, name)) != name:
            self._above[name] = self._above.get(above, above)
            name = above
        return name

    def join(self, one: Name, other: Name) -> None:
        self._above[self.root(one)] = self.root(other)
