"""The one definition of negation: a word such as "never" governs what follows it in its clause, and nothing else."""

from loopdiscovery.guidance.claims.phrases import Phrases
from loopdiscovery.guidance.claims.sentences import words_around

NOT = r"(?:never|not|\w+n't|dont|cannot)"
DO_NOT = r"(?:never|do not|don'?t|must not|should not|shouldn't|avoid)"  # as an order

_REACH = 80  # characters
_NEGATES = Phrases(rf"""
    (?:{NOT}|no need to|no longer|nor|avoid|without|forbidden:?)(?=(?: <word>){{0,5}} $)
    no(?=(?: <word>)? $)
    (?:skip|instead of|rather than|unlike|than|(?<=<code> )over)(?=(?: <word>){{0,3}} $)
    (?:{NOT}|avoid|wrong|bad|incorrect|❌)(?=\W{{0,4}}$)
""")
# Two of them make an order: "never skip", "do not commit without".
_CANCELS = Phrases(rf"{NOT}(?: <word>){{0,4}} (?:skip|skipping|forget|omit|bypass|without|until|unless)")
_OPENS_WITH_A_BAN = Phrases(rf"^\W*(?:{DO_NOT}|skip)(?! (?:skip|forget|omit|commit|push|merge|submit))")


def negated_words(before: str) -> str | None:
    """Given the words of a sentence up to a subject: those between the negation and it, or None if it has none."""
    near = before[-_REACH:]
    found = None if _CANCELS.search(near) else _NEGATES.search(near)
    return near[found.end() :].strip() if found else None


def is_negated(before: str) -> bool:
    return negated_words(before) is not None


def is_negated_at(text: str, start: int) -> bool:
    """For text that has not been read as sentences."""
    return is_negated(words_around(text, start, start + 1).before)


def is_a_ban(words: str) -> bool:
    return _OPENS_WITH_A_BAN.search(words) is not None
