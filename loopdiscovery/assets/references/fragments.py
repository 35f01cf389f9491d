"""Whether a `#fragment` names a place in a doc."""

import re
import unicodedata

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.anchors import comparable, find_anchors
from loopdiscovery.syntax.markdown import Markdown
from loopdiscovery.syntax.spelling import near_spellings

# What browsers and GitHub provide themselves: the top, lines, text selections, footnotes and a repository's tabs.
_BUILT_IN = re.compile(
    r"(?:top|readme|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?|:~:.*|[/!].*|fn(?:ref)?[-:\d].*|.*-ov-file|gh-.*-only|)$"
)
# Includes, templates, components and API listings, which add headings when a site is built.
_ADDS_HEADINGS = re.compile(
    r"^ *:::+ ?\w+\.|^ *::: \w+$|--8<--|\{[{%!]|```\{|<[A-Z]|<!-- ?@include|^import |\[!INCLUDE|^=== ", re.M
)
_MAX_ANCHORS_COMPARED = 1000


class Fragments:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._anchors: dict[str, dict[str, str] | None] = {}

    def lacks(self, doc: str, fragment: str, *, on_site: bool) -> bool:
        """True only when that is certain. Each site generator slugs in its own way, so there the letters decide."""
        wanted = comparable(fragment)
        if _BUILT_IN.match(wanted) or (anchors := self._anchors_of(doc)) is None or wanted in anchors:
            return False
        if not on_site:
            return True
        letters = _letters(wanted)
        if not letters or letters in anchors.values():
            return False
        return not _ADDS_HEADINGS.search(self._snapshot.text(doc) or "")

    def closest(self, doc: str, fragment: str) -> str | None:
        anchors = self._anchors_of(doc) or {}
        if len(anchors) > _MAX_ANCHORS_COMPARED:
            return None
        wanted, letters = comparable(fragment), _letters(fragment)
        same = [anchor for anchor, its_letters in anchors.items() if letters and its_letters == letters]
        longer = [anchor for anchor in anchors if f"-{wanted}-" in f"-{anchor}-"]
        if same:
            return same[0]
        return longer[0] if len(longer) == 1 else next(iter(near_spellings(wanted, tuple(anchors))), None)

    def _anchors_of(self, doc: str) -> dict[str, str] | None:
        """Each anchor and its letters, or None for a doc that cannot be read."""
        if doc not in self._anchors:
            text = self._snapshot.text(doc, keep=False)
            found = None if text is None else find_anchors(Markdown(text))
            self._anchors[doc] = None if found is None else {anchor: _letters(anchor) for anchor in found}
        return self._anchors[doc]


def _letters(anchor: str) -> str:
    return re.sub("[^a-z]+", "", unicodedata.normalize("NFKD", anchor).lower())
