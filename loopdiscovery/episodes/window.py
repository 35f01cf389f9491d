"""How much was seen, and when."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

Progress = Callable[[int, int], None]  # told how many transcripts are done, and of how many


@dataclass(frozen=True, slots=True, kw_only=True)
class Window:
    """The distinct top-level sessions that were read. Times are ISO 8601, and None when no session has one."""

    count: int = 0
    from_: str | None = None
    to: str | None = None


def iso_time(at: float | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
