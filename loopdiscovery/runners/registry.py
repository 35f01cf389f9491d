"""The task runners that are followed. Adding one is a module and a line here."""

from loopdiscovery.runners.make import runner as make
from loopdiscovery.runners.node import bun, npm, pnpm, yarn
from loopdiscovery.runners.steps import Runner

RUNNERS: tuple[Runner, ...] = (
    make,
    npm,
    pnpm,
    yarn,
    bun,
)

_BY_PROGRAM = {program: runner for runner in RUNNERS for program in runner.PROGRAMS}


def runner_for(program: str) -> Runner | None:
    return _BY_PROGRAM.get(program)
