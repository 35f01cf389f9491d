"""Where a step for tests that never run belongs, and whether they can run there as they are."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from loopdiscovery.assets.checks.suites.collection import Limit
from loopdiscovery.assets.checks.suites.languages import GO, JAVASCRIPT, PYTHON, RUST
from loopdiscovery.assets.checks.suites.suite import Gap
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.enforcing.gate_runs import Run
from loopdiscovery.guidance.enforcing.held_checks import checks_the_code
from loopdiscovery.guidance.enforcing.scope import passes
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent
from loopdiscovery.sources.owners import takes_steps
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import is_scanner
from loopdiscovery.tools.command import Command, Context
from loopdiscovery.tools.names import activity_of, is_umbrella, suites_in, word_set, words_of
from loopdiscovery.tools.node.packages import manager_of, members, workspace_root

_OTHER_LISTS = ("requirements.txt", "setup.py", "Pipfile", "poetry.lock", "uv.lock", "environment.yml")
_NEEDS_A_SERVER = re.compile(rb"DATABASE_URL|REDIS_URL|MONGO\w*_UR[IL]|sqlx::test")
_IMPORTS_A_CLIENT = re.compile(
    rb"(?m)^(?:(?:from|import) (?:[\w.]+\.)?(?:db|database|psycopg2?|asyncpg|pymongo|motor|pymysql|redis|nats|pika)\b"
    rb"""(?! *[,{]| from)|import (?!type\b).* from ["']"""
    rb"""(?:pg|postgres|mysql2|mongodb|mongoose|(?:io)?redis|[\w@~./-]*/(?:db|prisma))["'])"""
)
_STANDS_IN = re.compile(rb"(?i)sqlite|:memory:|mock|fake|pglite|testcontainers|memory-server|monkeypatch")
_NAME_FILTERS = {
    "go test": "-run --run -test.run",
    "pytest": "-k",
    "jest": "-t --testNamePattern",
    "vitest": "-t --testNamePattern",
    "bun test": "-t --test-name-pattern",
    "node --test": "--test-name-pattern",
    "mocha": "-g --grep -f --fgrep",
}
_NEARLY_ANY_NAME = r"not \(.*\)|not \S+(?: and not \S+)*|\^?(?:Test)?(?:\.\*?)?"
_OF_ANY_SUITE = word_set("test tests spec specs unit src lib app packages py js ts go run ci all")


class Home(NamedTuple):
    path: str
    gate: Gate | None = None  # None for a new job
    after: int = 0  # the line of the step to follow


def home_of_step(gap: Gap, survey: Survey) -> Home:
    """A job that a change to these files starts, that checks their language, and that is not there to ship."""
    runs = [run for run in survey.enforcer.gate_runs.failing if run.is_ci and _suits(run, gap)]
    runs = [run for run in runs if takes_steps(run.gate, survey)]
    gates = {id(run.gate): run.gate for run in runs}
    started = {key for key, gate in gates.items() if passes(gate.filters, gap.files)}

    def unfitness(run: Run) -> tuple[bool, ...]:
        is_nearest = gap.run is not None and run.place == gap.run.place
        is_elsewhere = run.leaf.cwd != gap.folder and not _tests_the_workspace(run, gap, survey)
        is_late = bool(run.gate.events) and "pull_request" not in run.gate.events
        activity = run.check.activity
        return (
            is_late,
            run.gate.is_sharded and not is_nearest,
            activity is Activity.BUILD,
            is_elsewhere,
            not is_nearest,
            activity is not Activity.TEST,
        )

    if best := min((run for run in runs if id(run.gate) in started), key=unfitness, default=None):
        tests = (run for run in runs if run.gate is best.gate and run.check.activity is Activity.TEST)
        last = best if best.check.activity is Activity.TEST else max(tests, key=lambda run: run.position, default=best)
        return Home(best.gate.path, best.gate, last.place.line)
    systems = {run.gate.system for run in survey.enforcer.gate_runs.failing if _checks_its_language(run, gap)}
    if survey.snapshot.is_file(".gitlab-ci.yml") and ("gitlab-ci" in systems or "github-actions" not in systems):
        return Home(".gitlab-ci.yml")
    paths = (f".github/workflows/{name}.yml" for name in ("test", "unit-tests", "more-tests"))
    return Home(next((path for path in paths if not survey.snapshot.exists(path)), ".github/workflows/test.yml"))


def _tests_the_workspace(run: Run, gap: Gap, survey: Survey) -> bool:
    """Its job has what the workspace's tests need, which a job that lints the very package may not."""
    if gap.language is not JAVASCRIPT or run.check.activity is not Activity.TEST:
        return False
    root = workspace_root(survey.snapshot, gap.folder)
    return root is not None and root == workspace_root(survey.snapshot, run.leaf.cwd)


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
    if not is_testing and gap.language is PYTHON and not _has_a_project(gate):
        return False
    if not is_testing and (gate.callers or namesake_of(gate)):  # it serves other projects, or one tool
        return False
    if gap.language is JAVASCRIPT and run.leaf.cwd != gap.folder and any(map(_installs_a_part, gate.leaves)):
        return False
    return _checks_its_language(run, gap)


def namesake_of(gate: Gate) -> str:
    """The linter or the like for which its workflow is named, and so is there."""
    name = words_of(basename(gate.path).partition(".")[0])
    return next(
        (leaf.use.key for leaf in gate.leaves if leaf.activity.is_static and name == words_of(leaf.use.key)), ""
    )


def _checks_its_language(run: Run, gap: Gap) -> bool:
    suffixes = run.leaf.use.entry.suffixes.replace("javascript", ".ts").replace(".", "").split()
    is_nearest = gap.run is not None and run.place == gap.run.place
    return is_nearest or not set(suffixes).isdisjoint(gap.language.suffixes.split())


def _has_a_project(gate: Gate) -> bool:
    """A job that runs one linter has nothing of the project installed."""
    return any(leaf.activity in (Activity.INSTALL, Activity.LOCK, Activity.TEST) for leaf in gate.leaves)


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
    texts = (survey.snapshot.read_bytes(path) or b"" for path in paths)
    return any(
        _NEEDS_A_SERVER.search(text) or (_IMPORTS_A_CLIENT.search(text) and not _STANDS_IN.search(text))
        for text in texts
    )


def needs_more(gap: Gap, survey: Survey) -> bool:
    """The tests reach for a server, or the project's own test task passes them over."""
    if needs_a_server(gap.files, survey):
        return True
    tasks = (one for one in survey.expander.targets() if one.name == "test" and is_within(gap.folder, one.cwd))
    for task in tasks if gap.language is PYTHON else ():
        for leaf in survey.expander.expand(task.command, Context(path="", line=1, cwd=task.cwd)):
            ignored = (join(leaf.cwd, path) for path in re.findall(r"--ignore[= ](\S+)", str(leaf)))
            if any(path and is_within(file, path) for path in ignored for file in gap.files):
                return True
    return False


def comes_before_its_build(gap: Gap, survey: Survey) -> bool:
    """The package's own test script builds first, and the step whose list leaves these out follows no build."""
    if not (gap.run and gap.starter.script and gap.language is JAVASCRIPT):
        return False
    own = survey.expander.expand(gap.command, Context(path="", line=1, cwd=gap.starter.folder))
    earlier = [leaf for step in gap.run.gate.steps if step.line <= gap.run.step.line for leaf in step.leaves]
    return has_built(own) and not has_built(earlier)


def has_built(leaves: Sequence[Command]) -> bool:
    calls = (hop.text for leaf in leaves if not leaf.activity.is_chore for hop in leaf.chain[:-1])
    return any(leaf.activity is Activity.BUILD and leaf.tool != "docker" for leaf in leaves) or any(
        activity_of(call.rpartition(" ")[2]) is Activity.BUILD for call in calls
    )


def picks_by_name(gap: Gap) -> bool:
    """Its step would pass over added tests too. A filter that only leaves some names out would not."""
    if not gap.run or gap.left.limit is Limit.NO_STEP:
        return False
    leaf = gap.run.leaf
    flags = _NAME_FILTERS.get(leaf.use.key, "").split()
    given = (arg.partition("=")[::2] if "=" in arg else (arg, after) for arg, after in pairwise((*leaf.args, "")))
    return any(flag in flags and not re.fullmatch(_NEARLY_ANY_NAME, value) for flag, value in given)


def is_for_one_purpose(gap: Gap) -> bool:
    """The list that leaves them out is that of a task which is named for something else, and is no place for them."""
    if picks_by_name(gap):
        return True
    leaf = gap.run.leaf if gap.run and gap.left.limit is Limit.OPERANDS else None
    calls = [hop.text.split() for hop in leaf.chain[-2:-1]] if leaf else []
    if not (leaf and calls and (name := next((word for word in reversed(calls[0]) if word[0].isalpha()), ""))):
        return False
    listed, left = (set(words_of(" ".join(paths))) for paths in (leaf.args, gap.files))
    subject = (
        (set(words_of(name)) & listed) - _OF_ANY_SUITE - set(words_of(" ".join(a for a in leaf.args if a[:1] == "-")))
    )
    is_one_file = sum("." in arg.rpartition("/")[2].strip(".") for arg in leaf.args) == 1
    is_general = activity_of(name) is Activity.TEST or is_umbrella(name)
    return bool(subject - left) or (is_one_file and not is_general)


def can_run_as_it_is(gap: Gap, survey: Survey) -> bool:
    """A checkout and the project's own lock file or requirements are all that its command needs."""
    if not gap.command or gap.by_hand or gap.needs_set_up:
        return False
    snapshot = survey.snapshot
    if gap.language is JAVASCRIPT and _is_in_doubt(gap, survey):
        return False
    if needs_more(gap, survey):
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
    if not gap.starter.script and _has_its_own_runner(folder, survey):
        return True
    return is_bare and any(suite.defined_at.path.endswith("package.json") for suite in others)


def _has_its_own_runner(folder: str, survey: Survey) -> bool:
    """A test script that cannot be followed may be what prepares and starts these tests."""
    tasks = (one for one in survey.expander.targets() if one.cwd == folder and activity_of(one.name) is Activity.TEST)
    context = Context(path="", line=1, cwd=folder)
    leaves = (
        leaf for task in tasks if not suites_in(task.name) for leaf in survey.expander.expand(task.command, context)
    )
    return any(leaf.opaque and survey.snapshot.is_file(leaf.tool) for leaf in leaves)
