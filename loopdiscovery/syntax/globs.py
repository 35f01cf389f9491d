"""Path globs as CI systems and agent hosts read them: `*` stops at a slash, `**` does not, and dots are not special."""

import re
from functools import lru_cache

_SPECIAL = re.compile(r"[*?\[{]")


def is_glob(text: str) -> bool:
    return _SPECIAL.search(text) is not None


def glob_matches(pattern: str, path: str) -> bool:
    if not is_glob(pattern):
        return pattern == path
    return any(expression.match(path) for expression in _expressions(pattern))


@lru_cache(maxsize=4096)
def _expressions(pattern: str) -> list[re.Pattern[str]]:
    from wcmatch import glob
    from wcmatch._wcparse import PatternLimitException

    try:
        included, _ = glob.translate(pattern, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX)
        return [re.compile(expression) for expression in included]
    except (PatternLimitException, re.error, ValueError, RecursionError):
        return []
