"""The names that tools have in signatures. Unlike the catalogue they never change, so that loops keep their ids."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import tomli

from loopdiscovery.tools.catalogue.entry import Activity, Entry, Mode
from loopdiscovery.tools.classifier import ToolUse, use_by


def as_spelled(tool: str, args: Sequence[str]) -> ToolUse:
    return _as_spelled(tool, tuple(args))


@lru_cache(maxsize=4096)
def _as_spelled(tool: str, args: tuple[str, ...]) -> ToolUse:
    return use_by(_entries().get, tool, args)


@cache
def _entries() -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for purpose, rows in tomli.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        rows |= {name.strip(): {} for name in rows.pop("plain").split(",") if name}
        for names, keys in rows.items():
            entry = Entry(names, Activity(purpose), Mode(keys.pop("mode", "checks")), **keys)
            entries |= dict.fromkeys(names.split(", "), entry)
    return entries
