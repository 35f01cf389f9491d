"""A Markdown file, parsed once. This module and its siblings are the only ones that see pyromark's events."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any

import pyromark

from loopdiscovery.syntax.blocks import Block, build_blocks
from loopdiscovery.syntax.front_matter import FrontMatter, find_front_matter, parse_front_matter
from loopdiscovery.syntax.html import blanked

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_FOOTNOTES
)


class Markdown:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def front_matter(self) -> FrontMatter | None:
        return parse_front_matter(self.text)

    @cached_property
    def body(self) -> str:
        """The text with its front matter blanked, so that lines keep their numbers."""
        block = find_front_matter(self.text)
        return blanked(block) + self.text[block.end() :] if block else self.text

    @cached_property
    def blocks(self) -> list[Block]:
        """Every block in reading order, each before the blocks inside it."""
        return build_blocks(self.stream(), self.line_at)

    def stream(self) -> Iterable[Any]:
        """The events for a single pass. Not keeping them is what lets thousands of files be read in little memory."""
        return pyromark.events_with_range(self.body, options=_OPTIONS)

    @cached_property
    def definition_lines(self) -> dict[str, int]:
        """Each target of a `[label]: target` definition, and the first line that gives it."""
        definitions = pyromark.reference_definitions(self.body, options=_OPTIONS).values()
        return {found["dest"]: self.line_at(found["span"]["start"]) for found in reversed(list(definitions))}

    def html(self) -> str:
        return pyromark.html(self.body, options=_OPTIONS)

    def line_at(self, byte_offset: int) -> int:
        return bisect_right(self._line_starts, byte_offset) + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate(map(len, self.body.encode().splitlines(keepends=True))))
