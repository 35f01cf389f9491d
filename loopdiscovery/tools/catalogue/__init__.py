"""What we know of outside tools, from the TOML files in this folder.

A row is a table whose heading, in double quotes on a line of its own, lists its names: `["ruff check, ruff"]`. Its
`source` says where to check it, and `is_read` that its flags or inputs were compared with the tool's help or code.
A run needs few of the rows, so it finds the headings and parses only those it needs.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import tomli

from loopdiscovery.tools.catalogue.entry import Action, Activity, Entry, Mode, TaskRunner, Wrapper

FOLDER = Path(__file__).parent

_JAVASCRIPT = ".ts .tsx .js .jsx .mjs .cjs .mts .vue .svelte"
_Row = TypeVar("_Row")


class Rows(Mapping[str, _Row]):
    """The rows of some files, by each of their names. `build` is given a row's heading and its keys."""

    def __init__(self, build: Callable[..., _Row], *files: str) -> None:
        self._build = build
        self._files = files
        self._built: dict[str, _Row] = {}

    @cached_property
    def _texts(self) -> dict[str, tuple[str, str]]:
        texts = {}
        for file in self._files:
            pieces = re.split(r'\n\["(.+)"\]', (FOLDER / file).read_text("utf-8"))
            for row in zip(pieces[1::2], pieces[2::2], strict=True):
                for name in row[0].split(", "):
                    texts[name] = row
        return texts

    def __getitem__(self, name: str) -> _Row:
        heading, text = self._texts[name]
        if heading not in self._built:
            keys = tomli.loads(text)
            keys = {key: value for key, value in keys.items() if key not in ("source", "is_read")}
            self._built[heading] = self._build(heading, **keys)
        return self._built[heading]

    def __contains__(self, name: object) -> bool:
        return name in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


@cache
def names_in(title: str) -> frozenset[str]:
    """A list of `lists.toml`."""
    return frozenset(map(str.strip, _lists()[title]["names"].split(",")))


@cache
def _lists() -> dict[str, Any]:
    return tomli.loads((FOLDER / "lists.toml").read_text("utf-8"))


def _entry(heading: str, activity: str, mode: str = "checks", suffixes: str = "", **keys: Any) -> Entry:
    return Entry(heading, Activity(activity), Mode(mode), suffixes=suffixes.replace("javascript", _JAVASCRIPT), **keys)


PROGRAMS = Rows(
    _entry, *sorted(f"programs/{file.name}" for file in (FOLDER / "programs").iterdir() if file.suffix == ".toml")
)
TASK_RUNNERS = Rows(lambda heading, **keys: TaskRunner(heading.partition(",")[0], **keys), "task_runners.toml")
WRAPPERS = Rows(lambda _, **keys: Wrapper(**keys), "wrappers.toml")
LEADING_OPTIONS = Rows(lambda _, **keys: Wrapper(**keys), "leading_options.toml")
PRE_COMMIT_HOOKS: Rows[str] = Rows(lambda _, command: command, "pre_commit_hooks.toml")
GITHUB_ACTIONS = Rows(lambda _, **keys: Action(**keys), "github_actions.toml")
META_LINTERS = names_in("meta-linters")
