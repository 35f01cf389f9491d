"""What `explain` shows around a patch."""

import jsonschema

import loopdiscovery
from tests.drafts.files import CI, duty, workflow
from tests.transcripts import Run


def test_the_card_fits_one_screen_and_says_nothing_twice(run, make_repo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(make_repo(fixture="orchard", commit=False))
    for rank in (1, 2, 3):
        card = run("explain", rank).out.split("\n\n")[0].splitlines()
        assert len(card) <= 24
        assert len({line[12:] for line in card}) == len(card)
        labels = {line[3:12].strip() for line in card}
        assert labels >= {"Trigger", "Inspect", "Fix", "Check", "Done if", "Stop if", "Leaves", "Approval", "Draft"}


def test_other_decisions_get_the_evidence_alone(run, repo):
    built = repo(duty("pytest") | workflow("pytest"))
    [loop] = loopdiscovery.discover(built).loops
    assert loopdiscovery.explain(loop.id, built).card is None
    assert "Stop if" not in run("explain", loop.id, built).out
    result = run("explain", loop.id, built, "--format", "patch")
    assert (result.status, result.out) == (2, "")
    assert "`try-existing`" in result.err


def test_the_check_is_the_dutys_or_the_gates_own(repo):
    assert loopdiscovery.explain(1, repo(duty("swiftlint lint") | workflow("pytest"))).card.check == "swiftlint lint"
    assert loopdiscovery.explain(1, repo(workflow("mypy src || true"))).card.check == "mypy src"


def test_no_check_is_invented(run, repo, thrice):
    options = ("--sessions-from", thrice(Run("ls *.ts", "zsh: no matches found: *.ts", exit=1)))
    assert "Check no command is known" in run("explain", 1, repo({"a": ""}), *options).words


def test_markdown_and_json_hold_the_same_patch(run, repo):
    built = repo(duty("ruff check .") | {CI: workflow("pip install ruff", "pytest  # ```")[CI]})
    patch = run("explain", 1, built, "--format", "patch").out
    assert f"````diff\n{patch}````" in run("explain", 1, built, "--format", "markdown").out
    report = run("explain", 1, built, "--format", "json").json
    jsonschema.validate(report, run("schema", "explain").json)
    assert (report["draft"]["patch"], report["draft"]["paths"]) == (patch, [CI])


def test_markdown_says_when_it_cannot_hold_the_patch(run, repo):
    built = repo(duty("mypy .") | {CI: workflow("mypy . || true")[CI].replace("\n", "\r\n")})
    out = run("explain", 1, built, "--format", "markdown").out
    assert "apply what `--format patch` prints" in out
    assert "\\r" not in out


def test_a_terminal_is_not_sent_escape_codes(run, repo, monkeypatch):
    built = repo({"AGENTS.md": "\x1b[2J See [it](docs/a.md).\n", "docs/new/a.md": ""})
    assert "\x1b" in run("explain", 1, built, "--format", "patch").out
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "+\\x1b[2J See" in run("explain", 1, built, "--format", "patch").out


def test_a_file_that_is_not_utf_8_is_left_alone(repo, refusal):
    assert "not saved as UTF-8" in refusal(repo({CI: workflow("mypy . || true")[CI].encode("utf-16")}))
