"""Quick looks at shell text. Most calls only read files, and are not worth a parse."""

import re
from functools import lru_cache

from loopdiscovery.episodes.signatures.words import INSPECTORS

_HEREDOC = re.compile(r"""(?<!<)<<-? ?(['"]?)(\w{1,40})\1""")
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\`$]|\\.|\$(?!\())*+"|\\.""", re.S)
_HARMLESS_REDIRECTS = re.compile(r"\d?>&\d|[\d&]?> ?/dev/null")
_SEPARATORS = re.compile(r"[;&|\n]+")
_MAY_DO_MORE = re.compile(r"[>`(]|<<| -i\b| -exec| -delete")
_GIT_LOOKS = ("git status", "git diff", "git log", "git show", "git blame", "git grep", "git ls-files", "git rev-parse")


def without_heredocs(text: str) -> str:
    """The text with each heredoc emptied: a body is a file or a message, and often most of the bytes."""
    kept, position = [], 0
    while "<<" in text and (opening := _HEREDOC.search(text, position)):
        body = text.find("\n", opening.end())
        closing = re.compile(rf"\n\t*{opening[2]}\r?$", re.M).search(text, body) if body >= 0 else None
        if not closing:
            break
        kept.append(text[position:body])
        position = closing.start()
    return "".join([*kept, text[position:]])


def may_hide_status(text: str) -> bool:
    return "|" in text or ";" in text or "\n" in text


@lru_cache(maxsize=4096)
def only_looks(text: str) -> bool:
    """Whether every command surely just prints what is there."""
    if text.partition(" ")[0] not in INSPECTORS and not text.startswith(_GIT_LOOKS):
        return False
    bare = _HARMLESS_REDIRECTS.sub("", _QUOTED.sub("_", text))
    if _MAY_DO_MORE.search(bare):
        return False
    commands = (command.strip() for command in _SEPARATORS.split(bare))
    return all(each.partition(" ")[0] in INSPECTORS or each.startswith(_GIT_LOOKS) for each in commands if each)
