"""The manual's pages, and the examples in them."""

import re
from typing import NamedTuple

from tests.support import PROJECT

PAGES = {
    file.relative_to(PROJECT).as_posix(): file.read_text(encoding="utf-8")
    for file in [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
}


class Fence(NamedTuple):
    page: str
    line: int
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def fences(language, page=None):
    return [
        Fence(name, text.count("\n", 0, match.start()) + 1, match[1])
        for name, text in PAGES.items()
        if page in (None, name)
        for match in re.finditer(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
    ]
