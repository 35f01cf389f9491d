"""OpenCode's own storage, as the rows of an export: its database in either layout, or the JSON files before that."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from loopdiscovery.sources.sessions.hosts.databases import as_row, query, tables_of
from loopdiscovery.sources.sessions.transcript import Chunks, Transcript


class _Layout(NamedTuple):
    sessions: str  # the name of their table
    messages: str  # queries, given a session's id
    parts: str


_FIRST = _Layout(
    "session",
    """SELECT id, json_set(data, '$.id', id) FROM message
       WHERE session_id = ? AND json_valid(data) ORDER BY time_created, id""",
    """SELECT message_id, data FROM part
       WHERE message_id IN (SELECT id FROM message WHERE session_id = ?) AND json_valid(data) ORDER BY id""",
)
_SECOND = _Layout(
    "session_v2",
    """SELECT id, json_set(data, '$.id', id, '$.role', type) FROM session_message
       WHERE session_id = ? AND json_valid(data) ORDER BY seq""",
    "SELECT message_id, data FROM session_part WHERE session_id = ? AND json_valid(data) ORDER BY ordinal",
)


def stored_sessions(folder: Path) -> Iterator[Transcript]:
    for database in sorted(folder.glob("opencode*.db")):
        yield from database_sessions(database)
    for path in sorted(folder.glob("storage/session/*/*.json")):
        yield Transcript(name=path.name, chunks=partial(_file_rows, path))


def database_sessions(database: Path) -> list[Transcript]:
    """An upgrade copies each session to the second layout, and leaves the first as it was."""
    found = {}
    try:
        tables = tables_of(database)
        second = _SECOND if "session_part" in tables else _SECOND._replace(parts="")
        for layout in [each for each in (_FIRST, second) if each.sessions in tables] or [_FIRST]:
            listing = f"SELECT id, directory, parent_id, time_created FROM {layout.sessions} ORDER BY id"
            for name, directory, parent, created in query(database, listing):
                info = {"id": name, "directory": directory, "parentID": parent, "time": {"created": created}}
                rows = partial(_database_rows, database, layout, name, json.dumps(info, default=str))
                found[name] = Transcript(name=database.name, chunks=rows)
    except OSError as error:
        return [Transcript(name=database.name, problem=str(error))]
    return list(found.values())


def _database_rows(database: Path, layout: _Layout, session: str, info: str) -> Chunks:
    yield _header(info)
    parts = defaultdict(list)
    for message, part in query(database, layout.parts, session) if layout.parts else ():
        parts[message].append(part if isinstance(part, str) else part.decode(errors="replace"))
    for name, message in query(database, layout.messages, session):
        yield _message(message, parts.pop(name, ()))


def _file_rows(session: Path) -> Chunks:
    storage = session.parents[2]
    yield _header(_text(session))
    for message in sorted((storage / "message" / session.stem).glob("*.json")):
        yield _message(_text(message), map(_text, sorted((storage / "part" / message.stem).glob("*.json"))))


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace")


def _header(info: str) -> bytes:
    return as_row(f'{{"info": {info}, "messages": []}}')


def _message(info: str, parts: Iterable[str]) -> bytes:
    return as_row(f'{{"messages": [{{"info": {info}, "parts": [{",".join(parts)}]}}]}}')
