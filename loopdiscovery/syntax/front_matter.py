"""The YAML block that opens a Markdown file, read as loosely as people write it."""

import re

from msgspec import Struct

from loopdiscovery.syntax.node import Node, ParseError

_BLOCK = re.compile(r"\A(?P<above>\s*+)---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_ENTRY = re.compile(r"([A-Za-z_][\w-]*)[ \t]*:(.*)")


class FrontMatter(Struct, frozen=True):
    fields: Node  # keys are in lower case
    problem: ParseError | None = None  # why a strict YAML parser would refuse the block


def find_front_matter(text: str) -> re.Match[str] | None:
    block = _BLOCK.match(text)
    if block and block["yaml"].strip() and not any(map(_ENTRY.match, block["yaml"].split("\n"))):
        return None  # prose between two horizontal rules
    return block


def parse_front_matter(text: str) -> FrontMatter | None:
    from loopdiscovery.syntax.yaml import parse_yaml

    if not (block := find_front_matter(text)):
        return None
    first_line = block["above"].count("\n") + 2
    try:
        entries, problem = parse_yaml(block["yaml"], first_line).items(), None
    except ParseError as error:
        entries, problem = _loose_entries(block["yaml"], first_line), error
    if not entries:
        entries = _loose_entries(block["yaml"], first_line)
    return FrontMatter(Node({key.lower(): value for key, value in entries}, first_line), problem)


def _loose_entries(block: str, first_line: int) -> list[tuple[str, Node]]:
    """Each key on its own, so that one unquoted colon or asterisk loses nothing."""
    chunks: list[tuple[str, int, list[str]]] = []
    for number, line in enumerate(block.split("\n"), first_line):
        if entry := _ENTRY.match(line):
            chunks.append((entry[1], number, [entry[2]]))
        elif chunks:
            chunks[-1][2].append(line)
    return [(key, _loose_value(lines, number)) for key, number, lines in chunks]


def _loose_value(lines: list[str], number: int) -> Node:
    from loopdiscovery.syntax.yaml import parse_yaml

    try:
        return parse_yaml("key: " + "\n".join(lines).expandtabs(2), number)["key"]
    except ParseError:
        first, *rest = [line.strip() for line in lines]
    rest = [line for line in rest if line]
    if not first and all(line.startswith("- ") for line in rest):
        return Node([Node(_unquoted(line[2:]), number) for line in rest], number)
    if first.startswith("[") and first.endswith("]") and first.count("[") == 1:
        return Node([Node(_unquoted(item), number) for item in first[1:-1].split(",")], number)
    return Node(_unquoted(" ".join([first, *rest])), number)


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
