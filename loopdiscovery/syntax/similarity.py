"""TF-IDF with cosine similarity, for text in any script."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after again all also am an and any are as at be because been before being both but by can could d
        did do does doing don each for from had has have having he her here him his how i if in into is it its just let
        ll m me more most my no nor not now of off on once only or other our out over please re s same she should so
        some such t than that the their them then there these they this those through to too up us ve very was we were
        what when where which while who why will with would you your""",
    )
)
_ASCII_WORD = re.compile(r"[a-z0-9]+")
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
_UNSPACED = "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+)"

Vector = dict[str, float]


def words(text: str) -> list[str]:
    """Lower-case words less stop words. In a script without spaces, each pair of characters is a word."""
    if text.isascii():
        found = _ASCII_WORD.findall(text.lower())
    else:
        spaced = "".join(map(_letter_or_space, unicodedata.normalize("NFKC", text).casefold()))
        found = []
        for index, run in enumerate(re.split(_UNSPACED, spaced)):
            found += [run[at : at + 2] for at in range(max(len(run) - 1, 1))] if index % 2 else run.split()
    return [word for word in found if word not in STOP_WORDS]


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Enough to match `update`, `updates`, `updated` and `updating`."""
    if not word.isascii() or word.endswith("ss"):
        return word
    for suffix in ("ing", "ed", "es", "s", "e"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word.removesuffix(suffix)
    return word


class TfIdf:
    """Weights from a set of documents, each given as its terms."""

    def __init__(self, documents: Sequence[Iterable[str]]) -> None:
        frequencies = Counter(term for document in documents for term in set(document))
        self._unseen = math.log(1 + len(documents)) + 1
        self._weights = {term: self._unseen - math.log(1 + count) for term, count in frequencies.items()}

    def vector(self, document: Iterable[str]) -> Vector:
        """Of length 1, or empty."""
        weighted = {term: count * self._weights.get(term, self._unseen) for term, count in Counter(document).items()}
        length = math.hypot(*weighted.values())
        return {term: weight / length for term, weight in weighted.items()}


def cosine(one: Vector, other: Vector) -> float:
    return sum(weight * other[term] for term, weight in one.items() if term in other)


@lru_cache(maxsize=8192)
def _letter_or_space(character: str) -> str:
    # `\w` would split words at the vowel marks of Indic scripts.
    return character if unicodedata.category(character)[0] in "LMN" else " "
