"""A repository as hosts search it: by well-known names, in any folder, and through symlinks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from loopdiscovery.assets.inventory.origin import Origins
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Origin
from loopdiscovery.repo.paths import ancestors, basename, is_within, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node

if TYPE_CHECKING:
    from loopdiscovery.syntax.front_matter import FrontMatter
    from loopdiscovery.tools.expander import Expander

_MAX_LINKED_FOLDERS = 3  # symlinks to folders that one path may pass through


class Spot(Struct, frozen=True):
    """A file or folder, at the path by which a host finds it."""

    layout: Layout
    base: str  # the folder that holds the host's folder or file
    path: str
    origin: Origin
    inner: str = ""  # the part of the path below the folder that was searched

    @property
    def snapshot(self) -> Snapshot:
        return self.layout.snapshot

    @property
    def real(self) -> str:
        return self.snapshot.resolve(self.path) or self.path

    @property
    def is_ours(self) -> bool:
        return self.origin in (Origin.PROJECT, Origin.LOCAL)

    @property
    def folder(self) -> str:
        """The folder that was searched."""
        return self.path.removesuffix("/" + self.inner)

    @property
    def stem(self) -> str:
        return basename(self.path).rpartition(".")[0] or basename(self.path)

    @property
    def text(self) -> str:
        return self.snapshot.text(self.real) or ""

    @property
    def front_matter(self) -> FrontMatter | None:
        return self.snapshot.markdown(self.real).front_matter

    @property
    def fields(self) -> Node:
        return self.front_matter.fields if self.front_matter else Node()

    @property
    def data(self) -> Node:
        return (self.snapshot.toml if self.path.endswith(".toml") else self.snapshot.json)(self.real)

    @property
    def is_surely_malformed(self) -> bool:
        """Hosts may take a newer TOML than the one that is read here, and a file may be too large to read."""
        return self.is_ours and not self.path.endswith(".toml") and bool(self.text) and not self.data

    def lacks(self, *keys: str) -> tuple[str, ...]:
        """Those of the front matter's keys that are absent or empty."""
        return tuple(key for key in keys if not self.fields[key])

    def has_beside(self, place: str) -> bool:
        return self.layout.is_shared(under(self.base, place))

    def below(self, inner: str) -> Spot:
        return replace(self, path=under(self.path, inner), inner=inner)

    def walk(self) -> list[Spot]:
        """The files at any depth below this folder, and the symlinks that lead nowhere."""
        return [self.below(inner) for inner in self.layout.paths_below(self.path)]


class Layout:
    def __init__(self, snapshot: Snapshot, expander: Expander) -> None:
        self.snapshot = snapshot
        self.expander = expander
        self.origins = Origins(snapshot)
        self._found: dict[str, list[Spot]] = {}
        self._below: dict[str, list[str]] = {}

    def find(self, place: str) -> list[Spot]:
        """Wherever `place`, such as `AGENTS.md` or `.claude/rules`, exists: in the root or in any folder."""
        if place not in self._found:
            paths = ((base, under(base, place)) for base in self._bases(place.partition("/")[0]))
            self._found[place] = [
                Spot(self, base, path, self.origins.of(base, path))
                for base, path in paths
                if (self.snapshot.exists(path) or path in self.snapshot.symlinks) and not self.is_in_skill(base)
            ]
        return self._found[place]

    def has_name(self, name: str) -> bool:
        """Some file or folder has this name, or this name with a `-suffix`."""
        return bool(self._bases(name)) or any(other.startswith(f"{name}-") for other in self._dotted)

    def is_shared(self, path: str) -> bool:
        """It exists for the whole team, and not only in this checkout."""
        return self.snapshot.exists(path) and path not in self.snapshot.local

    def settings(self, path: str) -> Node:
        if not self.is_shared(path):
            return Node()
        return Spot(self, "", self.snapshot.resolve(path) or path, Origin.PROJECT).data

    def is_in_skill(self, folder: str) -> bool:
        return not self._skill_folders.isdisjoint([folder, *ancestors(folder)])

    def paths_below(self, folder: str) -> list[str]:
        if folder not in self._below:
            self._below[folder] = sorted(self._walk(folder, ()))
        return self._below[folder]

    def _walk(self, folder: str, passed: tuple[str, ...]) -> Iterator[str]:
        real = self.snapshot.resolve(folder)
        if real is None or len(passed) > _MAX_LINKED_FOLDERS or any(is_within(each, real) for each in passed):
            return
        start = len(under(real, ""))
        yield from (path[start:] for path in self.snapshot.files_under(real))
        for link in self.snapshot.symlinks:
            if link.startswith(under(real, "")):
                if self.snapshot.is_dir(link):
                    yield from (f"{link[start:]}/{inner}" for inner in self._walk(link, (*passed, real)))
                else:
                    yield link[start:]

    def _bases(self, name: str) -> list[str]:
        if name.startswith("."):
            return sorted(self._dotted.get(name, ()))
        if "." not in name:
            return [""]
        return [path[: -len(name) - 1] for path in self.snapshot.named(name) if basename(path) == name]

    @cached_property
    def _dotted(self) -> dict[str, set[str]]:
        """Each name that starts with a dot, and the folders that hold it."""
        holders = defaultdict(set)
        for path in (*self.snapshot.files, *self.snapshot.symlinks):
            if "/." in path or path.startswith("."):
                parts = path.split("/")
                for depth, part in enumerate(parts):
                    if part.startswith("."):
                        holders[part].add("/".join(parts[:depth]))
        return holders

    @cached_property
    def _skill_folders(self) -> frozenset[str]:
        paths = self.snapshot.named("SKILL.md")
        return frozenset(path.removesuffix("/SKILL.md") for path in paths if path.endswith("/SKILL.md"))
