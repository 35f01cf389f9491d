"""Additions to TOML."""

import re
from collections.abc import Mapping

from loopdiscovery.syntax.editing.document import Document

_HEADER = re.compile(r"\s*\[\[?\s*([\w.:\"' -]+?)\s*\]\]?\s*(?:#.*)?$")


def pairs(fields: Mapping[str, str | list[str]]) -> str:
    import tomlkit

    return tomlkit.dumps(fields)


def has_table(document: Document, name: str) -> bool:
    return name in _tables(document).values()


def add_keys(document: Document, table: str, fields: Mapping[str, str | list[str]]) -> None:
    """At the end of a table. One that is new follows its last sibling, or ends the file."""
    lines = pairs(fields).split("\n")[:-1]
    tables = _tables(document)
    own = [number for number, name in tables.items() if name == table]
    siblings = [number for number, name in tables.items() if name.startswith(table.rpartition(".")[0] + ".")]
    start = (own or siblings or [len(document.lines)])[-1]
    end = min((number for number in tables if number > start), default=len(document.lines) + 1) - 1
    while end > start and document[end].strip()[:1] in ("", "#"):  # comments above a table belong to it
        end -= 1
    document.insert_after(end, lines if own else ["", f"[{table}]", *lines])


def _tables(document: Document) -> dict[int, str]:
    tables, in_string = {}, False
    for number, line in enumerate(document.lines, 1):
        if not in_string and (header := _HEADER.match(line[:200])):
            tables[number] = header[1]
        in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
    return tables
