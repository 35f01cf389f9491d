"""Paths relative to the repository's root. The root itself is the empty string."""

import posixpath
from functools import lru_cache


@lru_cache(maxsize=16384)
def join(folder: str, path: str) -> str | None:
    """`path` as seen from `folder`, or None when it is absolute or leaves the root."""
    joined = posixpath.normpath(f"{folder}/{path}" if folder and not path.startswith("/") else path)
    if joined.startswith(("/", "../")) or joined == "..":
        return None
    return "" if joined == "." else joined


def under(folder: str, path: str) -> str:
    """Unlike `join`, it leaves `path` as it is written."""
    return f"{folder}/{path}" if folder else path


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    return path.startswith(folder) and (not folder or path == folder or path[len(folder)] == "/")


def ancestors(path: str) -> list[str]:
    """The folders that hold `path`, nearest first, ending with the root."""
    folders = []
    while path:
        path = parent(path)
        folders.append(path)
    return folders
