"""A folder of pull requests: one `N.json` each, in GitHub's REST shapes.

The records name the fields that we read. Decoding drops every other, so nothing else is ever stored.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import msgspec

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.places import Skipped
from loopdiscovery.stores.atomic import discard_drafts, write_atomically
from loopdiscovery.stores.private import local_file, open_private, refuse_symlinks
from loopdiscovery.syntax.decoding import NotTextError, decode

VERSION = 1
MAX_FILE_BYTES = 32 * 2**20
_MANIFEST = "store.json"
_NUMBERED = re.compile(r"\d{1,9}\.json", re.IGNORECASE)


class _Record(msgspec.Struct, kw_only=True, omit_defaults=True):
    pass


class User(_Record):
    login: str = ""
    type: str = "User"


class Identified(_Record):
    id: int = 0


class Head(_Record):
    ref: str = ""
    repo: Identified | None = None


class Pull(_Record):
    number: int
    created_at: datetime
    user: User | None = None
    updated_at: datetime | None = None
    closed_at: datetime | None = None
    merged_at: datetime | None = None
    head: Head | None = None


class Comment(_Record):
    """On a line of the diff, on the pull request, or the body of a review. Other events have no body."""

    event: str | None = None
    user: User | None = None
    body: str | None = None
    created_at: datetime | None = None
    submitted_at: datetime | None = None
    path: str | None = None
    diff_hunk: str | None = None


class Step(_Record):
    name: str = ""
    conclusion: str | None = None


class Job(_Record):
    name: str = ""
    run_attempt: int = 1
    conclusion: str | None = None
    completed_at: datetime | None = None
    steps: list[Step] | None = None


class Run(_Record):
    head_sha: str
    created_at: datetime
    id: int = 0
    name: str | None = None
    path: str = ""
    head_repository: Identified | None = None
    run_attempt: int = 1
    status: str | None = None
    conclusion: str | None = None
    jobs: list[Job] = []


class PullRequest(_Record):
    pull: Pull
    comments: list[Comment] | None = None
    events: list[Comment] | None = None
    runs: list[Run] | None = None  # None when they are not known


class _Manifest(msgspec.Struct, rename="camel"):
    schema_version: int
    repository: str = ""


def store_folder(root: Path) -> Path:
    return local_file(root, "pulls")


def read_folder(folder: Path) -> Iterator[PullRequest | Skipped]:
    """A damaged file is named, and the rest are read."""
    _manifest(folder)
    try:
        names = sorted(filter(_NUMBERED.fullmatch, os.listdir(folder)), key=lambda name: int(name[:-5]))
    except OSError as error:
        raise LoopDiscoveryError(f"cannot read pull requests from {folder}: {error.strerror}") from error
    return (_read(folder / name) for name in names)


def _read(file: Path) -> PullRequest | Skipped:
    try:
        if not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
            return Skipped(file.name, f"not a plain file of at most {MAX_FILE_BYTES // 2**20} MiB")
        return msgspec.json.decode(decode(file.read_bytes()), type=PullRequest, strict=False)
    except OSError as error:
        return Skipped(file.name, error.strerror or "cannot be read")
    except (ValueError, NotTextError, RecursionError) as error:
        return Skipped(file.name, f"not a pull request: {error}")


def open_store(root: Path, repository: str) -> Path:
    """The private store, made if need be. It holds one repository's pull requests."""
    folder = store_folder(root)
    known = _manifest(folder)
    if known and known.repository.lower() != repository.lower():
        raise LoopDiscoveryError(f"{folder} holds {known.repository}, not {repository}. Delete it to start again.")
    try:
        os.close(open_private(folder.parent / ".gitignore", os.O_RDONLY))
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise LoopDiscoveryError(f"cannot write {folder}: {error.strerror}") from error
    if not known:
        write_atomically(folder / _MANIFEST, json.dumps({"schemaVersion": VERSION, "repository": repository}), 0o600)
    return folder


def save(folder: Path, pull: PullRequest) -> None:
    file = folder / f"{pull.pull.number}.json"
    refuse_symlinks(file)
    discard_drafts(file)
    write_atomically(file, msgspec.json.encode(pull).decode(), 0o600)


def _manifest(folder: Path) -> _Manifest | None:
    """A folder that another program wrote has none."""
    file = folder / _MANIFEST
    refuse_symlinks(file)
    if not file.is_file():
        return None
    try:
        manifest = msgspec.json.decode(decode(file.read_bytes()), type=_Manifest)
    except (OSError, ValueError, NotTextError) as error:
        raise LoopDiscoveryError(f"cannot read {file}: {error}. Delete it, and run `pulls fetch` again.") from error
    if manifest.schema_version > VERSION:
        raise LoopDiscoveryError(f"{folder} was written by a newer loopdiscovery. Upgrade to read it.")
    return manifest
