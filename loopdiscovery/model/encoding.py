"""Records as JSON values. Field names become camelCase."""

import dataclasses
from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import Any

OMIT_IF_NONE = {"omit_if_none": True}
ONLY_WITH_ALL = {"only_with_all": True}
NOT_STORED = {"not_stored": True}


def kebab_case(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def camel_case(name: str) -> str:
    first, *rest = name.rstrip("_").split("_")
    return first + "".join(word.capitalize() for word in rest)


@cache
def _json_fields(record_type: type) -> tuple[tuple[str, str, bool], ...]:
    """Each field's Python name, its JSON name, and whether None leaves it out."""
    return tuple(
        (field.name, camel_case(field.name), field.metadata == OMIT_IF_NONE)
        for field in dataclasses.fields(record_type)
    )


def to_json_value(value: object) -> Any:
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        return [to_json_value(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): to_json_value(item) for key, item in value.items()}
    record_type: type = type(value)
    return {
        key: to_json_value(item)
        for name, key, optional in _json_fields(record_type)
        if (item := getattr(value, name)) is not None or not optional
    }
