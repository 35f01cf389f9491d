"""Reasons to sentences. The code `gate.opt-in` is the entry `opt-in` of `gate.toml` in this folder.

An entry is a template. A tuple is worded as a list: "a, b and c".

    {path}              the argument
    {tools:code}        each in backticks, shortened if long; `whole` keeps a command that is to be copied
    {tools:or}          joined by "or"; `semicolon`, `comma`, `plus` and `arrow` join likewise
    {paths:2}           at most two, then "and 5 more"; three by default, `all` for no limit
    {text:short}        on one line, and shortened if long
    {cause:upper}       with a capital first letter
    {n:task/tasks}      "1 task" or "3 tasks", for a number or a tuple
    {n:=is/are}         the word alone
    [[ in {folder}]]    left out when an argument inside is empty, zero or None
    {{ and }}           the braces themselves

Filters combine: `{tools:code,or,2}`.
"""

import dataclasses
import re
from collections.abc import Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import tomli

from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.syntax.plain_text import counted, listed, shorten

FIELD = r"\{(\w+)(?::([^{}]*))?\}"
_PIECE = re.compile(rf"\{{\{{|\}}\}}|{FIELD}|\[\[(.*?)\]\]", re.DOTALL)
_JOINERS = {"semicolon": "; ", "comma": ", ", "plus": " + ", "arrow": " → "}
_LONGEST_COMMAND = 200
_LONGEST_CODE = 60
_LONGEST_TEXT = 110

_Record = TypeVar("_Record")


def say(text: object) -> str:
    """A Reason's sentence. Anything else is a name, and stands as it is."""
    return fill(text.code, text.args) if isinstance(text, Reason) else str(text)


def worded(record: _Record) -> _Record:
    """The same record, with a sentence in place of every Reason in it."""
    value: Any = record
    if isinstance(value, Reason):
        value = say(value)
    elif value is None or isinstance(value, str | int | Enum):
        pass
    elif type(value) in (tuple, list):
        items = [worded(item) for item in value]
        value = value if all(new is old for new, old in zip(items, value, strict=True)) else type(value)(items)
    elif isinstance(value, Mapping):
        value = {key: worded(item) for key, item in value.items()}
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = ((name, getattr(value, name)) for name in value.__dataclass_fields__)
        changed = {name: new for name, old in fields if (new := worded(old)) is not old}
        value = replace(value, **changed) if changed else value
    return value  # type: ignore[no-any-return]


def fill(code: str, args: Mapping[str, object]) -> str:
    area, _, name = code.partition(".")
    return _filled(templates(area)[name], args)


@cache
def templates(area: str) -> dict[str, str]:
    return tomli.loads(Path(__file__).with_name(f"{area}.toml").read_text("utf-8"))


def _filled(template: str, args: Mapping[str, object]) -> str:
    def piece(match: re.Match[str]) -> str:
        name, filters, optional = match.groups()
        if optional is not None:
            return _filled(optional, args) if all(args[name] for name, _ in re.findall(FIELD, optional)) else ""
        return _field(args[name], filters or "") if name else match[0][0]

    return _PIECE.sub(piece, template)


def _field(value: object, spec: str) -> str:
    items = value if isinstance(value, tuple | list) else (value,)
    if "/" in spec:
        one, many = spec.removeprefix("=").split("/")
        count = value if isinstance(value, int) else len(items)
        return (one if count == 1 else many) if spec.startswith("=") else counted(count, one, many)
    filters = spec.split(",")
    texts = [f"{item:,}" if type(item) is int else say(item) for item in items]
    if "code" in filters:
        longest = _LONGEST_COMMAND if "whole" in filters else _LONGEST_CODE
        texts = [f"`{shorten(text, longest)}`" for text in texts]
    if "short" in filters:
        texts = [shorten(text, _LONGEST_TEXT) for text in texts]
    if joiner := next((_JOINERS[name] for name in filters if name in _JOINERS), None):
        text = joiner.join(filter(None, texts))
    else:
        limit = len(texts) if "all" in filters else next((int(name) for name in filters if name.isdecimal()), 3)
        text = listed(texts, limit, "or" if "or" in filters else "and")
    return text[:1].upper() + text[1:] if "upper" in filters else text
