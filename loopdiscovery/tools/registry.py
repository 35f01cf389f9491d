"""The task runners that are followed. Adding one is a module and a line here."""

from loopdiscovery.tools import cargo, composer, deno, just, mise, taskfile
from loopdiscovery.tools.hooks import lefthook, lint_staged, pre_commit
from loopdiscovery.tools.make import runner as make
from loopdiscovery.tools.node import bun, combiners, npm, nx, pnpm, tsc, turbo, yarn
from loopdiscovery.tools.python import hatch, pdm, poe, poetry_exec, ruff, tox
from loopdiscovery.tools.steps import Runner, TaskRunner

TASK_RUNNERS: tuple[TaskRunner, ...] = (
    make,
    just,
    taskfile,
    mise,
    npm,
    pnpm,
    yarn,
    bun,
    nx,
    deno,
    tox,
    poe,
    hatch,
    pdm,
    poetry_exec,
    composer,
    cargo,
)
_OTHER_RUNNERS: tuple[Runner, ...] = (turbo, combiners, pre_commit, lefthook, lint_staged, ruff, tsc)

_BY_PROGRAM = {program: runner for runner in (*TASK_RUNNERS, *_OTHER_RUNNERS) for program in runner.PROGRAMS}


def runner_for(program: str) -> Runner | None:
    return _BY_PROGRAM.get(program)
