"""From TOML to records, led by their type hints. Nothing is guessed: what does not fit is an error at its line."""

import dataclasses
from collections.abc import Iterable, Mapping
from datetime import date
from enum import Enum
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from loopdiscovery.model.encoding import kebab_case
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import join
from loopdiscovery.repo.settings.entry import Entry, RootPath
from loopdiscovery.syntax.node import Node
from loopdiscovery.syntax.plain_text import did_you_mean, shorten

_Table = TypeVar("_Table", bound=Entry)
_MAX_DIGITS = 12


class Decoder:
    def __init__(self, path: str) -> None:
        self._path = path

    def table(self, record_type: type[_Table], node: Node, name: str) -> _Table:
        hints = get_type_hints(record_type)
        fields = {kebab_case(field.name): field for field in dataclasses.fields(record_type) if not field.metadata}
        values = {}
        for key, item in self._pairs(node, name):
            field = fields[self._choice(key, fields, item, f"a key of `{name}`")]
            values[field.name] = self._value(hints[field.name], item, key)
        for key, field in fields.items():
            if field.name not in values and field.default is field.default_factory is dataclasses.MISSING:
                raise self.error(node, f"this entry of `{name}` needs `{key}`")
        try:
            return record_type(place=Place(self._path, node.line), **values)
        except ValueError as error:
            raise self.error(node, str(error)) from error

    def error(self, node: Node, problem: str) -> LoopDiscoveryError:
        return LoopDiscoveryError(f"{self._path}:{node.line}: {problem}{'' if problem.endswith(('.', '?')) else '.'}")

    def _value(self, hint: Any, node: Node, key: str) -> object:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin in (UnionType, Union):  # with None, which TOML cannot write
            return self._value(arguments[0], node, key)
        if origin is tuple:
            return tuple(self._value(arguments[0], item, key) for item in node)
        if origin is Mapping:
            return {
                self._word(arguments[0], name, item, f"a key of `{key}`"): self._value(arguments[1], item, name)
                for name, item in self._pairs(node, key)
            }
        if isinstance(hint, type) and issubclass(hint, Entry):
            return self.table(hint, node, key)
        if node.is_list or node.is_mapping:
            raise self.error(node, f"`{key}` takes a single value here, not a {'list' if node.is_list else 'table'}")
        if not node.text.strip():
            raise self.error(node, f"`{key}` is empty")
        return self._scalar(hint, node, key)

    def _scalar(self, hint: Any, node: Node, key: str) -> object:
        text = node.text
        if hint is str:
            return text
        if hint is RootPath:
            if path := join("", text.replace("\\", "/").lstrip("/")):
                return path
            raise self.error(node, f"`{key}` must be a path below the repository's root, not `{shorten(text)}`")
        if hint is int:
            if text.isdecimal() and len(text) <= _MAX_DIGITS:
                return int(text)
            raise self.error(node, f"`{key}` must be a whole number, 0 or more, not `{shorten(text)}`")
        if hint is date:
            try:
                return date.fromisoformat(text[:10])
            except ValueError as error:
                raise self.error(node, f"`{key}` must be a date such as 2027-03-31, not `{shorten(text)}`") from error
        return self._word(hint, text, node, f"a value of `{key}`")

    def _word(self, hint: Any, text: str, node: Node, role: str) -> object:
        if get_origin(hint) is Literal:
            return self._choice(text.lower(), get_args(hint), node, role)
        words: type[Enum] = hint
        return words(self._choice(text.lower(), [word.value for word in words], node, role))

    def _choice(self, text: str, choices: Iterable[str], node: Node, role: str) -> str:
        if text not in choices:
            remedy = did_you_mean(text, choices) or f"Choose from {', '.join(choices)}"
            raise self.error(node, f"`{shorten(text)}` is not {role}. {remedy}")
        return text

    def _pairs(self, node: Node, name: str) -> list[tuple[str, Node]]:
        if not node.is_mapping:
            raise self.error(node, f"`{name}` must be a table, not {'a list' if node.is_list else 'a single value'}")
        return node.items()
