"""A host's SQLite file, read without leaving a trace, as the rows of a transcript."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any


def query(database: Path, statement: str, *values: object) -> Iterator[Any]:
    import sqlite3

    # Opened read-only, a database at rest would still be given journal files.
    mode = "mode=ro" if Path(f"{database}-shm").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{database.absolute().as_uri()}?{mode}", uri=True)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            yield from connection.execute(statement, values)
    except sqlite3.Error as error:
        raise OSError(f"not a readable database of sessions: {error}") from error


def tables_of(database: Path) -> set[str]:
    return {name for (name,) in query(database, "SELECT name FROM sqlite_master WHERE type = 'table'")}


def as_row(document: str) -> bytes:
    return document.replace("\n", " ").encode() + b"\n"
