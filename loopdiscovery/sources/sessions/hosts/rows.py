"""Rows of JSON as typed values. Formats change without notice, so a field of the wrong type counts as absent."""

import json
import re
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Raw, Struct, ValidationError
from msgspec.json import Decoder

T = TypeVar("T")
NULL = Raw(b"null")

_MAX_WRONG_FIELDS = 24
_WHOLE_NUMBER = re.compile(r"(-?\d{1,18})(?:\.0+)?")  # as a tool that rewrote the file may spell one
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
            if str(error).startswith("Expected `int") and (whole := _WHOLE_NUMBER.fullmatch(str(holder[last]))):
                holder[last] = int(whole[1])
            else:
                del holder[last]
    return None


def text_of(content: Raw) -> str:
    """The text of a string, or of a list of content blocks."""
    value = decode_row(_ANYTHING, content)
    if isinstance(value, str):
        return value
    blocks = value if isinstance(value, list) else [value]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return "\n".join([text for text in texts if isinstance(text, str)])
