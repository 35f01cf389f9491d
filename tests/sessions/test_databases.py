"""The hosts that keep their sessions in SQLite, in the shapes that other readers of those files describe."""

import hashlib
import json
import re
import sqlite3
from contextlib import closing

import pytest

from loopdiscovery.sources.sessions.hosts.cursor_storage import editor_folder
from tests.support import Repo
from tests.transcripts import jsonl, opencode

MISSING = "zsh: command not found: pytest"
NOON = 1772366400000
CHAT, OTHER_CHAT, CHILD = (f"0000000{n}-aaaa-bbbb-cccc-dddddddddddd" for n in range(3))


def database(path, **tables):
    """Each table is its columns, then its rows."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        for name, (columns, *rows) in tables.items():
            connection.execute(f"CREATE TABLE {name} ({columns})")
            for row in rows:
                values = [json.dumps(value) if isinstance(value, dict) else value for value in row]
                connection.execute(f"INSERT INTO {name} VALUES ({','.join('?' * len(row))})", values)
    return path


@pytest.fixture
def read(run, folder, home):
    """Each episode's commands and errors. Reading must leave the home folder as it was."""

    def call(*args):
        before = sorted(home.rglob("*"))
        report = run("episodes", folder, *args, "--format", "json").json
        assert sorted(home.rglob("*")) == before
        return sorted(
            [use["command"] for use in one["commands"]] + [each["signature"]["trigger"] for each in one["signals"]]
            for one in report["episodes"]
        ) + [one["reason"] for one in report["skipped"]]

    return call


def test_opencode_reads_each_session_from_its_newest_layout(read, folder, home):
    old = [("kept", folder, "make lint"), ("upgraded", folder, "make clean"), ("theirs", "/elsewhere", "make deploy")]
    parts = [(name, name, json.loads(opencode(name, [run]))["messages"][1]["parts"][0]) for name, _, run in old]
    state = {"status": "completed", "input": {"command": "pytest"}, "metadata": {"exit": 127}}
    inline = {"type": "tool", "id": "c1", "name": "shell", "state": state | {"content": [{"text": MISSING}]}}
    apart = {"type": "tool", "id": "c2", "name": "shell", "state": {"input": {"command": "make build"}}}
    path = database(
        home / ".local/share/opencode/opencode.db",
        session=["id, directory, parent_id, time_created", *((name, str(at), None, NOON) for name, at, _ in old)],
        message=["id, session_id, time_created, data", *((name, name, 0, {"role": "assistant"}) for name, *_ in old)],
        part=["id, message_id, data", *parts],
        session_v2=["id, directory, parent_id, time_created", ("upgraded", str(folder), None, NOON)],
        session_message=[
            "id, session_id, type, seq, data",
            ("m3", "upgraded", "assistant", 3, {}),
            ("m1", "upgraded", "user", 1, {"text": "Mend the pears"}),
            ("m2", "upgraded", "assistant", 2, {"content": [inline]}),
        ],
        session_part=["session_id, message_id, ordinal, data", ("upgraded", "m3", 0, apart)],
    )
    assert read() == [["make lint"], ["pytest", "make build", "command not found: pytest"]]
    assert ["make deploy"] in read("--sessions-from", path)


def outline(command):
    asked = "<timestamp>Sunday, Mar 1, 2026, 9:05 AM (UTC+5:30)</timestamp><user_query>Mend it</user_query>"
    call = {"type": "tool_use", "name": "Shell", "input": {"command": command}}
    turns = {"user": {"type": "text", "text": asked.replace("it", command)}, "assistant": call}
    return jsonl({"role": role, "message": {"content": [block]}} for role, block in turns.items())


def write_outlines(home, folder, files):
    slug = re.sub("[^A-Za-z0-9]", "-", str(folder)[1:])
    Repo(home / ".cursor/projects" / slug / "agent-transcripts").write(files)


def test_cursor_json_lines_are_found_by_their_folder(read, run, folder, home):
    child = f"{CHAT}/subagents/{CHILD}.jsonl"
    write_outlines(home, folder, {f"{CHAT}/{CHAT}.jsonl": outline("make lint"), child: outline("make build")})
    write_outlines(home, folder.parent, {f"{OTHER_CHAT}.jsonl": outline("make deploy")})
    assert read() == [["make lint", "make build"]]
    assert run("episodes", folder, "--format", "json").json["sessions"]["from"] == "2026-03-01T03:35:00Z"


def test_cursor_editor_chats_belong_to_their_workspace_and_replace_their_outline(read, folder, home):
    def chat(name, command):
        result = json.dumps({"output": MISSING, "exitCode": 127})
        tool = {"name": "run_terminal_command_v2", "params": json.dumps({"command": command}), "result": result}
        return [
            (f"composerData:{name}", {"fullConversationHeadersOnly": [{"bubbleId": "z"}, {"bubbleId": "a"}]}),
            (f"bubbleId:{name}:a", {"type": 2, "bubbleId": f"{name}a", "toolFormerData": tool}),
            (f"bubbleId:{name}:z", {"type": 1, "text": command, "createdAt": "2026-03-01T09:00:00Z"}),
            (f"bubbleId:{name}:gone", None),
        ]

    user = editor_folder()[1]
    chats = ["key, value", *chat(CHAT, "pytest"), *chat(OTHER_CHAT, "make deploy")]
    database(user / "globalStorage/state.vscdb", cursorDiskKV=chats)
    listed = ("composer.composerData", {"allComposers": [{"composerId": CHAT}]})
    workspace = database(user / "workspaceStorage/1/state.vscdb", ItemTable=["key, value", listed])
    workspace.with_name("workspace.json").write_text(json.dumps({"folder": folder.as_uri()}))
    write_outlines(home, folder, {f"{CHAT}.jsonl": outline("make lint")})
    assert read() == [["pytest", "command not found: pytest"]]


def test_cursor_cli_chats_are_read_in_the_order_of_their_root(read, folder, home):
    call = {"type": "tool-call", "toolCallId": "c", "toolName": "Shell", "args": {"command": "pytest"}}
    result = {
        "type": "tool-result",
        "toolCallId": "c",
        "result": f"Exit code: 127\n\nCommand output:\n\n```\n{MISSING}",
    }
    messages = {b"b" * 32: {"role": "assistant", "content": [call]}, b"a" * 32: {"role": "tool", "content": [result]}}
    root = b"\x10\x85\x01" + b"".join(b"\x0a\x20" + name for name in messages) + b"\x4a\x02hi"
    chats = home / ".cursor/chats" / hashlib.md5(str(folder).encode()).hexdigest()
    for name, listing in ((CHAT, root), (OTHER_CHAT, b"\x0a")):
        database(
            chats / name / "store.db",
            meta=["key, value", ("0", json.dumps({"latestRootBlobId": "root", "createdAt": NOON}).encode().hex())],
            blobs=["id, data", ("root", listing), *sorted((key.hex(), value) for key, value in messages.items())],
        )
    expected = [["pytest", "command not found: pytest"], "its list of messages is missing or damaged"]
    assert read() == read("--sessions-from", chats) == expected
