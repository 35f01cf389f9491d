"""The CI steps that failed in a pull request and then passed: after a new push, or on the same commit."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Cost
from loopdiscovery.model.scope import parse_moment
from loopdiscovery.model.words import Provenance
from loopdiscovery.sources.sessions.episode import Signal, SignalKind, Signature
from loopdiscovery.stores.pulls import Job, Run
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.syntax.redaction import redact
from loopdiscovery.tools.classifier import Activity
from loopdiscovery.tools.command import Command

_MOST_CAUSES_IN_A_PUSH = 3  # a push that fails more was broken as a whole, and counts once
_WORK = (Activity.TEST, Activity.BUILD)  # that these fail is what CI is for
_WRITERS = (Activity.GENERATE, Activity.FORMAT, Activity.LOCK)


class _Failure(NamedTuple):
    run: Run
    job: Job
    step: str

    @property
    def waited_ms(self) -> int:
        ended = parse_moment(self.job.completed_at or self.run.created_at)
        return max(0, int((ended - parse_moment(self.run.created_at)).total_seconds() * 1000))


class Traced(NamedTuple):
    """A step of a workflow as it is now, with the Commands whose failure it reports."""

    gate: Gate
    step: Step
    commands: tuple[Command, ...]

    @property
    def subject(self) -> str:
        """Its tools, so that a matrix, a second workflow or a new name for the step makes no second loop."""
        return " + ".join(sorted({command.use.key for command in self.commands})) or self.step.name


class FailedSteps:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._trace = cache(self._traced)

    def signals(self, runs: list[Run]) -> Iterator[Signal]:
        found: dict[tuple[SignalKind, str], dict[str, _Failure]] = defaultdict(dict)
        runs = sorted(runs, key=lambda run: parse_moment(run.created_at))
        for failures in self._by_push(runs):
            for subject, failure in failures.items():
                if kind := self._outcome(failure, runs):
                    found[kind, subject][failure.run.head_sha] = failure
        for (kind, subject), by_push in found.items():
            is_flake = kind is SignalKind.FLAKE
            yield Signal(
                kind=kind,
                signature=Signature(
                    intent="make the check pass",
                    trigger="a failed CI step",
                    procedure=subject,
                    output="another run" if is_flake else "another push",
                    validation="the step passes",
                ),
                subject=subject,
                count=len(by_push),
                provenance=Provenance.DERIVED,
                cost=Cost(active_ms=sum(failure.waited_ms for failure in by_push.values())),
            )

    def _by_push(self, runs: list[Run]) -> Iterator[dict[str, _Failure]]:
        pushes: dict[str, list[_Failure]] = defaultdict(list)
        for run in runs:
            for job in run.jobs:
                failed = (step.name for step in job.steps or () if step.conclusion == "failure")
                if job.conclusion == "failure" and (name := next(failed, None)) is not None:
                    pushes[run.head_sha].append(_Failure(run, job, name))
        for failures in pushes.values():
            causes: dict[str, _Failure] = {}
            for failure in sorted(failures, key=lambda one: one.waited_ms):
                traced = self._trace(failure.run.path, failure.job.name, failure.step)
                causes.setdefault(traced.subject if traced else shorten(redact(failure.step), 60), failure)
            yield causes if len(causes) <= _MOST_CAUSES_IN_A_PUSH else dict(islice(causes.items(), 1))

    def _outcome(self, failure: _Failure, runs: list[Run]) -> SignalKind | None:
        later = [run for run in runs[runs.index(failure.run) :] if run.path == failure.run.path]
        passed = next((run for run in later if _passes(run, failure)), None)
        if passed is None:
            return None
        if passed.head_sha == failure.run.head_sha:
            return SignalKind.FLAKE
        traced = self._trace(failure.run.path, failure.job.name, failure.step)
        is_chore = traced and traced.commands and not any(one.activity in _WORK for one in traced.commands)
        return SignalKind.FAILED_STEP if is_chore else None

    def _traced(self, workflow: str, job: str, name: str) -> Traced | None:
        steps = [one for one in self._steps_in.get(workflow.partition("@")[0], ()) if _is_named(one.step, name)]
        return next((one for one in steps if one.gate.name.lower() in job.lower()), steps[0] if steps else None)

    @cached_property
    def _steps_in(self) -> dict[str, list[Traced]]:
        """By workflow, with those of the workflows that it calls."""
        steps = defaultdict(list)
        for one in traced_steps(self._survey):
            for path in {one.gate.path, *one.gate.callers}:
                steps[path].append(one)
        return steps


def traced_steps(survey: Survey) -> Iterator[Traced]:
    for gate in survey.gates.gates:
        written: tuple[Command, ...] = ()
        for step in gate.steps if gate.system == "github-actions" else ():
            own = tuple(leaf for leaf in step.leaves if not leaf.activity.is_chore)
            # A step that only compares reports what an earlier one rewrote.
            compares = any(leaf.tool == "git" and {"diff", "status"} & set(leaf.args) for leaf in step.leaves)
            yield Traced(gate, step, own or (written if compares else ()))
            written = tuple(leaf for leaf in own if leaf.activity in _WRITERS) or written


def _is_named(step: Step, shown: str) -> bool:
    """GitHub fills in a name's expressions, and calls a step with no name after its first line or its action."""
    names = [step.name, *(leaf.chain[0].text for leaf in step.leaves[:1] if leaf.chain)]
    for name in filter(None, names):
        first, *rest = re.split(r"\$\{\{.*?\}\}", name)
        if name in (shown, shown.removeprefix("Run ")) or (
            rest and shown.startswith(first) and shown.endswith(rest[-1])
        ):
            return True
    return False


def _passes(run: Run, failure: _Failure) -> bool:
    is_same_run = run is failure.run
    attempts = [
        job
        for job in run.jobs
        if job.name == failure.job.name and (not is_same_run or job.run_attempt > failure.job.run_attempt)
    ]
    if any(step.name == failure.step and step.conclusion == "success" for job in attempts for step in job.steps or ()):
        return True
    # A job that may fail leaves its run green, so a green run says nothing of a job that it lists.
    is_later = not is_same_run or run.run_attempt > failure.job.run_attempt
    return is_later and run.conclusion == "success" and not attempts
