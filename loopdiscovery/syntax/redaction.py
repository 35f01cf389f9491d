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
_EMAIL = r"(?<![\w.+-])[\w.+-]+(?:\[bot\])?@[\w-]+\.[a-zA-Z][\w.-]*"
_SECRET_WORDS = "token|secret|password|passwd|api[-_]?key|access[-_]?key|private[-_]?key|credential|authorization"
# What is surely a credential. All that refuses, withholds or redacts one goes by this table.
_CREDENTIALS = {
    "a private key": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY",
    "an access token": (
        r"\b(?:gh[pousr]_\w{20}|github_pat_\w{20}|glpat-[\w-]{16}|xox[abeprs]-[\w-]{10}|npm_\w{30}|pypi-[\w-]{30}"
        r"|hf_[A-Za-z0-9]{30}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30}|[sr]k_(?:live|test)_\w{10}"
        r"|sk-(?=[\w-]{0,40}[A-Z0-9])[\w-]{16}|eyJ[\w-]{8,2000}\.[\w-]{8})"
    ),
    "a password in a URL": r"://[^\s/:@]{0,100}:(?![$<{*])[^\s/@]{1,200}@",
    "an authorization header": r"(?i)\bbearer\s+(?=[\w.~+/-]{0,40}\d)[\w.~+/-]{12}",
    "a password, key or token with its value": (
        r"(?i)(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private)[ _-]?key)[\"']?"
        r"(?:\s{0,3}=\s{0,3}[\"']?(?![$<{*])[^\s\"']{6}"
        r"|(?:\s{0,3}:|\s+is)\s{1,3}[\"']?(?![$<{*])(?=[^\s\"']{0,40}[\d!@#%])[^\s\"']{6}"
        r"|:[\"']?(?![$<{*])[^\s\"']{6})"
    ),
    "a long random string": (
        r"(?<![\w+/])(?=[\w+]{0,40}\d[\w+]{0,40}\d[\w+]{0,40}\d)(?=[\w+]{0,40}[a-z])(?=[\w+]{0,40}[A-Z])[A-Za-z0-9+]{32}"
    ),
}
_SECRET_NAME = (
    r"^(?:[spr]k|gh[pousr]|glpat|xox.|hf|pat)[-_]|(?:\d\D*){3}|(?:secret|passw|token|key).*\d|[^\W\daeiouy_]{8}"
)
# What `redact` removes as well. Every repeat is bounded, or can start only once in a run of its characters, so that
# none goes quadratic.
_PRIVATE = (
    (r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,30}-----|\Z)", "<secret>"),
    (r"(?i)\b[a-z][a-z0-9+]{1,20}://[^\s\"'`<>)]+", "<url>"),
    (_EMAIL, "<email>"),
    (r"(?i)\b(bearer|basic) [\w.~+/=-]{8,}", r"\1 <secret>"),
    (rf"(?i)((?:{_SECRET_WORDS})\w{{0,20}}[\"']? ?[=:] ?)(?:\"[^\"\n]*\"|'[^'\n]*'|[^\s`]+)", r"\1<secret>"),
    (rf"(?i)(--[\w-]{{0,20}}(?:{_SECRET_WORDS}) )[^\s`]+", r"\1<secret>"),
    (
        r"(?<![\w.])(?:(?:[A-Za-z]:|(?:/\w{1,10}){0,2})[/\\]{1,2}(?:Users|home)[/\\]{1,2}"
        r"(?:(?:[^\s/\\\"'`]{1,40} ){1,3}"
        r"[A-Z][^\s/\\\"'`]{0,40}(?=[/\\]))?|(?:~\w{0,32}|/root|/var/folders|/private|/tmp|/mnt|[A-Za-z]:)[/\\])[^\s\"'`]*",
        "<path>",
    ),
    (r"(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<id>"),
    (r"\b(?:gh[pousr]_|github_pat_|glpat-|sk-|sk_live_|xox[abprs]-|AKIA|AIza|eyJ)[\w.-]{12,}", "<secret>"),
    (r"(?<!\w)(?=\w{0,200}\d)(?=\w{0,200}[A-Za-z])\w{24,}", "<secret>"),
)
_ANY_OF_THEM_HOLDS = r"[-_:=@/\\\d]|[!#%~]|A[KS]IA|AIza|eyJ|[Bb](?i:earer|asic)"  # most sentences have none of these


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
    return without_secrets(text)


def without_addresses(text: str) -> str:
    return re.sub(_EMAIL, "<email>", text) if "@" in text else text


def without_secrets(text: str) -> str:
    """The text as it is, but for each word in which `secret_kind` would find a credential."""
    for pattern in _CREDENTIALS.values() if secret_kind(text) else ():
        text = re.sub(rf"{pattern}[^\s\"'`)]*", "<secret>", text)
    return text


def may_be_secret(name: str) -> bool:
    """For one short word, too short for `secret_kind` to be sure of: a token's prefix, many digits, or no syllables."""
    return re.search(_SECRET_NAME, name.lstrip("-"), re.IGNORECASE) is not None


def secret_kind(text: str) -> str | None:
    """What the text seems to hold, in words that do not repeat it."""
    if not re.search(_ANY_OF_THEM_HOLDS, text):
        return None
    return next((kind for kind, pattern in _CREDENTIALS.items() if re.search(pattern, text)), None)


@cache
def _private_patterns() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in _PRIVATE]
