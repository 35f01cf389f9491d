"""What a code fence holds: commands with the comments on them, or a map of folders."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from loopdiscovery.syntax.blocks import Block

_SHELLS = frozenset({"sh", "bash", "zsh", "fish", "shell", "console", "terminal", "shell-session", "powershell", "cmd"})
_PLAIN = frozenset({"", "text", "txt", "plaintext", "tree"})
_LONGEST_COMMENT = 400
_COMMENT = re.compile(r"(?:^|\s)#++(?:\s|$)")
_PROGRAM = re.compile(r"[a-z][\w.-]*+(?: (?![=:(])|$)")
_KEYWORDS = frozenset({"if", "then", "else", "elif", "fi", "for", "while", "do", "done", "case", "esac", "source"})
_OPENS_A_QUOTE = re.compile(r"""\s['"]$""")
_TREE_ENTRY = re.compile(r"([\s│├└─┬|`+\\-]*+)([^\s#]\S*+)(.*)")
_BRANCH = re.compile(r"[├└][─-]|[|`+]--")
_INDENTED_FOLDER = re.compile(r"^( *+)[\w.-][\w./-]*/(?: .*)?\n\1 +[\w.-]+[./]", re.MULTILINE)


class Comment(NamedTuple):
    text: str
    line: int


class FenceLine(Struct, frozen=True):
    text: str
    line: int
    comments: tuple[Comment, ...]  # the one beside it, then the one above it
    folder: str  # where an earlier `cd` line went
    is_surely_shell: bool

    @property
    def only_moves(self) -> bool:
        return re.fullmatch(r"cd \S+", self.text) is not None


class TreeEntry(NamedTuple):
    path: str  # with the folders above it
    note: str
    line: int
    is_nested: bool


def may_hold_commands(fence: Block) -> bool:
    return fence.info in _SHELLS or fence.info in _PLAIN


def fence_lines(fence: Block) -> Iterator[FenceLine]:
    """A comment on a line of its own holds down to the next gap or comment."""
    above: Comment | None = None
    folder, follows_comment = "", False
    has_prompts = fence.text.startswith("$ ") or "\n$ " in fence.text  # then the other lines are output
    for line, text in _logical_lines(fence):
        command, *rest = (part.strip() for part in _COMMENT.split(text, maxsplit=1))
        command, comment = command.removeprefix("$ "), Comment("".join(rest), line)
        if not command:
            goes_on = above and comment.text and follows_comment and len(above.text) < _LONGEST_COMMENT
            above = Comment(f"{above.text}\n{comment.text}", above.line) if above and goes_on else comment
        elif command.split()[0] not in _KEYWORDS and (text.startswith("$ ") or not has_prompts):
            is_shell = fence.info in _SHELLS and bool(_PROGRAM.match(command))
            comments = tuple(note for note in (comment, above) if note and note.text)
            found = FenceLine(command, line, comments, folder, is_shell)
            folder = command[3:] if found.only_moves else folder
            yield found
        follows_comment = bool(comment.text) and not command


def is_tree(fence: Block) -> bool:
    """A map of folders, drawn with branches or only indented."""
    return bool(_BRANCH.search(fence.text) or (fence.info in _PLAIN and _INDENTED_FOLDER.search(fence.text)))


def tree_entries(fence: Block) -> Iterator[TreeEntry]:
    is_drawn = _BRANCH.search(fence.text) is not None
    above: list[tuple[int, str]] = []
    for line, text in enumerate(fence.text.split("\n"), fence.text_line):
        entry = _TREE_ENTRY.match(text)
        # Between branches, an indented line goes on with the note above it, unless it is a folder with its own.
        if not entry or (is_drawn and entry[1] and not _BRANCH.search(entry[1]) and not entry[2].endswith("/")):
            continue
        depth, name = len(entry[1]), entry[2]
        above = [folder for folder in above if folder[0] < depth]
        path = "".join(folder for _, folder in above) + name
        yield TreeEntry(path, entry[3].strip(" \t#←<-—/"), line, depth > 0)
        above.append((depth, "" if name in (".", "./", "/") else f"{name.rstrip('/')}/"))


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
