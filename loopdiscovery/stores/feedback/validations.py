"""Whether a shell command's exit status is the result of a check. Where it might be anything else, it says nothing."""

import re
from collections.abc import Sequence

from loopdiscovery.episodes.signatures.purposes import is_check
from loopdiscovery.episodes.signatures.words import RUN_WORDS, SCRIPT_RUNNERS, SHELLS, TASK_RUNNERS
from loopdiscovery.runners.tools import Activity, classify
from loopdiscovery.runners.wrappers import unwrap
from loopdiscovery.stores.feedback.vocabulary import Kind, ValidationScope
from loopdiscovery.syntax.shell import parse_shell
from loopdiscovery.syntax.shell_tree import Command, Group, Pipeline, Script, commands_in

_LONGEST_COMMAND = 4000
_FIRST_ABNORMAL_STATUS = 124  # a timeout, a program that is missing, or a signal
_CANNOT_BE_THE_FAILURE = {"cd", "export", "echo", "printf", "set", "true", "tail", "tee", "cat", "source", "."}
_RUNS_NOTHING = {"--help", "-h", "--version", "--dry-run", "--just-print", "--collect-only", "--co", "--if-present"}
_NEVER_RAN = (
    r"(?im)\b(?:cd|source|tee|cat):|^.{0,40}activate: No such file|missing script|no rule to make target|no tests ran"
    r"|unrecognized arguments|(?:command|script) \S{0,60} ?not found|python[\d.]*: No module named|timed out after"
)


def validation_in(command: str, status: int, output: str) -> tuple[Kind, ValidationScope] | None:
    script = parse_shell(command) if len(command) <= _LONGEST_COMMAND else None
    script = _without_shell(script or ())
    checks = [one for one, _ in commands_in(script) if _is_check(one)]
    if not checks or not 0 <= status < _FIRST_ABNORMAL_STATUS:
        return None
    deciding = _deciding(script, has_pipefail=False)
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
        case (shell, "-c" | "-lc", text) if shell.rpartition("/")[2] in SHELLS:
            return parse_shell(text) or ()
    return script


def _deciding(script: Script, has_pipefail: bool) -> list[Command | None]:
    """The commands that all passed if the status is 0, and one of which failed if not. None is one we cannot follow."""
    if not script or script[-1].in_background or any(pipeline.joiner == "||" for pipeline in script[-1].pipelines):
        return [None]
    for command, _ in commands_in(script):
        words = command.texts
        if command.name in ("exit", "return", "exec", "trap") or (command.name == "set" and "+o" in words):
            return [None]
        if command.name == "set" and "e" in "".join(word for word in words if word.startswith("-")) and script[1:]:
            return [one for statement in script for one in _deciding((statement,), _sets_pipefail(script))]
    has_pipefail = has_pipefail or _sets_pipefail(script)
    return [one for pipeline in script[-1].pipelines for one in _deciding_stages(pipeline, has_pipefail)]


def _sets_pipefail(script: Script) -> bool:
    first = script[0].pipelines[0].stages[0]
    return isinstance(first, Command) and first.name == "set" and "pipefail" in first.texts


def _deciding_stages(pipeline: Pipeline, has_pipefail: bool) -> list[Command | None]:
    found: list[Command | None] = []
    for stage in pipeline.stages if has_pipefail else pipeline.stages[-1:]:
        if isinstance(stage, Group):
            found += _deciding(stage.body, has_pipefail)
        else:
            found.append(stage if isinstance(stage, Command) else None)
    return [None] if pipeline.is_negated else found


def _is_check(command: Command) -> bool:
    program, *args = unwrap(command.texts) or ("",)
    if not _RUNS_NOTHING.isdisjoint(args) or (program == "make" and "-n" in args):
        return False
    use = classify(program, args)
    if use.activity is not Activity.UNKNOWN:
        return use.checks
    if program in SHELLS and args:
        program, *args = args
    # A script or a task is known only by its name.
    if program.rpartition("/")[2] in SCRIPT_RUNNERS | TASK_RUNNERS:
        return is_check(f"task {_task_name(args)}")
    return "/" in program and is_check(program.rpartition("/")[2])


def _task_name(args: Sequence[str]) -> str:
    """The first operand that cannot be an option's value."""
    pairs = zip(("", *args), args, strict=False)
    takes_value = r"-[CFfw]|--(?:filter|cwd|dir|directory|prefix|workspace|file)"
    names = (
        arg for before, arg in pairs if arg[:1] != "-" and "=" not in arg and not re.fullmatch(takes_value, before)
    )
    return next((name for name in names if name not in RUN_WORDS), "")


def _scope(checks: list[Command]) -> ValidationScope:
    words = {word for check in checks for word in re.findall(r"[a-z0-9]+", check.source.lower())}
    if words & {"e2e", "playwright", "cypress"}:
        return ValidationScope.END_TO_END
    return ValidationScope.INTEGRATION if "integration" in words else ValidationScope.FOCUSED
