"""pi: one JSON Lines file for each session. Abandoned branches stay in it, and count as attempts at the same task."""

import os
import re
from collections.abc import Collection
from pathlib import Path, PureWindowsPath
from typing import ClassVar

from msgspec import field
from msgspec.json import Decoder

from loopdiscovery.sources.sessions.hosts.reader import Reader
from loopdiscovery.sources.sessions.hosts.rows import CamelFields, Fields, decode_row
from loopdiscovery.sources.sessions.session import CallKind, Refuser
from loopdiscovery.syntax.times import Time

_SESSIONS_VARIABLE = "PI_CODING_AGENT_SESSION_DIR"
_BOOKKEEPING = (
    *("model_change", "thinking_level_change", "compaction", "branch_summary"),
    *("custom", "custom_message", "label", "session_info"),
)
_EXIT_NOTE = re.compile(r"Command exited with code (-?\d{1,10})\s*$")
_TYPED_SKILL = re.compile(r'<skill name="([^"\n]{1,100})"')


class Arguments(Fields):
    command: str = ""
    path: str = ""


class Block(Fields):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    arguments: Arguments = field(default_factory=Arguments)


class Usage(CamelFields):
    input: int = 0
    output: int = 0
    cache_write: int = 0


class Message(CamelFields):
    role: str = ""
    content: str | list[Block] = ""
    usage: Usage | None = None
    tool_call_id: str = ""
    is_error: bool = False


class Row(CamelFields):
    type: str = ""
    id: str = ""
    timestamp: Time = None
    cwd: str | None = None
    parent_session: str | None = None
    branched_from: str | None = None
    message: Message = field(default_factory=Message)


_ROW = Decoder(Row)


class Pi(Reader):
    host = "pi"
    home_variable = "PI_CODING_AGENT_DIR"
    default_home = ".pi/agent"
    folders = ("sessions",)
    kinds: ClassVar = {
        "bash": CallKind.SHELL,
        "edit": CallKind.EDIT,
        "write": CallKind.EDIT,
        "read": CallKind.READ,
        "skill": CallKind.SKILL,
    }
    refusals: ClassVar = {Refuser.HOOK: r"Tool execution was blocked", Refuser.USER: r"(?:Command|Operation) aborted"}

    @staticmethod
    def recognises(kind: str, keys: Collection[str]) -> bool:
        return kind == "session" and "id" in keys and "cwd" in keys

    @classmethod
    def places(cls) -> dict[str, Path]:
        moved = os.environ.get(_SESSIONS_VARIABLE)
        return {f"${_SESSIONS_VARIABLE}": Path(os.path.expanduser(moved))} if moved else super().places()

    def take(self, line: bytes) -> bool:
        row = decode_row(_ROW, line)
        if row is None:
            return False
        at = self.note_time(row.timestamp)
        if row.type == "session" and not self.session.id:
            self.session.id, self.session.cwd = row.id, row.cwd
            if origin := row.parent_session or row.branched_from:  # a path that ends in TIME_ID.jsonl
                self.session.continues = PureWindowsPath(origin).stem.split("_", 1)[-1]
        elif row.type == "message":
            self._message(row.message, row.id or str(row.timestamp), at)
        return row.type in ("session", "message", *_BOOKKEEPING)

    def _message(self, message: Message, row_id: str, at: float | None) -> None:
        blocks = [Block(text=message.content)] if isinstance(message.content, str) else message.content
        text = "\n".join(block.text for block in blocks if block.text)
        if message.role == "user":
            if skill := _TYPED_SKILL.match(text):  # the host puts the Skill's body in place of its name
                self.add_prompt(f"/{skill[1]} {text.rpartition('</skill>')[2].strip()}", at)
                self.add_call(row_id, "skill", skill[1], at).failed = False
            else:
                self.add_prompt(text, at)
        elif message.role == "toolResult":
            self._result(message, text, at)
        if usage := message.usage:
            self.add_tokens(row_id, written=usage.output, read=usage.input + usage.cache_write)
        for block in blocks:
            if block.type == "toolCall":
                subject = block.arguments.command or block.arguments.path
                self.add_call(block.id, block.name, subject, at, response=row_id)

    def _result(self, message: Message, text: str, at: float | None) -> None:
        call = self.calls.get(message.tool_call_id)
        if call is None:
            return
        if message.is_error and (note := _EXIT_NOTE.search(text, max(len(text) - 80, 0))):
            self.add_result(call, text[: note.start()], at, failed=True, exit_code=int(note[1]))
        else:
            has_passed = call.kind is CallKind.SHELL and not message.is_error
            self.add_result(call, text, at, failed=message.is_error, exit_code=0 if has_passed else None)
