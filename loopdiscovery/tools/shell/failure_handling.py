"""What a script does about a failure. Each question errs towards "it may still fail"."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from loopdiscovery.syntax.shell import DECLARERS, parse_shell
from loopdiscovery.syntax.shell_tree import (
    Case,
    Command,
    Function,
    Group,
    If,
    Pipeline,
    Script,
    Stage,
    Statement,
    While,
    bodies_of,
    commands_in,
    text_of,
)

TESTERS = ("test", "let", "grep", "egrep", "rg", "diff", "cmp", "read", "ifne")
PASS_THROUGHS = ("tee", "cat", "tail", "head", "sed", "sort", "uniq", "cut", "tr", "wc", "ts", "column", "true")

_PRINTERS = ("echo", "printf")
_QUIET = (*_PRINTERS, *PASS_THROUGHS, ":", "sleep", "ls", "rm", "continue", "break", "cd", "popd", "set", "gh")
_QUIET_GIT = ("add", "commit", "push", "config", "status", "checkout")
_FAILERS = re.compile(r"(?:^|_)(?:die|fail|fatal|abort|bail)(?:$|_)|^false$")
_NOT_READ_BACK = re.compile(r"/dev/\w+|\d|-|\$\{?GITHUB_STEP_SUMMARY\}?")
_STATUS = re.compile(r"\$\{?\?|PIPESTATUS")
_VARIABLE = re.compile(r"\$\{?#?(\w+)")


class _Guard(Struct, frozen=True):
    condition: Script
    fails: bool  # what hangs on the condition fails the script outright
    flags: set[str]  # the variables that it sets


class Failures:
    """Covers a script and the files that it sources."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._mentions: dict[str, bool] = {}
        self._failing_functions: dict[tuple[str, int], bool] = {}

    def mentions(self, pattern: str) -> bool:
        if pattern not in self._mentions:
            self._mentions[pattern] = any(re.search(pattern, command.source) for command in self._commands)
        return self._mentions[pattern]

    def is_harmless(self, script: Script, seen: tuple[str, ...] = ()) -> bool:
        """It surely succeeds, and leaves nothing behind that could fail the script later."""
        return all(self._is_harmless(stage, seen) for stage in _stages(script))

    def steers(self, script: Script) -> bool:
        """Running it changes what happens afterwards, so not running it may be how a failure shows."""
        return any(
            command.name in ("exit", "return", "break", "continue", "exec")
            or command.name in self._functions
            or self._fails(command)
            or self._leaves_a_trace(command)
            for command in commands_in(script)
        )

    def fails(self, script: Script) -> bool:
        """It holds a deliberate failure, or sets a flag that leads to one."""
        return any(
            self._fails(command) or any(self.decides(name) for name in _assigned(command))
            for command in commands_in(script)
        )

    def decides(self, name: str) -> bool:
        """Whether a variable or a file is tested in order to fail the script."""
        return name in self._deciders

    def ignores_status(self, following: Statement) -> bool:
        """Whether the status of the command before `following` is lost."""
        command = following.command
        if command and command.texts in (("exit",), ("return",)):
            return False
        return not _STATUS.search(following.source) or self.is_harmless((following,))

    def _is_harmless(self, stage: Stage, seen: tuple[str, ...]) -> bool:
        if isinstance(stage, If):
            return self.is_harmless(stage.then + stage.otherwise, seen)
        if not isinstance(stage, Command):
            is_redirected = isinstance(stage, Group) and _writes_a_file(stage)
            return not is_redirected and all(self.is_harmless(body, seen) for body in bodies_of(stage))
        name, *args = stage.texts or ("",)
        if self._leaves_a_trace(stage):
            return False
        if name in self._functions:
            return len(seen) < 3 and self.is_harmless(self._functions[name], (*seen, name))
        if name in ("exit", "return"):
            return args == ["0"]
        return name in ("", *DECLARERS, *_QUIET) or (name == "git" and bool(args) and args[0] in _QUIET_GIT)

    def _leaves_a_trace(self, command: Command) -> bool:
        is_logged = command.name == "tee" and "GITHUB_STEP_SUMMARY" not in command.source
        return is_logged or _writes_a_file(command) or any(name in self._used for name in _assigned(command))

    def _fails(self, command: Command, depth: int = 0) -> bool:
        if command.name in ("exit", "return"):
            return command.texts[1:] not in ((), ("0",))
        if command.name in self._functions:
            return depth < 2 and self._function_fails(command.name, depth)
        return _FAILERS.search(command.name) is not None

    def _function_fails(self, name: str, depth: int) -> bool:
        if (name, depth) not in self._failing_functions:
            body = commands_in(self._functions[name])
            self._failing_functions[name, depth] = any(self._fails(each, depth + 1) for each in body)
        return self._failing_functions[name, depth]

    @cached_property
    def _commands(self) -> list[Command]:
        return commands_in(self._script)

    @cached_property
    def _functions(self) -> dict[str, Script]:
        return {stage.name: stage.body for stage in _stages(self._script) if isinstance(stage, Function)}

    @cached_property
    def _used(self) -> set[str]:
        """The variables that are read for more than a message."""
        used: set[str] = set()
        for statement in _statements(self._script):
            for stage in _stages((statement,)):
                is_message = isinstance(stage, Command) and stage.name in _PRINTERS and statement.command is stage
                if isinstance(stage, Command) and (not is_message or _writes_a_file(stage)):
                    used |= _names(stage)
                elif isinstance(stage, Case) or (isinstance(stage, Group) and _writes_a_file(stage)):
                    used.update(_VARIABLE.findall(statement.source))
        return used

    @cached_property
    def _deciders(self) -> set[str]:
        deciders = {name for each in self._commands if each.name in ("exit", "return") for name in _names(each)}
        statements = _statements(self._script, conditions=False)
        guards = [self._guard(*each) for statement in statements for each in _guards(statement)]
        assigning = [(names, command) for command in self._commands if (names := _assigned(command))]
        for _ in range(3):  # a result sets a flag, which sets another, which is tested
            undecided = []
            for guard in guards:
                if guard.fails or not deciders.isdisjoint(guard.flags):
                    deciders.update(*map(_names, commands_in(guard.condition)))
                else:
                    undecided.append(guard)
            guards = undecided
            for names, command in assigning:
                if not deciders.isdisjoint(names):
                    deciders.update(_VARIABLE.findall(command.source))
        return deciders

    def _guard(self, condition: Script, outcome: Script) -> _Guard:
        reached = commands_in(outcome)
        flags = {name for command in reached for name in _assigned(command)}
        return _Guard(condition, not reached or any(map(self._fails, reached)), flags)


@lru_cache(maxsize=256)  # a script is walked once for each set of arguments that it is given
def failures_of(*texts: str) -> Failures:
    return Failures(tuple(statement for text in texts for statement in parse_shell(text) or ()))


def as_script(statement: Statement, *pipelines: Pipeline) -> Script:
    return (statement._replace(pipelines=pipelines),)


def _stages(script: Script) -> Iterator[Stage]:
    return (stage for statement in script for pipeline in statement.pipelines for stage in pipeline.stages)


def _statements(script: Script, conditions: bool = True) -> Iterator[Statement]:
    for statement in script:
        yield statement
        for stage in _stages((statement,)):
            bodies = bodies_of(stage)
            if not conditions and isinstance(stage, If | While):
                bodies = bodies[1:]  # the first is the condition
            for body in bodies:
                yield from _statements(body, conditions)


def _guards(statement: Statement) -> Iterator[tuple[Script, Script]]:
    """Each condition and what hangs on it. A test that stands alone has nothing: it fails the script itself."""
    first, *others = statement.pipelines
    stage = first.stages[-1]
    if others:
        yield as_script(statement, first, *others[:-1]), as_script(statement, others[-1])
    elif isinstance(stage, Command) and stage.name in TESTERS and not _writes_a_file(stage) and not _assigned(stage):
        yield (statement,), ()
    if isinstance(stage, If) and stage.then:
        yield stage.condition, stage.then + stage.otherwise
    elif isinstance(stage, While) and stage.body:
        yield stage.condition, stage.body


def _assigned(command: Command) -> list[str]:
    if command.name == "let":
        return re.findall(r"(\w+)\s*(?:\+\+|\+?=(?!=))", command.source[:200])
    return [each.name for each in command.assignments] if command.name in ("", *DECLARERS) else []


def _names(command: Command) -> set[str]:
    """The variables that a command reads, and its words, which may name files."""
    is_arithmetic = command.name == "let" or "$((" in command.source
    variables = re.findall(r"\w+", command.source) if is_arithmetic else _VARIABLE.findall(command.source)
    return {*variables, *command.texts[1:], *(text_of(redirect.target) for redirect in command.redirects)}


def _writes_a_file(stage: Command | Group) -> bool:
    return any(each.writes_output and not _NOT_READ_BACK.fullmatch(text_of(each.target)) for each in stage.redirects)
