"""Where a failing status goes at each place in a script, by the shell's own rules."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from loopdiscovery.model.places import Hop
from loopdiscovery.syntax.shell_tree import Command, If, Pipeline, Script, Statement, commands_in
from loopdiscovery.tools.command import LostBy, Swallow
from loopdiscovery.tools.folders import ROOT
from loopdiscovery.tools.shell.failure_handling import PASS_THROUGHS, TESTERS, Failures, as_script
from loopdiscovery.tools.steps import Marks

MAX_HOP_LENGTH = 300


class Frame(Struct, frozen=True):
    """What surrounds a command. Each Swallow is None where the failure may reach the caller."""

    path: str
    line: int
    on_status: Swallow | None = None  # when it only returns a failing status
    on_return: Swallow | None = None  # when it leaves the function
    on_exit: Swallow | None = None  # when it ends this shell or subshell
    ignores_errexit: bool = False
    marks: Marks = Marks()
    reached_by: str = ""  # `||` within what handles a failure, or else `&&` when it hangs on a command's success

    def hop(self, source: Command | Statement) -> Hop:
        return Hop(self.path, self.line + source.line, _on_one_line(source.source))

    def on_failure(self, errexit: bool) -> Swallow | None:
        return self.on_exit if errexit and not self.ignores_errexit else self.on_status

    def losing(self, statement: Statement, kind: LostBy, word: str = "") -> "Frame":
        return replace(self, on_status=Swallow(self.hop(statement), kind, word))

    def subshell(self, lost: Swallow | None) -> "Frame":
        return replace(self, on_status=lost, on_return=lost, on_exit=lost)

    def conditional(self) -> "Frame":
        return replace(self, marks=replace(self.marks, is_conditional=True))

    def tested(self, is_tested: bool = True) -> "Frame":
        return replace(self, marks=replace(self.marks, is_tested=True)) if is_tested else self


@lru_cache(maxsize=4096)
def _on_one_line(source: str) -> str:
    text = " ".join(source[: 4 * MAX_HOP_LENGTH].replace("\\\n", " ").split())
    return text.replace(f"{ROOT}/", "").replace(ROOT, ".")[:MAX_HOP_LENGTH]


def before(following: Statement, statement: Statement, frame: Frame, failures: Failures, errexit: bool) -> Frame:
    """For a statement that is not the last of its list."""
    if not failures.ignores_status(following):
        return replace(frame, on_status=frame.on_exit).tested(not errexit and failures.fails((following,)))
    if following.command and following.command.texts == ("exit", "0"):
        return frame.losing(statement, LostBy.LATER_EXIT)
    if not errexit:
        return frame.losing(statement, LostBy.NO_ERREXIT)
    if frame.ignores_errexit:
        return frame.losing(statement, LostBy.ERREXIT_SUSPENDED)
    return frame.losing(statement, LostBy.NOT_LAST, "!" if statement.pipelines[-1].is_negated else "&&")


def in_background(statement: Statement, frame: Frame, failures: Failures) -> Frame:
    if failures.mentions(r"^wait\s+\S"):
        return frame.subshell(frame.on_exit)
    return frame.subshell(Swallow(frame.hop(statement), LostBy.BACKGROUND))


def in_list(statement: Statement, position: int, frame: Frame, failures: Failures) -> Frame:
    """For one pipeline of `a && b || c`."""
    pipeline, *later = statement.pipelines[position:]
    if position and frame.reached_by != "||":
        is_a_handler = any(each.joiner == "||" for each in statement.pipelines[: position + 1])
        is_asked = any(each.name not in ("echo", "printf") for each in statement.pipelines[0].commands)
        frame = replace(frame, reached_by="||" if is_a_handler else "&&" if is_asked else frame.reached_by)
    if not later and not pipeline.is_negated:
        return frame
    frame = replace(frame, ignores_errexit=True).tested(pipeline.is_negated)
    split = next((at for at, each in enumerate(later) if each.joiner == "||"), len(later))
    on_success, handler = as_script(statement, *later[:split]), as_script(statement, *later[split:])
    if failures.steers(on_success):
        return replace(frame, on_status=frame.on_exit).tested(failures.fails(on_success + handler))
    if not later[split:]:
        return frame
    if failures.is_harmless(handler):
        return frame.losing(statement, LostBy.FALLBACK, _summary(later[split]))
    names = {command.name for command in commands_in(handler)}
    lost = frame.on_return if "return" in names and "exit" not in names else frame.on_exit
    return replace(frame, on_status=lost)


def on_exit(command: Command, frame: Frame) -> Swallow | None:
    """Only a subshell can lose it. `(check || exit 1) || echo warning` catches a failure on purpose."""
    lost = frame.on_exit
    if lost and lost.kind is LostBy.FALLBACK and frame.reached_by == "&&":
        return Swallow(frame.hop(command), LostBy.SUBSHELL_ELSE, lost.word)
    if lost and lost.kind in (LostBy.NO_ERREXIT, LostBy.LOOP, LostBy.PIPE) and frame.reached_by:
        return Swallow(frame.hop(command), LostBy.SUBSHELL)
    return lost


def in_condition(branching: If, statement: Statement, frame: Frame, failures: Failures) -> Frame:
    frame = replace(frame, on_status=frame.on_exit, ignores_errexit=True)
    on_success, on_failure = branching.then, branching.otherwise
    if branching.condition and branching.condition[-1].pipelines[-1].is_negated:
        on_success, on_failure = on_failure, on_success
    if failures.fails(on_success + on_failure):
        return frame.tested()
    if failures.is_harmless(on_failure) and not failures.steers(on_success):
        return frame.losing(statement, LostBy.HARMLESS_IF)
    return frame


def feeds_a_test(pipeline: Pipeline) -> bool:
    """Whether the pipeline's last stage fails on what it reads, as in `gofmt -l . | (! grep .)`."""
    last: Script = (Statement("", 0, (Pipeline(pipeline.stages[-1:]),)),)
    return any(
        (command.name in TESTERS and "-v" not in command.texts) or (command.name == "awk" and "exit" in command.source)
        for command in commands_in(last)
    )


def in_pipe(pipeline: Pipeline, statement: Statement, frame: Frame, failures: Failures) -> Swallow | None:
    """What loses the status of a stage before the last, when `pipefail` is off."""
    readers = [stage for stage in pipeline.stages[1:] if isinstance(stage, Command)]
    if len(readers) < len(pipeline.stages) - 1 or readers[-1].name not in PASS_THROUGHS:
        return None
    if "$?" in statement.source or failures.mentions(r"PIPESTATUS|pipestatus"):
        return None
    return Swallow(frame.hop(statement), LostBy.PIPE, readers[-1].name)


def _summary(pipeline: Pipeline) -> str:
    stage = pipeline.stages[0]
    if not isinstance(stage, Command):
        return "{ ... }"
    return stage.name if len(stage.source) > 20 and stage.name else stage.source[:40]
