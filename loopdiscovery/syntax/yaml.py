"""YAML to Nodes. Built from the parser's events, so that nesting and alias expansion can be bounded."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from loopdiscovery.syntax.node import MAX_DEPTH, MAX_NODES, Node, ParseError, TooDeepError

MAX_ALIASED = 100_000  # values that aliases repeat

_CHARACTERS_IN_A_VALUE = 100  # a long text counts as several
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")


def parse_yaml(text: str, first_line: int = 1, *, strict: bool = False) -> Node:
    """The last document that has content: where a file has two, the first is a header.

    `strict` refuses what would be dropped unseen: a second document, or a key that is given twice.
    """
    try:
        documents = list(_Builder(yaml.parse(text, Loader=_LOADER), first_line, strict).documents())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        raise ParseError(f"not valid YAML: {error.problem}", first_line + line) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise ParseError("not valid YAML: it holds a control character", first_line) from error
    if strict and len(documents) > 1:
        raise ParseError("a second YAML document begins, and only one is read", documents[1].line)
    return next((document for document in reversed(documents) if document.value is not None), Node(None, first_line))


class _Anchored(NamedTuple):
    node: Node
    size: int  # the values in it
    height: int  # the levels below it


class _Builder:
    def __init__(self, events: Iterator[Any], first_line: int, strict: bool) -> None:
        self._strict = strict
        self._events = events
        self._first_line = first_line
        self._anchors: dict[str, _Anchored] = {}
        self._size = 0
        self._aliased = 0
        self._deepest = 0

    def documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                yield self._node(event, 0)

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + self._first_line
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", line, depth)
        size_before, deepest_before, self._deepest = self._size, self._deepest, depth
        self._grow(1, depth, line)
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, line)
            self._size += len(event.value) // _CHARACTERS_IN_A_VALUE
        elif isinstance(event, yaml.SequenceStartEvent):
            items = [self._node(child, depth + 1) for child in self._children()]
            node = Node(items, line, end_line=items[-1].end_line if items else line)
        else:
            node = self._mapping(line, depth)
        node.column, node.tag = event.start_mark.column, event.tag or ""
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(node, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _scalar(self, event: Any, line: int) -> Node:
        is_block = event.style in ("|", ">")
        end = event.end_mark.line + self._first_line - (is_block and event.end_mark.column == 0)
        value = None if not event.style and event.value in _NULLS else event.value
        return Node(value, line, text_line=line + is_block, end_line=max(end, line))

    def _mapping(self, line: int, depth: int) -> Node:
        entries: dict[str, Node] = {}
        own_lines: dict[str, int] = {}  # of the keys that no merge brought
        end_line = line
        for key_event in self._children():
            key = self._node(key_event, depth + 1)
            value = self._node(next(self._events), depth + 1)
            value.line = key.line
            end_line = max(end_line, value.end_line)
            if self._strict and key.text in own_lines:
                raise ParseError(f"`{key.text[:40]}` is given twice, first on line {own_lines[key.text]}", key.line)
            own_lines[key.text] = key.line
            if key.text != "<<":
                entries[key.text] = value
                continue
            for merged in value:
                for name, inherited in merged.items():
                    entries.setdefault(name, inherited)
        return Node(entries, line, end_line=end_line)

    def _alias(self, name: str, line: int, depth: int) -> Node:
        if name not in self._anchors:
            raise ParseError(f"not valid YAML: the alias *{name} has no anchor before it", line)
        node, size, height = self._anchors[name]
        self._aliased += size
        if self._aliased > MAX_ALIASED:
            raise ParseError(f"its aliases repeat more than {MAX_ALIASED:,} values", line)
        self._grow(size, depth + height, line)
        return Node(node.value, line, text_line=node.text_line, column=node.column, tag=node.tag)

    def _grow(self, size: int, depth: int, line: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise TooDeepError(line)
        if self._size > MAX_NODES:
            raise ParseError(f"expands to more than {MAX_NODES:,} values", line)
