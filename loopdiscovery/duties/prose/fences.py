"""The commands in a code fence, grouped under the comments that introduce them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from loopdiscovery.duties.prose.phrases import COMMAND
from loopdiscovery.duties.prose.sentences import Span
from loopdiscovery.syntax.blocks import Block

_SHELLS = frozenset(
    {"", "sh", "bash", "zsh", "fish", "shell", "console", "terminal", "shell-session", "text", "powershell", "cmd"}
)
_PROSE_OR_SHELL = ("", "text")
_COMMENT = re.compile(r"(?:^|\s)#+(?:\s|$)")
_PROGRAM = re.compile(r"[a-z][\w.-]*+(?: (?![=:(])|$)")
_KEYWORDS = frozenset({"if", "then", "else", "elif", "fi", "for", "while", "do", "done", "case", "esac", "source"})


@dataclass(slots=True)
class Group:
    line: int
    comment: str = ""
    folder: str = ""  # where an earlier `cd` line went
    commands: list[Span] = field(default_factory=list)


def command_groups(fence: Block, is_command: Callable[[str], bool]) -> list[Group]:
    """A comment above holds for the lines down to the next gap; one at the end of a line, for that line alone."""
    if fence.info not in _SHELLS:
        return []
    groups: list[Group] = []
    above, above_line, folder, is_fresh = "", 0, "", True
    for line, text in _logical_lines(fence):
        command, *rest = (part.strip() for part in _COMMENT.split(text, maxsplit=1))
        command, comment = command.removeprefix("$ "), "".join(rest)
        if not command:
            joins = comment and above and is_fresh
            above, above_line = (f"{above} {comment}", above_line) if joins else (comment, line)
            is_fresh = True
        elif re.fullmatch(r"cd \S+", command):
            folder, is_fresh = command[3:], True
        elif is_command(command) or (fence.info not in _PROSE_OR_SHELL and _looks_like_one(command)):
            if is_fresh or comment or groups[-1].comment != above:
                groups.append(Group(above_line if above and is_fresh else line, f"{above} {comment}".strip(), folder))
            groups[-1].commands.append(Span(COMMAND, command, line, 0))
            is_fresh = False
    return groups


def _looks_like_one(text: str) -> bool:
    return bool(_PROGRAM.match(text)) and text.split()[0] not in _KEYWORDS


def _logical_lines(fence: Block) -> Iterator[tuple[int, str]]:
    """Continued lines are joined. Reading stops at a here-document, whose body is not commands."""
    pending: list[str] = []
    for line, text in enumerate(fence.text.split("\n"), fence.text_line):
        pending.append(text.strip().removesuffix("\\").strip())
        if "<<" in text:
            return
        if not text.rstrip().endswith(("\\", "&&")):
            yield line - len(pending) + 1, " ".join(pending)
            pending = []
