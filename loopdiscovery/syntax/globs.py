"""Path globs as CI systems and agent hosts read them: `*` stops at a slash, `**` does not, and dots are not special."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

MAX_STARS = 5  # in one name
MAX_GLOBSTARS = 4

_SPECIAL = re.compile(r"[*?\[{]")


def is_glob(text: str) -> bool:
    return _SPECIAL.search(text) is not None


def is_tangled(pattern: str) -> bool:
    """A regex made from it could take exponential time to fail."""
    return pattern.count("*") > MAX_STARS and any(
        choice.count("**") > MAX_GLOBSTARS or any(name.count("*") > MAX_STARS for name in choice.split("/"))
        for choice in pattern.split(",")
    )


def glob_matches(pattern: str, path: str) -> bool:
    if not is_glob(pattern):
        return pattern == path
    if (expressions := _expressions(pattern)) is None:  # too much is matched, so that nothing is said to be missing
        return fnmatchcase(path, re.sub(r"\*\*/|[{\[].*", "*", pattern, flags=re.DOTALL))
    return any(expression.match(path) for expression in expressions)


@lru_cache(maxsize=4096)
def _expressions(pattern: str) -> list[re.Pattern[str]] | None:
    """None for a glob that is past a limit."""
    from wcmatch import glob
    from wcmatch._wcparse import PatternLimitException

    if is_tangled(pattern):
        return None
    try:
        included, _ = glob.translate(pattern, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX)
        return [re.compile(expression) for expression in included]
    except (PatternLimitException, re.error, ValueError, RecursionError):
        return None
