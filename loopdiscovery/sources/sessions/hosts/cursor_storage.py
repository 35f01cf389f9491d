"""Cursor's three stores: JSON Lines without results, the editor's database, and the CLI's database for each chat."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import field
from msgspec.json import Decoder

from loopdiscovery.model.records import replace
from loopdiscovery.sources.sessions.hosts.databases import as_row, query
from loopdiscovery.sources.sessions.hosts.rows import CamelFields, decode_row
from loopdiscovery.sources.sessions.transcript import Chunks, Transcript, files_under, on_disk
from loopdiscovery.syntax.times import Time

EDITOR_DATABASE, CLI_DATABASE = "state.vscdb", "store.db"
_MESSAGE_IDS = 1  # their field in the CLI's root blob
_FIXED_WIDTHS = {1: 8, 5: 4}  # by protobuf wire type


class Uri(CamelFields):
    fs_path: str = ""


class Workspace(CamelFields):
    uri: Uri = field(default_factory=Uri)


class BubbleHeader(CamelFields):
    bubble_id: str = ""


class Origin(CamelFields):
    parent_agent_id: str | None = None


class Record(CamelFields):
    """What is used of a chat in either database, of a workspace's list of chats, and of its `workspace.json`."""

    composer_id: str = ""
    agent_id: str = ""
    created_at: Time = None
    full_conversation_headers_only: list[BubbleHeader] = field(default_factory=list)
    sub_composer_ids: list[str] = field(default_factory=list)
    workspace_identifier: Workspace = field(default_factory=Workspace)
    all_composers: "list[Record]" = field(default_factory=list)
    latest_root_blob_id: str = ""
    subagent_info: Origin = field(default_factory=Origin)
    folder: str = ""


_RECORD = Decoder(Record)


def editor_folder() -> tuple[str, Path]:
    """By a name that holds no home path."""
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    if sys.platform != "darwin" and (moved := os.environ.get(variable)):
        return f"${variable}/Cursor/User", Path(moved, "Cursor/User")
    name = f"~/{'Library/Application Support' if sys.platform == 'darwin' else '.config'}/Cursor/User"
    return name, Path(os.path.expanduser(name))


def stored_sessions(folder: Path, worktrees: Sequence[str]) -> Iterator[Transcript]:
    """Only the editor records a chat's folder. The others are filed under a slug or a hash of it."""
    if (editor := folder / "globalStorage" / EDITOR_DATABASE).is_file():
        yield from editor_sessions(editor)
    for root in worktrees:
        slug = re.sub("[^A-Za-z0-9]", "-", root.lstrip("/"))
        for path in files_under(folder / slug / "agent-transcripts"):
            if path.suffix == ".jsonl":
                yield replace(on_disk(path), cwd=root)
        digest = hashlib.md5(root.encode(errors="replace"), usedforsecurity=False).hexdigest()
        for database in sorted(folder.glob(f"{digest}/*/{CLI_DATABASE}")):
            yield replace(cli_session(database), cwd=root)


def editor_sessions(database: Path) -> list[Transcript]:
    """This file's `ItemTable` holds sign-in tokens, and is never queried."""
    try:
        chats = {name: _record(value) for name, value in _under("composerData", database)}
    except OSError as error:
        return [Transcript(name=database.name, problem=str(error))]
    folders = dict(_listed_chats(database.parent.parent / "workspaceStorage"))
    parents = {child: name for name, chat in chats.items() for child in chat.sub_composer_ids}
    return [
        Transcript(
            name=database.name,
            chunks=partial(_editor_rows, database, name, chat, parents.get(name)),
            cwd=chat.workspace_identifier.uri.fs_path or folders.get(parents.get(name, name), ""),
        )
        for name, chat in sorted(chats.items())
        if chat.full_conversation_headers_only
    ]


def cli_session(database: Path) -> Transcript:
    return Transcript(name=database.name, chunks=partial(_cli_rows, database))


def _under(prefix: str, database: Path) -> Iterator[tuple[str, str]]:
    """A range of keys uses the table's index, where `LIKE` would scan gigabytes."""
    rows = "SELECT key, CAST(value AS TEXT) FROM cursorDiskKV WHERE key > ? AND key < ? AND value IS NOT NULL"
    return ((key[len(prefix) + 1 :], value) for key, value in query(database, rows, f"{prefix}:", f"{prefix};"))


def _listed_chats(workspaces: Path) -> Iterator[tuple[str, str]]:
    listing = "SELECT CAST(value AS TEXT) FROM ItemTable WHERE key = 'composer.composerData' AND value IS NOT NULL"
    for described in sorted(workspaces.glob("*/workspace.json")):
        with suppress(OSError, ValueError):  # nothing ties a broken workspace to this repository
            folder = re.sub("^/(?=[A-Za-z]:)", "", unquote(urlsplit(_record(described.read_bytes()).folder).path))
            for (value,) in query(described.with_name(EDITOR_DATABASE), listing):
                yield from ((chat.composer_id, folder) for chat in _record(value).all_composers)


def _editor_rows(database: Path, name: str, chat: Record, parent: str | None) -> Chunks:
    yield _header(name, parent, chat.created_at)
    bubbles = dict(_under(f"bubbleId:{name}", database))
    for header in chat.full_conversation_headers_only:
        yield as_row(bubbles.pop(header.bubble_id, ""))


def _cli_rows(database: Path) -> Chunks:
    try:
        [(meta,)] = query(database, "SELECT CAST(value AS TEXT) FROM meta WHERE key = '0'")
        chat = _record(bytes.fromhex(meta))
        blobs = dict(query(database, "SELECT id, CAST(data AS BLOB) FROM blobs WHERE data IS NOT NULL"))
        messages = [name.hex() for name in _message_ids(blobs[chat.latest_root_blob_id] if blobs else b"")]
    except (ValueError, LookupError, TypeError) as error:
        raise OSError("its list of messages is missing or damaged") from error
    yield _header(chat.agent_id or database.parent.name, chat.subagent_info.parent_agent_id, chat.created_at)
    for name in messages:
        yield as_row(blobs.get(name, b"?").decode(errors="replace"))


def _message_ids(root: bytes) -> Iterator[bytes]:
    """The root blob is protobuf, and no schema for it is published."""
    at = 0

    def number() -> int:
        nonlocal at
        value = 0
        for shift in range(0, 70, 7):
            value |= (root[at] & 0x7F) << shift
            at += 1
            if root[at - 1] < 0x80:
                break
        return value

    while at < len(root):
        which, wire_type = divmod(number(), 8)
        if wire_type == 0:
            number()
            continue
        width = number() if wire_type == 2 else _FIXED_WIDTHS[wire_type]
        if which == _MESSAGE_IDS:
            yield root[at : at + width]
        at += width


def _record(value: str | bytes) -> Record:
    return decode_row(_RECORD, value) or Record()


def _header(name: str, parent: str | None, created: Time) -> bytes:
    return as_row(json.dumps({"cursorChat": name, "parent": parent, "createdAt": created}))
