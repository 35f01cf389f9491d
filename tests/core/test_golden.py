"""What the commands print for the bundled repositories. `UPDATE_GOLDEN=1 pytest` rewrites the files, for review."""

import os
from itertools import product

import pytest

from tests.check.repos import WORKFLOW
from tests.support import PROJECT


def assert_is_golden(name, text):
    file = PROJECT / "tests" / "golden" / f"{name}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        file.write_text(text, "utf-8")
    assert text == file.read_text("utf-8")


@pytest.fixture(autouse=True)
def narrow_terminal(home, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize(
    ("fixture", "command"),
    [*product(["harbor", "lantern", "orchard"], ["discover --all", "check"]), ("orchard", "explain 1")],
)
def test_a_bundled_repository(make_repo, run, monkeypatch, fixture, command):
    monkeypatch.chdir(make_repo(fixture=fixture, commit=False))
    assert_is_golden(f"{fixture}.{command.split()[0]}", run(*command.split()).out)


def test_a_change_that_weakens_one(make_repo, run):
    repo = make_repo(fixture="orchard")
    steps = (repo.path / WORKFLOW).read_text().replace("      - run: make test\n", "")
    repo.write({WORKFLOW: steps.replace("--exit-code", "--exit-code || true"), "loopdiscovery.toml": 'exclude = ["x"]'})
    printed = run("check", repo, "--base", "main").out
    assert_is_golden("orchard-weakened.check", printed.replace(repo.git("rev-parse", "HEAD")[:7], "BASE"))
