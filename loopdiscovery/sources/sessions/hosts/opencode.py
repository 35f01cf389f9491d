"""OpenCode: an exported JSON document, or the same rebuilt from the host's own storage."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from msgspec import Raw, field
from msgspec.json import Decoder

from loopdiscovery.sources.sessions.hosts.opencode_storage import stored_sessions
from loopdiscovery.sources.sessions.hosts.reader import Reader
from loopdiscovery.sources.sessions.hosts.rows import NULL, CamelFields, Fields, decode_row, text_of
from loopdiscovery.sources.sessions.session import CallKind, Refuser
from loopdiscovery.sources.sessions.transcript import Transcript
from loopdiscovery.syntax.times import Time


class Times(Fields):
    created: Time = None
    completed: Time = None
    start: Time = None
    end: Time = None
    ran: Time = None


class Cache(Fields):
    write: int = 0


class Tokens(Fields):
    input: int = 0
    output: int = 0
    reasoning: int = 0
    cache: Cache = field(default_factory=Cache)


class Input(CamelFields):
    command: str = ""
    workdir: str | None = None
    file_path: str = ""
    path: str = ""
    id: str = ""
    agent: str = ""
    patch_text: str = ""
    name: str = ""
    subagent_type: str = field(default="", name="subagent_type")


class Metadata(Fields):
    exit: int | None = None


class Failure(Fields):
    message: str = ""


class State(Fields):
    status: str = ""
    input: Input = field(default_factory=Input)
    output: Raw = NULL
    content: Raw = NULL
    error: str | Failure = ""
    metadata: Metadata | None = None
    structured: Metadata = field(default_factory=Metadata)
    time: Times = field(default_factory=Times)


class Part(Fields):
    """The second layout has `id`, `name` and `time` for the first one's `callID`, `tool` and the state's time."""

    id: str = ""
    name: str = ""
    time: Times = field(default_factory=Times)
    type: str = ""
    text: Raw = NULL
    synthetic: bool = False
    tool: str = ""
    call_id: str = field(default="", name="callID")
    state: State = field(default_factory=State)


class Info(Fields):
    id: str = ""
    directory: str | None = None
    parent_id: str | None = field(default=None, name="parentID")
    role: str = ""
    time: Times = field(default_factory=Times)
    tokens: Tokens | None = None
    text: str = ""
    content: list[Part] = field(default_factory=list)


class Message(Fields):
    info: Info = field(default_factory=Info)
    parts: list[Part] = field(default_factory=list)


class Export(Fields):
    info: Info | None = None
    messages: list[Raw] = field(default_factory=list)


_EXPORT = Decoder(Export)
_MESSAGE = Decoder(Message)


class OpenCode(Reader):
    host = "opencode"
    home_variable = "XDG_DATA_HOME"
    default_home = ".local/share"
    folders = ("opencode",)
    kinds: ClassVar = {
        **dict.fromkeys(("edit", "multiedit", "write", "patch", "apply_patch"), CallKind.EDIT),
        **dict.fromkeys(("bash", "shell"), CallKind.SHELL),
        **dict.fromkeys(("task", "subagent"), CallKind.SUBAGENT),
        "read": CallKind.READ,
        "skill": CallKind.SKILL,
    }
    refusals: ClassVar = {
        Refuser.USER: r"(?:Error: )?(?:The user rejected|The user dismissed|Tool execution aborted)",
        Refuser.DENY_RULE: r"(?:Error: )?The user has specified a rule",
    }

    @staticmethod
    def recognises(kind: str, keys: Collection[str]) -> bool:
        return "info" in keys and "messages" in keys

    @classmethod
    def stored(cls, folder: Path, worktrees: Sequence[str]) -> Iterator[Transcript]:
        return stored_sessions(folder)

    def take(self, line: bytes) -> bool:
        export = decode_row(_EXPORT, line)
        if export is None:
            return False
        if info := export.info:
            self.session.id, self.session.cwd, self.session.parent = info.id, info.directory, info.parent_id
            self.note_time(info.time.created)
        for raw in export.messages:
            if message := decode_row(_MESSAGE, raw):
                self._message(message)
            else:
                self.session.unknown_rows += 1
        return bool(export.info or export.messages)

    def _message(self, message: Message) -> None:
        info = message.info
        at = self.note_time(info.time.created)
        self.note_time(info.time.completed)
        if tokens := info.tokens:
            self.add_tokens(info.id, written=tokens.output + tokens.reasoning, read=tokens.input + tokens.cache.write)
        if info.role == "user" and not self.session.parent:
            typed = [text_of(part.text) for part in message.parts if part.type == "text" and not part.synthetic]
            self.add_prompt("\n".join(typed) or info.text, at)
        for part in (*message.parts, *info.content):
            if part.type == "tool":
                self._tool(part, info.id, at)

    def _tool(self, part: Part, response: str, sent: float | None) -> None:
        state, given = part.state, part.state.input
        tool, file = part.tool or part.name, given.file_path or given.path or given.patch_text
        subject = given.subagent_type or given.agent or given.command or file or given.name or given.id
        at = self.note_time(state.time.start or part.time.ran or part.time.created) or sent
        call = self.add_call(part.call_id or part.id, tool, subject, at, cwd=given.workdir, response=response)
        end = self.note_time(state.time.end or part.time.completed)
        if state.status == "error":
            self.add_result(
                call, state.error if isinstance(state.error, str) else state.error.message, end, failed=True
            )
        elif state.status == "completed" and call.kind is CallKind.SHELL:
            output, exit_code = (
                text_of(state.output) or text_of(state.content),
                (state.metadata or state.structured).exit,
            )
            self.add_result(call, output, end, failed=None, exit_code=exit_code)
        elif state.status == "completed":
            self.add_result(call, "", end, failed=False)
