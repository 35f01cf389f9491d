"""Finds a snapshot's settings. A file that cannot be used is an error, since the defaults would pass in its place."""

from __future__ import annotations

from typing import TYPE_CHECKING

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.repo.settings.entry import PYPROJECT, SETTINGS_FILE
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.decoding import conflict_line
from loopdiscovery.syntax.node import Node, ParseError

if TYPE_CHECKING:
    from loopdiscovery.repo.settings.policy import Policy

_TOOL = "loopdiscovery"


def read_settings(snapshot: Snapshot) -> Settings:
    if not (found := find_settings(snapshot)):
        return Settings()
    from loopdiscovery.repo.settings.validation import settings_from

    return settings_from(*found, Settings)


def read_policy(name: str) -> Policy:
    from loopdiscovery.repo.settings.policy import Policy
    from loopdiscovery.repo.settings.validation import settings_from
    from loopdiscovery.syntax.given_file import read_given

    return settings_from(name, _table(name, read_given(name, "--policy", 1)), Policy)


def find_settings(snapshot: Snapshot) -> tuple[str, Node] | None:
    """The file that holds the settings, and their table."""
    own = [path for path in (*snapshot.named(SETTINGS_FILE), *snapshot.named(f".{SETTINGS_FILE}")) if "/" not in path]
    found = [(path, _parse(snapshot, path)) for path in own]
    text = snapshot.text(PYPROJECT) or ""
    if _TOOL in text:
        # A fault in pyproject.toml is another tool's concern, unless our table is in it.
        tools = (_parse(snapshot, PYPROJECT) if f"tool.{_TOOL}" in text else snapshot.toml(PYPROJECT))["tool"]
        found += [(PYPROJECT, tools[_TOOL])] if _TOOL in tools else []
    if len(found) > 1:
        path, table = found[1]
        raise LoopDiscoveryError(f"{path}:{table.line}: there are settings both here and in {found[0][0]}. Keep one.")
    return found[0] if found else None


def _parse(snapshot: Snapshot, path: str) -> Node:
    text = snapshot.text(path)
    if text is None:
        raise LoopDiscoveryError(f"{path}: {snapshot.skip_reason(path) or 'it leads to no file in the repository'}.")
    return _table(path, text)


def _table(path: str, text: str) -> Node:
    from loopdiscovery.syntax.toml import parse_toml

    try:
        return parse_toml(text)
    except ParseError as error:
        if line := conflict_line(text):
            raise LoopDiscoveryError(f"{path}:{line}: an unresolved merge conflict.") from error
        raise LoopDiscoveryError(f"{path}:{error.line}: {error.problem}.") from error
