"""A transcript that has been found and not yet read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

Chunks = Generator[bytes, None, None]
_CHUNK = 1 << 18
_SESSION_ID = re.compile(r"[\w-]*[0-9a-f]{8}-[0-9a-f-]{27}", re.IGNORECASE)


def _nothing() -> Chunks:
    yield from ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Transcript:
    name: str  # of its file, which may hold a session's id
    chunks: Callable[[], Chunks] = _nothing  # may raise OSError
    size: int = 0
    problem: str = ""  # why it cannot be read, if that is known already
    cwd: str | None = None  # what its place says, for a format that does not
    branch: str | None = None
    session: str = ""
    parent: str | None = None
    smaller_copies: tuple[Transcript, ...] = ()  # to read in turn if it cannot be


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    name: str  # safe to print
    transcripts: tuple[Transcript, ...] = ()
    is_shared: bool = False  # it also holds other repositories' sessions
    exists: bool = True


def on_disk(path: Path) -> Transcript:
    try:
        size = path.stat().st_size
    except OSError as error:
        return Transcript(name=path.name, problem=str(error.strerror))
    parent = path.parent.parent.name if path.parent.name == "subagents" else None
    session = path.stem if _SESSION_ID.fullmatch(path.stem) else ""
    return Transcript(name=path.name, chunks=partial(_file_chunks, path), size=size, session=session, parent=parent)


def files_under(folder: Path) -> Iterator[Path]:
    """Regular files only, as reading a pipe would never end."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {".git", "node_modules", "tool-results"})
        yield from (path for name in sorted(names) if os.path.isfile(path := Path(parent, name)))


def _file_chunks(path: Path) -> Chunks:
    with path.open("rb", buffering=0) as file:
        yield from iter(partial(file.read, _CHUNK), b"")
