"""A failed check and the command that mends it. With an edit between the two, it is ordinary work."""

from collections.abc import Iterator

from loopdiscovery.sources.sessions.episode import SignalKind, Signature
from loopdiscovery.sources.sessions.signatures.outputs import errors_in, shows_failed_check
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, command_key, is_check, is_fixer
from loopdiscovery.sources.sessions.signatures.sightings import Sighting
from loopdiscovery.sources.sessions.signatures.steps import Run, Step
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary
from loopdiscovery.tools.catalogue.entry import Activity

_CALLS_AHEAD = 8
_STYLE = (Activity.LINT, Activity.FORMAT)


def find_fixes(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    for index, step in enumerate(steps):
        for check in _failed_checks(step):
            if sighting := _mended(step, check, steps[index + 1 : index + 1 + _CALLS_AHEAD]):
                yield sighting


def _failed_checks(step: Step) -> list[Run]:
    """Where a call of several checks failed, any of them may be the one."""
    if not step.runs or not (step.failed or shows_failed_check(step.call.output)):
        return []
    checks = [run for run in step.runs if is_check(run.command) and run.passed is not True]
    if errors_in(step.call.output):
        return []  # it did not get as far as checking
    return [run for run in checks if run.passed is False] or [
        run for run in checks if activity_of(run.command) in _STYLE
    ]


def _mended(failed: Step, check: Run, following: list[Step]) -> Sighting | None:
    fixer: Run | None = None
    spent, passes = [failed], None
    for step, run in _runs_before_an_edit(following):
        if command_key(run.command) == command_key(check.command) and fixer:
            passes = run.passed
            break
        if fixer is None and is_fixer(run.command):
            fixer = run
            spent.append(step)
    if fixer is None:
        return None
    # An autofix belongs to its linter. Any other command has to show that it helped.
    is_its_autofix = activity_of(check.command) in _STYLE and activity_of(fixer.command) in _STYLE
    if not passes and not is_its_autofix:
        return None
    return Sighting(
        kind=SignalKind.FAILURE_AND_FIX,
        signature=Signature(
            intent="make the check pass",
            scope=check.scope,
            trigger=f"{check.command} fails",
            procedure=fixer.command,
            output="changed files",
            validation=check.command,
        ),
        steps=tuple(spent),
        command=check.command,
        worked_around=passes,
        remedy=fixer.command,
    )


def _runs_before_an_edit(steps: list[Step]) -> Iterator[tuple[Step, Run]]:
    for step in steps:
        if step.edits:
            return
        yield from ((step, run) for run in step.runs)
