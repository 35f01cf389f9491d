"""What a code fence holds: commands with the comments on them, or a map of folders."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from loopdiscovery.syntax.blocks import Block

_SHELLS = frozenset({"sh", "bash", "zsh", "fish", "shell", "console", "terminal", "shell-session", "powershell", "cmd"})
_PLAIN = frozenset({"", "text", "txt", "plaintext", "tree"})
_LONGEST_COMMENT = 400
_COMMENT = re.compile(r"(?:^|\s)#++(?:\s|$)")
_PROGRAM = re.compile(r"[a-z][\w.-]*+(?: (?![=:(])|$)")
_KEYWORDS = frozenset({"if", "then", "else", "elif", "fi", "for", "while", "do", "done", "case", "esac", "source"})
_OPENS_A_QUOTE = re.compile(r"""\s['"]$""")
_MAP_ENTRY = re.compile(r"([\s│├└─|`+\\-]*+)([\w.*/@-]++)(.*)")


class Comment(NamedTuple):
    text: str
    line: int


@dataclass(frozen=True, slots=True)
class FenceLine:
    text: str
    line: int
    comments: tuple[Comment, ...]  # the one beside it, then the one above it
    folder: str  # where an earlier `cd` line went
    is_surely_shell: bool


class MapEntry(NamedTuple):
    path: str
    note: str
    line: int


def may_hold_commands(fence: Block) -> bool:
    return fence.info in _SHELLS or fence.info in _PLAIN


def fence_lines(fence: Block) -> Iterator[FenceLine]:
    """A comment on a line of its own holds down to the next gap or comment."""
    above: Comment | None = None
    folder, follows_comment = "", False
    for line, text in _logical_lines(fence):
        command, *rest = (part.strip() for part in _COMMENT.split(text, maxsplit=1))
        command, comment = command.removeprefix("$ "), Comment("".join(rest), line)
        if not command:
            goes_on = above and comment.text and follows_comment and len(above.text) < _LONGEST_COMMENT
            above = Comment(f"{above.text}\n{comment.text}", above.line) if above and goes_on else comment
        elif re.fullmatch(r"cd \S+", command):
            folder = command[3:]
        elif command.split()[0] not in _KEYWORDS:
            is_shell = fence.info in _SHELLS and bool(_PROGRAM.match(command))
            comments = tuple(note for note in (comment, above) if note and note.text)
            yield FenceLine(command, line, comments, folder, is_shell)
        follows_comment = bool(comment.text) and not command


def map_entries(fence: Block) -> Iterator[MapEntry]:
    """The lines of a drawn or indented tree that carry a note, each with its whole path."""
    folders: list[tuple[int, str]] = []
    for line, text in enumerate(fence.text.split("\n"), fence.text_line):
        if entry := _MAP_ENTRY.match(text):
            depth = len(entry[1])
            folders = [*(folder for folder in folders if folder[0] < depth), (depth, entry[2].strip("/"))]
            if note := entry[3].strip(" \t#←<-—/"):
                yield MapEntry("/".join(name for _, name in folders), note, line)


def _logical_lines(fence: Block) -> Iterator[tuple[int, str]]:
    """Continued lines are joined. Reading stops at a here-document or an inline program, which is not commands."""
    pending: list[str] = []
    for line, text in enumerate(fence.text.split("\n"), fence.text_line):
        pending.append(text.strip().removesuffix("\\").strip())
        if "<<" in text or _OPENS_A_QUOTE.search(text):
            return
        if not text.rstrip().endswith(("\\", "&&")):
            yield line - len(pending) + 1, " ".join(pending)
            pending = []
