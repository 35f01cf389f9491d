"""The arguments and results of Codex's tools, which each release spells differently."""

import re
import shlex
from typing import NamedTuple

from msgspec import Raw
from msgspec.json import Decoder

from loopdiscovery.sources.sessions.hosts.rows import NULL, Fields, decode_row, text_of

_STATUS = re.compile(
    r"^(?:(?:Exit code:|Process exited with code) (-?\d{1,10})|Process running with session ID (\d+))", re.M
)
_CELL = re.compile(r"Script running with cell ID (\w+)")
_RECORD = re.compile(r'^\{"(?:chunk_id|exit_code|output|session_id|wall_time_seconds)".*', re.M)
_PROCESS_NOTE = re.compile(r"session(?:_id)?[=: ]+(\d+)\s*$", re.I)
_POLL = re.compile(r"""session_id["']?\s*:\s*(\d+)""")
_HEADERS = ("Exit code:", "Chunk ID:", "Wall time", "Command:", "Process ", "Script ")
_HOST_ERROR = re.compile(r"(?:[\w ]{1,30} (?:failed|rejected|error|blocked)|failed |aborted|Command blocked)")
_LITERAL = r"""("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\$]|\\.|\$(?!\{))*+`)"""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Arguments(Fields):
    cmd: str | list[str] = ""
    command: str | list[str] = ""
    workdir: str | None = None
    input: str = ""
    agent_type: str = ""
    session_id: int | str = ""
    cell_id: int | str = ""


class Metadata(Fields):
    exit_code: int | None = None


class Wrapped(Fields):
    output: str = ""
    exit_code: int | None = None
    session_id: int | None = None
    metadata: Metadata | None = None


class Result(NamedTuple):
    text: str
    exit_code: int | None = None
    failed: bool | None = None
    process: str | None = None  # set while the command is still running


_ARGUMENTS: Decoder[Arguments | str] = Decoder(Arguments | str)
_WRAPPED = Decoder(Wrapped)


def arguments(raw: Raw) -> Arguments:
    """They are JSON, usually inside a string."""
    given = decode_row(_ARGUMENTS, raw) if raw is not NULL else None
    if isinstance(given, str):
        given = decode_row(_ARGUMENTS, given)
    return given if isinstance(given, Arguments) else Arguments()


def shell_text(command: str | list[str]) -> str:
    if isinstance(command, str):
        return command
    is_wrapped = len(command) >= 3 and command[-2].lower() in ("-lc", "-c", "-command") and "sh" in command[0].lower()
    return command[-1] if is_wrapped else shlex.join(command)


def result(raw: Raw) -> Result:
    text = text_of(raw)
    status = None
    if _HOST_ERROR.match(text):
        return Result(_sandbox_output(text) or text, failed=True)
    if text.startswith(_HEADERS):
        header, _, text = text.partition("Output:\n")
        status = _STATUS.search(header)
        if header.startswith("Script "):
            return _printed_by_script(text, _CELL.match(header))
    if status:
        return Result(text, int(status[1])) if status[1] else Result(text, process=status[2])
    wrapped = decode_row(_WRAPPED, text or raw) if not text or text.lstrip().startswith("{") else None
    if wrapped and (code := (wrapped.metadata or wrapped).exit_code) is not None:
        return Result(wrapped.output, code)
    return Result(text)


def _printed_by_script(text: str, cell: re.Match[str] | None) -> Result:
    """A script prints what it likes. Often that is the tool's own record, with the output in it or after it."""
    exit_code, process = None, f"cell {cell[1]}" if cell else None
    record = _RECORD.search(text) if '{"' in text else None
    if record and (wrapped := decode_row(_WRAPPED, record[0])):
        text = text[: record.start()] + wrapped.output + text[record.end() :]
        exit_code, process = (wrapped.metadata or wrapped).exit_code, process or str(wrapped.session_id or "")
    elif note := _PROCESS_NOTE.search(text, max(len(text) - 40, 0)):
        text, process = text[: note.start()], note[1]
    return Result(text, exit_code, process=process or None)


def polled_process(script: str) -> str | None:
    """The running command that a script only asks about."""
    poll = _POLL.search(script) if "tools.write_stdin" in script and "tools.exec_command" not in script else None
    return poll[1] if poll else None


def _sandbox_output(complaint: str) -> str:
    """A sandbox's refusal may come as a dump of the host's own record, with the command's output quoted inside."""
    _, marker, dump = complaint.partition("Sandbox(Denied")
    streams = [part.partition('", truncated_after_lines')[0] for part in dump.split("StreamOutput { text: ")[1:]]
    output = max(streams, key=len, default="").strip('\\"')
    return f"failed in sandbox\n{_unescaped(_unescaped(output))}" if marker else ""


def script_steps(script: str) -> tuple[list[tuple[str, str]], bool]:
    """Each tool and its text that a script of the `exec` tool spells out, and whether those are all that it runs."""
    steps, is_complete = [], True
    for part in re.split(r"\btools\.(?=exec_command|shell_command)", script)[1:]:
        if command := re.search(rf"""\b(?:cmd|command)["']?\s*:\s*{_LITERAL}\s*[,}}]""", part, re.DOTALL):
            steps.append(("exec_command", _unescaped(command[1][1:-1])))
        else:
            is_complete = False
    if "tools.apply_patch" in script:
        steps.insert(0, ("apply_patch", _unescaped(script) + "\n"))
    return steps, is_complete


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
