"""Checks that are run inside a container, or by a task written in code."""

import pytest

from tests.enforcement.repos import PYTHON, before_commit, ci

NOXFILE = """import nox

@nox.session
def tests(session):
    session.run("python", "-m", "pytest", *session.posargs)

@nox.session
def lint(session):
    session.run("ruff", "format", ".")
"""
RAKEFILE = "RSpec::Core::RakeTask.new(:spec)\nRuboCop::RakeTask.new\ntask default: %i[spec]\n"


@pytest.mark.parametrize(
    "command",
    [
        "docker compose run --rm app pytest",
        "docker compose -f dev.yml exec -e DEBUG=1 app uv run pytest",
        "docker run --rm -v .:/src -w /src python:3 sh -c 'pytest -q'",
    ],
)
def test_a_container_is_followed_to_its_command(judge, command):
    assert judge(before_commit(command), PYTHON | ci("pytest")).verdict == "enforced"
    assert judge(before_commit(command), PYTHON | ci("ruff check")).verdict == "unenforced"


@pytest.mark.parametrize("step", ["docker run acme/image pytest", "docker run -v .:/src --entrypoint echo img pytest"])
def test_a_container_that_may_run_something_else_stays_opaque(judge, step):
    assert judge(before_commit("pytest"), PYTHON | ci(step)).verdict == "unresolved"


@pytest.mark.parametrize(
    ("command", "step", "is_enforced"),
    [
        ("pytest", "nox -s tests-3.12", True),
        ("pytest", "nox -s lint", False),
        ("ruff format", "nox -s lint", False),
        ("bundle exec rspec", "bundle exec rake", True),
        ("bundle exec rake spec", "bundle exec rake", True),
        ("bundle exec rubocop", "bundle exec rake rubocop", True),
        ("bundle exec rubocop", "bundle exec rake", False),
    ],
)
def test_a_task_in_code_enforces_the_checks_that_it_plainly_runs(judge, command, step, is_enforced):
    files = PYTHON | {"noxfile.py": NOXFILE, "Rakefile": RAKEFILE} | ci(step)
    assert (judge(before_commit(command), files).verdict == "enforced") is is_enforced


def test_an_action_named_for_git_status_compares(judge):
    files = ci("buf generate", "uses: acme/check-git-status-action@v1")
    assert judge(before_commit("buf generate"), files).verdict == "enforced"


def test_a_gate_that_pushes_what_it_regenerates_is_no_handoff(judge):
    rule = before_commit("buf generate")
    pushing = ci("buf generate", "uses: stefanzweifel/git-auto-commit-action@v5")
    assert judge(rule, pushing).loop["decision"] == "needs-evidence"
    assert judge(rule, ci("buf generate")).loop["decision"] == "extend"
