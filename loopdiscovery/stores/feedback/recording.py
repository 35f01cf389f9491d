"""Adding events. Every value comes from the vocabulary, the clock or a UUID, so no text can get in."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.stores.feedback.journal import Journal, open_journal
from loopdiscovery.stores.feedback.vocabulary import (
    DECISIVE,
    FORMAT_VERSION,
    Cause,
    Kind,
    Source,
    ValidationScope,
    Verdict,
)

RECENT_BYTES = 1 << 20  # about 4,000 events: how far back an append looks for its task's start


def record(
    store: Path,
    task_id: str,
    kind: Kind,
    *,
    cause: Cause,
    scope: ValidationScope,
    attempts: int,
    source: Source,
    verdict: Verdict | None,
) -> bool:
    """Append one event. False when its task surely has no start, and so is in no rate."""
    line = event_line(task_id, kind, cause, scope, attempts, Source.USER_VERDICT if verdict else source, verdict)
    with open_journal(store) as journal:
        if verdict and not DECISIVE.isdisjoint(_kinds_since_start(journal, task_id)):
            raise LoopDiscoveryError("this task's outcome can be inferred from its events, so it takes no verdict.")
        is_counted = kind is Kind.TASK_STARTED or journal.size > RECENT_BYTES or started_recently(journal, task_id)
        journal.append(line)
    return is_counted


def event_line(
    task_id: str,
    kind: Kind,
    cause: Cause = Cause.UNKNOWN,
    scope: ValidationScope = ValidationScope.NONE,
    attempts: int = 0,
    source: Source = Source.SYSTEM,
    verdict: Verdict | None = None,
) -> bytes:
    fields = {
        "schema_version": FORMAT_VERSION,
        "event_id": as_uuid4(os.urandom(16)),
        "occurred_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "task_id": task_id,
        "event": kind,
        "cause": cause,
        "validation_scope": scope,
        "attempt_count": attempts,
        "source": source,
        **({"verdict": verdict} if verdict else {}),
    }
    return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode() + b"\n"


def as_uuid4(noise: bytes) -> str:
    """Written out because importing `uuid` would take a tenth of the hook's time."""
    digits = noise.hex()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-{'89ab'[noise[8] & 3]}{digits[17:20]}-{digits[20:32]}"


def started_recently(journal: Journal, task_id: str) -> bool:
    return Kind.TASK_STARTED in _kinds_since_start(journal, task_id, RECENT_BYTES)


def _kinds_since_start(journal: Journal, task_id: str, within: int | None = None) -> Iterator[Kind]:
    for line in journal.lines_with(task_id.encode(), within):
        with suppress(ValueError, LookupError, TypeError, RecursionError):  # a damaged line is the doctor's business
            fields = json.loads(line)
            if fields["task_id"] == task_id:
                yield (kind := Kind(fields["event"]))
                if kind is Kind.TASK_STARTED:
                    return
