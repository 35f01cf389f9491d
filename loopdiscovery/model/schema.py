"""JSON Schemas, derived from the records so that the two cannot drift apart."""

import dataclasses
import inspect
from collections.abc import Mapping
from datetime import date
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from loopdiscovery.model.encoding import NOT_STORED, OMIT_IF_NONE, camel_case, kebab_case

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null", date: "string"}

Schema = dict[str, Any]


def json_schema(record_type: type, *, is_input: bool = False, is_toml: bool = False) -> Schema:
    """In an input, a field with a default may be left out. An output may gain fields, so none are forbidden.

    TOML has kebab-case keys, no others, and no null.
    """
    builder = _Builder(is_input, is_toml)
    root = builder.record(record_type)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": builder.definitions}


class _Builder:
    def __init__(self, is_input: bool, is_toml: bool) -> None:
        self.definitions: dict[str, Schema] = {}
        self._is_input = is_input
        self._is_toml = is_toml
        self._key = kebab_case if is_toml else camel_case

    def record(self, record_type: type) -> Schema:
        hints = get_type_hints(record_type)
        fields = [field for field in dataclasses.fields(record_type) if field.metadata != NOT_STORED]
        schema: Schema = {"title": record_type.__name__}
        if not (description := inspect.getdoc(record_type) or "").startswith(f"{record_type.__name__}("):
            schema["description"] = description
        return schema | {
            "type": "object",
            "properties": {self._key(field.name): self._field(field, hints[field.name]) for field in fields},
            "required": [self._key(field.name) for field in fields if self._is_required(field)],
            **({"additionalProperties": False} if self._is_toml else {}),
        }

    def _is_required(self, field: dataclasses.Field[Any]) -> bool:
        if self._is_input:
            return field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING
        return not field.metadata

    def _field(self, field: dataclasses.Field[Any], hint: Any) -> Schema:
        if (field.metadata == OMIT_IF_NONE and not self._is_input) or (self._is_toml and field.default is None):
            return self._one_of([option for option in get_args(hint) if option is not NoneType])
        return self._of(hint)

    def _one_of(self, options: list[Any]) -> Schema:
        return self._of(options[0]) if len(options) == 1 else {"anyOf": [self._of(option) for option in options]}

    def _of(self, hint: Any) -> Schema:
        hint = getattr(hint, "__supertype__", hint)  # of a NewType
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in _SCALARS:
            return {"type": _SCALARS[hint]}
        if origin in (UnionType, Union):
            return self._one_of(list(arguments))
        if origin in (tuple, list):
            return {"type": "array", "items": self._of(arguments[0])}
        if origin in (Mapping, dict):
            return {"type": "object", "additionalProperties": self._of(arguments[1])}
        if origin is Literal:
            return {"enum": list(arguments)}
        if hint.__name__ not in self.definitions:
            self.definitions[hint.__name__] = {}  # taken first, for a record that holds its own type
            is_enum = issubclass(hint, Enum)
            self.definitions[hint.__name__] = {"enum": [word.value for word in hint]} if is_enum else self.record(hint)
        return {"$ref": f"#/$defs/{hint.__name__}"}
