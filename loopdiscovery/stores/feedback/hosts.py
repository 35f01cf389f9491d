"""What agent hosts tell a hook, and the settings that make them call ours.

Claude Code, from its hooks reference: a shell command that exits 0 raises PostToolUse, and any other
PostToolUseFailure, whose `error` begins with the status. Codex raises PostToolUse for both, and gives the status only
when the response has its tool's header (openai/codex issues 34289 and 42864). Read in December 2026.
"""

import re
from collections import namedtuple

SHELL_TOOL = "Bash"
PROMPT, TOOL_DONE, TOOL_FAILED = "UserPromptSubmit", "PostToolUse", "PostToolUseFailure"
SETTINGS = {
    "claude-code": (".claude/settings.local.json", (PROMPT, TOOL_DONE, TOOL_FAILED)),
    "codex": (".codex/hooks.json", (PROMPT, TOOL_DONE)),
}
_TIMEOUT_SECONDS = 5
_CLAUDE_STATUS = r"(?:Error: )?(?:Exit code|Command exited with non-zero status code) (\d{1,3})\b"
# The whole header is asked for, since the command's own output may say "Exit code: 0".
_CODEX_STATUS = (
    r"Exit code: (\d{1,3})\nWall time: "
    r"|(?:Chunk ID: .{1,80}\n|Wall time: .{1,80}\n){1,2}Process exited with code (\d{1,3})\n"
)
_NO_PLAIN_ENDING = ("interrupted", "backgroundTaskId", "timedOutAfterMs", "returnCodeInterpretation")

ShellRun = namedtuple("ShellRun", "command status output")  # `typing.NamedTuple` is slow to import


def hook_settings(host: str, command: str) -> dict[str, object]:
    handlers = {"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]}
    events = SETTINGS[host][1]
    return {"hooks": {event: [handlers if event == PROMPT else {"matcher": SHELL_TOOL} | handlers] for event in events}}


def finished_run(payload: dict[str, object]) -> ShellRun | None:
    """The shell command that a payload reports, if it ran to its end and the host says how it ended."""
    given = payload.get("tool_input")
    if payload.get("tool_name") != SHELL_TOOL or not isinstance(given, dict) or given.get("run_in_background"):
        return None
    ending = _ending(payload)
    return ShellRun(given["command"], *ending) if ending and isinstance(given.get("command"), str) else None


def _ending(payload: dict[str, object]) -> tuple[int, str] | None:
    event, response = payload.get("hook_event_name"), payload.get("tool_response")
    if event == TOOL_FAILED and not payload.get("is_interrupt"):
        return _stated(_CLAUDE_STATUS, str(payload.get("error")))
    if event != TOOL_DONE:
        return None
    if isinstance(response, str):
        return _stated(_CODEX_STATUS, response)
    if not isinstance(response, dict) or any(map(response.get, _NO_PLAIN_ENDING)):
        return None
    status = response.get("exit_code", response.get("exitCode", 0 if "stdout" in response else None))
    return (status, str(response.get("stderr", ""))) if type(status) is int else None


def _stated(pattern: str, text: str) -> tuple[int, str] | None:
    match = re.match(pattern, text)
    return (int(match[match.lastindex or 1]), text[match.end() :]) if match else None
