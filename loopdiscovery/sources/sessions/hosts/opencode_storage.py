"""OpenCode's own storage, as the rows of an export: a SQLite database, or a JSON file for each record before that."""

import json
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from loopdiscovery.sources.sessions.transcript import Transcript


def stored_sessions(folder: Path) -> Iterator[Transcript]:
    for database in sorted(folder.glob("opencode*.db")):
        yield from database_sessions(database)
    for path in sorted(folder.glob("storage/session/*/*.json")):
        yield Transcript(name=path.name, chunks=partial(_file_rows, path))


def database_sessions(database: Path) -> Iterator[Transcript]:
    try:
        sessions = list(_query(database, "SELECT id, directory, parent_id, time_created FROM session ORDER BY id"))
    except OSError as error:
        yield Transcript(name=database.name, problem=str(error))
        return
    for session_id, directory, parent, created in sessions:
        info = {"id": session_id, "directory": directory, "parentID": parent, "time": {"created": created}}
        yield Transcript(name=database.name, chunks=partial(_database_rows, database, info))


def _database_rows(database: Path, info: dict[str, Any]) -> Generator[bytes, None, None]:
    yield _header(json.dumps(info, default=str))
    query = """
        SELECT json_set(data, '$.id', id), (
            SELECT group_concat(data) FROM (
                SELECT data FROM part WHERE message_id = message.id AND json_valid(data) ORDER BY id
            )
        ) FROM message WHERE session_id = ? AND json_valid(data) ORDER BY time_created, id"""
    for message, parts in _query(database, query, info["id"]):
        yield _message(message, [parts or ""])


def _query(database: Path, query: str, *values: object) -> Iterator[Any]:
    import sqlite3

    # Opened read-only, a database at rest would still be given journal files.
    mode = "mode=ro" if Path(f"{database}-shm").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{database.absolute().as_uri()}?{mode}", uri=True)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            yield from connection.execute(query, values)
    except sqlite3.Error as error:
        raise OSError(f"not a readable OpenCode database: {error}") from error


def _file_rows(session: Path) -> Generator[bytes, None, None]:
    storage = session.parents[2]
    yield _header(_text(session))
    for message in sorted((storage / "message" / session.stem).glob("*.json")):
        yield _message(_text(message), map(_text, sorted((storage / "part" / message.stem).glob("*.json"))))


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace")


def _header(info: str) -> bytes:
    return _row(f'{{"info": {info}, "messages": []}}')


def _message(info: str, parts: Iterable[str]) -> bytes:
    return _row(f'{{"messages": [{{"info": {info}, "parts": [{",".join(parts)}]}}]}}')


def _row(text: str) -> bytes:
    return text.replace("\n", " ").encode() + b"\n"
