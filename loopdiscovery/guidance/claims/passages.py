"""The pieces of a page that can name a path, a command or a symbol, each with the words around it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property

from msgspec import Struct

from loopdiscovery.guidance.claims.fences import FenceLine, fence_lines, is_tree, may_hold_commands, tree_entries
from loopdiscovery.guidance.claims.outline import introducers
from loopdiscovery.guidance.claims.sentences import Around, last_words, words_around
from loopdiscovery.syntax.blocks import Block, BlockKind
from loopdiscovery.syntax.markdown import Markdown

_PROSE_PATH = re.compile(r"(?<![^\s(*])(?:[\w.-]++/)++(?:[\w.-]*\w)?(?![^\s,.;:)*])")
_BOLD_FILE = re.compile(r"(?<=\*\*)[a-z][\w-]*+(?:\.[a-z]++)++(?=\*\*)")
_CODE = re.compile(r"`[^`]*+`")
_PLAIN_TEXT = ("text", "txt", "plaintext", "tree")


class Form(Enum):
    CODE = auto()
    PROSE = auto()
    SHELL = auto()  # a line of a fence
    TREE = auto()  # an entry of a folder tree, joined to the folders above it


class Passage(Struct, frozen=True, dict=True):
    text: str
    line: int
    form: Form
    block: Block
    start: int = 0  # in the block's text
    notes: tuple[str, str] = ("", "")  # in a fence, the comments above and beside it

    @classmethod
    def in_prose(cls, block: Block, start: int, end: int) -> "Passage":
        return cls(block.text[start:end], block.text_line + block.text.count("\n", 0, start), Form.PROSE, block, start)

    @cached_property
    def around(self) -> Around:
        """Few passages name something that is missing, and only those are read as sentences."""
        if self.block.kind is not BlockKind.FENCE:
            return words_around(self.block.text, self.start, self.start + len(self.text))
        above, beside = map(last_words, self.notes)
        return Around(f"{above.rstrip(':.')}: " if above else "", f" - {beside}" if beside else "")

    @property
    def before(self) -> str:
        return self.around.before

    @property
    def after(self) -> str:
        return self.around.after

    @property
    def lead_ins(self) -> list[str]:
        """The words that introduce the list, table or fence that it stands in, nearest first."""
        return [last_words(above.text) for above in introducers(self.block) if not above.level]

    @property
    def column(self) -> str:
        """The title of its column, in a table."""
        if self.block.kind is not BlockKind.ROW or not self.block.parent:
            return ""
        titles = self.block.parent.children[0].text.lower().split(" | ")
        return "".join(titles[self.block.text.count(" | ", 0, self.start) :][:1])

    @property
    def titles(self) -> list[str]:
        """Its sections', nearest first. The page's own title says what it is about, and governs no line."""
        return [last_words(heading.text) for heading in reversed(self.block.headings) if heading.level > 1]

    @property
    def group(self) -> Block:
        """The list, table, fence or paragraph in which it stands among others."""
        block = self.block
        return block.parent if block.parent and block.kind in (BlockKind.ITEM, BlockKind.ROW) else block

    def line_of(self, word: str) -> int:
        """A command may be continued over several lines."""
        if self.form is not Form.SHELL:
            return self.line
        below = self.block.text.split("\n")[self.line - self.block.text_line :]
        return next((number for number, text in enumerate(below, self.line) if word in text), self.line)


def passages_of(markdown: Markdown) -> Iterator[Passage]:
    for block in markdown.blocks:
        if block.kind is not BlockKind.FENCE:
            yield from _in_prose(block) if block.kind is not BlockKind.HTML else ()
        elif is_tree(block):
            entries = (entry for entry in tree_entries(block) if entry.is_nested)
            yield from (Passage(entry.path, entry.line, Form.TREE, block, notes=("", entry.note)) for entry in entries)
        elif may_hold_commands(block) and block.info not in _PLAIN_TEXT:
            yield from (Passage(one.text, one.line, Form.SHELL, block, notes=_notes(one)) for one in fence_lines(block))


def _notes(line: FenceLine) -> tuple[str, str]:
    above = "".join(comment.text for comment in line.comments if comment.line < line.line)
    return above, "".join(comment.text for comment in line.comments if comment.line >= line.line)


def _in_prose(block: Block) -> Iterator[Passage]:
    position = 0
    for code in block.codes:
        found = block.text.find(f"`{code.text}`", position)
        position = position if found < 0 else found + 1
        yield Passage(code.text, code.line, Form.CODE, block, position)
    for pattern in (pattern for cue, pattern in (("/", _PROSE_PATH), ("**", _BOLD_FILE)) if cue in block.text):
        prose = _CODE.sub(lambda code: "`" * len(code[0]), block.text)
        line, position = block.text_line, 0
        for match in pattern.finditer(prose):
            line, position = line + block.text.count("\n", position, match.start()), match.start()
            yield Passage(match[0], line, Form.PROSE, block, position)
