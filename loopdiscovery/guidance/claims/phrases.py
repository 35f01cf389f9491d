"""Word patterns, written to be read and compiled only when first used."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

# In a Sentence's words each code span is one of these characters, so that no pattern matches inside code.
COMMAND, PATH, SKILL, CODE = MARKS = "\ue000\ue001\ue002\ue003"
_SHORTHAND = {
    "<command>": COMMAND,
    "<path>": PATH,
    "<skill>": SKILL,
    "<code>": f"[{MARKS}]",
    "<word>": r"[^\s,;:|—→]++",
}


class Phrases:
    """A regular expression over lower-case words. A line break separates alternatives, and spaces are literal.

    Each alternative must begin and end at the edge of a word, unless `whole_words` is off.
    """

    def __init__(self, source: str, *, whole_words: bool = True) -> None:
        self.source = "(?:" + "|".join(line.strip() for line in source.strip().split("\n")) + ")"
        self._whole_words = whole_words

    def __str__(self) -> str:
        return self.source

    def search(self, words: str, start: int = 0) -> re.Match[str] | None:
        return self._search(words, start)

    def match(self, words: str, start: int = 0) -> re.Match[str] | None:
        return self._compiled.match(words, start)

    def finditer(self, words: str) -> Iterator[re.Match[str]]:
        return self._compiled.finditer(words)

    @cached_property
    def _search(self) -> Callable[[str, int], re.Match[str] | None]:
        """Several readers ask about one sentence, and a guide is often copied for each host."""
        return lru_cache(maxsize=4096)(self._compiled.search)

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        source = self.source
        for name, meaning in _SHORTHAND.items():
            source = source.replace(name, meaning)
        if self._whole_words:
            source = rf"(?!(?<=[\w-])\w){source}(?!(?<=\w)[\w-])"
        return re.compile(source, re.ASCII)
