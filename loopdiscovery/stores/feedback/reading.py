"""A store's events, and its damaged lines. What is wrong with a line is said without quoting any of it."""

import codecs
import os
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.stores.feedback.journal import refuse_irregular
from loopdiscovery.stores.feedback.vocabulary import (
    MAX_ATTEMPTS,
    NEGATIVE,
    SEVERE_CAUSES,
    UUID4,
    Cause,
    Kind,
    Source,
    ValidationScope,
    Verdict,
)
from loopdiscovery.syntax.decoding import text_if_any
from loopdiscovery.syntax.redaction import redact, secret_kind

_Id = Annotated[str, msgspec.Meta(pattern=UUID4, max_length=36)]
_EXAMINED_BYTES = 4000
_EXPECTED = {
    "schema_version": "is not one that this version reads",
    "event_id": "is not a version 4 UUID",
    "task_id": "is not a version 4 UUID",
    "occurred_at": "is not a time with a zone",
    "attempt_count": f"is not a whole number from 0 to {MAX_ATTEMPTS}",
}


class Event(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """One line of the feedback store."""

    schema_version: Literal[1]
    event_id: _Id
    task_id: _Id
    occurred_at: Annotated[datetime, msgspec.Meta(tz=True)]
    kind: Kind = msgspec.field(name="event")
    cause: Cause
    validation_scope: ValidationScope
    attempt_count: Annotated[int, msgspec.Meta(ge=0, le=MAX_ATTEMPTS)]
    source: Source
    verdict: Verdict | None = None

    @property
    def is_severe(self) -> bool:
        return self.kind is Kind.UNVERIFIED_CLAIM or (self.kind in NEGATIVE and self.cause in SEVERE_CAUSES)


@dataclass(frozen=True, slots=True)
class Log:
    """Each by line number."""

    events: dict[int, Event]
    faults: dict[int, str]
    newer: list[int]  # events of a later format: left out of every figure, and never erased as damaged


def read_log(path: Path) -> Log:
    """A store that does not exist is empty."""
    refuse_irregular(path)
    try:
        return parse_lines(split_lines(path.read_bytes() if os.path.lexists(path) else b""))
    except OSError as error:
        raise LoopDiscoveryError(f"cannot read the feedback store {path}: {error.strerror}.") from error


def split_lines(data: bytes) -> list[bytes]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and (text := text_if_any(data)):
        data = text.encode()
    return data.removeprefix(codecs.BOM_UTF8).splitlines()


def parse_lines(lines: list[bytes]) -> Log:
    log, decode_event = Log({}, {}, []), msgspec.json.Decoder(Event).decode
    first_lines: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        try:
            event = decode_event(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            if _is_newer(line):
                log.newer.append(number)
            elif line.strip():
                log.faults[number] = _describe(error, line) + _private_content(line)
            continue
        if (first := first_lines.setdefault(event.event_id.lower(), number)) != number:
            log.faults[number] = f"has the event_id of line {first}"
        elif not _verdict_fits(event):
            log.faults[number] = "verdict_recorded, a verdict and the source user_verdict must come together"
        else:
            event.task_id = event.task_id.lower()
            log.events[number] = event
    return log


class _Versioned(msgspec.Struct):
    schema_version: int


def _is_newer(line: bytes) -> bool:
    try:
        return msgspec.json.decode(line, type=_Versioned).schema_version > 1
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False


def _verdict_fits(event: Event) -> bool:
    if event.kind is Kind.VERDICT_RECORDED:
        return event.verdict is not None and event.source is Source.USER_VERDICT
    return event.verdict is None


def _describe(error: Exception, line: bytes) -> str:
    """msgspec's own message quotes the line, so only the name of one of our fields is taken from it."""
    if line.lstrip().startswith(b"{") and b"}" not in line:
        return "is torn: a write was cut short"
    if not isinstance(error, msgspec.ValidationError):
        return "is not JSON"
    if str(error).startswith("Object contains unknown field"):
        return "has a field that is not on the allowlist"
    for name in Event.__struct_encode_fields__:
        if str(error).endswith(f" - at `$.{name}`"):
            return f"{name} {_EXPECTED.get(name, 'is not in the vocabulary')}"
        if str(error) == f"Object missing required field `{name}`":
            return f"lacks {name}"
    return "is not a JSON object"


def _private_content(line: bytes) -> str:
    text = line[:_EXAMINED_BYTES].decode(errors="replace")
    kind = secret_kind(text) or (
        re.search("<(?:email|url|path)>", redact(text)) and "an e-mail address, a URL or a home path"
    )
    return f", and seems to hold {kind}" if kind else ""
