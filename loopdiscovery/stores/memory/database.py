"""The SQLite file. Each command is one transaction, so a kill or a second writer loses nothing."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.stores.memory.entry import FORMAT_VERSION, Certainty, Entry, EntryType, Source, Status
from loopdiscovery.stores.private import open_private, refuse_symlinks

FILE_NAME = "memory.db"
_APPLICATION_ID = int.from_bytes(b"LoDi")
_WAIT_SECONDS = 30
# AUTOINCREMENT, so that the id of a forgotten entry never comes to mean another.
_TABLE = """
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type TEXT NOT NULL,
    content TEXT NOT NULL,
    source TEXT NOT NULL,
    confidence TEXT NOT NULL,
    tags TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'active',
    superseded_by INTEGER,
    reason TEXT NOT NULL DEFAULT '',
    created_at TEXT NOT NULL,
    used_at TEXT NOT NULL
)"""


class Memory:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        self._path = path
        self.now = datetime.now(UTC)
        self._stamp = self.now.strftime("%Y-%m-%dT%H:%M:%SZ")

    def entries(self) -> list[Entry]:
        return [self._entry(row) for row in self._connection.execute("SELECT * FROM entries ORDER BY id")]

    def get(self, entry_id: int) -> Entry:
        row = self._connection.execute("SELECT * FROM entries WHERE id = ?", (str(entry_id),)).fetchone()
        if row is None:
            raise LoopDiscoveryError(f"{self._path} has no entry {entry_id}. `memory list --all` shows the ids.")
        return self._entry(row)

    def insert(self, **columns: str | int) -> Entry:
        columns |= {"created_at": self._stamp, "used_at": self._stamp}
        statement = f"INSERT INTO entries ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        return self.get(self._connection.execute(statement, list(columns.values())).lastrowid or 0)

    def change(self, entry_id: int, **columns: str | int | None) -> Entry:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self._connection.execute(f"UPDATE entries SET {assignments} WHERE id = ?", [*columns.values(), str(entry_id)])
        return self.get(entry_id)

    def mark_used(self, entry_ids: list[int]) -> None:
        self._connection.executemany(
            "UPDATE entries SET used_at = ? WHERE id = ?", ((self._stamp, i) for i in entry_ids)
        )

    def delete(self, entry_id: int) -> None:
        self._connection.execute("UPDATE entries SET superseded_by = NULL WHERE superseded_by = ?", (entry_id,))
        self._connection.execute("DELETE FROM entries WHERE id = ?", (entry_id,))

    def _entry(self, row: tuple[Any, ...]) -> Entry:
        entry_id, kind, content, source, confidence, tags, status, superseded_by, reason, created_at, used_at = row
        try:
            used = datetime.fromisoformat(used_at)
            return Entry(
                id=entry_id,
                type=EntryType(kind),
                content=str(content),
                source=Source(source),
                confidence=Certainty(confidence),
                tags=tuple(filter(None, str(tags).split(","))),
                status=Status(status),
                superseded_by=superseded_by,
                reason=reason,
                created_at=created_at,
                used_at=used_at if used.tzinfo else f"{used.isoformat()}Z",
            )
        except (ValueError, TypeError) as error:
            raise LoopDiscoveryError(f"{self._path}: entry {entry_id} is damaged: {error}") from error


@contextmanager
def open_memory(path: Path, *, write: bool = False, create: bool = False) -> Iterator[Memory]:
    """A store that does not exist reads as empty, and only `create` makes one."""
    refuse_symlinks(path)
    try:
        if os.path.exists(path) and not path.is_file():
            raise LoopDiscoveryError(f"{path} is not a regular file, so it cannot be a memory store.")
        if create and not path.exists():
            os.close(open_private(path, os.O_WRONLY))
        with closing(_connect(path, write or create)) as connection:
            connection.execute("BEGIN IMMEDIATE" if write or create else "BEGIN")
            if _is_blank(connection, path):
                _create_tables(connection)
            yield Memory(connection, path)
            connection.execute("COMMIT")
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LoopDiscoveryError(f"cannot use the memory store {path}: {cause}. Nothing was changed.") from error


def read_entries(path: Path) -> list[Entry]:
    """For analysis, which may not even roll back what a killed writer left."""
    if os.path.exists(f"{path}-journal") and os.path.getsize(f"{path}-journal"):
        raise LoopDiscoveryError(f"{path} has an unfinished write. Run `loopdiscovery memory list` to settle it.")
    with open_memory(path) as memory:
        return memory.entries()


def _connect(path: Path, write: bool) -> sqlite3.Connection:
    is_stored = path.exists() and (write or path.stat().st_size > 0)
    connection = sqlite3.connect(path if is_stored else ":memory:", timeout=_WAIT_SECONDS, isolation_level=None)
    connection.execute("PRAGMA secure_delete = ON")
    return connection


def _is_blank(connection: sqlite3.Connection, path: Path) -> bool:
    application, version, schema_changes = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "schema_version")
    )
    if (application, schema_changes) == (0, 0):
        return True
    if application != _APPLICATION_ID:
        raise LoopDiscoveryError(f"{path} is another program's database, not a memory store. It was left as it is.")
    if version > FORMAT_VERSION:
        raise LoopDiscoveryError(f"{path} has format version {version}. Upgrade loopdiscovery to read it.")
    return False


def _create_tables(connection: sqlite3.Connection) -> None:
    connection.execute(_TABLE)
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
