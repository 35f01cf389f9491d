"""Bringing a YAML list of entries up to date. A comment on a line that goes is kept, on a line of its own."""

from collections.abc import Mapping

import yaml

from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.syntax.editing.yaml import Fields, item, mapping
from loopdiscovery.syntax.node import Node

Entries = Mapping[str, Fields]  # by id, in the file's order


def update_entries(document: Document, key: str, listing: Node, before: Entries, after: Entries) -> None:
    """Right for a list in block style, which the caller checks by reading the result. New entries go last."""
    comments, nodes = comments_in(document.text), list(listing)

    def rewrite(part: Node, lines: list[str], indent: int) -> None:
        numbers = range(part.line, part.end_line + 1)
        for number in numbers:
            document.delete(number)
        if kept := [*lines, *(" " * indent + comments[number] for number in numbers if number in comments)]:
            document[part.line] = "\n".join(kept)

    if not nodes:
        rewrite(listing, [f"{key}:"], 0)
    for node, (name, old) in zip(nodes, before.items(), strict=True):
        if (new := after.get(name)) is None:
            rewrite(node, [], node.column - 2)
        elif new != old:
            indent, dash = " " * node.column, document[node.line][: node.column]
            for field, value in node.items():
                if new.get(field) != old.get(field):
                    rewrite(value, mapping({field: new[field]}, indent) if field in new else [], node.column)
            added = {field: value for field, value in new.items() if field not in node and value != old.get(field)}
            document.insert_after(node.end_line, mapping(added, indent))
            first = next(filter(document.__getitem__, range(node.line, node.end_line + 1)), node.line)
            document[first] = dash + document[first][node.column :]
    dash = " " * (nodes[0].column - 2 if nodes else 0) + "- "
    for name in (name for name in after if name not in before):
        document.insert_after((nodes or [listing])[-1].end_line, item(after[name], dash))


def comments_in(text: str) -> dict[int, str]:
    """By line. A `#` begins a comment wherever it is not in a value."""
    masked = list(text)
    for token in yaml.scan(text.replace("\t", " ")):  # this scanner, unlike the reader's, allows no tab
        start, end = token.start_mark.index, token.end_mark.index
        if getattr(token, "style", None) in ("|", ">"):  # its first line may hold a comment
            start += len(text[start:end].partition("\n")[0])
        masked[start:end] = text[start:end].replace("#", " ")
    pairs = enumerate(zip(text.split("\n"), "".join(masked).split("\n"), strict=True), 1)
    return {number: line[mask.index("#") :] for number, (line, mask) in pairs if "#" in mask}
