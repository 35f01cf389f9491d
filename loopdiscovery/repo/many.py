"""The repositories in a folder of them."""

import os
from collections.abc import Iterator
from pathlib import Path

_DEEPEST = 3  # as in HOST/OWNER/NAME


def is_repository(folder: str | Path) -> bool:
    """Whether it is the top of one, bare or not."""
    is_bare = all(os.path.exists(f"{folder}/{name}") for name in ("HEAD", "objects", "refs"))
    return is_bare or os.path.exists(f"{folder}/.git")


def repositories_in(folder: Path, depth: int = _DEEPEST) -> Iterator[Path]:
    if is_repository(folder):
        yield folder
    elif depth:
        _, names, _ = next(os.walk(folder), (None, [], None))
        for name in sorted(names):
            if not name.startswith(".") and name != "node_modules":
                yield from repositories_in(folder / name, depth - 1)
