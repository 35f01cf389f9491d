"""Edits to YAML, in the indentation and quoting of the lines around them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

import yaml

from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.editing.document import CannotEditError, Document
from loopdiscovery.syntax.node import Node, ParseError
from loopdiscovery.syntax.yaml import parse_yaml

Fields = Mapping[str, object]  # of JSON's types

_ODD_KEY = r"[^\w.-]|^$"
_DASH = re.compile(r"\s*- +")
_PLAIN = re.compile(r"[A-Za-z_/(][ -~]*|\.(?:/[ -~]*|[a-z]{4}[ -~]*)?")
_NOT_PLAIN = re.compile(r": | #|[: ]$|^(?:y|n|yes|no|on|off|true|false|null)$", re.IGNORECASE)


def read(document: Document) -> Node:
    try:
        return parse_yaml(document.text)
    except ParseError as error:
        raise CannotEditError(Reason("edit.unreadable", path=document.path, cause=str(error))) from error


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node if node.is_list else (value for _, value in node.items()):
        yield from walk(child)


def scalar(text: str, quote: str = "") -> str:
    """`quote` is the mark that its neighbours use."""
    if quote == '"' or not text.isprintable():
        return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=math.inf).rstrip("\n")
    if not quote and _PLAIN.fullmatch(text) and not _NOT_PLAIN.search(text):
        return text
    return "'" + text.replace("'", "''") + "'"


def mapping(fields: Fields, indent: str = "", step: str = "  ") -> list[str]:
    lines = []
    for key, value in fields.items():
        head = f"{indent}{scalar(key) if re.search(_ODD_KEY, key) else key}:"
        if value and isinstance(value, Mapping):
            lines += [head, *mapping(value, indent + step, step)]
        elif value and isinstance(value, list | tuple):
            lines += [head, *(line for each in value for line in item(each, f"{indent}{step}- ", step))]
        else:
            lines.append(f"{head} {_inline(value)}")
    return lines


def item(value: object, dash: str, step: str = "  ") -> list[str]:
    if not (value and isinstance(value, Mapping)):
        return [dash + _inline(value)]
    first, *rest = mapping(value, " " * len(dash), step)
    return [dash + first.lstrip(), *rest]


def _inline(value: object) -> str:
    if isinstance(value, str):
        return scalar(value)
    return yaml.safe_dump([value], default_flow_style=True, width=math.inf).strip()[1:-1]


def add_items(document: Document, neighbour: Node, items: Sequence[Fields]) -> None:
    """Mappings, after one item of a block list. They are set apart by blank lines if that item is."""
    dash = _DASH.match(document[neighbour.line])
    if not dash:
        raise CannotEditError(Reason("edit.inline-list", place=Place(document.path, neighbour.line)))
    end = _end_of(document, neighbour.line)
    is_spaced = not document[neighbour.line - 1].strip()
    for fields in items:
        document.insert_after(end, [""] * is_spaced + item(fields, dash[0], _indent_step(document)))


def add_texts(document: Document, items: Node, texts: Sequence[str]) -> None:
    """Scalars, at the end of a list."""
    last = list(items)[-1]
    line = document[last.line]
    if dash := _DASH.match(line):
        quote = _quote(line[dash.end() :])
        document.insert_after(_end_of(document, last.line), (dash[0] + scalar(text, quote) for text in texts))
        return
    start = line.rfind(last.text)
    if not items.is_list or not last.text or start < 0:
        raise CannotEditError(Reason("edit.odd-list", place=Place(document.path, items.line)))
    quote = _quote(line[start - 1 :])
    end = start + len(last.text) + len(quote)
    document[last.line] = line[:end] + "".join(", " + scalar(text, quote or "'") for text in texts) + line[end:]


def make_list(document: Document, value: Node, texts: Sequence[str]) -> None:
    """Turn a scalar on its key's line into the first item of a list."""
    if value.end_line != value.line:
        raise CannotEditError(Reason("edit.odd-list", place=Place(document.path, value.line)))
    line, dash = document[value.line], f"{document.indent_of(value.line)}{_indent_step(document)}- "
    document[value.line] = line[: value.column].rstrip()
    document.insert_after(value.line, (dash + text for text in (line[value.column :], *map(scalar, texts))))


def add_keys(document: Document, parent: Node, fields: Fields) -> None:
    """At the end of a block mapping."""
    last = max((value.line for _, value in parent.items()), default=0)
    dash = _DASH.match(document[last])
    if not last or re.match(r"\s*(?:- +)?(?:[\w-]+: *)?\{", document[parent.line]):
        raise CannotEditError(Reason("edit.inline-mapping", place=Place(document.path, parent.line)))
    indent = " " * dash.end() if dash else document.indent_of(last)
    is_spaced = len(parent.items()) > 1 and not document[last - 1].strip()
    lines = mapping(fields, indent, _indent_step(document))
    document.insert_after(_end_of(document, last, is_key=True), [""] * is_spaced + lines)


def remove_key(document: Document, number: int) -> None:
    """A key with its value on one line. Where it opens a list's item, the next key takes over the dash."""
    if dash := _DASH.match(document[number]):
        below = (at for at in range(number + 1, len(document.lines) + 1) if document[at].strip()[:1] not in ("", "#"))
        following = next(below, number)
        document[following] = dash[0] + document[following].lstrip()
    document.delete(number)


def replace_in_value(document: Document, number: int, old: str, new: str) -> None:
    """In a scalar that is written on one line, or in one line of a block scalar."""
    line = document[number]
    values = (node for node in walk(read(document)) if node.text_line == number == node.end_line == node.line)
    if value := next((node for node in values if old in node.text), None):
        quote = _quote(line[value.column :])
        written = scalar(value.text, quote) if quote else value.text
        old, new = written, scalar(value.text.replace(old, new, 1), quote)
    if old not in line:
        raise CannotEditError(Reason("edit.command-elsewhere", place=Place(document.path, number)))
    document[number] = line.replace(old, new, 1)


def _end_of(document: Document, number: int, *, is_key: bool = False) -> int:
    """The last line of the key or item that starts on a line."""
    dash = _DASH.match(document[number])
    depth = dash.end() if dash and is_key else len(document.indent_of(number))
    end = number
    for at, line in enumerate(document.lines[number:], number + 1):
        text = line.lstrip()
        indent = len(line) - len(text)
        if text and (indent > depth or (is_key and indent == depth and text.startswith("- "))):
            end = at
        elif text and not text.startswith("#"):
            break
    return end


def _indent_step(document: Document) -> str:
    indents = (line[: len(line) - len(line.lstrip())] for line in document.lines if re.match(r" +\w", line))
    return min(indents, key=len, default="  ")


def _quote(text: str) -> str:
    return text[0] if text[:1] in ("'", '"') else ""
