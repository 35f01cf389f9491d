"""Cursor: messages with content blocks from its JSON Lines and its CLI, and bubbles from its editor."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import ClassVar, TypeVar

from msgspec import Raw, field
from msgspec.json import Decoder

from loopdiscovery.sources.sessions.hosts.cursor_storage import editor_folder, stored_sessions
from loopdiscovery.sources.sessions.hosts.reader import Reader
from loopdiscovery.sources.sessions.hosts.rows import NULL, CamelFields, decode_row, text_of
from loopdiscovery.sources.sessions.session import CallKind, Refuser, Session
from loopdiscovery.sources.sessions.transcript import Transcript
from loopdiscovery.syntax.times import Time

_TIMESTAMP = re.compile(r"<timestamp>\w+, ([^(<]{10,40}) \(UTC(?:([-+])(\d\d?)(?::(\d\d))?)?\)")
_EXIT_CODE = re.compile(r"Exit code: (-?\d{1,10})\s*(?:Command output:\s*```\n)?")
_TYPED_BUBBLE = 1


class Input(CamelFields):
    command: str = ""
    cwd: str | None = None
    working_directory: str | None = field(default=None, name="working_directory")
    path: str = ""
    target_file: str = ""
    relative_workspace_path: str = ""
    subagent_type: str = field(default="", name="subagent_type")


class Block(CamelFields):
    type: str = ""
    text: str = ""
    name: str = ""
    input: Raw = NULL
    tool_call_id: str = ""
    tool_name: str = ""
    args: Raw = NULL
    result: Raw = NULL


class Result(CamelFields):
    output: str = ""
    exit_code: int | None = None
    rejected: bool = False


class Tool(CamelFields):
    tool_call_id: str = ""
    name: str = ""
    status: str = ""
    params: Raw = NULL
    result: Raw = NULL


class Row(CamelFields):
    cursor_chat: str = ""  # in the header that a database's rows are given
    parent: str | None = None
    role: str = ""
    type: int | str = ""
    message: "Row | None" = None
    content: str | list[Block] = ""
    bubble_id: str = ""
    text: str = ""
    created_at: Time = None
    tool_former_data: Tool | None = None


_Shape = TypeVar("_Shape", Input, Result)
_ROW = Decoder(Row)
_INPUT: Decoder[Input | str] = Decoder(Input | str)
_RESULT: Decoder[Result | str] = Decoder(Result | str)


class Cursor(Reader):
    """No store has tokens, and only the editor's times each call."""

    host = "cursor"
    kinds: ClassVar = {
        **dict.fromkeys(("Shell", "run_terminal_cmd", "run_terminal_command_v2"), CallKind.SHELL),
        **dict.fromkeys(("Write", "StrReplace", "ApplyPatch", "Delete", "delete_file"), CallKind.EDIT),
        **dict.fromkeys(("write", "search_replace", "apply_patch", "edit_file", "edit_file_v2"), CallKind.EDIT),
        **dict.fromkeys(("Read", "ReadFile", "read_file", "read_file_v2"), CallKind.READ),
        **dict.fromkeys(("Task", "task_v2"), CallKind.SUBAGENT),
    }
    refusals: ClassVar = {Refuser.USER: "Rejected:"}

    @staticmethod
    def recognises(kind: str, keys: Collection[str]) -> bool:
        return "cursorChat" in keys or (not kind and "role" in keys and "message" in keys)

    @classmethod
    def places(cls) -> dict[str, Path]:
        own = ("~/.cursor/projects", "~/.cursor/chats")
        return dict([*((name, Path(name).expanduser()) for name in own), editor_folder()])

    @classmethod
    def stored(cls, folder: Path, worktrees: Sequence[str]) -> Iterator[Transcript]:
        return stored_sessions(folder, worktrees)

    def start(self, transcript: Transcript) -> None:
        """JSON Lines name neither their session nor its parent, so the file's place has to."""
        super().start(transcript)
        self.session.id, self.session.parent = transcript.session, transcript.parent
        self.session.is_outline = True

    def take(self, line: bytes) -> bool:
        row = decode_row(_ROW, line)
        if row is None:
            return False
        at = self.note_time(row.created_at)
        if row.cursor_chat:
            self.session.id, self.session.parent, self.session.is_outline = row.cursor_chat, row.parent, False
        elif row.role:
            self._message(row.role, (row.message or row).content)
        elif row.tool_former_data and row.tool_former_data.name:
            self._bubble(row.tool_former_data, row.bubble_id, at)
        elif row.type == _TYPED_BUBBLE:
            self.add_prompt(row.text, at)
        return bool(row.cursor_chat or row.role or row.type)

    def finish(self) -> Session:
        if self.session.parent:
            self.session.prompts.clear()  # its parent wrote them
        return super().finish()

    def _message(self, role: str, content: str | list[Block]) -> None:
        blocks = [Block(type="text", text=content)] if isinstance(content, str) else content
        for block in blocks:
            if block.type == "tool_use":
                self._add(f"call {len(self.session.calls)}", block.name, block.input, None)
            elif block.type == "tool-call":
                self._add(block.tool_call_id, block.tool_name, block.args, None)
            elif block.type == "tool-result" and (call := self.calls.get(block.tool_call_id)):
                text = text_of(block.result)
                if call.kind is CallKind.SHELL and (code := _EXIT_CODE.match(text)):
                    self.add_result(call, text[code.end() :], None, failed=None, exit_code=int(code[1]))
                else:
                    self.add_result(call, text, None, failed=text.startswith(("Rejected:", "Error: ")))
        if role == "user":
            text = "\n".join(block.text for block in blocks)
            _, is_tagged, typed = text.partition("<user_query>")
            if is_tagged or not text.lstrip().startswith(("<", "[Previous conversation summary]")):
                self.add_prompt(typed.partition("</user_query>")[0] or text, self.note_time(_stated_time(text)))

    def _bubble(self, tool: Tool, bubble: str, at: float | None) -> None:
        call_id = tool.tool_call_id or bubble
        self._add(call_id, tool.name, tool.params, at)
        call, result = self.calls[call_id], _unwrapped(_RESULT, tool.result) or Result()
        if isinstance(result, str):
            result = Result(output=result)
        if result.rejected or tool.status in ("rejected", "cancelled", "skipped"):
            call.failed, call.refused_by = True, Refuser.USER
        elif tool.status in ("completed", "error") or result.exit_code is not None:
            self.add_result(call, result.output, None, failed=tool.status == "error", exit_code=result.exit_code)

    def _add(self, call_id: str, tool: str, arguments: Raw, at: float | None) -> None:
        given = _unwrapped(_INPUT, arguments) or Input()
        if isinstance(given, str):  # a patch
            given = Input(path=given)
        subject = given.command or given.path or given.target_file or given.relative_workspace_path
        self.add_call(call_id, tool, subject or given.subagent_type, at, cwd=given.working_directory or given.cwd)


def _unwrapped(decoder: Decoder[_Shape | str], raw: Raw) -> _Shape | str | None:
    """An object may be given as JSON inside a string."""
    value = decode_row(decoder, raw)
    return decode_row(decoder, value) if isinstance(value, str) and value.startswith("{") else value


def _stated_time(prompt: str) -> float | None:
    """As in `Friday, Jul 10, 2026, 10:29 AM (UTC-7)`."""
    if stated := _TIMESTAMP.search(prompt):
        local, sign, hours, minutes = stated.groups("0")
        ahead = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
        with suppress(ValueError, OverflowError):
            return (datetime.strptime(local, "%b %d, %Y, %I:%M %p").replace(tzinfo=UTC) - ahead).timestamp()
    return None
