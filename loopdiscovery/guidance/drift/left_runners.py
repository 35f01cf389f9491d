"""`contradiction`: a Rule tells agents to use a task runner or a Python project manager that the project has left."""

from collections.abc import Iterator

from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import task_claim
from loopdiscovery.guidance.claims.terms import RUNNER_FILES
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import is_within
from loopdiscovery.tools.folders import files_named, nearest_file

# Any of these files shows that the program is still in use. Those after the Makefiles write one.
_TASK_RUNNERS = {
    "make": f"{RUNNER_FILES['make']} CMakeLists.txt configure configure.ac Makefile.am Makefile.in Makefile.PL",
    "just": RUNNER_FILES["just"],
    "task": f"{RUNNER_FILES['task']} Taskfile.dist.yml Taskfile.dist.yaml",
}
_PYTHON_MANAGERS = {"poetry": "poetry.lock poetry.toml", "pipenv": "Pipfile", "pdm": "pdm.lock"}
_USES_THE_PROJECT = ("run", "install", "add", "sync", "lock", "shell")


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.rules:
        for passage in passages:
            program, _, rest = passage.text.partition(" ")
            files = _TASK_RUNNERS.get(program) or _PYTHON_MANAGERS.get(program)
            if not files or not rest or passage.form not in (Form.CODE, Form.SHELL):
                continue
            if not files_named(guides.snapshot, files.split()):
                judge = _task_runner if program in _TASK_RUNNERS else _python_manager
                drift = judge(guides, page, passage, program, rest)
                if drift and guides.holds(task_claim(page.path, passage)):
                    yield drift


def _task_runner(guides: Guides, page: Page, passage: Passage, program: str, rest: str) -> Drift | None:
    """Another runner has the task, or history shows that this one's file was deleted."""
    name, *args = rest.split()
    same = (task for (_, each), tasks in guides.tasks.items() if each == name for task in tasks)
    heirs = [task for task in same if is_within(page.scope, task.cwd)]
    file = _TASK_RUNNERS[program].split()[0]
    if not heirs and not (guides.removals and guides.removals.change_of(file)):
        return None
    message = Reason("drift.left-runner", command=passage.text, file=file)
    return _drift(page, passage, program, message, heirs[0].command if len(heirs) == 1 and not args else "")


def _python_manager(guides: Guides, page: Page, passage: Passage, program: str, rest: str) -> Drift | None:
    lock = nearest_file(guides.snapshot, page.scope, ["uv.lock"])
    manifest = nearest_file(guides.snapshot, page.scope, ["pyproject.toml"])
    if not (lock and manifest) or f"[tool.{program}" in (guides.snapshot.text(manifest) or ""):
        return None
    if rest.split()[0] not in _USES_THE_PROJECT:
        return None
    meant = f"uv {rest}" if rest.startswith("run ") else "uv sync" if rest == "install" else ""
    message = Reason("drift.other-package-manager", command=passage.text, manager=program, lock=lock)
    return _drift(page, passage, program, message, meant)


def _drift(page: Page, passage: Passage, program: str, message: Reason, meant: str) -> Drift:
    return Drift(
        finding=new_finding(FindingRule.CONTRADICTION, page.path, passage.line, passage.text, message, meant),
        exposure=page.exposure,
        cause=f"runner {program}",
        fails_when_obeyed=True,
        is_certain=bool(meant),
    )
