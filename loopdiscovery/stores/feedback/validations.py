"""Whether a shell command's exit status is the result of a check. Where it might be anything else, it says nothing."""

import re
from collections.abc import Sequence

from loopdiscovery.repo.paths import basename
from loopdiscovery.stores.feedback.vocabulary import Kind, ValidationScope
from loopdiscovery.syntax.shell import parse_shell
from loopdiscovery.syntax.shell_tree import Command, Group, Pipeline, Script, commands_in
from loopdiscovery.tools.catalogue import names_in
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.names import RUN_WORDS, work_of_task
from loopdiscovery.tools.wrappers import SHELLS, unwrap

_LONGEST_COMMAND = 4000
_FIRST_ABNORMAL_STATUS = 124  # a timeout, a program that is missing, or a signal
_CANNOT_BE_THE_FAILURE = {"cd", "export", "echo", "printf", "set", "true", "tail", "tee", "cat", "source", "."}
_RUNS_NOTHING = {"--help", "-h", "--version", "--dry-run", "--collect-only", "--co", "--listTests", "--if-present"}
_CHECK_BY_DEFAULT = {"tox", "nox", "pre-commit"}
# In a name such as `test:seed` or `create-test-user.sh`, these say that it only prepares for a check.
_CHORES = {"add", "clean", "create", "down", "init", "install", "prepare", "reset", "seed", "serve", "setup", "start"}
_CHORES |= {"stop", "up", "update", "watch"}
_NEVER_RAN = (
    r"(?im)\b(?:cd|source|tee|cat):|^.{0,40}activate: No such file|missing script|no rule to make target|no tests ran"
    r"|unrecognized arguments|(?:command|script) \S{0,60} ?not found|python[\d.]*: No module named|timed out after"
)


def validation_in(command: str, status: int, output: str) -> tuple[Kind, ValidationScope] | None:
    script = parse_shell(command) if len(command) <= _LONGEST_COMMAND else None
    script = _without_shell(script or ())
    checks = [one for one in commands_in(script) if _is_check(one)]
    if not checks or not 0 <= status < _FIRST_ABNORMAL_STATUS:
        return None
    deciding = _deciding(script, _options(script))
    if status == 0:
        is_known = all(any(check is one for one in deciding) for check in checks)
    else:
        suspects = [one for one in deciding if one is None or (one.name and one.name not in _CANNOT_BE_THE_FAILURE)]
        is_known = bool(suspects) and all(one in checks for one in suspects)
        is_known = is_known and not re.search(_NEVER_RAN, output[:2000])
    return (Kind.VALIDATION_FAILED if status else Kind.VALIDATION_PASSED, _scope(checks)) if is_known else None


def _without_shell(script: Script) -> Script:
    command = script[0].command if len(script) == 1 and not script[0].in_background else None
    match command.texts if command else ():
        case (shell, "-c" | "-lc", text) if basename(shell) in SHELLS:
            return parse_shell(text) or ()
    return script


def _options(script: Script) -> set[str]:
    """Which of `errexit` and `pipefail` an opening `set` turns on. With a later `set`, neither is relied on."""
    first = script[0].pipelines[0].stages[0]
    if [one for one in commands_in(script) if one.name == "set"] != [first] or not isinstance(first, Command):
        return set()
    flags = "".join(word for word in first.texts if word.startswith("-"))
    return {*(first.texts if "o" in flags else ()), *(["errexit"] if "e" in flags else [])}


def _deciding(script: Script, options: set[str]) -> list[Command | None]:
    """The commands that all passed if the status is 0, and one of which failed if not. None is one we cannot follow."""
    if not script or any(command.name in ("exit", "return", "exec", "trap") for command in commands_in(script)):
        return [None]
    found: list[Command | None] = []
    for statement in script if "errexit" in options else script[-1:]:
        if statement.in_background or any(pipeline.joiner == "||" for pipeline in statement.pipelines):
            found.append(None)
        elif len(statement.pipelines) > 1 and statement is not script[-1]:
            found.append(None)  # `set -e` does not stop at a failure before `&&`
        else:
            found += (one for pipeline in statement.pipelines for one in _deciding_stages(pipeline, options))
    return found


def _deciding_stages(pipeline: Pipeline, options: set[str]) -> list[Command | None]:
    found: list[Command | None] = []
    for stage in pipeline.stages if "pipefail" in options else pipeline.stages[-1:]:
        if isinstance(stage, Group):
            found += _deciding(stage.body, options - {"errexit"})
        else:
            found.append(stage if isinstance(stage, Command) else None)
    return [None] if pipeline.is_negated else found


def _is_check(command: Command) -> bool:
    program, *args = unwrap(command.texts) or ("",)
    if program in names_in("task-follows-run") and args[1:] and args[0] == "exec":
        program, *args = args[1:]
    if not _RUNS_NOTHING.isdisjoint(args) or (program == "make" and "-n" in args):
        return False
    use = classify(program, args)
    if use.activity is not Activity.UNKNOWN:
        return use.checks
    if program in SHELLS | {"python"} and args:
        program, *args = f"./{args[0]}", *args[1:]
    # A script or a task is known only by its name.
    name = basename(program)
    if name in names_in("task-follows-run") | names_in("task-comes-first") | {"manage.py", "pre-commit"}:
        task = _task_name(args)
        return _names_a_check(task) or (name in _CHECK_BY_DEFAULT and not task)
    return "/" in program and _names_a_check(name)


def _names_a_check(name: str) -> bool:
    activity, mode = work_of_task(name)
    return activity.is_check and mode is Mode.CHECKS and _CHORES.isdisjoint(re.split(r"[:_.-]", name.lower()))


def _task_name(args: Sequence[str]) -> str:
    """The first operand that cannot be an option's value."""
    takes_value = r"-[CFfw]|--(?:filter|cwd|dir|directory|prefix|workspace|file)"
    operands = (
        arg
        for before, arg in zip(("", *args), args, strict=False)
        if arg[:1] != "-" and "=" not in arg and not re.fullmatch(takes_value, before)
    )
    return next((name for name in operands if name not in RUN_WORDS and name != "clean"), "")


def _scope(checks: list[Command]) -> ValidationScope:
    words = {word for check in checks for word in re.findall(r"[a-z0-9]+", check.source.lower())}
    if words & {"e2e", "playwright", "cypress"}:
        return ValidationScope.END_TO_END
    return ValidationScope.INTEGRATION if "integration" in words else ValidationScope.FOCUSED
