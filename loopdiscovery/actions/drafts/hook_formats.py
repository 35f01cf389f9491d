"""How each host's settings register a Hook. The formats are as of December 2026."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from loopdiscovery.actions.drafts.editing import json
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent

CLAUDE_SETTINGS = ".claude/settings.json"


@dataclass(frozen=True, slots=True, kw_only=True)
class HookFormat:
    settings: str
    before_tool: str
    after_tool: str
    edit_tools: str
    shell_tool: str
    root: str = ""  # the variable that names the project's folder; none where Hooks start there
    is_flat: bool = False

    def script(self, path: str) -> str:
        if not re.fullmatch(r"[\w./-]+", path):
            raise NoDraftError(Reason("draft.name-needs-escape", path=path))
        return f'"${self.root}"/{path}' if self.root else path

    def at_root(self, command: str) -> str:
        return f'cd "${self.root}" && {command}' if self.root else command

    def register(self, patch: Patch, event: str, matcher: str, command: str) -> None:
        document = patch.edit(self.settings)
        selects = {"matcher": matcher} if matcher else {}
        entry: Mapping[str, object] = {**selects, "hooks": [{"type": "command", "command": command}]}
        if self.is_flat:
            entry = {"command": command, **selects}
        if self.is_flat and not str(document).strip():
            json.add(document, (), {"version": 1, "hooks": {event: [entry]}})
        else:
            json.add(document, ("hooks", event), [entry])


_FORMATS = (
    HookFormat(settings=CLAUDE_SETTINGS, before_tool="PreToolUse", after_tool="PostToolUse", edit_tools="Edit|Write",
               shell_tool="Bash", root="CLAUDE_PROJECT_DIR"),
    HookFormat(settings=".gemini/settings.json", before_tool="BeforeTool", after_tool="AfterTool",
               edit_tools="write_file|replace", shell_tool="run_shell_command", root="GEMINI_PROJECT_DIR"),
    HookFormat(settings=".cursor/hooks.json", before_tool="preToolUse", after_tool="postToolUse",
               edit_tools="Write|Delete", shell_tool="Shell", is_flat=True),
)  # fmt: skip


def format_for(path: str) -> HookFormat:
    """That of the host in whose folder a file lies."""
    if found := next((each for each in _FORMATS if path.startswith(f"{parent(each.settings)}/")), None):
        return found
    raise NoDraftError(Reason("draft.other-host", path=path))
