"""The names that are one slip away from another, found without comparing it with each."""

import re
from collections import defaultdict
from functools import lru_cache

_SHORTEST = 4  # in a shorter word, one letter makes another word
_LONGEST = 80


def near_spellings(word: str, choices: tuple[str, ...]) -> list[str]:
    """Those with a letter more, less, changed or out of place. Those that differ only in punctuation come first."""
    index = _index(choices)
    found = {choice for slip in _slips(_letters(word)) for choice in index.get(slip, ())}
    return sorted(found, key=lambda choice: (_letters(choice) != _letters(word), abs(len(choice) - len(word)), choice))


def is_same_word(one: str, other: str) -> bool:
    """But for punctuation, letter case or a plural: `type-check` and `typecheck`."""
    return _letters(one).removesuffix("s") == _letters(other).removesuffix("s")


@lru_cache(maxsize=64)
def _index(choices: tuple[str, ...]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for choice in choices:
        for slip in _slips(_letters(choice)):
            index[slip].append(choice)
    return index


def _slips(letters: str) -> set[str]:
    """Two words that are one slip apart have one of these in common."""
    places = range(len(letters) if _SHORTEST <= len(letters) <= _LONGEST else 0)
    return {letters, *(letters[:at] + letters[at + 1 :] for at in places)} - {""}


def _letters(word: str) -> str:
    return re.sub(r"[\W_]+", "", word.lower())
