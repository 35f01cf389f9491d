"""The structure of a Markdown file: what is a heading, a list item or a fence, and what stands above it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from msgspec import Struct

from loopdiscovery.syntax.node import MAX_DEPTH


class BlockKind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    LIST = auto()
    ITEM = auto()
    FENCE = auto()
    TABLE = auto()
    ROW = auto()
    QUOTE = auto()
    HTML = auto()


class CodeSpan(Struct, frozen=True):
    text: str
    line: int


@dataclass(slots=True, eq=False)
class Block:
    """`text` is the block's own, without that of the blocks inside it, and breaks lines where the file does.

    Code keeps its backticks and bold its `**`; a link gives its label; a row's cells are joined by ` | `.
    An item's text is its first paragraph. A fence's text is its content.
    """

    kind: BlockKind
    line: int
    end_line: int
    text_line: int  # where `text` starts
    text: str = ""
    codes: list[CodeSpan] = field(default_factory=list)
    level: int = 0  # of a heading
    info: str = ""  # a fence's language, `ordered` for a numbered list, `head` for a table's first row
    headings: tuple[Block, ...] = field(default=(), repr=False)  # the sections that hold it, outermost first
    parent: Block | None = field(default=None, repr=False)
    previous: Block | None = field(default=None, repr=False)  # the sibling above
    children: list[Block] = field(default_factory=list, repr=False)


_KINDS = {
    "Heading": BlockKind.HEADING,
    "Paragraph": BlockKind.PARAGRAPH,
    "List": BlockKind.LIST,
    "Item": BlockKind.ITEM,
    "CodeBlock": BlockKind.FENCE,
    "Table": BlockKind.TABLE,
    "TableHead": BlockKind.ROW,
    "TableRow": BlockKind.ROW,
    "BlockQuote": BlockKind.QUOTE,
    "FootnoteDefinition": BlockKind.QUOTE,
    "HtmlBlock": BlockKind.HTML,
}
_NO_BREAK_SPACE = "\xa0"  # comes with text that is pasted from a web page
_MARKS = {"Strong": "**", "Strikethrough": "~~"}


def build_blocks(events: Iterable[Any], line_at: Callable[[int], int]) -> list[Block]:
    builder = _Builder(line_at)
    for event, span in events:
        builder.add(event, span)
    return builder.blocks


class _Builder:
    def __init__(self, line_at: Callable[[int], int]) -> None:
        self.blocks: list[Block] = []
        self._line_at = line_at
        self._open: list[tuple[Block, list[str]]] = []
        self._top: list[Block] = []
        self._headings: tuple[Block, ...] = ()

    def add(self, event: Any, span: dict[str, int]) -> None:
        if type(event) is str:
            if event in ("SoftBreak", "HardBreak"):
                self._write("\n", span)
            return
        ((name, detail),) = event.items()
        if name in ("Text", "Html"):
            self._write(detail, span)
        elif name == "Start":
            self._start(*_split(detail), span)
        elif name == "End":
            self._end(detail if type(detail) is str else next(iter(detail)))
        elif name == "Code":
            line = self._line_at(span["start"])
            # Code that wraps comes on one line, so its breaks go after it.
            self._write(f"`{detail}`" + "\n" * (self._line_at(span["end"] - 1) - line), span)
            self._open[-1][0].codes.append(CodeSpan(detail.replace(_NO_BREAK_SPACE, " "), line))

    def _write(self, text: str, span: dict[str, int]) -> None:
        if self._open:
            block, parts = self._open[-1]
            if not parts:
                block.text_line = self._line_at(span["start"])
            parts.append(text)

    def _start(self, tag: str, detail: Any, span: dict[str, int]) -> None:
        if tag in _MARKS:
            self._write(_MARKS[tag], span)
        elif tag == "TableCell" and self._open[-1][1]:
            self._write(" | ", span)
        elif tag == "Paragraph" and self._opens_an_item():
            self._open.append(self._open[-1])  # its text goes to the item, and its end pops only this
        elif tag in _KINDS:
            line = self._line_at(span["start"])
            self._begin(Block(_KINDS[tag], line, max(line, self._line_at(span["end"] - 1)), line), tag, detail)

    def _opens_an_item(self) -> bool:
        if not self._open:
            return False
        block, parts = self._open[-1]
        return block.kind is BlockKind.ITEM and not parts and not block.children

    def _begin(self, block: Block, tag: str, detail: Any) -> None:
        block.parent = self._open[min(len(self._open), MAX_DEPTH) - 1][0] if self._open else None
        siblings = block.parent.children if block.parent else self._top
        block.previous = siblings[-1] if siblings else None
        siblings.append(block)
        block.info, block.headings = _info(tag, detail), self._headings
        if tag == "Heading":
            block.level = int(detail["level"][1])
            block.headings = tuple(heading for heading in self._headings if heading.level < block.level)
            self._headings = (*block.headings, block)
        self.blocks.append(block)
        self._open.append((block, []))

    def _end(self, tag: str) -> None:
        if tag in _MARKS:
            self._open[-1][1].append(_MARKS[tag])
        elif tag in _KINDS:
            block, parts = self._open.pop()
            block.text = "".join(parts).replace(_NO_BREAK_SPACE, " ")
            if block.kind in (BlockKind.ITEM, BlockKind.LIST):  # their spans take in the blank lines below
                own_end = block.text_line + block.text.count("\n")
                block.end_line = block.children[-1].end_line if block.children else own_end


def _split(tagged: Any) -> tuple[str, Any]:
    """pyromark gives an event or a tag as `"Name"`, or as `{"Name": detail}`."""
    return (tagged, None) if isinstance(tagged, str) else next(iter(tagged.items()))


def _info(tag: str, detail: Any) -> str:
    if tag == "CodeBlock" and isinstance(detail, dict):
        return next(iter(str(detail["Fenced"]).lower().split()), "")
    if tag == "List" and detail is not None:
        return "ordered"
    return "head" if tag == "TableHead" else ""
