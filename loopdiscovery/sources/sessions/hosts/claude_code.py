"""Claude Code: one JSON Lines file for each session, and one for each subagent."""

import re
from collections.abc import Collection
from typing import ClassVar

from msgspec.json import Decoder

from loopdiscovery.sources.sessions.hosts.claude_code_rows import Attachment, Block, Handler, Input, Outcome, Row
from loopdiscovery.sources.sessions.hosts.reader import Reader
from loopdiscovery.sources.sessions.hosts.rows import decode_row, text_of
from loopdiscovery.sources.sessions.session import PROMPT_HOOK, CallKind, Refuser, Session

# As written by versions 1.0.29 to 2.1.218.
_BOOKKEEPING = frozenset(
    "agent-color agent-name agent-setting ai-title bridge-session custom-title file-history-delta "  # noqa: SIM905
    "file-history-snapshot last-prompt mode permission-mode pr-link queue-operation summary system tag "
    "worktree-state".split()
)
_BUILT_IN_COMMANDS = frozenset(
    "add-dir agents bug clear compact config context copy cost doctor effort exit export fast feedback "  # noqa: SIM905
    "fork help hooks ide login logout mcp memory model permissions plan plugin quit reload-plugins remote-control "
    "rename resume rewind sandbox skills stats status statusline tasks terminal-setup theme usage vim".split()
)
_NOT_TYPED = (
    "<local-command-",
    "<task-notification",
    "<teammate-message",
    "<bash-",
    "Tool loaded.",
    "[Request interrupted by user",
    "Caveat: The messages below",
    "This session is being continued from a previous conversation",
)
_CONTEXT_TAGS = ("ide_opened_file", "ide_selection", "system-reminder", "system_instruction")
_PLAN_PREFIX = "Implement the following plan:"
# The other entries of `hookErrors` are a Hook's own objections.
_CRASH = re.compile(r"JSON validation failed|Error executing|Failed (?:with non-blocking|to run)")
_CRASH_OF_A_PROMPT = re.compile(r"JSON validation failed$|Error executing prompt")
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\b")


_ROW = Decoder(Row)


class ClaudeCode(Reader):
    host = "claude-code"
    home_variable = "CLAUDE_CONFIG_DIR"
    default_home = ".claude"
    folders = ("projects",)
    kinds: ClassVar = {
        **dict.fromkeys(("Bash", "PowerShell"), CallKind.SHELL),
        **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), CallKind.EDIT),
        **dict.fromkeys(("Skill", "SlashCommand"), CallKind.SKILL),
        **dict.fromkeys(("Task", "Agent"), CallKind.SUBAGENT),
        "Read": CallKind.READ,
    }
    refusals: ClassVar = {
        Refuser.HOOK: r"(?:<tool_use_error>|Error: )?(?:PreToolUse:\S+ hook|Hook PreToolUse:|\w+ operation blocked by)",
        Refuser.USER: r"(?:Error: )?(?:The user doesn.t want to|User rejected|\[Request interrupted by user)",
        Refuser.DENY_RULE: r"(?:<tool_use_error>|Error: )?Permission (?:to use|to read|to edit|for this action)",
    }

    def __init__(self) -> None:
        super().__init__()
        self._agent = ""
        self._has_main_thread = False

    @staticmethod
    def recognises(kind: str, keys: Collection[str]) -> bool:
        is_message = kind in ("user", "assistant") and "message" in keys
        return (is_message and ("sessionId" in keys or "uuid" in keys)) or "parentUuid" in keys

    def take(self, line: bytes) -> bool:
        row = decode_row(_ROW, line)
        if row is None:
            return False
        if row.type in ("user", "assistant"):
            self._place(row)
            self._message(row)
        elif row.type == "progress":
            if row.data and isinstance(copy := row.data.message, Row):  # a subagent's row, inside its parent
                copy.is_sidechain, copy.timestamp = True, copy.timestamp or row.timestamp
                self._message(copy)
        elif row.type == "attachment":
            self._attachment(row, row.attachment or Attachment())
        elif row.hook_errors:
            self._stop_errors(row)
        else:
            return row.type in _BOOKKEEPING
        return True

    def finish(self) -> Session:
        session = super().finish()
        if session.id and not self._has_main_thread:
            session.parent, session.id = session.id, f"{session.id}/{self._agent}"
        return session

    def _place(self, row: Row) -> None:
        session = self.session
        if row.is_sidechain:
            self._agent = self._agent or row.agent_id or row.uuid
            session.id = session.id or row.session_id
        else:
            self._has_main_thread = True
            if row.session_id and row.session_id != session.id:  # a resumed file opens with its origin's rows
                if session.id and session.prompts:
                    session.continues = session.id
                session.id = row.session_id
        session.cwd = session.cwd or row.cwd
        session.branch = session.branch or row.git_branch

    def _message(self, row: Row) -> None:
        at, message = self.note_time(row.timestamp), row.message
        response = message.id or row.uuid
        if usage := message.usage:
            read = usage.input_tokens + usage.cache_creation_input_tokens
            self.add_tokens(response, written=usage.output_tokens, read=read)
        texts = [message.content] if isinstance(message.content, str) else []
        for block in () if isinstance(message.content, str) else message.content:
            if block.type == "tool_use":
                self.add_call(block.id, block.name, _subject(block), at, cwd=row.cwd, response=response)
            elif block.type == "tool_result":
                self._result(block, row.tool_use_result, at)
            elif block.type == "text":
                texts.append(block.text)
        if texts and row.type == "user" and not row.is_sidechain:
            self._said(row, "\n".join(texts), at)

    def _result(self, block: Block, outcome: object, at: float | None) -> None:
        call = self.calls.get(block.tool_use_id)
        if call is None:
            return
        failed, is_shell = bool(block.is_error), call.kind is CallKind.SHELL
        output = text_of(block.content) if failed or is_shell else ""
        if not is_shell:
            self.add_result(call, output, at, failed=failed)
        elif isinstance(outcome, Outcome) and (outcome.background_task_id or outcome.interrupted):
            self.add_result(call, output, at, failed=None)
        elif isinstance(outcome, Outcome) and outcome.return_code_interpretation:  # such as a search with no match
            self.add_result(call, output, at, failed=False)
        elif failed and (code := _EXIT_CODE.match(output)):
            self.add_result(call, output[code.end() :].lstrip(), at, failed=True, exit_code=int(code[1]))
        else:
            self.add_result(call, output, at, failed=failed, exit_code=None if failed else 0)

    def _attachment(self, row: Row, note: Attachment) -> None:
        if note.type == "queued_command" and note.command_mode == "prompt" and not row.is_sidechain:
            row.origin = note.origin
            self._said(row, text_of(note.prompt), self.note_time(row.timestamp))
        elif note.type == "hook_blocking_error" and note.blocking_error and note.hook_name.startswith("PostToolUse"):
            self._blocked(row, "PostToolUse", f"{note.hook_name} hook error: {note.blocking_error.blocking_error}")
        elif note.type == "hook_non_blocking_error":
            handler = Handler(command=note.command, duration_ms=note.duration_ms)
            self._crashed(row, note.hook_name.partition(":")[0], handler, note.stderr)

    def _stop_errors(self, row: Row) -> None:
        """The row lists every handler that ran, and does not say whose error each is."""
        for error in filter(_CRASH.match, row.hook_errors):
            if _CRASH_OF_A_PROMPT.match(error):
                suspects = [one for one in row.hook_infos if one.prompt_text]
            else:
                suspects = [one for one in row.hook_infos if _is_named(one, error)] or list(row.hook_infos)
            if len(suspects) == 1:
                self._crashed(row, "Stop", suspects[0], error)

    def _crashed(self, row: Row, event: str, handler: Handler, error: str) -> None:
        crash = self.add_call(row.uuid, event, "", self.note_time(row.timestamp))
        self.add_result(crash, error, None, failed=True)
        crash.kind, crash.duration_ms = CallKind.HOOK, handler.duration_ms
        crash.subject = PROMPT_HOOK if handler.prompt_text else handler.command

    def _blocked(self, row: Row, event: str, reason: str) -> None:
        """A block that is no call's result stands as a call of its own."""
        block = self.add_call(row.uuid, event, "", self.note_time(row.timestamp))
        self.add_result(block, reason, None, failed=True)
        block.refused_by = Refuser.HOOK

    def _said(self, row: Row, text: str, at: float | None) -> None:
        text = _without_context(text)
        if text.startswith("Stop hook"):
            self._blocked(row, "Stop", text)
        elif row.is_meta or row.is_compact_summary or text.startswith(_NOT_TYPED):
            return
        elif text.startswith(("<command-name>", "<command-message>")):
            name = _tagged(text, "command-name").removeprefix("/")
            if name and name not in _BUILT_IN_COMMANDS:
                self.add_prompt(f"/{name} {_tagged(text, 'command-args')}", at)
                self.add_call(row.uuid, "SlashCommand", name, at, cwd=row.cwd).failed = False
        else:
            if text.startswith(_PLAN_PREFIX) and not self.session.prompts:
                self.session.continues = _planning_session(text)
            if row.prompt_source != "system" and (row.origin is None or row.origin.kind == "human"):
                self.add_prompt(text, at)


def _subject(call: Block) -> str:
    given = call.input or Input()
    if call.name in ("Skill", "SlashCommand"):
        return (given.skill or given.command).strip().removeprefix("/").partition(" ")[0]
    return given.command or given.file_path or given.notebook_path or given.subagent_type


def _is_named(handler: Handler, error: str) -> bool:
    names = (word.strip("\"'").rpartition("/")[2] for word in handler.command.split() if "/" in word)
    return any(name and name in error for name in names) or f" {handler.command.partition(' ')[0]}: " in error


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _without_context(text: str) -> str:
    for tag in _CONTEXT_TAGS:
        before, *rest = text.split(f"<{tag}>")
        text = before + "".join(part.partition(f"</{tag}>")[2] for part in rest)
    return text.strip()


def _planning_session(handoff: str) -> str | None:
    """The host ends a plan by naming the transcript that made it. A redacted name names nothing."""
    _, marker, rest = handoff.rpartition("transcript at")
    name = re.search(r"[/\\ ]([\w-]{1,80})\.jsonl\b", rest) if marker else None
    return name[1] if name and "REDACTED" not in name[1] else None
