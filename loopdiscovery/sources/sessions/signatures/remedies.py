"""How the agent got past a failure, from the few calls after it."""

from typing import NamedTuple

from loopdiscovery.sources.sessions.episode import REPOSITORY, Cause
from loopdiscovery.sources.sessions.signatures.invocations import Invocation
from loopdiscovery.sources.sessions.signatures.outputs import SeenError, errors_in
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, command_key, is_routine_step
from loopdiscovery.sources.sessions.signatures.steps import Run, Step
from loopdiscovery.tools.catalogue.entry import Activity

CALLS_AHEAD = 12
_LONGEST_DETOUR = 6
PREPARES = (Activity.INSTALL, Activity.LOCK, Activity.BUILD, Activity.GENERATE)
_VAGUE = (Activity.UNKNOWN, Activity.PLUMBING, Activity.SHIP)
_CURED_BY_PREPARING = (Cause.MISSING_MODULE, Cause.MISSING_PROGRAM, Cause.NOT_SET_UP, Cause.MISSING_PATH)
_CURED_BY_ANOTHER_NAME = (Cause.MISSING_PROGRAM, Cause.MISSING_SCRIPT, Cause.BAD_SUBCOMMAND, Cause.NOT_SET_UP)


class Remedy(NamedTuple):
    worked: bool | None
    command: str = ""  # empty when what changed is not in the template, such as an argument
    took_an_edit: bool = False


class WayOut(NamedTuple):
    """A signal's `remedy`, taken apart: `make`, `make build first`, `make in the root` or `make without -j`."""

    command: str
    comes_first: bool
    folder: str
    without: str = ""

    @classmethod
    def read(cls, remedy: str) -> "WayOut":
        kept, _, without = remedy.partition(" without ")
        command, _, folder = kept.removesuffix(" first").partition(" in ")
        return cls(command, remedy.endswith(" first"), folder, without)

    @property
    def replaces_the_command(self) -> bool:
        return bool(self.command) and not self.comes_first and not self.folder and not self.without

    @property
    def is_full_path(self) -> bool:
        """The same program, from a folder that is not on PATH."""
        return self.command.startswith("/") and " " not in self.command


def remedy_for(failed: Step, culprit: Invocation, seen: SeenError, steps: list[Step], start: int) -> Remedy:
    scope = next((run.scope for run in failed.runs if run.invocation is culprit), REPOSITORY)
    prepared, has_edited = "", False
    for step in steps[start : start + CALLS_AHEAD]:
        has_edited = has_edited or step.edits
        if not step.ran or any(
            (each.error, each.name) == (seen.error, seen.name) for each in errors_in(step.call.output)
        ):
            continue
        if (program := _renamed_program(step, seen)) is not None:
            return Remedy(True, program)
        for run in step.runs:
            if _is_second_try(run, culprit, seen.error.cause):
                return Remedy(True, difference(run, culprit, scope) or prepared, has_edited and not prepared)
            if run.passed and seen.error.cause in _CURED_BY_PREPARING and activity_of(run.command) in PREPARES:
                prepared = f"{run.command} first"
    return Remedy(False if culprit.command else None, took_an_edit=has_edited)


def detour(steps: list[Step], index: int) -> tuple[Step, ...]:
    """A failed call, and those after it until its work is tried again. An edit shows that the agent moved on."""
    failed = steps[index]
    work = {_work_of(each) for each in failed.invocations if is_routine_step(each.command)}
    work = work or {_work_of(each) for each in failed.invocations if each.command}
    for ahead, step in enumerate(steps[index + 1 : index + 1 + _LONGEST_DETOUR] if work else (), 1):
        if any(_work_of(each) in work for each in step.invocations if each.command):
            return tuple(steps[index : index + ahead])
        if step.edits:
            break
    return (failed,)


def _work_of(invocation: Invocation) -> str:
    return command_key(invocation.command).partition(" -")[0]


def _renamed_program(step: Step, seen: SeenError) -> str | None:
    """`python3` for `python`, or `gtimeout` for `timeout`. Templates spell these alike."""
    twins = (f"{seen.name}3", f"g{seen.name}")
    if seen.error.cause is not Cause.MISSING_PROGRAM or seen.name not in ("python", "pip", "timeout", "sed", "make"):
        return None
    return next((each.words[0] for each in step.invocations if each.words[0] in twins), None)


def _is_second_try(run: Run, culprit: Invocation, cause: Cause) -> bool:
    """The same command, or the same work under another name, that got further than the error."""
    if not is_routine_step(culprit.command):
        return run.command == culprit.command
    if command_key(run.command) == command_key(culprit.command):
        return True
    activity = activity_of(culprit.command)
    return cause in _CURED_BY_ANOTHER_NAME and activity not in _VAGUE and activity_of(run.command) is activity


def difference(run: Run, culprit: Invocation, scope: str) -> str:
    added = [prefix for prefix in run.invocation.prefixes if prefix not in culprit.prefixes]
    if not is_routine_step(culprit.command) and run.invocation.shown == culprit.shown:
        return ""
    if added or run.invocation.shown != culprit.shown:
        return _with_prefixes(added, run.invocation.shown)
    if run.scope != scope:
        return f"{run.command} in {'the root' if run.scope == REPOSITORY else run.scope + '/'}"
    return ""


def _with_prefixes(prefixes: list[str], command: str) -> str:
    before = [prefix if prefix.endswith("=…") else f"{prefix} &&" for prefix in prefixes if not prefix.startswith("-")]
    return " ".join([*before, command, *(prefix for prefix in prefixes if prefix.startswith("-"))])
