"""Codex rollouts of all three generations: bare items, items in an envelope, and completed-item events."""

import re
from collections.abc import Collection
from typing import Any, ClassVar

from msgspec import Raw
from msgspec.json import Decoder

from loopdiscovery.sources.sessions.hosts import codex_tools
from loopdiscovery.sources.sessions.hosts.reader import Reader
from loopdiscovery.sources.sessions.hosts.rows import NULL, Fields, decode_row, text_of
from loopdiscovery.sources.sessions.session import Call, CallKind, Refuser, Session
from loopdiscovery.syntax.times import Time

_ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted", "world_state")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_INJECTED = re.compile(r"\s*(?:<[a-z_ ]{4,40}>|# AGENTS\.md instructions)")
_FOLDER = re.compile(r"(?:<cwd>|Current working directory: )([^<\n]+)")


class GitState(Fields):
    branch: str | None = None
    repository_url: str | None = None


class Usage(Fields):
    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0


class Totals(Fields):
    total_token_usage: Usage | None = None
    last_token_usage: Usage | None = None


class Item(Fields):
    """A row, its payload, or the item that an event reports."""

    type: str = ""
    timestamp: Time = None
    payload: "Item | None" = None
    item: "Item | None" = None
    record_type: str = ""
    id: str | None = None
    cwd: str | None = None
    git: GitState | None = None
    source: Any = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    role: str = ""
    content: Raw = NULL
    message: Raw = NULL
    call_id: str | None = None
    name: str = ""
    arguments: Raw = NULL
    action: Raw = NULL
    input: str = ""
    output: Raw = NULL
    command: str | list[str] = ""
    aggregated_output: Raw = NULL
    exit_code: int | None = None
    status: str | None = None
    changes: dict[str, Raw] | None = None
    info: Totals | None = None


_ROW = Decoder(Item)


class Codex(Reader):
    host = "codex"
    home_variable = "CODEX_HOME"
    default_home = ".codex"
    folders = ("sessions", "archived_sessions")
    kinds: ClassVar = {
        **dict.fromkeys(("shell", "shell_command", "exec_command", "local_shell", "container.exec"), CallKind.SHELL),
        "apply_patch": CallKind.EDIT,
        "spawn_agent": CallKind.SUBAGENT,
    }
    refusals: ClassVar = {
        Refuser.USER: r"(?:.{0,200}rejected by user|aborted by user)",
        Refuser.HOOK: r".{0,40}blocked by PreToolUse hook",
        Refuser.DENY_RULE: r".{0,300}(?:blocked by policy|policy forbids)",
        Refuser.SANDBOX: r"(?:failed in sandbox|.{0,300}SandboxDenied)",
    }

    def __init__(self) -> None:
        super().__init__()
        self._running: dict[str, Call] = {}  # slow commands, by the id of their process
        self._polled: dict[str, str] = {}  # the process that each `write_stdin` or `wait` call asks about
        self._scripted: list[Call] = []  # commands read from the script that is running
        self._has_prompt_events = False
        self._response = 0
        self._total: Usage | None = None

    @staticmethod
    def recognises(kind: str, keys: Collection[str]) -> bool:
        is_bare_header = not kind and all(key in keys for key in ("id", "timestamp", "instructions"))
        return is_bare_header or "record_type" in keys or (kind in _ENVELOPES and "payload" in keys)

    def take(self, line: bytes) -> bool:
        row = decode_row(_ROW, line)
        if row is None:
            return False
        at, item = self.note_time(row.timestamp), row.payload or row
        if row.type == "session_meta" or (not row.type and row.id):
            self._header(item)
        elif row.type == "event_msg":
            self._event(item, at)
        elif row.type == "turn_context":
            self.session.cwd = self.session.cwd or item.cwd
        elif item.type in _CALLS:
            self._call(item, at)
        elif item.type in _OUTPUTS:
            self._output(item, at)
        elif item.type == "message":
            self._message(item, at)
        else:
            return row.type in _ENVELOPES or row.type == "reasoning" or bool(row.record_type)
        return True

    def finish(self) -> Session:
        session = super().finish()
        session.other_tokens = {f"{name}:{count}": count for name, count in session.other_tokens.items()}
        if session.parent:
            session.prompts.clear()  # its parent wrote them
        return session

    def _header(self, header: Item) -> None:
        session = self.session
        if session.id:  # a fork repeats its origin's header
            if header.id != session.id:
                session.continues = session.continues or header.id
            return
        session.id, session.cwd, session.continues = header.id or "", header.cwd, header.forked_from_id
        if header.git:
            session.branch, session.remote = header.git.branch, header.git.repository_url
        if isinstance(header.source, dict) and "subagent" in header.source:
            spawner = _nested(header.source, "subagent", "thread_spawn", "parent_thread_id")
            session.parent = spawner or header.parent_thread_id or header.forked_from_id or f"parent of {session.id}"

    def _message(self, message: Item, at: float | None) -> None:
        """Only the first generation has no event for a prompt, and no folder in its header."""
        if message.role != "user" or self._has_prompt_events:
            return
        text = text_of(message.content)
        if "# AGENTS.md instructions" in text:
            self.session.guide = text.partition("<INSTRUCTIONS>")[2].partition("</INSTRUCTIONS>")[0]
        if not _INJECTED.match(text):
            self.add_prompt(_request(text), at)
        elif not self.session.cwd and (folder := _FOLDER.search(text)):
            self.session.cwd = folder[1].strip()

    def _event(self, event: Item, at: float | None) -> None:
        if event.type == "token_count":
            self._count(event.info)
        elif event.type == "user_message":
            self._typed(text_of(event.message), at)
        elif event.type == "exec_command_end" and (call := self.calls.get(event.call_id or "")):
            self._ended(call, event, at)
        elif event.type == "item_completed" and event.item:
            self._completed(event.item, at)

    def _typed(self, text: str, at: float | None) -> None:
        if not self._has_prompt_events:
            self.session.prompts.clear()  # the messages that this event repeats
            self._has_prompt_events = True
        self.add_prompt(_request(text), at)

    def _count(self, totals: Totals | None) -> None:
        if totals and (last := totals.last_token_usage) and (totals.total_token_usage or last) != self._total:
            self._total = totals.total_token_usage or last
            read = last.input_tokens - last.cached_input_tokens
            self.add_tokens(str(self._response), written=last.output_tokens, read=read)
            self._response += 1

    def _add(self, call_id: str, tool: str, subject: str, at: float | None, folder: str | None = None) -> Call:
        if tool != "apply_patch" and subject.startswith(("apply_patch", "applypatch")):
            tool = "apply_patch"
        return self.add_call(call_id, tool, subject, at, cwd=folder, response=str(self._response))

    def _call(self, item: Item, at: float | None) -> None:
        call_id = item.call_id or item.id or ""
        given = codex_tools.arguments(item.action if item.type == "local_shell_call" else item.arguments)
        if item.name == "write_stdin":
            self._polled[call_id] = str(given.session_id)
        elif item.name == "wait" and given.cell_id:
            self._polled[call_id] = f"cell {given.cell_id}"
        elif item.name == "exec" and (process := codex_tools.polled_process(item.input)):
            self._polled[call_id] = process
        elif item.name == "exec" and "tools." in item.input:
            self._script(call_id, item.input, at)
        else:
            subject = codex_tools.shell_text(given.cmd or given.command) or item.input or given.input
            self._add(call_id, item.name or "local_shell", subject or given.agent_type, at, given.workdir)

    def _script(self, call_id: str, script: str, at: float | None) -> None:
        steps, is_complete = codex_tools.script_steps(script)
        self.session.records_every_call &= is_complete
        names = [call_id] if len(steps) == 1 else [f"{call_id}/{index}" for index in range(len(steps))]
        self._scripted = [self._add(name, *step, at) for name, step in zip(names, steps, strict=True)]

    def _output(self, item: Item, at: float | None) -> None:
        call_id = item.call_id or ""
        process = self._polled.pop(call_id, None)
        call = self.calls.get(call_id) if process is None else self._running.pop(process, None)
        if call is None or call.exit_code is not None or call.kind in (CallKind.OTHER, CallKind.SUBAGENT):
            return
        result = codex_tools.result(item.output)
        output = (call.output if process else "") + result.text
        self.add_result(call, output, at, failed=result.failed, exit_code=result.exit_code)
        if result.exit_code is None and (running := result.process or process):
            self._running[running] = call

    def _ended(self, call: Call, end: Item, at: float | None) -> None:
        if end.status == "declined":
            call.failed, call.refused_by = True, Refuser.USER
        elif end.exit_code is not None and (output := text_of(end.aggregated_output)):
            self.add_result(call, output, at, failed=None, exit_code=end.exit_code)
        elif end.exit_code is not None:  # the output is in another row
            call.failed = end.exit_code != 0

    def _completed(self, item: Item, at: float | None) -> None:
        kind = item.type.replace("_", "").lower()
        if kind == "usermessage":
            self._typed(text_of(item.content), at)
        elif kind == "commandexecution":
            call = self._reported(item, "exec_command", codex_tools.shell_text(item.command), at)
            self._ended(call, item, at)
            call.exit_code = item.exit_code
        elif kind == "filechange":
            first, *others = item.changes or [""]
            call = self._reported(item, "apply_patch", first, at)
            call.more_files, call.failed = tuple(others), item.status in ("failed", "declined")

    def _reported(self, item: Item, tool: str, subject: str, at: float | None) -> Call:
        """The call that an event reports, which the model's own row may have given already."""
        for call in self._scripted:
            if call.tool == tool and (call.subject == subject or tool == "apply_patch"):
                self._scripted.remove(call)
                return call
        return self.calls.get(item.id or "?") or self._add(item.id or "", tool, subject, at, item.cwd)


def _request(text: str) -> str:
    """The editor and the desktop app put open and mentioned files ahead of what was typed."""
    return text.rpartition("## My request for Codex:")[2]


def _nested(value: object, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None
