"""One tree for YAML, JSON and TOML, so that readers need neither a parser nor type checks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

MAX_DEPTH = 100
MAX_NODES = 1_000_000


class ParseError(Exception):
    """Text that is not in the expected format, or is past a limit."""

    def __init__(self, problem: str, line: int = 1) -> None:
        super().__init__(f"line {line}: {problem}")
        self.problem = problem
        self.line = line


class TooDeepError(ParseError):
    def __init__(self, line: int = 1) -> None:
        super().__init__(f"nested more than {MAX_DEPTH} levels deep", line)


class Node:
    """A mapping, a list or a scalar. Scalars stay text (`on`, `3.10`), and a missing key gives an empty Node.

    `line` is that of the key or list item, `text_line` is where a scalar's own text starts.
    """

    __slots__ = ("column", "end_line", "line", "tag", "text_line", "value")

    def __init__(
        self,
        value: dict[str, Node] | list[Node] | str | None = None,
        line: int = 1,
        *,
        text_line: int = 0,
        end_line: int = 0,
        column: int = 0,
        tag: str = "",
    ) -> None:
        self.value = value
        self.line = line
        self.text_line = text_line or line
        self.end_line = end_line or line
        self.column = column
        self.tag = tag

    def __getitem__(self, key: str) -> Node:
        found = self.value.get(key) if isinstance(self.value, dict) else None
        return Node(None, self.line) if found is None else found

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __iter__(self) -> Iterator[Node]:
        """A list's items. Anything else is a list of one, as most of these formats allow."""
        if isinstance(self.value, list):
            return iter(self.value)
        return iter(() if self.value is None else (self,))

    def __bool__(self) -> bool:
        return bool(self.value)

    def __repr__(self) -> str:
        return f"Node({self.value!r}, line={self.line})"

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def texts(self) -> list[str]:
        return [item.text for item in self if item.text]

    @property
    def is_true(self) -> bool:
        return self.text.lower() in ("true", "yes", "on")

    @property
    def is_false(self) -> bool:
        return self.text.lower() in ("false", "no", "off")

    def items(self) -> list[tuple[str, Node]]:
        return list(self.value.items()) if isinstance(self.value, dict) else []

    def plain(self) -> Any:
        """Dictionaries, lists, strings and None."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value
