"""Keeps private text out of outputs.

What comes from a transcript is built from allowed words, with `is_plain_name` and `placeholder`. `redact` is for text
that has to be shown as it was written, and can only remove what it recognises.
"""

import re
from functools import cache

from loopdiscovery.model.ids import short_id

_LONGEST_NAME = 40
_PLAIN_NAME = re.compile(r"[a-z]{1,14}\d{0,2}[a-z]?(?:[-_:.][a-z]{1,14}\d{0,2}[a-z]?){0,4}")
_PLACEHOLDER = re.compile(r"<\w+-[0-9a-f]{4}>")
_SECRET_WORDS = "token|secret|password|passwd|api[-_]?key|access[-_]?key|private[-_]?key|credential|authorization"
# Every repeat is bounded, or can start only once in a run of its characters, so that none goes quadratic.
_PRIVATE = (
    (r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,30}-----|\Z)", "<secret>"),
    (r"(?i)\b[a-z][a-z0-9+]{1,20}://[^\s\"'`<>)]+", "<url>"),
    (r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[a-zA-Z][\w.-]*", "<email>"),
    (r"(?i)\b(bearer|basic) [\w.~+/=-]{8,}", r"\1 <secret>"),
    (rf"(?i)((?:{_SECRET_WORDS})\w{{0,20}}[\"']? ?[=:] ?)(?:\"[^\"\n]*\"|'[^'\n]*'|[^\s`]+)", r"\1<secret>"),
    (rf"(?i)(--[\w-]{{0,20}}(?:{_SECRET_WORDS}) )[^\s`]+", r"\1<secret>"),
    (r"(?<![\w.])(?:~|/Users|/home|/root|/var/folders|/private|/tmp|/mnt|[A-Za-z]:)[/\\][^\s\"'`]*", "<path>"),
    (r"(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<id>"),
    (r"\b(?:gh[pousr]_|github_pat_|glpat-|sk-|sk_live_|xox[abprs]-|AKIA|AIza|eyJ)[\w.-]{12,}", "<secret>"),
    (r"(?<!\w)(?=\w{0,200}\d)(?=\w{0,200}[A-Za-z])\w{24,}", "<secret>"),
)
_ANY_OF_THEM_HOLDS = r"[-_:=@/\\\d]|AKIA|AIza|eyJ|[Bb](?i:earer|asic)"  # most sentences have none of these


def is_plain_name(word: str) -> bool:
    """Whether a word is shaped like the name of a program, script or Skill: a few short lower-case words."""
    return len(word) <= _LONGEST_NAME and _PLAIN_NAME.fullmatch(word) is not None


def placeholder(kind: str, word: str) -> str:
    """Stands for a word that may not be shown. Equal words give equal placeholders, too short to give one away."""
    return f"<{kind}-{short_id(word, length=4)}>"


def has_placeholder(text: str) -> bool:
    return _PLACEHOLDER.search(text) is not None


def redact(text: str) -> str:
    """The text without URLs, e-mail addresses, home and temporary paths, session ids and what looks like a secret."""
    if not re.search(_ANY_OF_THEM_HOLDS, text):
        return text
    for pattern, replacement in _private_patterns():
        text = pattern.sub(replacement, text)
    return text


@cache
def _private_patterns() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in _PRIVATE]
