"""Changing a YAML list of entries line by line, so that what people wrote around the change stays as it is."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from loopdiscovery.syntax.node import Node

Fields = Mapping[str, Any]
Entries = Mapping[str, Fields]  # by id, in the file's order

_OTHER_BREAKS = re.compile("[\x85\u2028\u2029]")  # YAML ends a line at these too


def dumped(value: object, indent: int = 0) -> list[str]:
    text = yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=110)
    if _OTHER_BREAKS.search(text):
        text = yaml.safe_dump(value, sort_keys=False, width=110)
    return [" " * indent + line if line else "" for line in text.split("\n")[:-1]]


class Splicer:
    """A comment on a line that goes is kept, on a line of its own."""

    def __init__(self, text: str) -> None:
        text = _OTHER_BREAKS.sub("\n", text)
        self._lines = text.removesuffix("\n").split("\n")
        self._comments = _comments(text)

    def spliced(self, key: str, listing: Node, before: Entries, after: Entries) -> str:
        """Right for a list in block style, which the caller checks by reading the result. New entries go last."""
        nodes = list(listing)
        indent = max(nodes[0].column - 2, 0) if nodes else 0
        lines, done = [], 0
        if not nodes:
            lines = [*self._lines[: listing.line - 1], f"{key}:", *self._comments_in(listing.line, listing.end_line)]
            done = listing.end_line
        for node, (name, fields) in zip(nodes, before.items(), strict=True):
            lines += self._lines[done : node.line - 1]
            lines += self._entry(node, fields, after.get(name))
            done = node.end_line
        for name, fields in after.items():
            lines += [] if name in before else dumped([fields], indent)
        return _joined(lines + self._lines[done:])

    def keeps_comments(self, text: str) -> bool:
        return sorted(_comments(text).values()) == sorted(self._comments.values())

    def rewritten(self, document: Fields) -> str:
        """For any other layout: the comments first, then the content."""
        return _joined([*self._comments.values(), *dumped(document)])

    def _entry(self, node: Node, old: Fields, new: Fields | None) -> list[str]:
        if new == old:
            return self._lines[node.line - 1 : node.end_line]
        if new is None:
            return self._comments_in(node.line, node.end_line, node.column - 2)
        lines, done = [], node.line - 1
        for name, value in node.items():
            lines += self._lines[done : value.line - 1]
            if new.get(name) == old.get(name):
                lines += self._lines[value.line - 1 : value.end_line]
            else:
                lines += dumped({name: new[name]}, node.column) if name in new else []
                lines += self._comments_in(value.line, value.end_line, node.column)
            done = value.end_line
        added = {name: value for name, value in new.items() if name not in node and value != old.get(name)}
        lines += dumped(added, node.column) if added else []
        dash = self._lines[node.line - 1][: node.column]
        return [dash + line[node.column :] for line in lines[:1]] + lines[1:]

    def _comments_in(self, first: int, last: int, indent: int = 0) -> list[str]:
        return [" " * indent + self._comments[line] for line in range(first, last + 1) if line in self._comments]


def _comments(text: str) -> dict[int, str]:
    """By line. A `#` begins a comment wherever it is not in a value."""
    masked = list(text)
    for token in yaml.scan(text.replace("\t", " ")):  # this scanner, unlike the reader's, allows no tab
        start, end = token.start_mark.index, token.end_mark.index
        if getattr(token, "style", None) in ("|", ">"):  # its first line may hold a comment
            start += len(text[start:end].partition("\n")[0])
        masked[start:end] = text[start:end].replace("#", " ")
    pairs = enumerate(zip(text.split("\n"), "".join(masked).split("\n"), strict=True), 1)
    return {number: line[mask.index("#") :] for number, (line, mask) in pairs if "#" in mask}


def _joined(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"
