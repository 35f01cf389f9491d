"""Rows of JSON as typed values. Formats change without notice, so a field of the wrong type counts as absent."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from msgspec import Raw, Struct, ValidationError
from msgspec.json import Decoder

T = TypeVar("T")
Time = str | float | None
NULL = Raw(b"null")

_MAX_WRONG_FIELDS = 24
_LAST_MOMENT = 32e9  # about the year 3000; a larger number counts in smaller units than seconds
_ANYTHING: Decoder[Any] = Decoder()


class Fields(Struct, gc=False):
    """The part of a JSON object that a reader uses. The rest is passed over without being built."""


class CamelFields(Fields, rename="camel"):
    """The same, for camelCase keys."""


def decode_row(decoder: Decoder[T], data: bytes | str | Raw) -> T | None:
    """None when it is not JSON, or not of this shape at all."""
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError):
        with suppress(ValueError, RecursionError, LookupError, TypeError):
            return _salvage(decoder, data if isinstance(data, str) else bytes(data).decode(errors="replace"))
    return None


def _salvage(decoder: Decoder[T], text: str) -> T | None:
    """Read what the strict decoder refuses: broken characters, and fields of another type."""
    value = json.loads(text, strict=False, parse_constant=lambda _: None)
    for _ in range(_MAX_WRONG_FIELDS):
        try:
            return decoder.decode(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        except ValidationError as error:
            steps = re.findall(r"\.(\w+)|\[(\d+)\]", str(error).partition(" - at `$")[2])
            *outer, last = (name or int(index) for name, index in steps)
            holder = value
            for step in outer:
                holder = holder[step]
            del holder[last]
    return None


def text_of(content: Raw) -> str:
    """The text of a string, or of a list of content blocks."""
    value = decode_row(_ANYTHING, content)
    blocks = value if isinstance(value, list) else [value]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return "\n".join([text for text in texts if isinstance(text, str)])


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
