"""Which of many passages say what a note says, going by their words alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from loopdiscovery.syntax.similarity import terms

# Words that frame a note or a rule, and are not what it is about.
_FRAMING = frozenset(
    terms("always never must ever every user users agent agents use uses using prefer prefers want wants avoid instead")
    + terms("run runs running")
)
_FEWEST_SHARED = 2
_OCCASION = r"(?i)\b(?:before|after|when|whenever)\b[^,.;]*"


def key_terms(text: str) -> set[str]:
    return set(terms(text)) - _FRAMING


def code_spans(text: str) -> list[str]:
    return re.findall(r"`([^`\n]{1,200})`", text)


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

    def restating(self, text: str, share: float) -> list[int]:
        """Those that also have its code, and what it asks for: many different things are due before every commit."""
        parts = [(re.sub(_OCCASION, "", text), share), *((code, 1) for code in code_spans(text))]
        needed = [set(self.holding(part, least)) for part, least in parts if key_terms(part)]
        return [at for at in self.holding(text, share) if all(at in holders for holders in needed)]
