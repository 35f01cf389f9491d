"""`discover --output`."""

import sys

import pytest

from tests.html.repos import DOCS


@pytest.fixture
def repo(make_repo):
    return make_repo(DOCS, commit=False)


@pytest.mark.parametrize(
    ("name", "form"), [("a.txt", "text"), ("a.json", "json"), ("a.md", "markdown"), ("A.HTML", "html")]
)
def test_the_suffix_names_the_format(run, repo, tmp_path, name, form):
    file = tmp_path / "new" / name
    result = run("discover", repo, "--output", file)
    assert (result.status, result.out) == (0, "")
    assert file.read_text("utf-8") == run("discover", repo, "--format", form).out


def test_an_unknown_suffix_needs_a_format(run, repo, tmp_path):
    file = tmp_path / "report.pdf"
    refused = run("discover", repo, "--output", file)
    assert (refused.status, file.exists()) == (2, False)
    assert "Add --format" in refused.err
    assert run("discover", repo, "--output", file, "--format", "json").status == 0
    assert file.read_text().startswith("{")


def test_a_failed_run_keeps_the_last_report(run, repo, tmp_path):
    file = tmp_path / "report.html"
    file.write_text("last week's")
    assert run("discover", repo, "--rev", "nowhere", "--output", file).status == 2
    assert file.read_text() == "last week's"
    unwritable = run("discover", repo, "--output", file / "inner.html")
    assert unwritable.status == 2
    assert "cannot write" in unwritable.err


def test_a_file_is_not_coloured_for_the_terminal(run, repo, tmp_path, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" in run("discover", repo).out
    run("discover", repo, "--output", tmp_path / "a.txt")
    assert "\x1b" not in (tmp_path / "a.txt").read_text("utf-8")
