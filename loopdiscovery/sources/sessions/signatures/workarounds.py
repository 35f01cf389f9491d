"""What agents put before a command to make it run on this machine, and what they add to get past a Git hook."""

from collections.abc import Iterator

from loopdiscovery.sources.sessions.episode import ANY_TASK, SignalKind, Signature
from loopdiscovery.sources.sessions.signatures.purposes import is_routine_step
from loopdiscovery.sources.sessions.signatures.sightings import Sighting
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary
from loopdiscovery.sources.sessions.signatures.words import BYPASS_VARIABLES


def is_bypass(prefix: str) -> bool:
    return prefix == "--no-verify" or prefix.partition("=")[0] in BYPASS_VARIABLES


def find_workarounds(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    for step in steps:
        for run in step.runs:
            for prefix in run.invocation.prefixes:
                bypasses = is_bypass(prefix)
                if run.command in ("git commit", "git push") if bypasses else is_routine_step(run.command):
                    yield Sighting(
                        kind=SignalKind.WORKAROUND,
                        signature=Signature(
                            intent="get past a Git hook" if bypasses else "make a command run here",
                            trigger=ANY_TASK,
                            procedure=prefix,
                            output="none",
                            validation="the command runs",
                        ),
                        steps=(step,),
                        subject=prefix.removesuffix("=…"),
                        command=run.command,
                        worked_around=run.passed,
                    )
