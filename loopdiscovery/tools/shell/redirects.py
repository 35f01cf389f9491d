"""Where a command's output goes. A script may fail on that output, whatever the command's own status."""

from itertools import pairwise

from msgspec.structs import replace

from loopdiscovery.syntax.shell_tree import Command, Pipeline, Redirect, text_of
from loopdiscovery.tools.command import Swallow
from loopdiscovery.tools.folders import located
from loopdiscovery.tools.shell.failure_flow import Frame
from loopdiscovery.tools.shell.variables import State
from loopdiscovery.tools.steps import Call


def redirected(frame: Frame, redirects: tuple[Redirect, ...], state: State) -> Frame:
    """The frame, marked with the files that the redirects write."""
    paths = [located(state.cwd, state.joined((each.target,))) for each in redirects if each.writes_output]
    return replace(frame, marks=replace(frame.marks, writes=tuple(filter(None, paths)))) if paths else frame


def captured(frame: Frame) -> Frame:
    """Inside `$(...)`, output no longer reaches the files that the command around it writes."""
    return replace(frame, marks=replace(frame.marks, writes=()))


def scratch_files(pipeline: Pipeline) -> list[str]:
    """The files that a pipeline may leave its result in, as written: by `>`, by `tee` or by `--output`."""
    names = []
    for command in (stage for stage in pipeline.stages if isinstance(stage, Command)):
        names += [text_of(redirect.target) for redirect in command.redirects if redirect.writes_output]
        is_tee = command.name == "tee"
        names += [word for previous, word in pairwise(command.texts) if is_tee or previous.startswith("--out")]
    return [name for name in names if not name.startswith(("/dev/", "-"))]


def with_output_tested(call: Call, swallowed: Swallow | None) -> Call:
    """The call's failure now goes where that of the test on its output does."""
    return call._replace(marks=replace(call.marks, is_tested=True, swallowed=swallowed))
