"""The `[tool.*]` tables of `pyproject.toml`."""

from collections.abc import Iterator

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.folders import files_named, nearest_file


def tool_table(snapshot: Snapshot, cwd: str, tool: str) -> tuple[str, Node]:
    """The nearest file's path, and the tool's table in it."""
    path = nearest_file(snapshot, cwd, ["pyproject.toml"]) or ""
    return path, _table(snapshot, path, tool)


def tool_tables(snapshot: Snapshot, tool: str) -> Iterator[tuple[str, Node]]:
    return ((path, _table(snapshot, path, tool)) for path in files_named(snapshot, ["pyproject.toml"]))


def _table(snapshot: Snapshot, path: str, tool: str) -> Node:
    return snapshot.toml(path)["tool"][tool] if f"tool.{tool}" in (snapshot.text(path) or "") else Node()
