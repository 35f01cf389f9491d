"""From what the user typed to a snapshot, or to an error with the remedy."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.repo.git import Git, GitError
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.repo.trees import Tree, commit_tree, plain_folder, working_tree


class Location(Struct, frozen=True):
    root: Path
    subfolder: str = ""
    is_git: bool = False
    is_bare: bool = False
    may_be_sparse: bool = False


def locate(path: str | os.PathLike[str]) -> Location:
    """The repository that holds `path`, or the plain folder that it is."""
    folder = Path(os.path.realpath(path))
    if not os.path.isdir(folder):
        problem = "is a file" if os.path.exists(folder) else "does not exist"
        raise LoopDiscoveryError(f"{os.fspath(path)} {problem}. Give the folder of a repository.")
    try:
        answer = Git(folder).run("rev-parse", "--is-inside-work-tree", "--show-cdup", "--absolute-git-dir")
    except GitError as error:
        if "not a git repository (or any" in error.complaint:
            return Location(folder)
        if "dubious ownership" in error.complaint or "unsafe repository" in error.complaint:
            remedy = error.complaint.partition("git config")[2]
            raise LoopDiscoveryError(
                f"{folder}: Git refuses to read a repository that belongs to another user. "
                f"If you trust it, run: git config{remedy}"
            ) from error
        raise
    lines = answer.split("\n")[:-1]
    if lines[0] != "true":
        return Location(Path(lines[-1]), is_git=True, is_bare=True)
    root = Path(os.path.normpath(folder / lines[1]))
    may_be_sparse = os.path.exists(f"{lines[-1]}/info/sparse-checkout")
    return Location(root, "/".join(folder.relative_to(root).parts), is_git=True, may_be_sparse=may_be_sparse)


def open_snapshot(path: str | os.PathLike[str] = ".", rev: str | None = None, local: Iterable[str] = ()) -> Snapshot:
    """Read the working tree, or the commit `rev`. `local` names Git-ignored files to read too, where they exist."""
    place = locate(path)
    if not place.is_git:
        if rev is not None:
            raise LoopDiscoveryError(f"{place.root} is not a Git repository, so it has no revision {rev!r}.")
        tree = plain_folder(place.root)
        return Snapshot(tree, place.root, commit=None, local=_admit(tree, local))
    git = Git(place.root)
    commit = git.commit_of("HEAD" if rev is None else rev)
    if rev is not None and commit is None:
        raise LoopDiscoveryError(
            f"{place.root} has no commit {rev!r}. Check the name, or fetch it (`git fetch --unshallow` if shallow)."
        )
    if rev is not None or place.is_bare:
        return Snapshot(commit_tree(git, commit), place.root, commit=commit, subfolder=place.subfolder)
    tree = working_tree(git, may_be_sparse=place.may_be_sparse)
    return Snapshot(tree, place.root, commit=commit, subfolder=place.subfolder, local=_admit(tree, local))


def _admit(tree: Tree, paths: Iterable[str]) -> frozenset[str]:
    """Adds to the tree those of `paths` that are on disk but not listed, and returns them."""
    unlisted = (path for path in paths if path not in tree.files and path not in tree.symlinks)
    admitted = frozenset(path for path in unlisted if os.path.lexists(f"{tree.folder}/{path}"))
    for path in admitted:
        tree.add_from_disk(path)
    return admitted
