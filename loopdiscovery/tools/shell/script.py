"""Walks shell text as the shell would, and lists the programs that it would run."""

from typing import NamedTuple

from msgspec.structs import replace

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.shell import parse_shell
from loopdiscovery.syntax.shell_tree import (
    Case,
    Command,
    For,
    Function,
    Group,
    If,
    Pipeline,
    Script,
    Stage,
    Statement,
    While,
    substitutions_in,
)
from loopdiscovery.tools.command import LostBy, Swallow
from loopdiscovery.tools.folders import located
from loopdiscovery.tools.shell import failure_flow
from loopdiscovery.tools.shell.branches import (
    MAX_ROUNDS,
    arms_of_case,
    arms_of_if,
    combined,
    rounds_of_for,
    truth_of,
    truth_of_pipeline,
)
from loopdiscovery.tools.shell.builtin_commands import run_builtin
from loopdiscovery.tools.shell.failure_flow import Frame
from loopdiscovery.tools.shell.failure_handling import TESTERS, failures_of
from loopdiscovery.tools.shell.redirects import captured, redirected, scratch_files, with_output_tested
from loopdiscovery.tools.shell.variables import State
from loopdiscovery.tools.steps import Call, Shell

MAX_STATEMENTS = 5000
MAX_CHAINED = 200  # commands joined by `&&`, `||` or `|`
MAX_NESTING = 40

_GUARDS = (*TESTERS, "command", "which", "type")  # what follows one of them and `&&` may not run
_COMPOUND = Command("", 0, (("for",),))


class _Routine(NamedTuple):
    """A function or a sourced file."""

    name: str
    body: Script
    path: str
    line: int  # from which the lines of its body count


class _TooLongError(Exception):
    """The script is past a limit."""


def calls_in(shell: Shell, snapshot: Snapshot) -> list[Call] | None:
    """None when the text does not parse, or is past a limit."""
    script = parse_shell(shell.text)
    if script is None:
        return None
    state = State(shell.cwd, shell.path, shell.args, shell.errexit, shell.pipefail)
    state.values = {name: (value,) for name, value in shell.env}
    state.exported = tuple(state.values)
    walk = _Walk(snapshot, shell.text)
    try:
        walk.script(script, Frame(shell.path, shell.line), state)
    except (_TooLongError, RecursionError):
        return None
    return walk.calls


class _Walk:
    """One method for each construct. `Frame` passes down where a failure goes; `State` is changed in place."""

    def __init__(self, snapshot: Snapshot, text: str) -> None:
        self.calls: list[Call] = []
        self._snapshot = snapshot
        self._texts = [text]  # the script's, and those of the files that it has sourced
        self._failures = failures_of(text)
        self._functions: dict[str, _Routine] = {}
        self._entered: list[str] = []
        self._statements = 0

    def script(self, script: Script, frame: Frame, state: State) -> None:
        for position, statement in enumerate(script, 1):
            chained = sum(len(pipeline.stages) for pipeline in statement.pipelines)
            self._statements += max(chained, 1)
            if self._statements > MAX_STATEMENTS or chained > MAX_CHAINED or len(self._entered) > MAX_NESTING:
                raise _TooLongError
            if state.leaving:
                return
            if statement.in_background:
                self._and_or_list(statement, failure_flow.in_background(statement, frame, self._failures), state.copy())
            elif position < len(script):
                inner = failure_flow.before(script[position], statement, frame, self._failures, state.errexit)
                self._and_or_list(statement, inner, state)
            else:
                self._and_or_list(statement, frame, state)

    def _and_or_list(self, statement: Statement, frame: Frame, state: State) -> None:
        truth: bool | None = None
        is_guarded = False
        for position, pipeline in enumerate(statement.pipelines):
            is_cut_short = (pipeline.joiner, truth) in (("&&", False), ("||", True))
            if state.leaving or is_cut_short:
                continue
            inner = failure_flow.in_list(statement, position, frame, self._failures)
            own_truth = truth_of_pipeline(pipeline, state) if len(statement.pipelines) > 1 else None
            if truth is None and (is_guarded or pipeline.joiner == "||"):
                branch = state.copy()
                self._pipeline(pipeline, statement, inner.conditional(), branch)
                state.merge([branch, state.copy()])
            else:
                self._pipeline(pipeline, statement, inner, state)
            truth = combined(truth, pipeline.joiner, own_truth)
            last = pipeline.stages[-1]
            is_guarded |= isinstance(last, Command) and last.name in _GUARDS

    def _pipeline(self, pipeline: Pipeline, statement: Statement, frame: Frame, state: State) -> None:
        start, on_failure = len(self.calls), frame.on_failure(state.errexit)
        *feeders, last = pipeline.stages
        if not feeders:
            self._stage(last, statement, frame, state)
        elif _downloads_an_installer(pipeline):
            self._stage(feeders[0], statement, frame, state)
            return
        else:
            lost = None if state.pipefail else failure_flow.in_pipe(pipeline, statement, frame, self._failures)
            for stage in feeders:
                self._stage(stage, statement, frame.subshell(lost or on_failure), state.copy())
            if failure_flow.feeds_a_test(pipeline):
                self._output_decides(start, on_failure)
            self._stage(last, statement, frame.subshell(on_failure), state.copy())
        if len(self.calls) > start and any(map(self._failures.decides, scratch_files(pipeline))):
            self._output_decides(start, frame.on_exit)

    def _output_decides(self, start: int, swallowed: Swallow | None) -> None:
        """The script tests what the calls from `start` on have printed."""
        self.calls[start:] = [with_output_tested(call, swallowed) for call in self.calls[start:]]

    def _stage(self, stage: Stage, statement: Statement, frame: Frame, state: State) -> None:
        self._substitutions(stage, statement, frame, state)
        match stage:
            case Command():
                self._command(stage, frame, state)
            case Group(is_subshell=True):
                inner = frame.subshell(frame.on_failure(state.errexit))
                self.script(stage.body, redirected(inner, stage.redirects, state), state.copy())
            case Group():
                self.script(stage.body, redirected(frame, stage.redirects, state), state)
            case If():
                arms = arms_of_if(stage, state)
                self.script(stage.condition, failure_flow.in_condition(stage, statement, frame, self._failures), state)
                self._either(arms, frame, state)
            case Case():
                self._either(arms_of_case(stage, state), frame, state)
            case For():
                self._for(stage, statement, frame, state)
            case While():
                self._while(stage, frame, state)
            case Function():
                self._functions[stage.name] = _Routine(stage.name, stage.body, frame.path, frame.line)

    def _substitutions(self, stage: Stage, statement: Statement, frame: Frame, state: State) -> None:
        # Only a bare assignment keeps the status of `$(...)`. A compound command loses it, as any program does.
        command = stage if isinstance(stage, Command) else _COMPOUND
        for substitution in substitutions_in(stage):
            if state.output_of(substitution) is not None:
                continue
            start, on_failure = len(self.calls), frame.on_failure(state.errexit)
            lost = Swallow(frame.hop(statement), LostBy.SUBSTITUTION)
            inner = frame.subshell(lost if command.words else on_failure)
            self.script(substitution.body, captured(inner), state.copy())
            if command.name in TESTERS:
                self._output_decides(start, on_failure)
            elif command.name == "exit" or any(self._failures.decides(each.name) for each in command.assignments):
                self._output_decides(start, frame.on_exit)

    def _either(self, bodies: list[Script], frame: Frame, state: State) -> None:
        if len(bodies) == 1:
            self.script(bodies[0], frame, state)
            return
        branches = [state.copy() for _ in bodies]
        for body, branch in zip(bodies, branches, strict=True):
            self.script(body, frame.conditional(), branch)
        state.merge(branches)

    def _for(self, loop: For, statement: Statement, frame: Frame, state: State) -> None:
        values = rounds_of_for(loop, state, self._snapshot)
        if values is None:
            self._some_rounds(loop.body, frame, state, loop.variable)
            return
        is_steered = self._failures.steers(loop.body)
        earlier = frame if is_steered else frame.losing(statement, LostBy.LOOP)
        for position, value in enumerate(values, 1):
            state.values[loop.variable] = (value,)
            if not self._round(loop.body, earlier if position < len(values) else frame, state):
                break

    def _while(self, loop: While, frame: Frame, state: State) -> None:
        # Only a loop over the script's arguments is played out: any other is run once.
        for _ in range(MAX_ROUNDS):
            truth, args = truth_of(loop.condition, state), state.args
            if truth is loop.is_until:
                return
            if truth is None or not args:
                break
            if not self._round(loop.body, frame, state) or state.args == args:
                return
        self.script(loop.condition, replace(frame, on_status=frame.on_exit, ignores_errexit=True), state)
        self._some_rounds(loop.body, frame, state)

    def _some_rounds(self, body: Script, frame: Frame, state: State, variable: str = "") -> None:
        """For a loop that runs an unknown number of times, perhaps never."""
        branch = state.copy()
        branch.values.pop(variable, None)
        self._round(body, frame, branch)
        state.merge([branch, state.copy()])

    def _round(self, body: Script, frame: Frame, state: State) -> bool:
        """Whether the loop goes on."""
        self.script(body, frame, state)
        leaving = state.leaving
        if leaving in ("break", "continue"):
            state.leaving = ""
        return leaving in ("", "continue")

    def _command(self, command: Command, frame: Frame, state: State) -> None:
        words = state.fields(command.words)
        name = words[0] if words else ""
        frame = redirected(frame, command.redirects, state)
        if name in self._functions and name not in self._entered:
            self._enter(self._functions[name], command, frame, state, words[1:])
            return
        if name in ("source", ".") and words[1:] and self._source(command, frame, state, words):
            return
        if run_builtin(command, words, state) and not _is_worth_listing(words, frame):
            return
        swallowed = frame.on_exit if name == "exec" else frame.on_failure(state.errexit)
        swallowed = failure_flow.on_exit(command, frame) if name == "exit" else swallowed
        marks = replace(frame.marks, hops=(*frame.marks.hops, frame.hop(command)), swallowed=swallowed)
        env = dict(state.env) | {each.name: state.joined(each.values) for each in command.assignments}
        self.calls.append(Call(words, state.cwd, tuple(env.items()), marks))
        if name == "exec":
            state.leaving = "exit"

    def _source(self, command: Command, frame: Frame, state: State, words: tuple[str, ...]) -> bool:
        path = located(state.cwd, words[1])
        text = self._snapshot.text(path) if path else None
        script = parse_shell(text) if text is not None else None
        if path is None or text is None or script is None:
            return False
        if path not in self._entered:
            self._texts.append(text)
            self._failures = failures_of(*self._texts)
            caller, state.script = state.script, path
            self._enter(_Routine(path, script, path, 1), command, frame, state, words[2:] or state.args)
            state.script = caller
        return True

    def _enter(
        self, routine: _Routine, call: Command, frame: Frame, state: State, args: tuple[str, ...] | None
    ) -> None:
        on_failure = frame.on_failure(state.errexit)
        marks = replace(frame.marks, hops=(*frame.marks.hops, frame.hop(call)))
        name, body, path, line = routine
        inner = replace(frame, path=path, line=line, on_status=on_failure, on_return=on_failure, marks=marks)
        outer_args, state.args = state.args, args
        self._entered.append(name)
        self.script(body, inner, state)
        self._entered.pop()
        state.args = outer_args
        if state.leaving == "return":
            state.leaving = ""


def _is_worth_listing(builtin: tuple[str, ...], frame: Frame) -> bool:
    """A built-in is listed only when it fails the script or writes a file."""
    match builtin:
        case ("exit", *status):
            return status not in ([], ["0"])
        case ("test", *_):
            return not frame.ignores_errexit
    return builtin[:1] in (("echo",), ("printf",)) and bool(frame.marks.writes)


def _downloads_an_installer(pipeline: Pipeline) -> bool:
    """`curl ... | sh` is set-up, not a place where the repository's checks could hide."""
    names = [stage.name if isinstance(stage, Command) else "" for stage in pipeline.stages]
    return names[0] in ("curl", "wget") and names[-1] in ("sh", "bash", "sudo")
