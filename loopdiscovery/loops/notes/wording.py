"""Which of many passages say what a note says, going by their words alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from loopdiscovery.text.similarity import terms

# Words that frame a note or a rule, and are not what it is about.
_FRAMING = frozenset(
    terms("always never must ever every user users agent agents use uses using prefer prefers want wants avoid instead")
)
_FEWEST_SHARED = 2


def key_terms(text: str) -> set[str]:
    return set(terms(text)) - _FRAMING


class Wording:
    def __init__(self, passages: Sequence[str]) -> None:
        self._holders: dict[str, list[int]] = defaultdict(list)
        for at, passage in enumerate(passages):
            for term in key_terms(passage):
                self._holders[term].append(at)

    def holding(self, text: str, share: float) -> list[int]:
        """The passages that have at least `share` of the text's terms, by position, the fullest first."""
        wanted = key_terms(text)
        shared = Counter(at for term in wanted for at in self._holders.get(term, ()))
        needed = max(min(_FEWEST_SHARED, len(wanted)), share * len(wanted))
        return sorted((at for at, count in shared.items() if count >= needed), key=lambda at: (-shared[at], at))
