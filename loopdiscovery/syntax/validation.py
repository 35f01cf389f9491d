"""Parsed values to records, by the same dataclasses that the published schema is made from."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from loopdiscovery.model.encoding import NOT_STORED, camel_case
from loopdiscovery.syntax.node import Node
from loopdiscovery.syntax.plain_text import shorten

T = TypeVar("T")
Steps = tuple[str | int, ...]  # the keys and indexes that lead to a value

_MAX_DIGITS = 15
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class InvalidFieldError(Exception):
    def __init__(self, steps: Steps, problem: str) -> None:
        super().__init__(problem)
        self.steps = steps

    def __str__(self) -> str:
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.steps)
        name = f"`{shorten(path.removeprefix('.'))}`" if path else "the record"
        return f"{name} {self.args[0]}"

    def line_in(self, node: Node) -> int:
        return line_at(node, self.steps)


def line_at(node: Node, steps: Steps) -> int:
    for step in steps:
        if isinstance(step, str):
            node = node[step]
        elif isinstance(node.value, list):
            node = node.value[step]
    return node.line


class Validator:
    """Strict about meaning and easy on spelling: `"3"` is a number, and one item is a list of one."""

    def __init__(self, *, refuses_unknown: bool = False, exactly: Callable[[str], str] | None = None) -> None:
        """`exactly` gives a field's only key. Without it, keys are in camel case, or any other."""
        self._spell = exactly or camel_case
        self._fold: Callable[[str], str] = str if exactly else _folded
        self._refuses_unknown = refuses_unknown
        # Each with the names that could have stood there. A later release may have added them.
        self.unknown_fields: dict[str, list[str]] = {}

    def record(self, record_type: type[T], value: object, steps: Steps) -> T:
        if not isinstance(value, dict):
            raise expected("a mapping of fields", value, steps)
        fields, given = _fields(cast("Any", record_type), self._spell, self._fold), {}
        for key, item in value.items():
            if (name := self._fold(key)) not in fields:
                known = self.unknown_fields.setdefault(key, [self._spell(field.name) for field, _ in fields.values()])
                if self._refuses_unknown:
                    guess = "".join(f" (`{close}`?)" for close in get_close_matches(key[:40], known, 1))
                    raise InvalidFieldError((*steps, key), f"is not a known field{guess}")
            elif item is not None:
                field, hint = fields[name]
                if self._refuses_unknown and field.name in given:
                    raise InvalidFieldError((*steps, key), "is given twice")
                given[field.name] = self.value(hint, item, (*steps, key))
        for field, _ in fields.values():
            is_required = field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING
            if is_required and given.get(field.name, "") == "":
                raise InvalidFieldError((*steps, self._spell(field.name)), "is required")
        return self.build(record_type, given, steps)

    def build(self, record_type: type[T], given: dict[str, object], steps: Steps) -> T:
        return record_type(**given)

    def value(self, hint: Any, value: object, steps: Steps) -> object:
        if hint in (str, int, float, bool):
            return _scalar(hint, value, steps)
        if get_origin(hint) in (UnionType, Union):
            return self.value(next(option for option in get_args(hint) if option is not NoneType), value, steps)
        if get_origin(hint) is tuple:
            items = value if isinstance(value, list) else [value]
            return tuple(self.value(get_args(hint)[0], item, (*steps, index)) for index, item in enumerate(items))
        if get_origin(hint) is Mapping:
            if not isinstance(value, dict):
                raise expected("a mapping", value, steps)
            of_key, of_item = get_args(hint)
            return {
                self.value(of_key, key, (*steps, key)): self.value(of_item, item, (*steps, key))
                for key, item in value.items()
            }
        if get_origin(hint) is Literal or issubclass(hint, Enum):
            words = {word: word for word in get_args(hint)} or {word.value: word for word in hint}
            if (word := str(value).strip().lower().replace("_", "-")) in words:
                return words[word]
            raise expected(f"one of {', '.join(words)}", value, steps)
        return self.record(hint, value, steps)


def _scalar(kind: type, value: object, steps: Steps) -> object:
    text = str(value).strip()
    if kind is bool:
        if text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
        raise expected("true or false", value, steps)
    if kind is int:
        digits = text.removesuffix(".0")
        if digits.isdecimal() and len(digits) <= _MAX_DIGITS:
            return int(digits)
        raise expected("a whole number, 0 or more", value, steps)
    if kind is float:
        with suppress(ValueError):
            if math.isfinite(number := float(text)):
                return number
        raise expected("a number", value, steps)
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        return str(value)
    raise expected("text", value, steps)


def expected(wanted: str, value: object, steps: Steps) -> InvalidFieldError:
    found = {dict: "a mapping", list: "a list", NoneType: "null"}.get(type(value)) or f"`{shorten(str(value), 40)}`"
    return InvalidFieldError(steps, f"must be {wanted}, not {found}")


def _folded(key: str) -> str:
    return key.replace("_", "").replace("-", "").lower()


@cache
def _fields(
    record_type: type, spell: Callable[[str], str], fold: Callable[[str], str]
) -> dict[str, tuple[dataclasses.Field[Any], Any]]:
    hints = get_type_hints(record_type)
    stored = (field for field in dataclasses.fields(record_type) if field.metadata != NOT_STORED)
    return {fold(spell(field.name)): (field, hints[field.name]) for field in stored}
