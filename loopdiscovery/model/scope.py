"""What a run may read."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TypedDict

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.words import Include

PathName = str | os.PathLike[str]
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    include: frozenset[Include] = frozenset()  # as the user gave it: naming a source does not add `sessions`
    sessions_from: tuple[str, ...] = ()
    sessions_ref: tuple[str, ...] = ()
    records: tuple[str, ...] = ()
    pulls_from: tuple[str, ...] = ()
    host: str | None = None
    since: datetime | None = None
    excerpts: bool = False  # whether words from prompts and notes may be shown

    @property
    def has_episodes(self) -> bool:
        return self.has_sessions or self.has_pulls

    @property
    def has_pulls(self) -> bool:
        return bool(Include.PULLS in self.include or self.pulls_from)

    @property
    def has_sessions(self) -> bool:
        """Transcripts, or records that stand for them."""
        return bool(Include.SESSIONS in self.include or self.sessions_from or self.sessions_ref or self.records)


class ScopeOptions(TypedDict, total=False):
    """The command line's options of the same names."""

    include: str | Iterable[str]
    sessions_from: PathName | Iterable[PathName]
    sessions_ref: str | Iterable[str]
    records: PathName | Iterable[PathName]
    pulls_from: PathName | Iterable[PathName]
    host: str | None
    since: str | datetime | None
    excerpts: bool
    progress: Callable[[int, int], None] | None  # told how many transcripts are read, and of how many


def new_scope(
    *,
    include: str | Iterable[str] = (),
    sessions_from: PathName | Iterable[PathName] = (),
    sessions_ref: str | Iterable[str] = (),
    records: PathName | Iterable[PathName] = (),
    pulls_from: PathName | Iterable[PathName] = (),
    host: str | None = None,
    since: str | datetime | None = None,
    excerpts: bool = False,
) -> Scope:
    """Check the user's words, and take one value wherever a list is allowed."""
    names = [name.strip().lower() for group in _texts(include) for name in group.split(",") if name.strip()]
    if unknown := [name for name in names if name not in set(Include)]:
        raise LoopDiscoveryError(f"cannot include `{unknown[0]}`. Choose from {', '.join(Include)}.")
    return Scope(
        include=frozenset(map(Include, names)),
        sessions_from=_texts(sessions_from),
        sessions_ref=_texts(sessions_ref),
        records=_texts(records),
        pulls_from=_texts(pulls_from),
        host=host.lower() if host else None,
        since=None if since is None else parse_moment(since),
        excerpts=excerpts,
    )


def parse_moment(moment: str | datetime) -> datetime:
    """An ISO date or time, in UTC unless it says otherwise, or an age such as `30d`."""
    if isinstance(moment, str):
        try:
            if age := re.fullmatch(r"(\d+) ?([dwmy])(?:ays?|eeks?|onths?|ears?)?(?: ago)?", moment.strip().lower()):
                return datetime.now(UTC) - timedelta(days=int(age[1]) * _DAYS[age[2]])
            moment = datetime.fromisoformat(moment.strip().replace("/", "-"))
        except (ValueError, OverflowError) as error:
            if re.fullmatch(r"\s*\d\d?[-/.]\d\d?[-/.]\d{2,4}\s*", str(moment)):
                raise LoopDiscoveryError(f"`{moment}` is ambiguous. Write the year first, as in 2026-03-01.") from error
            raise LoopDiscoveryError(f"`{moment}` is not a date (2026-03-01) or an age (30d, 8w, 6m).") from error
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _texts(given: PathName | Iterable[PathName]) -> tuple[str, ...]:
    return tuple(os.fspath(item) for item in ([given] if isinstance(given, str | os.PathLike) else given))
