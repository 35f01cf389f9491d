"""Text that looks like a credential."""

import re

_KINDS = {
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
_ANY_KIND_HOLDS = r"[-_:=!@#%\d]|A[KS]IA|AIza|eyJ"  # most sentences have none of these
_SECRET_NAME = (
    r"^(?:[spr]k|gh[pousr]|glpat|xox.|hf|pat)[-_]|(?:\d\D*){3}|(?:secret|passw|token|key).*\d|[^\W\daeiouy_]{8}"
)


def may_be_secret(name: str) -> bool:
    """For one short word, too short for `secret_kind` to be sure of: a token's prefix, many digits, or no syllables."""
    return re.search(_SECRET_NAME, name.lstrip("-"), re.IGNORECASE) is not None


def secret_kind(text: str) -> str | None:
    """What the text seems to hold, in words that do not repeat it."""
    if not re.search(_ANY_KIND_HOLDS, text):
        return None
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, text)), None)
