"""The pieces of a page that can name a path or a command, each with the words around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from loopdiscovery.syntax.blocks import Block, BlockKind
from loopdiscovery.syntax.markdown import Markdown

_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", "shell-session", "terminal", "fish", "powershell")
_PROSE_PATH = re.compile(r"(?<![^\s(*])(?:[\w.-]++/)++(?:[\w.-]*\w)?(?![^\s,.;:)*])")
_CODE = re.compile(r"`[^`]*+`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][*)]*\s")
_BRANCH = re.compile(r"([│| \t]*+)[├└|`+][─-]{1,3} ?(\S+)")
_NEAR = 240  # characters on each side that can bear on a name


class Form(Enum):
    CODE = auto()
    PROSE = auto()
    SHELL = auto()  # a line of a fence
    TREE = auto()  # an entry of a drawn folder tree, joined to the folders above it


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    line: int
    form: Form
    block: Block
    start: int = 0  # in the block's text

    @property
    def before(self) -> str:
        """Its sentence up to it, with other code blanked. For a fence, the comment above the line."""
        text = self.block.text[max(0, self.start - _NEAR) : self.start]
        if self.block.kind is BlockKind.FENCE:
            return " ".join(line for line in text.rpartition("\n\n")[2].split("\n")[-3:] if line.strip()[:1] == "#")
        return _SENTENCE_END.split(_CODE.sub("_", text))[-1].rstrip("`")

    @property
    def after(self) -> str:
        if self.block.kind is BlockKind.FENCE:
            return self.block.text[self.start : self.start + _NEAR].partition("\n")[0].partition(" #")[2]
        end = self.start + len(self.text) + (self.form is Form.CODE)
        return _SENTENCE_END.split(_CODE.sub("_", self.block.text[end : end + _NEAR]))[0]

    @property
    def lead_in(self) -> str:
        """What introduces the list, table or fence that it stands in."""
        block: Block | None = self.block
        leads = []
        while block:
            above = block.previous or block.parent
            if block.kind in (BlockKind.LIST, BlockKind.TABLE, BlockKind.FENCE) and above:
                is_lead = above.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM)
                leads.append(_SENTENCE_END.split(_CODE.sub("_", above.text[-_NEAR:]))[-1] if is_lead else "")
            if block.kind is BlockKind.TABLE and block.children:
                leads.append(block.children[0].text[:_NEAR])
            block = block.parent
        return " \n".join(leads)

    @property
    def headings(self) -> str:
        return " \n".join(heading.text[:_NEAR] for heading in self.block.headings if heading.level > 1)


def passages_of(markdown: Markdown) -> Iterator[Passage]:
    for block in markdown.blocks:
        if block.kind is not BlockKind.FENCE:
            yield from _in_prose(block) if block.kind is not BlockKind.HTML else ()
        elif "├" in block.text or "└" in block.text or "|--" in block.text:
            yield from _in_tree(block)
        elif block.info.lower().partition(" ")[0] in _SHELLS:
            yield from _in_shell(block)


def _in_prose(block: Block) -> Iterator[Passage]:
    position = 0
    for code in block.codes:
        found = block.text.find(f"`{code.text}`", position)
        position = position if found < 0 else found + 1
        yield Passage(code.text, code.line, Form.CODE, block, position)
    if "/" in block.text:
        prose = _CODE.sub(lambda code: re.sub(r"[^\n]", "`", code[0]), block.text)
        line, position = block.text_line, 0
        for match in _PROSE_PATH.finditer(prose):
            line, position = line + prose.count("\n", position, match.start()), match.start()
            yield Passage(match[0], line, Form.PROSE, block, position)


def _lines(block: Block) -> Iterator[tuple[int, int, str]]:
    start = 0
    for number, text in enumerate(block.text.split("\n"), block.text_line):
        yield number, start, text
        start += len(text) + 1


def _in_shell(block: Block) -> Iterator[Passage]:
    has_prompts = block.text.startswith("$ ") or "\n$ " in block.text
    for number, start, text in _lines(block):
        command = text.strip().removeprefix("$ ").partition(" #")[0].rstrip(" \\")
        if command and not command.startswith("#") and (text.startswith("$ ") or not has_prompts):
            yield Passage(command, number, Form.SHELL, block, start)
        if re.search(r"<<-? ?['\"]?[A-Z]", command):  # what follows is a file's content
            return


def _in_tree(block: Block) -> Iterator[Passage]:
    above: list[tuple[int, str]] = []
    for number, start, text in _lines(block):
        if branch := _BRANCH.match(text):
            indent, name = len(branch[1]), branch[2]
            above = [entry for entry in above if entry[0] < indent]
            yield Passage("".join(folder for _, folder in above) + name, number, Form.TREE, block, start)
            above.append((indent, name.rstrip("/") + "/"))
        elif text[:1].strip("│| \t#"):
            top = text.split()[0].rstrip("/")
            above = [] if top == "." else [(-1, f"{top}/")]
