"""Times as hosts and people spell them, and as the product prints them."""

from contextlib import suppress
from datetime import UTC, datetime

Time = str | float | None

_LAST_MOMENT = 32e9  # about the year 3000; a larger number counts in smaller units than seconds


def iso_time(at: float | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def seconds(time: Time) -> float | None:
    """Seconds since the epoch, from ISO 8601 (in UTC unless it says otherwise) or a count of seconds or less."""
    if not isinstance(time, str):
        return None if time is None else _from_count(time)
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        return _from_odd_spelling(time)
    count = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return count if 0 < count < _LAST_MOMENT else None


def _from_count(count: float) -> float | None:
    return next((count / unit for unit in (1, 1e3, 1e6, 1e9) if 0 < count / unit < _LAST_MOMENT), None)


def _from_odd_spelling(time: str) -> float | None:
    from email.utils import parsedate_to_datetime

    with suppress(ValueError):
        return _from_count(float(time))
    tidy = time[:64].upper().replace("/", "-").strip().removesuffix("UTC").removesuffix("GMT").strip()
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return seconds(parse(tidy).isoformat())
    return None
