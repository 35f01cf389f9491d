"""A regular expression on paths, as globs. A repository's expression is never run: it could take for ever."""

import re

_TOKEN = re.compile(r"\\.|\(\?:|\.[*+]|\[\^/\][*+]|.", re.DOTALL)
_ANYTHING = "\0"  # any text, with slashes
_WILDCARDS = {".*": _ANYTHING, ".+": _ANYTHING, "[^/]*": "*", "[^/]+": "*", ".": "?"}
_MAX_LENGTH = 2000
_MAX_GLOBS = 200


class _UnreadableError(Exception):
    pass


def globs_of(pattern: str) -> tuple[str, ...]:
    """The globs that match what a search for `pattern` finds. Empty unless it is made of literals, groups and `.*`."""
    if pattern.lstrip().startswith("(?x)"):
        pattern = re.sub(r"\s+", "", pattern).removeprefix("(?x)")
    tokens = _TOKEN.findall(pattern)[::-1]
    if not tokens or len(pattern) > _MAX_LENGTH or pattern.count("(") > _MAX_GLOBS or "#" in pattern:
        return ()
    try:
        choices = _choices(tokens)
        globs = tuple(dict.fromkeys(glob for choice in choices for glob in _as_globs(choice)))
    except _UnreadableError:
        return ()
    return () if tokens else globs


def _choices(tokens: list[str]) -> list[str]:
    """Consumes tokens, from the end of the list, up to a closing bracket."""
    done: list[str] = []
    current = [""]
    while tokens and tokens[-1] != ")":
        token = tokens.pop()
        if token == "|":
            done, current = [*done, *current], [""]
            continue
        options = _options(token, tokens)
        if tokens[-1:] == ["?"]:
            tokens.pop()
            options = [*options, ""]
        if len(done) + len(current) * len(options) > _MAX_GLOBS:
            raise _UnreadableError
        current = [start + option for start in current for option in options]
    return [*done, *current]


def _options(token: str, tokens: list[str]) -> list[str]:
    if token in ("(", "(?:"):
        inner = _choices(tokens)
        if not tokens:
            raise _UnreadableError
        tokens.pop()
        return inner
    if token in _WILDCARDS:
        return [_WILDCARDS[token]]
    if token in ("\\.", "\\/", "\\-") or token.isalnum() or token in "/_-@ ^$":
        return [token[-1]]
    raise _UnreadableError


def _as_globs(choice: str) -> list[str]:
    text = choice[1:] if choice.startswith("^") else _ANYTHING + choice
    text = text[:-1] if text.endswith("$") else text + _ANYTHING
    first, *rest = re.split(f"{_ANYTHING}+", text)
    if len(rest) > 3 or "^" in text or "$" in text:
        raise _UnreadableError
    globs = [first]
    for piece in rest:
        globs = [glob + gap + piece for glob in globs for gap in ("*", "*/**/*")]
    return globs
