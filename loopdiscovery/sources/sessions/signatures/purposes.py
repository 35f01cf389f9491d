"""What a command's template says about it. These need no transcript, so they serve supplied records too."""

import re
from functools import lru_cache

from loopdiscovery.sources.sessions.signatures.words import (
    INSPECTORS,
    INTERPRETERS,
    LAUNCHERS,
    RUN_WORDS,
    SCRIPT_RUNNERS,
)
from loopdiscovery.tools.classifier import Activity, classify

_NAMED_ACTIVITIES = (
    (Activity.TYPECHECK, {"typecheck", "types", "type", "tsc", "mypy"}),
    (Activity.TEST, {"test", "tests", "e2e", "spec", "coverage"}),
    (Activity.FORMAT, {"format", "fmt", "prettier"}),
    (Activity.GENERATE, {"generate", "gen", "codegen"}),
    (Activity.LINT, {"lint", "check", "verify", "validate", "ci", "fix", "clippy", "vet"}),
    (Activity.BUILD, {"build", "compile", "assemble"}),
    (Activity.SHIP, {"deploy", "release", "publish"}),
)
_FIXING_WORDS = {"fix", "write", "format", "fmt", "generate", "gen", "codegen", "tidy"}
_CHECKING_WORDS = {"check", "lint", "verify", "test"}
_CHECKS = {Activity.TEST, Activity.LINT, Activity.FORMAT, Activity.TYPECHECK, Activity.BUILD}


@lru_cache(maxsize=4096)
def command_key(command: str) -> str:
    """Equal for spellings of one command: `pnpm run lint` and `pnpm lint`, `uv run pytest` and `pytest`."""
    while launcher := next((each for each in LAUNCHERS if command.startswith(each + " ")), None):
        command = command[len(launcher) + 1 :]
    program, *rest = command.split() or [""]
    if program in SCRIPT_RUNNERS and rest[1:] and rest[0] in RUN_WORDS and (program, rest[1]) != ("bun", "test"):
        del rest[0]
    elif rest and "/" in rest[0] and program.rstrip("3") in INTERPRETERS:
        program, *rest = rest
    return " ".join([program.removeprefix("./"), *rest])


@lru_cache(maxsize=4096)
def activity_of(command: str) -> Activity:
    """By the catalogue of tools or, for a script, by its name."""
    program, *args = command_key(command).split(" ")
    activity = classify(program, args).activity
    if activity is not Activity.UNKNOWN:
        return activity
    return next((named for named, words in _NAMED_ACTIVITIES if words & _words_of(command)), Activity.UNKNOWN)


@lru_cache(maxsize=4096)
def is_fixer(command: str) -> bool:
    """Whether it rewrites files by rule, as a formatter, an autofix or a generator does."""
    program, *args = command_key(command).split(" ")
    use, words = classify(program, args), _words_of(command)
    if use.activity is not Activity.UNKNOWN:
        return use.rewrites
    return "fix" in words or bool(words & _FIXING_WORDS and not words & _CHECKING_WORDS)


def is_check(command: str) -> bool:
    return activity_of(command) in _CHECKS and not is_fixer(command)


def is_routine_step(command: str) -> bool:
    """Looking around and everyday Git are part of every task, and so of no procedure."""
    program = command_key(command).partition(" ")[0]
    return program not in INSPECTORS and program not in ("git", "")


def _words_of(command: str) -> set[str]:
    return set(re.split(r"[\s:_./-]+", command_key(command).lower()))
