"""One state of a repository. Everything above this package reads files only through it."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from loopdiscovery.model.places import Skipped
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent
from loopdiscovery.repo.trees import MAX_FILE_BYTES, Tree, UnreadableError
from loopdiscovery.syntax.decoding import NotTextError, decode
from loopdiscovery.syntax.limits import exceeded_limit
from loopdiscovery.syntax.node import Node, ParseError

if TYPE_CHECKING:
    from loopdiscovery.repo.ignores import Ignores
    from loopdiscovery.syntax.markdown import Markdown

_MAX_SYMLINK_HOPS = 40
_MAX_PATH_LENGTH = 4096


class Snapshot:
    """Paths may pass through symlinks, which are followed only inside the root.

    Nothing here raises for a bad file: it reads as absent, and the reason is kept in `skipped`.
    """

    def __init__(
        self, tree: Tree, root: Path, *, commit: str | None, subfolder: str = "", local: frozenset[str] = frozenset()
    ) -> None:
        self.root = root  # the working tree's top folder, or a bare repository
        self.git = tree.git
        self.commit = commit  # the one that is read, or that the working tree is on
        self.is_on_disk = tree.folder is not None
        self.subfolder = subfolder  # what the user narrowed the results to
        self.local = local  # Git-ignored personal files that the user asked to include
        self.submodules = tree.submodules
        self._tree = tree
        self._skipped = dict(tree.unlisted)
        self.nested_repositories = tree.repositories
        self._resolved: dict[str, str | None] = {}
        self._ignored: dict[str, bool] = {}
        self._texts: dict[str, str | None] = {}
        self._nodes: dict[tuple[str, Callable[[str], Node]], Node] = {}
        self._syntax_errors: dict[str, int] = {}
        self._markdown: dict[str, Markdown] = {}

    def __enter__(self) -> Snapshot:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.git:
            self.git.close()

    @cached_property
    def is_bare(self) -> bool:
        return not self.is_on_disk and (self.root / "objects").is_dir() and (self.root / "HEAD").is_file()

    @cached_property
    def name(self) -> str:
        """The project's. A working tree goes by its folder."""
        if not (self.git and self.is_bare):
            return self.root.name.removesuffix(".git")
        from loopdiscovery.repo.project_name import name_of_bare

        return name_of_bare(self.root, self.git.remote_urls(), self.text)

    @cached_property
    def files(self) -> list[str]:
        """Every real file, sorted. Symlinks are in `symlinks`."""
        return sorted(self._tree.files)

    @property
    def folders(self) -> list[str]:
        return sorted(self._folders)

    @cached_property
    def symlinks(self) -> dict[str, str]:
        """Each symlink and its target, as written."""
        targets = {}
        for path in sorted(self._tree.symlinks):
            try:
                targets[path] = self._tree.link_target(path)
            except UnreadableError as error:
                self.skip(path, str(error))
        return targets

    def resolve(self, path: str) -> str | None:
        """The real file or folder that `path` means, or None when there is none inside the root."""
        if path in self._tree.files:
            return path
        if len(path) > _MAX_PATH_LENGTH:
            return None
        if path not in self._resolved:
            is_direct = self._symlink_names.isdisjoint(path.split("/"))
            real = join("", path) if is_direct else self._through_symlinks(path)
            self._resolved[path] = real if real in self._tree.files or real in self._folders else None
        return self._resolved[path]

    def _through_symlinks(self, path: str) -> str | None:
        """Takes one name at a time from a stack, onto which each symlink puts the names of its target."""
        real, pending, hops = "", path.split("/")[::-1], 0
        while pending:
            step = None if path.startswith("/") else join(real, pending.pop())
            if step is None or hops > _MAX_SYMLINK_HOPS:
                return None
            if step in self.symlinks:
                path, hops = self.symlinks[step], hops + 1
                pending += path.split("/")[::-1]
            else:
                real = step
        return real

    def exists(self, path: str) -> bool:
        return self.resolve(path) is not None

    def is_file(self, path: str) -> bool:
        return self.resolve(path) in self._tree.files

    def is_dir(self, path: str) -> bool:
        return self.resolve(path) in self._folders

    def is_executable(self, path: str) -> bool:
        real = self.resolve(path)
        return real in self._tree.files and self._tree.is_executable(real)

    def in_submodule(self, path: str) -> bool:
        """A submodule's files are not listed, so nothing can be said to be missing there."""
        return any(is_within(path, submodule) for submodule in self.submodules)

    def is_ignored(self, path: str) -> bool:
        """Whether a `.gitignore` matches `path`, taken as a file or as a folder."""
        if path not in self._ignored:
            forms = (path, path.rstrip("/") + "/")
            self._ignored[path] = len(path) <= _MAX_PATH_LENGTH and any(map(self._ignores.match, forms))
        return self._ignored[path]

    def children(self, folder: str) -> list[str]:
        """The names of the files, folders and symlinks in a folder."""
        real = self.resolve(folder)
        return sorted(self._folders.get(real, ())) if real is not None else []

    def files_under(self, folder: str) -> list[str]:
        """The real files at any depth below a folder."""
        real = self.resolve(folder)
        if not real:
            return [] if real is None else self.files
        # "0" is the character after "/", so in sorted order the folder's files lie between these two.
        return self.files[bisect_left(self.files, real + "/") : bisect_left(self.files, real + "0")]

    def named(self, name: str) -> list[str]:
        """The files and symlinks with this name, in any folder and any letter case."""
        return self._by_name.get(name.lower(), [])

    def aliases(self, path: str) -> list[str]:
        """Other paths to a real file, through a symlink to it or to a folder above it."""
        targets = (path, *ancestors(path))
        return sorted(link + path[len(real) :] for real in targets for link in self._links_to.get(real, ()))

    def read_bytes(self, path: str) -> bytes | None:
        real = self.resolve(path)
        if real not in self._tree.files:
            return None
        try:
            return self._tree.read(real)
        except UnreadableError as error:
            self.skip(real, str(error))
            return None

    def peek(self, path: str) -> bytes:
        """For a search through many files, in which one that cannot be read is no news."""
        try:
            return self._tree.read(path)
        except UnreadableError:
            return b""

    def read_object(self, name: str) -> bytes | None:
        """Content of another time, by its id or as `COMMIT:PATH`. None when this clone lacks it."""
        return self.git.blobs.read(name, MAX_FILE_BYTES) if self.git and name.isprintable() else None

    def text(self, path: str, *, keep: bool = True) -> str | None:
        """A file's text, with `\\n` line ends and no byte order mark. Pass `keep=False` when reading thousands."""
        if path in self._texts:
            return self._texts[path]
        text = self._read_text(path)
        if keep:
            self._texts[path] = text
        return text

    def markdown(self, path: str) -> Markdown:
        """Files with the same text share one, and so share its blocks: guides are often copied for each host."""
        from loopdiscovery.syntax.markdown import Markdown

        text = self.text(path) or ""
        if text not in self._markdown:
            self._markdown[text] = Markdown(text)
        return self._markdown[text]

    def yaml(self, path: str) -> Node:
        from loopdiscovery.syntax.yaml import parse_yaml

        return self._parsed(path, parse_yaml)

    def json(self, path: str) -> Node:
        from loopdiscovery.syntax.jsonc import parse_jsonc

        return self._parsed(path, parse_jsonc)

    def toml(self, path: str) -> Node:
        from loopdiscovery.syntax.toml import parse_toml

        return self._parsed(path, parse_toml)

    def is_unread(self, path: str) -> bool:
        """It is there, but its text could not be had, so it may say anything."""
        return self.is_file(path) and self.text(path) is None

    def ask_git(self, *args: str) -> str:
        """Git's output, or nothing where there is no Git or it cannot answer. For facts that a run can do without."""
        return self.git.ask(*args) if self.git else ""

    def skip(self, path: str, reason: str) -> None:
        self._skipped.setdefault(path, reason)

    def skip_reason(self, path: str) -> str | None:
        """Tells a file that could not be read or parsed from one that is empty."""
        return self._skipped.get(path) or self._skipped.get(self.resolve(path) or path)

    def syntax_error_line(self, path: str) -> int | None:
        """Where parsing the file has failed."""
        return self._syntax_errors.get(path)

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(Skipped(path, reason) for path, reason in sorted(self._skipped.items()))

    def _read_text(self, path: str) -> str | None:
        if (data := self.read_bytes(path)) is None:
            return None
        try:
            text = decode(data)
        except NotTextError as error:
            self.skip(path, str(error))
            return None
        if problem := exceeded_limit(path, text):
            self.skip(path, problem)
            return None
        return text

    def _parsed(self, path: str, parse: Callable[[str], Node]) -> Node:
        if (path, parse) not in self._nodes:
            text = self.text(path) or ""
            try:
                self._nodes[path, parse] = parse(text) if text.strip() else Node()
            except ParseError as error:
                self.skip(path, str(error))
                self._nodes[path, parse], self._syntax_errors[path] = Node(), error.line
        return self._nodes[path, parse]

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        """Each folder, and the names in it."""
        folders: dict[str, set[str]] = {"": set(), **{submodule: set() for submodule in self.submodules}}
        for path in (*self._tree.files, *self._tree.symlinks, *self.submodules):
            folder, _, name = path.rpartition("/")
            while folder not in folders:
                folders[folder] = {name}
                folder, name = parent(folder), basename(folder)
            folders[folder].add(name)
        return folders

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in sorted([*self.files, *self._tree.symlinks]):
            index[basename(path).lower()].append(path)
        return index

    @cached_property
    def _symlink_names(self) -> set[str]:
        return set(map(basename, self.symlinks))

    @cached_property
    def _links_to(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for link in self.symlinks:
            if real := self.resolve(link):
                index[real].append(link)
        return index

    @cached_property
    def _ignores(self) -> Ignores:
        from loopdiscovery.repo.ignores import Ignores

        return Ignores(self.text)
