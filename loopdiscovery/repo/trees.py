"""The places that a snapshot's files can come from: a commit, a working tree or a plain folder."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from loopdiscovery.repo.git import Git
from loopdiscovery.repo.many import is_repository

MAX_FILE_BYTES = 4 * 1024 * 1024
NOT_IN_CLONE = "its content is not in this clone"
_TOO_LARGE = f"larger than {MAX_FILE_BYTES >> 20} MiB"
_SYMLINK, _SUBMODULE, _EXECUTABLE = "120000", "160000", "100755"
_FOLDER = "040000"
_UNTRACKED, _DELETED, _SPARSE = "?", "R", "S"  # the tags of `git ls-files -t`
_NEVER_SOURCE = {".git", ".hg", ".svn", "node_modules", ".venv", "__pycache__"}


class UnreadableError(Exception):
    """Why a listed file cannot be read."""


@dataclass
class Tree:
    """A listing, and the way to read what it lists. A file with an object id is read from Git, the rest from disk."""

    git: Git | None
    folder: Path | None
    files: set[str] = field(default_factory=set)
    symlinks: set[str] = field(default_factory=set)
    submodules: set[str] = field(default_factory=set)
    executables: set[str] = field(default_factory=set)
    object_ids: dict[str, str] = field(default_factory=dict)
    unlisted: dict[str, str] = field(default_factory=dict)  # folders, and why
    repositories: int = 0  # those inside a plain folder, which are not read
    _real_folders: dict[str, str] = field(default_factory=dict)

    def add(self, path: str, mode: str) -> None:
        if mode == _SYMLINK:
            self.symlinks.add(path)
        elif mode == _SUBMODULE:
            self.submodules.add(path)
        else:
            self.files.add(path)
            if mode == _EXECUTABLE:
                self.executables.add(path)

    def add_from_disk(self, path: str) -> None:
        if path.endswith("/"):  # how Git lists another repository inside this one
            self.submodules.add(path.rstrip("/"))
        else:
            self.add(path, _SYMLINK if os.path.islink(f"{self.folder}/{path}") else "")

    def read(self, path: str) -> bytes:
        if self.git and path in self.object_ids:
            data = self.git.blobs.read(self.object_ids[path], MAX_FILE_BYTES)
            if data is None:
                raise UnreadableError(NOT_IN_CLONE)
        else:
            data = self._read_from_disk(path)
        if len(data) > MAX_FILE_BYTES:
            raise UnreadableError(_TOO_LARGE)
        return data

    def link_target(self, path: str) -> str:
        if path not in self.object_ids and os.path.islink(location := f"{self.folder}/{path}"):
            return os.readlink(location).replace(os.sep, "/")
        # Where symlinks are unavailable, Git writes the target into a plain file.
        return self.read(path).decode(errors="surrogateescape")

    def is_executable(self, path: str) -> bool:
        if path in self.object_ids or os.name == "nt":
            return path in self.executables
        try:
            return bool(os.stat(f"{self.folder}/{path}").st_mode & stat.S_IXUSR)
        except OSError:
            return False

    def _read_from_disk(self, path: str) -> bytes:
        folder, _, name = path.rpartition("/")
        location = self._inside(self._real_folder(folder) + name)
        try:
            status = os.lstat(location)
            if stat.S_ISLNK(status.st_mode):
                location = self._inside(os.path.realpath(location))
                status = os.stat(location)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("not a regular file")
            if status.st_size > MAX_FILE_BYTES:
                raise UnreadableError(_TOO_LARGE)
            with open(location, "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            raise UnreadableError(f"cannot be read: {error.strerror}") from error

    def _inside(self, location: str) -> str:
        if not location.startswith(self._real_folder("")):
            raise UnreadableError("a symlink that leads out of the repository")
        return location

    def _real_folder(self, folder: str) -> str:
        """With a separator at its end."""
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.join(os.path.realpath(f"{self.folder}/{folder}"), "")
        return self._real_folders[folder]


def commit_tree(git: Git, commit: str | None) -> Tree:
    tree = Tree(git, None)
    if commit:
        _add_stored(tree, git, commit)
    return tree


def _add_stored(tree: Tree, git: Git, object_id: str, prefix: str = "") -> None:
    for entry in git.run("ls-tree", "-r", "-z", "--full-tree", object_id).split("\0")[:-1]:
        details, _, name = entry.partition("\t")
        mode, _, tree.object_ids[prefix + name] = details.split(" ")
        tree.add(prefix + name, mode)


def working_tree(git: Git, *, may_be_sparse: bool = False) -> Tree:
    """The files that Git tracks or would track, less those deleted from disk."""
    tree = Tree(git, git.folder)
    # Git writes objects when it expands a sparse index, so its folders are listed here instead.
    is_sparse = may_be_sparse and git.ask("config", "--bool", "index.sparse").strip() == "true"
    kinds = ("--cached", "--others", "--deleted", *(["--sparse"] if is_sparse else []))
    listing = git.run("ls-files", "-z", "-t", "--stage", "--exclude-standard", *kinds)
    for entry in listing.split("\0")[:-1]:
        status, _, described = entry.partition(" ")
        if status == _UNTRACKED:
            tree.add_from_disk(described)
            continue
        details, _, path = described.partition("\t")
        if status == _DELETED:
            if not _is_forbidden(f"{git.folder}/{path}"):
                tree.files.discard(path)
                tree.symlinks.discard(path)
            continue
        mode, object_id, _ = details.split(" ")
        if mode == _FOLDER:
            _add_stored(tree, git, object_id, path)
            continue
        tree.add(path, mode)
        if status == _SPARSE and not os.path.lexists(f"{git.folder}/{path}"):  # outside a sparse checkout
            tree.object_ids[path] = object_id
    return tree


def _is_forbidden(location: str) -> bool:
    """Git also lists as deleted what lies in a folder that it may not enter."""
    try:
        os.lstat(location)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def plain_folder(folder: Path) -> Tree:
    from loopdiscovery.repo.ignores import Ignores

    tree = Tree(None, folder)

    def read_if_there(path: str) -> str | None:
        try:
            return tree.read(path).decode("utf-8-sig", "replace")
        except UnreadableError:
            return None

    def note_unlisted(error: OSError) -> None:
        path = Path(error.filename).relative_to(folder).as_posix()
        tree.unlisted[path] = f"cannot be read: {error.strerror}"
        tree.submodules.add(path)  # as in a submodule, nothing can be said to be missing

    ignores = Ignores(read_if_there)
    for parent, folders, files in os.walk(folder, onerror=note_unlisted):
        prefix = "" if parent == str(folder) else Path(parent).relative_to(folder).as_posix() + "/"
        folders[:] = [name for name in folders if name not in _NEVER_SOURCE and not ignores.match(f"{prefix}{name}/")]
        nested = {name for name in folders if is_repository(f"{parent}/{name}")}
        folders[:] = [name for name in folders if name not in nested]
        tree.submodules |= {prefix + name for name in nested}  # as Git would treat them
        tree.repositories += len(nested)
        for name in (*files, *(name for name in folders if os.path.islink(f"{parent}/{name}"))):
            if not ignores.match(prefix + name):
                tree.add_from_disk(prefix + name)
    return tree
