"""The files of any commits, with their sizes, so that the work of reading them can be shared out."""

from collections.abc import Iterable
from typing import NamedTuple

from loopdiscovery.repo.git import Git
from loopdiscovery.repo.trees import commit_tree


class Blob(NamedTuple):
    path: str  # starts with the commit
    id: str
    size: int | None  # None when this clone lacks it


def list_blobs(git: Git, commits: Iterable[str]) -> list[Blob]:
    commits = sorted(set(commits))
    ids = {}
    for commit in commits:
        tree = commit_tree(git, commit)
        ids.update({f"{commit}/{path}": blob_id for path, blob_id in tree.object_ids.items() if path in tree.files})
    # Asking a partial clone about an object that it lacks ends the process, so those are found first.
    reachable = git.run("rev-list", "--objects", "--no-walk", "--missing=print", "--stdin", stdin=_lines(commits))
    missing = {line[1:] for line in reachable.split("\n") if line.startswith("?")}
    answers = git.run("cat-file", "--batch-check", "--buffer", stdin=_lines(set(ids.values()) - missing))
    sizes = {words[0]: int(words[2]) for line in answers.split("\n") if len(words := line.split()) == 3}
    return [Blob(path, blob_id, sizes.get(blob_id)) for path, blob_id in ids.items()]


def _lines(words: Iterable[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()
