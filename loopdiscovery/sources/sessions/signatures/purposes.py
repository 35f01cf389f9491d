"""What a command's template says about it. These need no transcript, so they serve supplied records too."""

import re
from functools import lru_cache

from loopdiscovery.sources.sessions.signatures.spellings import as_spelled
from loopdiscovery.sources.sessions.signatures.words import (
    INSPECTORS,
    INTERPRETERS,
    LAUNCHERS,
    LOOKING_VERBS,
    SCRIPT_RUNNERS,
)
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.names import RUN_WORDS, work_of_task

# Loop ids hash the purposes that this table gives, so it never changes. It decides nothing else.
_PURPOSES_IN_IDS = (
    (Activity.TYPECHECK, {"typecheck", "types", "type", "tsc", "mypy"}),
    (Activity.TEST, {"test", "tests", "e2e", "spec", "coverage"}),
    (Activity.FORMAT, {"format", "fmt", "prettier"}),
    (Activity.GENERATE, {"generate", "gen", "codegen"}),
    (Activity.LINT, {"lint", "check", "verify", "validate", "ci", "fix", "clippy", "vet"}),
    (Activity.BUILD, {"build", "compile", "assemble"}),
    (Activity.SHIP, {"deploy", "release", "publish"}),
)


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
def _work_of(command: str) -> tuple[Activity, Mode]:
    """By the catalogue of tools or, for a script, by its name."""
    program, *args = command_key(command).split(" ")
    use = classify(program, args)
    if use.activity is not Activity.UNKNOWN:
        return use.activity, use.mode
    activity, mode = work_of_task(command_key(command))
    # Set-up and plumbing are left out of loops, and a name alone is too little to drop a project's own script.
    return Activity.UNKNOWN if activity in (Activity.INSTALL, Activity.PLUMBING) else activity, mode


def activity_of(command: str) -> Activity:
    return _work_of(command)[0]


def is_fixer(command: str) -> bool:
    """Whether it rewrites files by rule, as a formatter, an autofix or a generator does."""
    return _work_of(command)[1] is Mode.REWRITES


def is_check(command: str) -> bool:
    return activity_of(command).is_check and not is_fixer(command)


def purpose_in_signature(command: str) -> Activity:
    """The word that a procedure's signature, and so its id, has for this command."""
    program, *args = command_key(command).split(" ")
    if (activity := as_spelled(program, args).activity) is not Activity.UNKNOWN:
        return activity
    words = set(re.split(r"[\s:_./-]+", command_key(command).lower()))
    return next((named for named, signs in _PURPOSES_IN_IDS if signs & words), Activity.UNKNOWN)


def only_lists(command: str) -> bool:
    """Such as `mise task ls` or `gh pr view`. What follows `run` is a task, whatever its name."""
    _, *verbs = command.split() or [""]
    return bool(verbs) and verbs[-1] in LOOKING_VERBS and verbs[0] not in RUN_WORDS


def is_routine_step(command: str) -> bool:
    """Looking around and everyday Git are part of every task, and so of no procedure."""
    program = command_key(command).partition(" ")[0]
    return program not in INSPECTORS and program not in ("git", "")
