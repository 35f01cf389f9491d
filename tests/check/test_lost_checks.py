import pytest

from tests.check.repos import SETTINGS
from tests.enforcement.repos import CI, PYTHON, ci

STEPS = ("ruff check .", "pytest -m unit", "pytest -m slow")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (
            ci(*STEPS[1:]),
            ("warning", f"this change removes `ruff check .` from {CI}:6, so CI no longer runs `ruff check`"),
        ),
        (ci(*STEPS[:2]), ("warning", "on only another selection of the tests")),
        (ci("ruff check orchard", *STEPS[1:]), ("warning", "runs `ruff check`, but not on tests")),
        (
            ci("node ci.js", *STEPS[1:]) | {"ci.js": "require('child_process').execSync(task)"},
            ("note", "may no longer"),
        ),
        (ci("flake8", *STEPS[1:]), None),
        (ci("make lint", "pytest") | {"Makefile": "lint:\n\truff check .\n"}, ("note", "in one place fewer")),
        ({CI: None} | ci(*reversed(STEPS), path=".github/workflows/tests.yml"), None),
    ],
)
def test_a_check_that_no_guide_names_is_guarded(make_repo, check, change, expected):
    repo = make_repo(PYTHON | ci(*STEPS))
    repo.write(change)
    report = check(repo, "--base", "main")
    found = {(one["severity"], one["message"]) for one in report["findings"] if one["rule"] == "lost-check"}
    assert report["passed"] and bool(found) == bool(expected)
    assert all(severity == expected[0] and expected[1] in message for severity, message in found)


def test_a_pinned_suite_cannot_be_dropped_behind_a_smaller_or_weekly_run(make_repo, run, check):
    weekly = "on:\n  push:\n    paths-ignore: ['**']\njobs:\n  a:\n    steps:\n      - run: pytest\n"
    files = PYTHON | {"tests/docs/test_b.py": "def test_b():\n    assert 1\n", ".github/workflows/weekly.yml": weekly}
    repo = make_repo(files | ci("pytest", "pytest tests/docs"))
    pins = run("init", repo).out
    repo.write(ci("pytest tests/docs"))
    assert check(repo, "--base", "main")["passed"]
    repo.write({SETTINGS: pins})
    assert [(one["rule"], one["severity"]) for one in check(repo, "--base", "main")["findings"]][:1] == [
        ("lost-check", "error")
    ]


def test_init_pins_checks_so_that_a_workflow_may_be_renamed_and_no_check_dropped(make_repo, run, check):
    repo = make_repo(PYTHON | ci("ruff check .", "pytest"))
    pins = run("init", repo).out
    assert pins.count("[[contracts.") == 2 and '[[contracts.gated]]\ntool = "pytest"\n' in pins
    renamed = ".github/workflows/tests.yml"
    repo.write({SETTINGS: pins, CI: None} | ci("ruff check .", "pytest", path=renamed))
    assert check(repo)["passed"]
    for step, problem in (("echo", "no CI job runs `pytest`"), ("pytest || true", "cannot fail a change with it")):
        repo.write(ci("ruff check .", step, path=renamed))
        (broken,) = (one for one in check(repo)["contracts"] if not one["holds"])
        assert problem in broken["problem"]
