"""Invented lines of a feedback store."""

import json
import uuid

STORE = ".loopdiscovery/local/events.jsonl"


def task(number):
    return f"00000000-0000-4000-8000-{number:012}"


def line(number, event, cause="unknown", at="2026-03-01T10:00:00Z", **fields):
    if "verdict" in fields:
        fields.setdefault("source", "user_verdict")
    defaults = {"schema_version": 1, "event_id": str(uuid.uuid4()), "task_id": task(number), "occurred_at": at}
    defaults |= {"event": event, "cause": cause, "validation_scope": "none", "attempt_count": 0, "source": "inferred"}
    return json.dumps(defaults | fields, sort_keys=True) + "\n"


def started(number, *events, cause="unknown", at="2026-03-01T10:00:00Z"):
    return line(number, "task_started", at=at) + "".join(line(number, event, cause, at) for event in events)


def stored(store):
    return [json.loads(text) for text in store.read_text().splitlines()] if store.exists() else []
