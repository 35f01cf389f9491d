"""What a command's output says: a known error, a failed check, or a Git hook's refusal."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from loopdiscovery.sources.sessions.signatures.known_errors import CUES, KNOWN_ERRORS, SHELL_CUES, KnownError

_LONGEST_LINE = 400
_HEAD, _TAIL = 300, 500
_MOST_LINES = 8
_MOST_HITS_OF_A_CUE = 12
_NAME = r"""['"`\u2018]?(?P<name>[^\s'"`\u2018\u2019,]{1,200}?)['"`\u2019]?(?=[:.,?]?(?:\s|$))"""
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_TASK_NAME = re.compile(  # Turborepo's `web:test: `, and Bun's or pnpm's `web test: `
    r"(?!\w*sh:|(?:error|fatal|warning):)[@a-z][\w/-]*+(?::[a-z][\w-]*+)++: +"
    r"|[@a-z][\w/-]*+ (?:build|check|lint|test|typecheck)[\w-]*+(?::[\w-]++)*+: +(?=[Ee]rror\b|\w+Error|\S*sh: )"
)
_LISTED_LINE = re.compile(r"\d+[\t:│→-]|\d+ +[│|\d]|[\w./-]+\.\w+[:-]\d+[:-]\s*\D|[-+*#/\"']")
_SCRIPT_FAILED = re.compile(r"""script ["'`]([\w:.-]+)["'`] (?:exited|failed)|\*\*\* \[(?:\S+ )?([\w.-]+)\] Error""")
_CHECK_FAILED = re.compile(
    r"^(?:--- )?FAIL(?:ED)?\b|^(?:npm (?:ERR!|error)|ELIFECYCLE|BUILD FAIL|error(?:\[E\d+\]|: could not compile))"
    r"|\berror (?:TS|CS)\d+|\b[1-9]\d* (?:(?:tests? )?failed|failing|fail|failures?|errors?)\b(?!.*\b0 remaining)"
    r"|\.Failed$"
    r"|Command failed with exit|Code style issues found|would be reformatted|task failed|failed with exit code"
)
_GIT_HOOK = re.compile(r"^husky - |^- hook id: |\b(?:pre-commit|pre-push|commit-msg)\b.{0,30}(?:fail|exit)|^\[FAILED\]")
_USAGE = re.compile(r"^[Uu]sage: ([\w-]+)", re.M)
_NO_PART_OF_A_WORDING = {"error", "name", "line", "eval", "sh", "s", "w", "d"}
_STANDS_ALONE = re.compile(r"un|no |invalid|illegal|missing|cannot|couldn|bad |script not|flag ")
_VERDICT_CUES = ("reformatted", "style issues", "hook id", "husky", "npm err")
_BANS = re.compile(r"(?:^|: )`?([a-z][\w/-]{1,40})`? (?:is |are )?(?:blocked|not allowed)(?=[.,:;!]|$)")
_NEVER_RAN = "<tool_use_error>"


class SeenError(NamedTuple):
    error: KnownError
    name: str  # private until the vocabulary allows it
    line: str  # private
    wording: str  # the pattern's own words, as this program put them


def telling_lines(output: str, *, only_shell_errors: bool = False) -> str:
    """The few lines of an output that the functions below can learn something from."""
    if output.startswith(_NEVER_RAN):
        return _NEVER_RAN
    lines = lines_holding(without_colours(output), SHELL_CUES if only_shell_errors else CUES + _VERDICT_CUES)
    if not lines:
        return ""
    errors = [line for line in lines if _error_in(line)]
    usage = [line for line in lines if errors and _USAGE.match(line)]
    verdicts = [] if only_shell_errors else [line for line in lines if is_verdict(line)]
    return "\n".join(dict.fromkeys(errors[:_MOST_LINES] + usage[:1] + verdicts[-_MOST_LINES:]))


def without_colours(output: str) -> str:
    return _COLOURS.sub("", output) if "\x1b" in output else output


def ends_of(output: str) -> str:
    """A program that cannot start says so first, and a check gives its verdict last. A shell may speak anywhere."""
    if len(output) <= _HEAD + _TAIL or "sh:" in output or "(eval)" in output:
        return output
    return output[:_HEAD] + "\n" + output[-_TAIL:].partition("\n")[2]


def never_ran(output: str) -> bool:
    """The host turned the call down itself, as when a parallel call failed."""
    return output.startswith(_NEVER_RAN)


def banned_programs(output: str) -> list[str]:
    """Those that a refusal forbids whatever their arguments, as in `guard: curl/wget blocked.`"""
    ban = _BANS.search(output[:_LONGEST_LINE].partition("\n")[0])
    return ban[1].split("/") if ban else []


def errors_in(output: str) -> list[SeenError]:
    return [seen for line in output.split("\n") if line and (seen := _error_in(line))]


def program_in_usage(output: str) -> str:
    """The program that printed its usage, which a Hook or an alias may have put in place of the one typed."""
    usage = _USAGE.search(output)
    return usage[1] if usage else ""


def shows_failed_check(output: str) -> bool:
    return any(_CHECK_FAILED.search(line) or _SCRIPT_FAILED.search(line) for line in output.split("\n"))


def failed_scripts(output: str) -> set[str]:
    return {script or target for script, target in _SCRIPT_FAILED.findall(output)}


def shows_git_hook(output: str) -> bool:
    return any(_GIT_HOOK.search(line) for line in output.split("\n"))


def lines_holding(output: str, cues: tuple[str, ...]) -> list[str]:
    lower = output.lower()
    if len(lower) != len(output):  # a letter whose lower case is longer would shift every offset
        lower = output.encode("ascii", "replace").decode().lower()
    starts = set()
    for cue in [cue for cue in cues if cue in lower]:
        before = len(lower)
        for _ in range(_MOST_HITS_OF_A_CUE):
            if (hit := lower.rfind(cue, 0, before)) < 0:
                break
            before = lower.rfind("\n", 0, hit) + 1
            starts.add(before)
        starts.add(lower.rfind("\n", 0, lower.find(cue)) + 1)
    lines = (output[start : start + _LONGEST_LINE].partition("\n")[0].strip() for start in sorted(starts))
    return list(dict.fromkeys(without_task_name(_without_frame(line)) for line in lines))


def _without_frame(line: str) -> str:
    """Some programs draw a box around an error. A row of a table has more bars than two."""
    return line[1:-1].strip() if line[:1] == line[-1:] == "│" and line.count("│") == 2 else line


def without_task_name(line: str) -> str:
    """Runners of a workspace's tasks put the package and task before each line that one prints."""
    name = _TASK_NAME.match(line)
    return line[name.end() :] if name else line


@lru_cache(maxsize=8192)
def is_verdict(line: str) -> bool:
    return bool(_CHECK_FAILED.search(line) or _SCRIPT_FAILED.search(line) or _GIT_HOOK.search(line))


@lru_cache(maxsize=8192)
def _error_in(line: str) -> SeenError | None:
    lower = line.lower()
    for phrase, pattern, error in _wordings():
        if phrase in lower and (match := _compiled(pattern).search(line)):
            is_listing = match.start() > 0 and _LISTED_LINE.match(line) and not line.startswith("/")
            name = match.groupdict().get("name") or ""
            return None if is_listing else SeenError(error, name, line, _wording(match[0].replace(name, ""), pattern))
    return None


def _wording(matched: str, pattern: str) -> str:
    allowed = (
        set(re.findall(r"[a-z']+", pattern.replace("(?:sub)?command", "subcommand command"))) - _NO_PART_OF_A_WORDING
    )
    wording = " ".join(word for word in re.findall(r"[a-z]+(?:'t)?", matched.lower()) if word in allowed)
    return wording if _STANDS_ALONE.match(wording) else ""


@cache
def _wordings() -> list[tuple[str, str, KnownError]]:
    """Each pattern with a phrase that any match holds, so that few patterns are ever compiled or tried."""
    return [(_longest_literal(pattern), pattern, error) for error in KNOWN_ERRORS for pattern in error.patterns]


def _longest_literal(pattern: str) -> str:
    bare = re.sub(r"\\.|\[[^]]*\]|\{[^}]*\}|NAME", "\0", pattern)
    while (ungrouped := re.sub(r"\([^()]*\)", "\0", bare)) != bare:
        bare = ungrouped
    return max(re.split(r".[?*]|[\0.+^$]", bare), key=len)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("NAME", _NAME), re.IGNORECASE)
