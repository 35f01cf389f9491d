"""Additions to JSON, with or without comments, in the layout of the text around them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax import jsonc
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.syntax.node import ParseError

Addition = Mapping[str, object] | list[object]


@dataclass(slots=True)
class _Container:
    opener: re.Match[str]
    last: re.Match[str]  # the token before its closing bracket
    keys: dict[str, "_Container | None"] = field(default_factory=dict)


def add(document: Document, keys: Sequence[str], addition: Addition) -> None:
    """Add entries to the object, or items to the list, at `keys`. What is missing on the way there is made."""
    document.renumber()
    if not document.text.strip():
        document.append(json.dumps(_nested(keys, addition), indent=2, ensure_ascii=False).split("\n"))
        return
    container, missing = _root(document), list(keys)
    while container and missing and missing[0] in container.keys:
        container = container.keys[missing.pop(0)]
    addition = _nested(missing, addition)
    if container is None or container.opener[0] != ("[" if isinstance(addition, list) else "{"):
        raise NoDraftError(Reason("edit.wrong-shape", key=".".join(keys), path=document.path))
    _extend(document, container, addition)


def drop_trailing_commas(document: Document) -> bool:
    """Whether there were any."""
    commas = jsonc.trailing_commas(document.text)
    for comma in reversed(commas):
        number, column = _position(document, comma)
        document[number] = document[number][:column] + document[number][column + 1 :]
    return bool(commas)


def _extend(document: Document, container: _Container, addition: Addition) -> None:
    first = _position(document, container.opener.start())[0]
    number, column = _position(document, container.last.end())
    before, after = document[number][:column], document[number][column:]
    is_empty, comma = container.last is container.opener, "" if container.last[0] in ("[", "{", ",") else ","
    is_closed_here = re.match(r"\s*[]}]", after)
    if is_closed_here and not is_empty:
        document[number] = f"{before}{comma} {json.dumps(addition, ensure_ascii=False)[1:-1]}{after}"
        return
    step = next(filter(None, map(document.indent_of, range(1, len(document.lines) + 1))), "  ")
    outer = document.indent_of(first)
    lines = [outer + line for line in json.dumps(addition, indent=step, ensure_ascii=False).split("\n")[1:-1]]
    if is_closed_here:
        document[number] = "\n".join([before, *lines, outer + after.lstrip()])
    else:
        document[number] = before + comma + after
        document.insert_after(number, [*lines[:-1], lines[-1] + "," * (container.last[0] == ",")])


def _root(document: Document) -> _Container | None:
    try:
        jsonc.parse_jsonc(document.text)
    except ParseError as error:
        raise NoDraftError(Reason("edit.unreadable", path=document.path, cause=str(error))) from error
    tokens = jsonc.tokens(document.text)
    opened: list[_Container] = []
    closed = None
    for index, token in enumerate(tokens):
        if token[0] in ("[", "{"):
            container = _Container(token, token)
            if opened and tokens[index - 1][0] == ":":
                opened[-1].keys[tokens[index - 2][0][1:-1]] = container
            opened.append(container)
        elif token[0] in ("]", "}"):
            closed = opened.pop()
            closed.last = tokens[index - 1]
        elif token[0] == ":":
            opened[-1].keys[tokens[index - 1][0][1:-1]] = None
    return closed


def _position(document: Document, offset: int) -> tuple[int, int]:
    above = document.text[:offset]
    return above.count("\n") + 1, len(above.rpartition("\n")[2])


def _nested(keys: Sequence[str], addition: Addition) -> Addition:
    for key in reversed(keys):
        addition = {key: addition}
    return addition
