"""Additions to the Markdown that agents load, in which outside text can import, run and hide nothing."""

import re

from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.blocks import Block, BlockKind
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.syntax.markdown import Markdown
from loopdiscovery.syntax.plain_text import printable

_MARKER = re.compile(r"\s*[-*+] +")
_SPAN = re.compile(r"(`[^`]+`)")
_ABOUT_COMMANDS = re.compile(r"(?i)gotcha|pitfall|environment|shell|command|tooling|workflow|develop|build|test")
_MANAGED = re.compile(r"(?i)<!-- ?/|<!--[^>]{0,80}?\b(?:(begin|start|v\d+)|end)\b")


def code(text: str) -> str:
    if "`" in text or not text.isprintable():
        raise NoDraftError(Reason("edit.unquotable"))
    return f"`{text}`"


def words(text: str) -> str:
    """One line. Hosts import `@path`, and run a code span or braces after `!`."""
    pieces = _SPAN.split(printable(" ".join(text.split())))
    pieces[::2] = (re.sub(r"[\\`<\[{$]|(?<!\w)@", r"\\\g<0>", piece) for piece in pieces[::2])
    return "".join(pieces).replace("!`", "! `")


def add_point(document: Document, sentence: str) -> None:
    """To the list in the section on running commands, or else at the end."""
    blocks = Markdown(document.text).blocks
    lists = [block for block in blocks if _is_bulleted(block, document) and not is_managed(document, block.line)]
    apt = [block for block in lists if block.headings[1:] and _ABOUT_COMMANDS.search(block.headings[-1].text)]
    if apt := [block for block in apt if any(item.codes for item in block.children)]:
        _add_item(document, apt[0].children[-1], sentence)
    elif not (headings := [block for block in blocks if block.kind is BlockKind.HEADING])[1:]:
        is_in_list = lists and document.last_filled(lists[-1].end_line) == document.last_filled(len(document.lines))
        if is_in_list:
            _add_item(document, lists[-1].children[-1], sentence)
        else:
            document.append([f"- {sentence}"], set_apart=True)
    else:  # at the bare end it would read as part of the last section
        level = min(heading.level for heading in headings[1:])
        document.append([f"{'#' * level} Running commands", "", f"- {sentence}"], set_apart=True)


def add_beside(document: Document, number: int, sentence: str) -> None:
    """Just after the item, paragraph, table or fence that holds a line."""
    block = block_at(document, number)
    if block and block.kind is BlockKind.ITEM and _MARKER.match(document[block.line]):
        _add_item(document, block, sentence)
        return
    while block and block.parent:
        block = block.parent
    end = document.last_filled(block.end_line if block else number)
    document.insert_after(end, ["", sentence, *([""] if document[end + 1].strip() else [])])


def block_at(document: Document, number: int) -> Block | None:
    """The innermost."""
    holding = [block for block in Markdown(document.text).blocks if block.line <= number <= block.end_line]
    return holding[-1] if holding else None


def _add_item(document: Document, neighbour: Block, sentence: str) -> None:
    marker = _MARKER.match(document[neighbour.line])
    document.insert_after(document.last_filled(neighbour.end_line), [(marker[0] if marker else "- ") + sentence])


def _is_bulleted(block: Block, document: Document) -> bool:
    return block.kind is BlockKind.LIST and block.parent is None and bool(_MARKER.match(document[block.line]))


def is_managed(document: Document, number: int) -> bool:
    """Between the markers of a part that some tool rewrites."""
    markers = _MANAGED.findall("\n".join(document.lines[:number]))
    return bool(markers and markers[-1])
