"""A task's calls, each with the commands that it ran and how they ended."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from loopdiscovery.model.loops import Cost, total_cost
from loopdiscovery.sources.sessions.episode import Cause
from loopdiscovery.sources.sessions.session import Call, CallKind, Refuser
from loopdiscovery.sources.sessions.signatures import outputs
from loopdiscovery.sources.sessions.signatures.invocations import Invocation, invocations_in
from loopdiscovery.sources.sessions.signatures.purposes import is_check, is_routine_step
from loopdiscovery.sources.sessions.signatures.skim import only_looks
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary, is_absolute
from loopdiscovery.sources.sessions.task import Task

_LONGEST_RUN_MS = 300_000
_LONGEST_LOOK_MS = 60_000


class Run(Struct, frozen=True, gc=False):
    """One command of a call, with a template."""

    invocation: Invocation
    scope: str
    passed: bool | None

    @property
    def command(self) -> str:
        return self.invocation.command


class Step(Struct, kw_only=True, gc=False):
    number: int  # from 1, over the whole task
    call: Call
    root: str | None  # the folder that its task started in
    active_ms: int | None = None  # until the next call, and so with the thinking that it led to
    invocations: tuple[Invocation, ...] = ()
    runs: tuple[Run, ...] = ()
    git_hook: str = ""  # the one that refused it

    @property
    def failed(self) -> bool:
        return bool(self.call.exit_code) if self.call.exit_code is not None else bool(self.call.failed)

    @property
    def ran(self) -> bool:
        return self.call.refused_by in (None, Refuser.SANDBOX) and not outputs.never_ran(self.call.output)

    @property
    def edits(self) -> bool:
        if self.call.kind is CallKind.EDIT:
            return self.ran and not self.failed
        return self.call.kind is CallKind.SUBAGENT or any(invocation.edits for invocation in self.invocations)


def cost_of(steps: Iterable[Step]) -> Cost:
    distinct = {step.number: step for step in steps}.values()
    return total_cost(
        Cost(tool_calls=int(step.call.kind is not CallKind.HOOK), active_ms=step.active_ms, tokens=step.call.tokens)
        for step in distinct
    )


class StepReader:
    """Remembers what each shell text means in one repository: agents type the same commands again and again."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._invocations = lru_cache(maxsize=8192)(lambda text: tuple(invocations_in(text, vocabulary)))
        self._scope_of = lru_cache(maxsize=1024)(self._package_at)
        self.locate = lru_cache(maxsize=8192)(vocabulary.locate)

    def read(self, task: Task) -> list[Step]:
        steps = [self._step(number, call, task.cwd) for number, call in enumerate(task.calls, 1)]
        prompted = {prompt.next_call for prompt in task.prompts}
        for step in steps:
            is_followed = step.number < len(steps) and step.number not in prompted
            step.active_ms = _active_ms(step, steps[step.number].call if is_followed else None)
        return steps

    def _step(self, number: int, call: Call, root: str | None) -> Step:
        step = Step(number=number, call=call, root=root)
        is_silent = not (call.output or call.complaints or call.refused_by)
        if call.kind is not CallKind.SHELL or (is_silent and only_looks(call.subject)):
            return step
        step.invocations = self._invocations(call.subject)
        if step.ran:
            step.git_hook = _refusing_hook(step)
            named = [invocation for invocation in step.invocations if invocation.command]
            step.runs = tuple(
                Run(each, self._scope_of(each.folder, call.cwd, root), _outcome(step, each, named)) for each in named
            )
        return step

    def _package_at(self, folder: str, cwd: str | None, root: str | None) -> str:
        path = folder if is_absolute(folder) else f"{cwd or root or ''}/{folder}"
        return self.vocabulary.package_of(self.locate(path, root, is_folder=True))


def _active_ms(step: Step, following: Call | None) -> int | None:
    """A host's clock runs on while it waits for a person's approval, so each call counts only up to a limit."""
    call, spent = step.call, step.call.duration_ms
    if following and following.at and call.at and following.at >= call.at and call.kind is not CallKind.HOOK:
        spent = round(1000 * (following.at - call.at))
    if not spent or spent <= _LONGEST_LOOK_MS:
        return spent
    may_be_slow = any(is_routine_step(run.command) for run in step.runs) and not outputs.errors_in(call.output)
    return min(spent, _LONGEST_RUN_MS if may_be_slow or step.git_hook else _LONGEST_LOOK_MS)


def _refusing_hook(step: Step) -> str:
    """A commit or push that fails with a hook runner's words, or with those of a check that the call did not run."""
    commands = {invocation.command for invocation in step.invocations}
    hook = "pre-commit" if "git commit" in commands else "pre-push" if "git push" in commands else ""
    if not hook or not step.call.output:
        return ""
    output = step.call.output
    ran_own_check = any(is_check(command) for command in commands if command)
    if outputs.shows_git_hook(output) or (step.failed and outputs.shows_failed_check(output) and not ran_own_check):
        return next((name for name in ("commit-msg", "pre-push") if name in output), hook)
    return ""


def _outcome(step: Step, invocation: Invocation, named: list[Invocation]) -> bool | None:
    """A call has one status for all its commands, and a pipe or a `;` hides even that. So the output is read too."""
    call = step.call
    if step.git_hook:
        return False if invocation.command in ("git commit", "git push") else None
    errors = outputs.errors_in(call.output) if call.output else []
    is_hidden = invocation.is_piped or invocation is not step.invocations[-1]
    shows_failure = is_hidden and bool(call.output) and is_routine_step(invocation.command)
    if not step.failed and not (shows_failure and (errors or outputs.shows_failed_check(call.output))):
        return None if call.exit_code is None and call.failed is None else True
    if len(step.invocations) > 1 and any(seen.error.cause is Cause.SHELL_SYNTAX for seen in errors):
        return None  # the shell stopped at one of them, and does not say which
    blamed = outputs.failed_scripts(call.output) | {seen.name for seen in errors}
    culprits = [each for each in named if not blamed.isdisjoint(each.words)]
    suspects = culprits or [each for each in named if is_routine_step(each.command)] or named
    return False if {each.command for each in suspects} == {invocation.command} else None
