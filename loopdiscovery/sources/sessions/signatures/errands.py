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
ERRANDS = {errand.name: errand for errand in (REVIEW_THREADS, FAILED_LOGS, WORKTREE)}

_CALLS_THAT_DIG = 3


def find_errands(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    found = list(_errands(steps))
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
