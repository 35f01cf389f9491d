"""GitHub Copilot CLI: a log of events for each session, which its subagents and resumptions share."""

import re
from collections.abc import Collection
from typing import ClassVar

from msgspec import Raw, field
from msgspec.json import Decoder

from loopdiscovery.sources.sessions.hosts.reader import Reader
from loopdiscovery.sources.sessions.hosts.rows import NULL, CamelFields, Fields, decode_row, text_of
from loopdiscovery.sources.sessions.session import Call, CallKind, Refuser
from loopdiscovery.syntax.times import Time

_FAMILIES = ("session.", "user.", "assistant.", "tool.", "hook.", "permission.", "skill.", "subagent.", "system.")
_EXIT_NOTE = re.compile(r"<[^<>]*exit code (-?\d{1,10})>\s*$")


class Context(Fields):
    cwd: str | None = None
    branch: str | None = None


class Arguments(Fields):
    command: str = ""
    path: str = ""
    skill: str = ""
    agent_type: str = ""


class Result(Fields):
    content: Raw = NULL
    kind: str = ""


class Error(Fields):
    code: str = ""
    message: str = ""


class Data(CamelFields):
    session_id: str = ""
    context: Context | None = None
    content: Raw = NULL
    source: str | None = None
    name: str = ""
    tool_call_id: str = ""
    parent_tool_call_id: str | None = None
    tool_name: str = ""
    arguments: Arguments | str = ""
    success: bool = True
    result: Result = field(default_factory=Result)
    error: Error | None = None


class Row(CamelFields):
    type: str = ""
    id: str = ""
    timestamp: Time = None
    agent_id: str | None = None
    data: Data = field(default_factory=Data)


_ROW = Decoder(Row)


class Copilot(Reader):
    """Tokens stay unknown: the host totals them only at shutdown, and not for each call."""

    host = "copilot"
    home_variable = "COPILOT_HOME"
    default_home = ".copilot"
    folders = ("session-state",)
    kinds: ClassVar = {
        **dict.fromkeys(("bash", "powershell"), CallKind.SHELL),
        **dict.fromkeys(("edit", "create", "str_replace", "apply_patch"), CallKind.EDIT),
        "view": CallKind.READ,
        "skill": CallKind.SKILL,
        "task": CallKind.SUBAGENT,
    }

    def __init__(self) -> None:
        super().__init__()
        self._denials: dict[str, Refuser] = {}
        self._skills_called: set[str] = set()

    @staticmethod
    def recognises(kind: str, keys: Collection[str]) -> bool:
        return kind.startswith(_FAMILIES) and "data" in keys

    def take(self, line: bytes) -> bool:
        row = decode_row(_ROW, line)
        if row is None:
            return False
        at, data, session = self.note_time(row.timestamp), row.data, self.session
        if row.type == "session.start" and not session.id:
            session.id = data.session_id
            if data.context:
                session.cwd, session.branch = data.context.cwd, data.context.branch
        elif row.type == "user.message":
            if data.source in (None, "user") and not row.agent_id and not data.parent_tool_call_id:
                self.add_prompt(text_of(data.content), at)
        elif row.type == "tool.execution_start":
            self._start(data, at)
        elif row.type == "tool.execution_complete" and (call := self.calls.get(data.tool_call_id)):
            self._complete(call, data, at)
        elif row.type == "permission.completed" and data.result.kind.startswith("denied"):
            self._denials[data.tool_call_id] = Refuser.DENY_RULE if "by-rules" in data.result.kind else Refuser.USER
        elif row.type == "skill.invoked":
            self._invoked(row, at)
        return row.type.startswith(_FAMILIES) or row.type == "abort"

    def _start(self, data: Data, at: float | None) -> None:
        given = data.arguments
        subject = given if isinstance(given, str) else given.path or given.command or given.skill or given.agent_type
        if self.add_call(data.tool_call_id, data.tool_name, subject, at).kind is CallKind.SKILL:
            self._skills_called.add(subject)

    def _invoked(self, row: Row, at: float | None) -> None:
        """The event follows the agent's call, or stands alone when the user typed the Skill's name."""
        if row.data.name in self._skills_called:
            self._skills_called.remove(row.data.name)
        else:
            self.add_call(row.id, "skill", row.data.name, at).failed = False

    def _complete(self, call: Call, data: Data, at: float | None) -> None:
        if data.error or not data.success:
            error = data.error or Error()
            self.add_result(call, error.message, at, failed=True)
            refuser = {"denied": Refuser.HOOK, "rejected": Refuser.USER}.get(error.code)
            has_crashed = "hook errored" in error.message  # reported as a denial, though nothing was judged
            call.refused_by = self._denials.get(call.id, None if has_crashed else refuser)
        elif call.kind is CallKind.SHELL:
            output = text_of(data.result.content)
            note = _EXIT_NOTE.search(output, max(len(output) - 200, 0))
            text, code = (output[: note.start()], int(note[1])) if note else (output, None)
            self.add_result(call, text, at, failed=None, exit_code=code)
        else:
            self.add_result(call, "", at, failed=False)
