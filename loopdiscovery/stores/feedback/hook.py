"""From a host's hook input to events. A session is one task."""

import json
import os
from pathlib import Path

from loopdiscovery.stores.feedback.approval import approval_file, approved_secret
from loopdiscovery.stores.feedback.hosts import PROMPT, finished_run
from loopdiscovery.stores.feedback.journal import open_journal
from loopdiscovery.stores.feedback.recording import as_uuid4, event_line, started_recently
from loopdiscovery.stores.feedback.vocabulary import FILE_NAME, Kind, Source
from loopdiscovery.stores.private import local_file

_PATIENCE_SECONDS = 0.03


def observe(hook_input: bytes, store: Path | None = None) -> None:
    payload = json.loads(hook_input)
    store = store or _nearest_store(payload.get("cwd"))
    secret, session = approved_secret(store), payload.get("session_id")
    if not secret or not session or not isinstance(session, str):
        return
    task_id = _task_id(secret, session)
    lines = _validation_line(payload, task_id)
    if lines or payload.get("hook_event_name") == PROMPT:
        with open_journal(store, patience=_PATIENCE_SECONDS) as journal:
            if not started_recently(journal, task_id):
                lines = event_line(task_id, Kind.TASK_STARTED) + lines
            if lines:
                journal.append(lines)


def _nearest_store(cwd: object) -> Path:
    """That of the repository, or the approved folder, in which the agent is. Asking Git would take too long."""
    start = Path(os.path.realpath(cwd if isinstance(cwd, str) and os.path.isdir(cwd) else "."))
    for folder in (start, *start.parents):
        store = local_file(folder, FILE_NAME)
        if os.path.lexists(folder / ".git") or os.path.lexists(approval_file(store)):
            break
    return store


def _task_id(secret: bytes, session: str) -> str:
    """A keyed hash: without the secret, even someone who knows a session's id cannot find its task."""
    from hashlib import blake2b

    return as_uuid4(blake2b(session.encode(errors="surrogatepass"), key=secret, digest_size=16).digest())


def _validation_line(payload: dict[str, object], task_id: str) -> bytes:
    if not (run := finished_run(payload)):
        return b""
    from loopdiscovery.stores.feedback.validations import validation_in  # a prompt need not wait for the shell parser

    found = validation_in(*run)
    return event_line(task_id, found[0], scope=found[1], source=Source.INFERRED) if found else b""
