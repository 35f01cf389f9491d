"""Gemini CLI: one JSON document for each session, or JSON Lines in which later rows revise earlier ones."""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from msgspec import Raw, field
from msgspec.json import Decoder

from loopdiscovery.model.records import replace
from loopdiscovery.sources.sessions.hosts.reader import Reader
from loopdiscovery.sources.sessions.hosts.rows import NULL, CamelFields, Fields, decode_row, text_of
from loopdiscovery.sources.sessions.session import CallKind, Refuser
from loopdiscovery.sources.sessions.transcript import Transcript, files_under, on_disk
from loopdiscovery.syntax.times import Time, seconds

_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,10})\s*$", re.MULTILINE)
_TRAILER = re.compile(r"^(?:Error: \(none\)|(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)\n?", re.M)


class Arguments(Fields):
    command: str = ""
    dir_path: str | None = None
    directory: str | None = None
    file_path: str = ""
    absolute_path: str = ""
    name: str = ""
    is_background: bool = False


class Response(Fields):
    output: Raw = NULL
    error: Raw = NULL


class FunctionResponse(Fields):
    response: Response = field(default_factory=Response)


class Part(CamelFields):
    function_response: FunctionResponse | None = None


class ToolCall(Fields):
    id: str = ""
    name: str = ""
    args: Arguments = field(default_factory=Arguments)
    result: list[Part] | None = None
    status: str = ""
    timestamp: Time = None


class Tokens(Fields):
    input: int = 0
    cached: int = 0
    output: int = 0
    thoughts: int = 0


class Row(CamelFields):
    """A header, a message, or a change to those before it."""

    session_id: str = ""
    kind: str = ""
    start_time: Time = None
    messages: list[Raw] = field(default_factory=list)
    id: str = ""
    type: str = ""
    timestamp: Time = None
    content: Raw = NULL
    tokens: Tokens | None = None
    tool_calls: list[ToolCall] = field(default_factory=list)
    changes: "Row | None" = field(default=None, name="$set")
    rewind_to: str | None = field(default=None, name="$rewindTo")


_ROW = Decoder(Row)


class Gemini(Reader):
    host = "gemini"
    home_variable = "GEMINI_CLI_HOME"
    default_home = ""
    folders = (".gemini/tmp",)
    kinds: ClassVar = {
        **dict.fromkeys(("replace", "write_file"), CallKind.EDIT),
        "run_shell_command": CallKind.SHELL,
        "read_file": CallKind.READ,
        "activate_skill": CallKind.SKILL,
    }
    refusals: ClassVar = {
        Refuser.HOOK: r"Tool execution blocked",
        Refuser.DENY_RULE: r"Tool execution (?:for .{1,80} )?denied by policy",
    }

    def __init__(self) -> None:
        super().__init__()
        self._before: dict[str, tuple[int, int]] = {}  # how many prompts and calls came before each message

    @staticmethod
    def recognises(kind: str, keys: Collection[str]) -> bool:
        return "sessionId" in keys and ("projectHash" in keys or "messages" in keys)

    @classmethod
    def stored(cls, folder: Path, worktrees: Sequence[str]) -> Iterator[Transcript]:
        """A transcript does not name its project. The folder that it is in does, by a marker or by a hash."""
        hashed = {hashlib.sha256(root.encode(errors="replace")).hexdigest(): root for root in worktrees}
        for chats in sorted(folder.glob("*/chats")):
            try:
                root = (chats.parent / ".project_root").read_text("utf-8-sig", "replace").strip()
            except OSError:
                root = hashed.get(chats.parent.name, "")
            for path in files_under(chats):
                yield replace(on_disk(path), cwd=root)

    def take(self, line: bytes) -> bool:
        row = decode_row(_ROW, line)
        if row is None:
            return False
        if row.rewind_to is not None:
            self._rewind(row.rewind_to)
        elif row.changes or row.session_id or row.messages:
            self._header(row.changes or row)
        else:
            return self._message(row)
        return True

    def _header(self, header: Row) -> None:
        self.session.id = self.session.id or header.session_id
        self.note_time(header.start_time)
        if header.kind == "subagent":
            self.session.parent = f"parent of {self.session.id}"
        for raw in header.messages:
            message = decode_row(_ROW, raw)
            self.session.unknown_rows += not (message and self._message(message))

    def _rewind(self, message_id: str) -> None:
        if message_id in self._before:
            prompts, calls = self._before[message_id]
            del self.session.prompts[prompts:], self.session.calls[calls:]

    def _message(self, message: Row) -> bool:
        at, is_new = self.note_time(message.timestamp), not message.id or message.id not in self._before
        self._before.setdefault(message.id, (len(self.session.prompts), len(self.session.calls)))
        if message.type == "user" and is_new:
            text = text_of(message.content).partition("--- Content from referenced files ---")[0]
            if not text.startswith(("<session_context>", "<hook_context>")):
                self.add_prompt(text, at)
        if tokens := message.tokens:
            self.add_tokens(message.id, written=tokens.output + tokens.thoughts, read=tokens.input - tokens.cached)
        for call in message.tool_calls:
            self._tool(call, message.id, at)
        return message.type in ("user", "gemini", "info", "warning", "error")

    def _tool(self, tool: ToolCall, message_id: str, at: float | None) -> None:
        given = tool.args
        subject = given.command or given.file_path or given.absolute_path or given.name
        call = self.add_call(
            tool.id, tool.name, subject, at, cwd=given.dir_path or given.directory, response=message_id
        )
        responses = [part.function_response.response for part in tool.result or () if part.function_response]
        output = "\n".join(text_of(response.output) or text_of(response.error) for response in responses)
        end = seconds(tool.timestamp)
        if tool.status == "success" and call.kind is CallKind.SHELL and not given.is_background:
            code = int([0, *_EXIT_CODE.findall(output)][-1])  # only a failure is sure to have its code written
            text = _TRAILER.sub("", output.split("Output: ", 1)[-1])
            self.add_result(call, text, end, failed=None, exit_code=code)
        elif tool.status in ("success", "error", "cancelled") and not given.is_background:
            self.add_result(call, output, end, failed=tool.status != "success")
            if tool.status == "cancelled":
                call.refused_by = Refuser.USER
