"""What a repository's own `.gitignore` files match. Personal excludes are left out, so that every clone agrees."""

import re
from collections.abc import Callable
from functools import cache

from pathspec import GitIgnoreSpec

from loopdiscovery.syntax.globs import is_tangled

MAX_LINES = 10_000


class Ignores:
    def __init__(self, read: Callable[[str], str | None]) -> None:
        self._spec_in = cache(lambda folder: _compile(read(f"{folder}.gitignore") or ""))

    def match(self, path: str) -> bool:
        """A folder is given with a trailing slash."""
        # The nearest `.gitignore` that has a say decides, and it sees only the part of the path below it.
        starts = [0, *(index + 1 for index, character in enumerate(path[:-1]) if character == "/")]
        for start in reversed(starts):
            spec = self._spec_in(path[:start])
            if spec and (ignored := spec.check_file(path[start:]).include) is not None:
                return ignored
        return False


def _compile(text: str) -> GitIgnoreSpec | None:
    lines = [line for line in text.splitlines()[:MAX_LINES] if not is_tangled(line)]
    try:
        return GitIgnoreSpec.from_lines(lines) if lines else None
    except (ValueError, re.error):  # Git passes over a line that it cannot read
        return GitIgnoreSpec.from_lines(filter(_is_valid, lines))


def _is_valid(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
