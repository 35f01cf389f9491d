"""Whether a Hook's matcher can select any tool."""

import re
import warnings
from functools import lru_cache

from msgspec import Struct

from loopdiscovery.assets.inventory.loading import Loading, dead
from loopdiscovery.model.reasons import Reason

_MAX_LENGTH = 2000
# Names that belong to one host or another. Any other name may be a new tool, or an MCP server's.
_HOST_TOOLS = (
    "bash shell edit write read multiedit grep glob webfetch websearch create view apply_patch run_shell_command "
    "write_file read_file replace"
)
_NOT_IN_A_NAME = re.compile(r"[ \"'/=&]|\\\.|^\*\.")
_REPEATED_GROUP = re.compile(r"\)[*+{]")  # can take exponential time to fail
_MAX_CHOICES = 6  # groups in a matcher, or repetitions in one of its alternatives
_ALTERNATIVE = re.compile(r"(?:\([^()]*+\)|[^|])++")


class Matching(Struct, frozen=True, kw_only=True):
    """How one host compares a matcher with a tool's name."""

    tools: tuple[str, ...]
    edit_tools: tuple[str, ...]
    exact: str = ""  # a regex for the matchers that are lists of names, and not regexes themselves
    is_anchored: bool = False

    def selects(self, matcher: str, names: tuple[str, ...]) -> bool:
        if matcher in ("", "*") or len(matcher) > _MAX_LENGTH:
            return True
        if self._is_list(matcher):
            return any(name in names for name in self._alternatives(matcher))
        if _is_beyond_us(matcher):
            return True
        pattern = _compiled(matcher)
        return pattern is not None and any(map(pattern.fullmatch if self.is_anchored else pattern.search, names))

    def veto(self, matcher: str) -> Loading | None:
        if self.selects(matcher, (*self.tools, *self.edit_tools)):
            return None
        if not self._is_list(matcher) and _compiled(matcher) is None:
            return dead(Reason("inventory.matcher-invalid", matcher=matcher))
        faults = [self._fault(each, self._is_list(matcher)) for each in self._alternatives(matcher)]
        if faults and all(faults):
            return dead(Reason("inventory.matcher-selects-nothing", matcher=matcher, fault=faults[0]))
        return None

    def _is_list(self, matcher: str) -> bool:
        return bool(self.exact and re.fullmatch(self.exact, matcher))

    def _alternatives(self, matcher: str) -> list[str]:
        parts = re.split(r"[|,]", matcher) if self._is_list(matcher) else _ALTERNATIVE.findall(matcher)
        return [part.strip() for part in parts if part.strip()]

    def _fault(self, alternative: str, is_exact: bool) -> Reason | None:
        if "mcp" in alternative.lower():
            names_a_server = is_exact and alternative.startswith("mcp__") and "__" not in alternative[5:].rstrip("_")
            return Reason("inventory.matcher-server") if names_a_server else None
        word, rest = re.split(r"(?![\w-])", alternative.lstrip("^(").rstrip("$)"), maxsplit=1)
        known = {tool.lower(): tool for tool in (*self.tools, *self.edit_tools)}
        if (word.lower() in known and rest.startswith(("(", ":", "\\("))) or _NOT_IN_A_NAME.search(alternative):
            return Reason("inventory.matcher-arguments")
        if word.lower() in known and word != known[word.lower()]:
            return Reason("inventory.matcher-case", tool=known[word.lower()])
        return Reason("inventory.matcher-foreign") if word.lower() in _HOST_TOOLS.split() and not rest else None


def _is_beyond_us(matcher: str) -> bool:
    """Too costly to try, or in a syntax that the host's regexes have and Python's lack."""
    is_foreign = any(mark in matcher for mark in ("(?<", "\\p", "[^]"))
    repetitions = max(sum(map(part.count, "*+?{")) for part in matcher.split("|"))
    return is_foreign or max(repetitions, matcher.count("(")) > _MAX_CHOICES or bool(_REPEATED_GROUP.search(matcher))


@lru_cache(maxsize=256)
def _compiled(matcher: str) -> re.Pattern[str] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(matcher)
    except (re.error, RecursionError, OverflowError):
        return None
