"""Procedures that show in a command's arguments, which a template drops: agents write them out anew in each task."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.guidance.claims.asked_commands import installs
from loopdiscovery.sources.sessions.episode import ANY_TASK, SignalKind, Signature
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.sources.sessions.signatures.remedies import CALLS_AHEAD, PREPARES
from loopdiscovery.sources.sessions.signatures.sightings import Sighting
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary


class Errand(NamedTuple):
    name: str  # of the script that would do it. Loop ids hash it
    pattern: str  # for a command's words, and for a guide or script that already has them


REVIEW_THREADS = Errand("review-threads", r"reviewThreads|pulls/\S{1,30}/(?:comments|reviews)\b(?!/)")
FAILED_LOGS = Errand("failed-ci-logs", r"run view\b.{0,120} --log\b|actions/(?:jobs|runs)/\S{1,30}/logs")
WORKTREE = Errand("new-worktree", r"\bworktree add\b")
WAIT_FOR_CI = Errand("wait-for-ci", r"\bgh run watch\b|\bpr checks\b.{0,60} --watch\b")
ERRANDS = {errand.name: errand for errand in (REVIEW_THREADS, FAILED_LOGS, WORKTREE, WAIT_FOR_CI)}

_CALLS_THAT_DIG = 3


def find_errands(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    found = [*_errands(steps), *_waits_for_ci(steps)]
    for_logs = [one for one in found if one.signature.procedure == FAILED_LOGS.name]
    # `gh run view --log-failed` is one command already. It is a procedure where that was not enough.
    has_dug = len(for_logs) >= _CALLS_THAT_DIG or any(one.command == "gh api" for one in for_logs)
    return (one for one in found if has_dug or one.signature.procedure != FAILED_LOGS.name)


def _errands(steps: list[Step]) -> Iterator[Sighting]:
    for index, step in enumerate(steps):
        for run in step.runs:
            program = run.invocation.program
            if program not in ("gh", "git"):
                continue
            text = " ".join(run.invocation.words)
            if program == "gh":
                asked = (each for each in (REVIEW_THREADS, FAILED_LOGS) if re.search(each.pattern, text))
                yield from (_sighting(errand, step, run.command) for errand in asked)
            elif run.command == "git worktree" and re.search(WORKTREE.pattern, text):
                yield from _worktree_set_up(step, steps[index : index + CALLS_AHEAD])


def _waits_for_ci(steps: list[Step]) -> Iterator[Sighting]:
    """A look at the runs is one command. It is a procedure where it follows a sleep, or finds a run to watch."""
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        sleeps = any(each.program == "sleep" for each in step.invocations)
        watching = next((one for one in (step, following) if one and _runs(one, "gh run watch")), None)
        if watching and _runs(step, "gh run list"):
            yield from (_sighting(WAIT_FOR_CI, step, "gh run list"), _sighting(WAIT_FOR_CI, watching, "gh run watch"))
        elif sleeps:
            yield from (_sighting(WAIT_FOR_CI, step, one) for one in ("gh run list", "gh run view") if _runs(step, one))


def _runs(step: Step, command: str) -> bool:
    return any(run.command == command for run in step.runs)


def _worktree_set_up(added: Step, following: list[Step]) -> Iterator[Sighting]:
    """Adding a worktree is one command. It is a procedure where more has to follow."""
    set_up = [(step, run.command) for step in following for run in step.runs if activity_of(run.command) in PREPARES]
    if any(installs(command) for _, command in set_up):
        yield from (_sighting(WORKTREE, step, command) for step, command in [(added, "git worktree add"), *set_up])


def _sighting(errand: Errand, step: Step, command: str) -> Sighting:
    signature = Signature(
        intent=errand.name.replace("-", " "),
        trigger=ANY_TASK,
        procedure=errand.name,
        output="command results",
        validation="their exit status",
    )
    return Sighting(kind=SignalKind.PROCEDURE, signature=signature, steps=(step,), command=command)
