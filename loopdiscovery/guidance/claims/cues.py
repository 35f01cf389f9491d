"""Quick tests that spare most Skills from being parsed. A repository can have hundreds, and few state a duty.

Each pattern opens with a literal, which lets the regex engine skip ahead. All take lower-case text.
"""

import re

_TRIGGERS = (
    r"before\s[^.]{0,50}?(?:commit|push|submit|merg|\bprs?\b|pull req|finish|finali|complet|\bdone|\bhand|ready)",
    r"after\s(?:\S+\s){0,3}?(?:chang|modif|edit|updat|adding)",
    r" you(?:'ve| have)? (?:chang|modif|edit|touch)",
    r"pre-(?:commit|push|pr) check",
    r"definition of done",
    r"提交前",
)
_HANDING_IN_STEP = r"\n *+(?:[-*]|\d++\.) \W{0,6}(?:commit|push|(?:open|create|submit) (?:\w+ ){0,2}p(?:r\b|ull))"
_BANS = (r"not\s(?:\S+[\s-]){0,2}?(?:edit|modif)", r"never\s(?:\S+[\s-]){0,2}?(?:edit|modif)", r"n't (?:edit|modif)")


def may_hold_trigger(words: str) -> bool:
    return any(re.search(cue, words) for cue in _TRIGGERS)


def may_hand_in(words: str) -> bool:
    return re.search(_HANDING_IN_STEP, words) is not None


def may_guard_generated_files(words: str) -> bool:
    return "generated" in words and any(re.search(cue, words) for cue in _BANS)
