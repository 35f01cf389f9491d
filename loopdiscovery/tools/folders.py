"""Working directories and paths as commands write them.

A working directory is a path from the root. One that is outside the repository or unknown is kept as written, and
so holds no files.
"""

import posixpath
from collections.abc import Iterable
from fnmatch import fnmatchcase

from loopdiscovery.repo.paths import ancestors, join
from loopdiscovery.repo.snapshot import Snapshot

ROOT = "/__root__"  # stands for the checkout's absolute path, so that `$PWD` and `dirname "$0"` can be worked out


def is_known(text: str) -> bool:
    return "$" not in text and "`" not in text and "{{" not in text


def absolute(cwd: str) -> str:
    return posixpath.join(ROOT, cwd).rstrip("/") if is_known(cwd) else cwd


def located(cwd: str, path: str) -> str | None:
    """`path` from the root, or None when it lies outside."""
    if path.startswith(("$", "~", "`")):
        return None
    full = posixpath.normpath(posixpath.join(absolute(cwd), path))
    return full[len(ROOT) + 1 :] if f"{full}/".startswith(f"{ROOT}/") else None


def moved(cwd: str, path: str) -> str:
    inside = located(cwd, path)
    if inside is not None:
        return inside
    return path if path.startswith(("$", "~", "`")) else posixpath.join(cwd, path.replace(ROOT, "$PWD"))


def relative(word: str, cwd: str) -> str:
    """A word with no trace of ROOT."""
    if ROOT not in word:
        return word
    before, _, path = word.partition(ROOT)
    if located(cwd, ".") is None or ROOT in path:
        return word.replace(ROOT, ".")
    return before + posixpath.relpath(ROOT + path, absolute(cwd))


def first_file(snapshot: Snapshot, folder: str, names: Iterable[str]) -> str | None:
    return next((path for name in names if (path := join(folder, name)) and snapshot.is_file(path)), None)


def nearest_file(snapshot: Snapshot, cwd: str, names: Iterable[str]) -> str | None:
    """As runners search: in the working directory, then upwards."""
    folders = (cwd, *ancestors(cwd)) if snapshot.is_dir(cwd) else ()
    return next((path for folder in folders if (path := first_file(snapshot, folder, names))), None)


def files_named(snapshot: Snapshot, names: Iterable[str]) -> list[str]:
    return sorted({path for name in names for path in snapshot.named(name) if "node_modules/" not in path})


def matching(snapshot: Snapshot, cwd: str, pattern: str) -> list[str]:
    """What a shell's glob gives, written as the pattern is."""
    found = [""]
    for part in pattern.split("/"):
        if "*" in part:
            folders = ((path, folder) for path in found if (folder := located(cwd, path)) is not None)
            names = ((path, name) for path, folder in folders for name in snapshot.children(folder))
            found = [f"{path}{name}/" for path, name in names if fnmatchcase(name, part) and name[0] != "."]
        else:
            found = [f"{path}{part}/" for path in found]
    exists = snapshot.is_dir if pattern.endswith("/") else snapshot.exists
    return [path[:-1] for path in found if (real := located(cwd, path)) is not None and exists(real)]
