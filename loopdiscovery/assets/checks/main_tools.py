"""The main linters, formatters and type checkers, and the settings by which a project sets one up."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tomli

from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import ancestors, basename, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.node.managers import LOCK_FILES

MANIFESTS = {
    "javascript": ("package.json", "deno.json"),
    "python": ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"),
    "go": ("go.mod",),
    "rust": ("Cargo.toml",),
    "ruby": ("Gemfile",),
    "php": ("composer.json",),
    "swift": ("Package.swift",),
    "elixir": ("mix.exs",),
    "dart": ("pubspec.yaml",),
    "gradle": ("settings.gradle.kts", "settings.gradle"),
}
_LISTS_PACKAGES = re.compile(r".*requirements.*\.(?:txt|in)|.*\.gemspec|Pipfile")
_NODE_LAUNCHERS = {"pnpm": "pnpm exec ", "yarn": "yarn ", "bun": "bunx ", "npm": "npx "}
_PYTHON_LAUNCHERS = {"uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run "}


class MainTool(NamedTuple):
    """A row of `main_tools.toml`."""

    language: str
    jobs: Sequence[str]
    source: str
    files: Sequence[str] = ()
    tables: Sequence[str] = ()
    package: str = ""
    command: str = ""
    needs: bool = False

    def is_rival_of(self, other: "MainTool") -> bool:
        return self.language == other.language and not set(self.jobs).isdisjoint(other.jobs)


@cache
def main_tools() -> dict[str, MainTool]:
    rows = tomli.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {key: MainTool(**row) for key, row in rows.items()}


def is_foreign_to_node(key: str) -> bool:
    """A package's script may call it, but it does not come with the package's dependencies."""
    return key in main_tools() and main_tools()[key].language != "javascript"


def settings_in(folder: str, tool: MainTool, snapshot: Snapshot) -> Place | None:
    names = snapshot.children(folder)
    for pattern in tool.files:
        start = pattern.removesuffix("*")
        if name := next((name for name in names if name == start or (start != pattern and name.startswith(start))), ""):
            return Place(under(folder, name), 1)
    path = under(folder, MANIFESTS[tool.language][0])
    for table in tool.tables if basename(path) in names else ():
        node = parsed(path, snapshot)
        for key in table.split("."):
            node = node[key]
        if node:
            return Place(path, node.line)
    return None


def nearest_settings(folder: str, tool: MainTool, snapshot: Snapshot) -> Place | None:
    return next(filter(None, (settings_in(one, tool, snapshot) for one in (folder, *ancestors(folder)))), None)


def parsed(path: str, snapshot: Snapshot) -> Node:
    """Settings in a format that is read. The snapshot notes a file that is malformed."""
    if path.endswith((".json", ".jsonc")):
        return snapshot.json(path)
    if path.endswith(".toml"):
        return snapshot.toml(path)
    return snapshot.yaml(path) if path.endswith((".yml", ".yaml")) else Node()


def is_installed(tool: MainTool, folder: str, snapshot: Snapshot) -> bool:
    """Whether the project itself brings the tool, and does not leave that to each person's editor."""
    if not tool.package:
        return True
    listed = re.compile(rf"""(?m)(?:^\s*|["':]){re.escape(tool.package)}(?:["',\[=<>~]|\s*$| [=<>~(])""")
    return any(listed.search(text) for home in (folder, *ancestors(folder)) for text in _lists(home, tool, snapshot))


def _lists(folder: str, tool: MainTool, snapshot: Snapshot) -> Iterator[str]:
    names = snapshot.children(folder)
    for name in (name for name in MANIFESTS[tool.language] if name in names):
        if name == "package.json":
            manifest = snapshot.json(under(folder, name))
            yield "\n".join(one for key in ("dependencies", "devDependencies") for one, _ in manifest[key].items())
        else:
            yield snapshot.text(under(folder, name)) or ""
    if tool.language in ("python", "ruby"):
        yield from (snapshot.text(under(folder, name)) or "" for name in names if _LISTS_PACKAGES.match(name))


def launcher(language: str, folder: str, snapshot: Snapshot) -> str:
    """What stands before a tool that the project installs."""
    names = [name for home in (folder, *ancestors(folder)) for name in snapshot.children(home)]
    if language == "javascript":
        return next((_NODE_LAUNCHERS[LOCK_FILES[name]] for name in names if name in LOCK_FILES), "npx ")
    if language == "python":
        return next((_PYTHON_LAUNCHERS[name] for name in names if name in _PYTHON_LAUNCHERS), "")
    return {"ruby": "bundle exec ", "php": "vendor/bin/"}.get(language, "")
