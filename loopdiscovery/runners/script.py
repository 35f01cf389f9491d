"""Walks shell text as the shell would, and lists the programs that it would run."""

from fnmatch import fnmatchcase
from itertools import pairwise

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.runners import fate
from loopdiscovery.runners.conditions import combined, truth_of, truth_of_pipeline
from loopdiscovery.runners.failures import TESTERS, Failures
from loopdiscovery.runners.fate import Frame
from loopdiscovery.runners.folders import is_known, located, matching
from loopdiscovery.runners.leaf import Swallow
from loopdiscovery.runners.shell_builtins import run_builtin
from loopdiscovery.runners.steps import Call, Shell
from loopdiscovery.runners.variables import State
from loopdiscovery.syntax.shell import parse_shell
from loopdiscovery.syntax.shell_tree import (
    Case,
    Command,
    For,
    Function,
    Group,
    If,
    Pipeline,
    Redirect,
    Script,
    Stage,
    Statement,
    While,
    substitutions_in,
    text_of,
)

MAX_STATEMENTS = 5000
MAX_CHAINED = 200  # commands joined by `&&`, `||` or `|`
MAX_NESTING = 40
MAX_ROUNDS = 50


class TooLongError(Exception):
    """The script is past a limit."""


def calls_in(shell: Shell, snapshot: Snapshot) -> list[Call] | None:
    """None when the text does not parse, or is past a limit."""
    script = parse_shell(shell.text)
    if script is None:
        return None
    state = State(shell.cwd, shell.path, shell.args, shell.errexit, shell.pipefail)
    state.values = {name: (value,) for name, value in shell.env}
    state.exported = tuple(state.values)
    walk = _Walk(snapshot, script)
    try:
        walk.script(script, Frame(shell.path, shell.line), state)
    except (TooLongError, RecursionError):
        return None
    return walk.calls


class _Walk:
    def __init__(self, snapshot: Snapshot, script: Script) -> None:
        self.calls: list[Call] = []
        self._snapshot = snapshot
        self._failures = Failures(script)
        self._functions: dict[str, tuple[Script, Frame]] = {}
        self._entered: list[str] = []
        self._statements = 0

    def script(self, script: Script, frame: Frame, state: State) -> None:
        for position, statement in enumerate(script, 1):
            chained = sum(len(pipeline.stages) for pipeline in statement.pipelines)
            self._statements += max(chained, 1)
            if self._statements > MAX_STATEMENTS or chained > MAX_CHAINED or len(self._entered) > MAX_NESTING:
                raise TooLongError
            if state.leaving:
                return
            if statement.in_background:
                self._list(statement, fate.in_background(statement, frame, self._failures), state.copy())
            elif position < len(script):
                inner = fate.before(script[position], statement, frame, self._failures, state.errexit)
                self._list(statement, inner, state)
            else:
                self._list(statement, frame, state)

    def _list(self, statement: Statement, frame: Frame, state: State) -> None:
        truth: bool | None = None
        is_guarded = False
        for position, pipeline in enumerate(statement.pipelines):
            if state.leaving or (pipeline.joiner and truth is (pipeline.joiner == "||")):
                continue
            inner = fate.in_list(statement, position, frame, self._failures)
            own_truth = truth_of_pipeline(pipeline, state) if len(statement.pipelines) > 1 else None
            if truth is None and (is_guarded or pipeline.joiner == "||"):
                branch = state.copy()
                self._pipeline(pipeline, statement, inner.conditional(), branch)
                state.merge([branch, state.copy()])
            else:
                self._pipeline(pipeline, statement, inner, state)
            truth = combined(truth, pipeline.joiner, own_truth)
            last = pipeline.stages[-1]
            is_guarded |= isinstance(last, Command) and last.name in (*TESTERS, "command", "which", "type")

    def _pipeline(self, pipeline: Pipeline, statement: Statement, frame: Frame, state: State) -> None:
        start, on_failure = len(self.calls), frame.on_failure(state.errexit)
        *feeders, last = pipeline.stages
        if feeders and _downloads_an_installer(pipeline):
            self._stage(feeders[0], statement, frame, state)
            return
        if feeders:
            lost = None if state.pipefail else fate.in_pipe(pipeline, statement, frame, self._failures)
            for stage in feeders:
                self._stage(stage, statement, frame.subshell(lost or on_failure), state.copy())
            if fate.feeds_a_test(pipeline):
                self._output_decides(start, on_failure)
        self._stage(
            last, statement, frame.subshell(on_failure) if feeders else frame, state.copy() if feeders else state
        )
        if self.calls[start:] and any(self._failures.decides(name) for name in self._reports(pipeline, state)):
            self._output_decides(start, frame.on_exit)

    def _reports(self, pipeline: Pipeline, state: State) -> list[str]:
        """The scratch files that a pipeline may leave its result in."""
        names = []
        for command in (stage for stage in pipeline.stages if isinstance(stage, Command)):
            names += [text_of(redirect.target) for redirect in command.redirects if redirect.writes_output]
            texts = command.texts
            names += [b for a, b in pairwise(texts) if texts[0] == "tee" or a.startswith("--out")]
        return [name for name in names if not name.startswith(("/dev/", "-"))]

    def _output_decides(self, start: int, swallowed: Swallow | None) -> None:
        self.calls[start:] = [
            call._replace(marks=call.marks._replace(is_tested=True, swallowed=swallowed)) for call in self.calls[start:]
        ]

    def _stage(self, stage: Stage, statement: Statement, frame: Frame, state: State) -> None:
        self._substitutions(stage, statement, frame, state)
        match stage:
            case Command():
                self._command(stage, frame, state)
            case Group(is_subshell=True):
                inner = frame.subshell(frame.on_failure(state.errexit))
                self.script(stage.body, _redirected(inner, stage.redirects, state), state.copy())
            case Group():
                self.script(stage.body, _redirected(frame, stage.redirects, state), state)
            case If():
                truth = truth_of(stage.condition, state)
                self.script(stage.condition, fate.in_condition(stage, statement, frame, self._failures), state)
                bodies = [stage.then, stage.otherwise]
                self._either(bodies if truth is None else [bodies[not truth]], frame, state)
            case Case():
                self._either(_arms(stage, state), frame, state)
            case For():
                self._for(stage, statement, frame, state)
            case While():
                self._while(stage, frame, state)
            case Function():
                self._functions[stage.name] = (stage.body, frame)

    def _substitutions(self, stage: Stage, statement: Statement, frame: Frame, state: State) -> None:
        command = stage if isinstance(stage, Command) else Command("", 0, (("for",),))
        for substitution in substitutions_in(stage):
            if state.output_of(substitution) is not None:
                continue
            start, on_failure = len(self.calls), frame.on_failure(state.errexit)
            lost = Swallow(frame.hop(statement), "`$(...)`, which keeps only its output")
            inner = frame.subshell(lost if command.words else on_failure)
            self.script(substitution.body, inner._replace(marks=inner.marks._replace(writes=())), state.copy())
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
        words = state.fields(loop.values)
        values = [
            each for word in words for each in ("*" in word and matching(self._snapshot, state.cwd, word)) or [word]
        ]
        if (
            not loop.variable
            or len(values) > MAX_ROUNDS
            or not all(is_known(each) and "*" not in each for each in values)
        ):
            self._some_rounds(loop.body, frame, state, loop.variable)
            return
        is_steered = self._failures.steers(loop.body)
        earlier = frame if is_steered else frame.losing(statement, "a loop that keeps only its last status")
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
        self.script(loop.condition, frame._replace(on_status=frame.on_exit, ignores_errexit=True), state)
        self._some_rounds(loop.body, frame, state)

    def _some_rounds(self, body: Script, frame: Frame, state: State, variable: str = "") -> None:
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
        frame = _redirected(frame, command.redirects, state)
        if name in self._functions and name not in self._entered:
            body, home = self._functions[name]
            self._enter(name, body, home, command, frame, state, words[1:])
            return
        if name in ("source", ".") and words[1:] and self._source(command, frame, state, words):
            return
        if run_builtin(command, words, state) and not _matters(words, frame):
            return
        swallowed = frame.on_exit if name in ("exit", "exec") else frame.on_failure(state.errexit)
        marks = frame.marks._replace(hops=(*frame.marks.hops, frame.hop(command)), swallowed=swallowed)
        env = dict(state.env) | {each.name: state.joined(each.values) for each in command.assignments}
        self.calls.append(Call(words, state.cwd, tuple(env.items()), marks))
        if name == "exec":
            state.leaving = "exit"

    def _source(self, command: Command, frame: Frame, state: State, words: tuple[str, ...]) -> bool:
        path = located(state.cwd, words[1])
        text = self._snapshot.text(path) if path else None
        script = parse_shell(text) if text is not None else None
        if path is None or script is None:
            return False
        if path not in self._entered:
            self._failures = Failures(self._failures.script + script)
            caller, state.script = state.script, path
            self._enter(path, script, Frame(path, 1), command, frame, state, words[2:] or state.args)
            state.script = caller
        return True

    def _enter(
        self,
        name: str,
        body: Script,
        home: Frame,
        call: Command,
        frame: Frame,
        state: State,
        args: tuple[str, ...] | None,
    ) -> None:
        """Runs a function or a sourced file, whose lines count from `home`."""
        on_failure = frame.on_failure(state.errexit)
        marks = frame.marks._replace(hops=(*frame.marks.hops, frame.hop(call)))
        inner = frame._replace(path=home.path, line=home.line, on_status=on_failure, on_return=on_failure, marks=marks)
        outer_args, state.args = state.args, args
        self._entered.append(name)
        self.script(body, inner, state)
        self._entered.pop()
        state.args = outer_args
        if state.leaving == "return":
            state.leaving = ""


def _matters(builtin: tuple[str, ...], frame: Frame) -> bool:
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


def _arms(case: Case, state: State) -> list[Script]:
    subject = state.joined((case.subject,))
    if not is_known(subject):
        return [*(body for _, body in case.arms), ()]
    matches = (
        body for patterns, body in case.arms if any(fnmatchcase(subject, state.joined((each,))) for each in patterns)
    )
    return [next(matches, ())]


def _redirected(frame: Frame, redirects: tuple[Redirect, ...], state: State) -> Frame:
    paths = [located(state.cwd, state.joined((each.target,))) for each in redirects if each.writes_output]
    return frame._replace(marks=frame.marks._replace(writes=tuple(filter(None, paths)))) if paths else frame
