"""Where a step for tests that never run belongs, and whether they can run there as they are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from loopdiscovery.assets.checks.suites.languages import GO, JAVASCRIPT, PYTHON, RUST
from loopdiscovery.assets.checks.suites.suite import Gap
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.enforcing.gate_runs import Run
from loopdiscovery.guidance.enforcing.held_checks import checks_the_code
from loopdiscovery.guidance.enforcing.scope import passes
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.paths import ancestors, parent
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import is_scanner
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.names import suites_in
from loopdiscovery.tools.node.packages import manager_of, members

_OTHER_LISTS = ("requirements.txt", "setup.py", "Pipfile", "poetry.lock", "uv.lock", "environment.yml")
_NEEDS_A_SERVER = re.compile(rb"DATABASE_URL|REDIS_URL|MONGO\w*_UR[IL]|sqlx::test")


class Home(NamedTuple):
    path: str
    gate: Gate | None = None  # None for a new workflow
    after: int = 0  # the line of the step to follow


def home_of_step(gap: Gap, survey: Survey) -> Home:
    """A job that a change to these files starts, that checks their language, and that is not there to ship."""
    runs = [run for run in survey.enforcer.gate_runs.failing if run.is_ci and _suits(run, gap)]
    gates = {id(run.gate): run.gate for run in runs}
    started = {key for key, gate in gates.items() if passes(gate.filters, gap.files)}

    def unfitness(run: Run) -> tuple[bool, ...]:
        is_nearest = gap.run is not None and run.place == gap.run.place
        is_elsewhere = run.leaf.cwd != gap.folder
        is_late = bool(run.gate.events) and "pull_request" not in run.gate.events
        activity = run.check.activity
        return is_late, activity is Activity.BUILD, is_elsewhere, not is_nearest, activity is not Activity.TEST

    if best := min((run for run in runs if id(run.gate) in started), key=unfitness, default=None):
        tests = (run for run in runs if run.gate is best.gate and run.check.activity is Activity.TEST)
        last = best if best.check.activity is Activity.TEST else max(tests, key=lambda run: run.position, default=best)
        return Home(best.gate.path, best.gate, last.place.line)
    if survey.snapshot.is_file(".gitlab-ci.yml"):
        return Home(".gitlab-ci.yml")
    paths = (f".github/workflows/{name}.yml" for name in ("test", "unit-tests", "more-tests"))
    return Home(next((path for path in paths if not survey.snapshot.exists(path)), ".github/workflows/test.yml"))


def _suits(run: Run, gap: Gap) -> bool:
    if not run.gate.on_change or run.ships or not checks_the_code(run):
        return False
    gate, is_testing = run.gate, run.check.activity is Activity.TEST
    if suites_in(f"{gate.path} {gate.name}") and not gap.needs_set_up:  # the slowest, and set up for other work
        return False
    if not is_testing and (
        (gate.events and "pull_request" not in gate.events) or any(map(_is_other_work, gate.leaves))
    ):
        return False
    if gap.language is JAVASCRIPT and run.leaf.cwd != gap.folder and any(map(_installs_a_part, gate.leaves)):
        return False
    suffixes = run.leaf.use.entry.suffixes.replace("javascript", ".ts").replace(".", "").split()
    is_nearest = gap.run is not None and run.place == gap.run.place
    return is_nearest or not set(suffixes).isdisjoint(gap.language.suffixes.split())


def _is_other_work(leaf: Command) -> bool:
    """Its job scans or ships, or installs too little to run tests."""
    return is_scanner(leaf.use.key) or leaf.activity is Activity.SHIP or "--ignore-scripts" in leaf.args


def _installs_a_part(leaf: Command) -> bool:
    is_install = leaf.activity in (Activity.INSTALL, Activity.LOCK)
    return is_install and any(
        arg.startswith(("--filter", "--workspace=")) or arg in ("-F", "focus") for arg in leaf.args
    )


def needs_a_server(tests: Sequence[str], survey: Survey) -> bool:
    """pytest's fixtures connect on behalf of the tests below them."""
    folders = {folder for test in tests if test.endswith(".py") for folder in ("", *ancestors(test))}
    paths = (*tests, *(path for path in survey.snapshot.named("conftest.py") if parent(path) in folders))
    return any(_NEEDS_A_SERVER.search(survey.snapshot.read_bytes(path) or b"") for path in paths)


def can_run_as_it_is(gap: Gap, survey: Survey) -> bool:
    """A checkout and the project's own lock file or requirements are all that its command needs."""
    if not gap.command or gap.by_hand or gap.needs_set_up:
        return False
    snapshot = survey.snapshot
    if gap.language is JAVASCRIPT and _is_in_doubt(gap, survey):
        return False
    if needs_a_server(gap.files, survey):
        return False
    if gap.language is PYTHON and not gap.command.startswith("uv "):
        is_declared = snapshot.is_file("requirements.txt") or bool(snapshot.toml("pyproject.toml")["project"])
        is_elsewhere = any(map(snapshot.named, _OTHER_LISTS))  # of packages, which the draft would not install
        return gap.command == "pytest" and not gap.folder and (is_declared or not is_elsewhere)
    return gap.language in (JAVASCRIPT, GO, PYTHON, RUST)


def _is_in_doubt(gap: Gap, survey: Survey) -> bool:
    """A member of a workspace has another manager's lock file, or a bare runner would start another's files."""
    snapshot, folder = survey.snapshot, gap.starter.folder
    is_member = any(package.folder == folder for package in members(snapshot, ""))
    if is_member and manager_of(snapshot, folder) != manager_of(snapshot, ""):
        return True
    is_bare = not gap.starter.script and gap.tool != "node --test"
    others = (suite for suite in survey.suites if suite.folder == folder and suite.tool != gap.tool)
    return is_bare and any(suite.defined_at.path.endswith("package.json") for suite in others)
