"""What `discover` and `explain` say, and what they never claim."""

import dataclasses
import json
import os
import subprocess
import sys

import jsonschema
import pytest

import loopdiscovery
from tests.support import PROJECT


def workflow(*commands, on="[pull_request]"):
    steps = "".join(f"      - run: {command}\n" for command in commands)
    return {".github/workflows/ci.yml": f"on: {on}\njobs:\n  ci:\n    runs-on: ubuntu-latest\n    steps:\n{steps}"}


def rules(*commands):
    return {"AGENTS.md": "".join(f"Always run `{command}` before you commit.\n\n" for command in commands)}


def test_the_example_has_three_handoffs_on_one_screen(run, make_repo, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    repo = make_repo(fixture="orchard")
    monkeypatch.chdir(repo)
    handoffs = loopdiscovery.discover(repo).handoffs
    assert [(loop.decision, loop.recurrence, loop.proposed_owner.path) for loop in handoffs] == [
        ("repair", "declared", ".github/workflows/ci.yml"),
        ("extend", "declared", ".github/workflows/ci.yml"),
        ("repair", "entropy-only", "AGENTS.md"),
    ]
    lines = run().out.splitlines()
    assert len(lines) <= 30
    assert max(map(len, lines)) <= 80


def test_never_more_than_three_handoffs(run, make_repo):
    repo = make_repo(
        rules("mypy .", "pytest", "ruff check .", "eslint .", "cargo clippy") | workflow("go test"), commit=False
    )
    report = run("discover", repo, "--all", "--format", "json").json
    assert (len(report["handoffs"]), len(report["loops"])) == (3, 5)
    assert "2 smaller faults" in run("discover", repo).words


def test_a_healthy_repository_is_not_padded(run, make_repo):
    repo = make_repo(rules("pytest") | workflow("pytest"), commit=False)
    (loop,) = loopdiscovery.discover(repo).loops
    assert (loop.decision, loop.current_owner.kind, loop.proposed_owner) == ("try-existing", "gate", None)
    assert (loop.coverage.configured, loop.coverage.observed, loop.episode_count) == ("wired", "unobserved", None)
    assert "Nothing to hand off: every rule that a machine can check is enforced" in run("discover", repo).words


def test_a_repository_with_no_assets_is_not_called_clean(run, make_repo):
    repo = make_repo({"main.py": "pass\n"}, commit=False)
    assert "nothing to examine" in run("discover", repo).words
    assert "checked-clean" not in loopdiscovery.discover(repo).coverage.values()


def test_a_schedule_is_declared_and_takes_no_slot(make_repo):
    repo = make_repo(workflow("pip-audit", on="{schedule: [{cron: '0 6 * * 1'}]}"), commit=False)
    report = loopdiscovery.discover(repo)
    assert [(loop.recurrence, loop.current_owner.kind) for loop in report.loops] == [("declared", "automation")]
    assert report.handoffs == ()


def test_restatements_and_lists_with_one_gap_are_one_loop(make_repo):
    files = rules("make lint", "ruff check .", "make lint && pytest") | workflow("pytest")
    report = loopdiscovery.discover(make_repo(files | {"Makefile": "lint:\n\truff check .\n"}, commit=False))
    assert len(report.duties) == 3
    assert {duty.loop for duty in report.duties} == {loop.id for loop in report.handoffs} != set()
    assert len(report.handoffs) == 1


def test_fifty_look_alike_commits_change_no_class(make_repo):
    repo = make_repo(fixture="orchard")
    before = {loop.id: loop.recurrence for loop in loopdiscovery.discover(repo, include="history").loops}
    commit = "commit refs/heads/main\ncommitter T <t@example.invalid> {time} +0000\ndata 14\nRun make lint\n{parent}"
    change = "M 644 inline orchard/seasons.py\ndata 3\n{number:02}\n"
    stream = "".join(
        (commit + change).format(time=1770000000 + n, number=n, parent="" if n else "from refs/heads/main^0\n")
        for n in range(50)
    )
    repo.git("fast-import", "--quiet", stdin=stream)
    assert repo.git("rev-list", "--count", "HEAD") == "51"
    after = loopdiscovery.discover(repo, include="history").loops
    assert {loop.id: loop.recurrence for loop in after}.items() >= before.items()
    assert "observed" not in {loop.recurrence for loop in after}


def test_ids_survive_moved_lines_and_the_fix(make_repo):
    repo = make_repo(rules("mypy orchard"), commit=False)
    (before,) = loopdiscovery.discover(repo).loops
    repo.write({"AGENTS.md": "# Rules\n\nBe kind.\n\n" + rules("mypy orchard")["AGENTS.md"]} | workflow("mypy orchard"))
    (after,) = loopdiscovery.discover(repo).loops
    assert (after.id, before.decision, after.decision) == (before.id, "create", "try-existing")


def test_explain_shows_each_hop(run, make_repo):
    repo = make_repo(fixture="orchard")
    words = run("explain", "1", "--rev", "HEAD", repo).words
    assert "Rule AGENTS.md:8 make types → Makefile:8 mypy orchard" in words
    assert "CI .github/workflows/ci.yml:10 make types" in words
    by_rank = loopdiscovery.explain(1, repo)
    assert loopdiscovery.explain(by_rank.loop.id, repo) == by_rank


@pytest.mark.parametrize(
    "command", [["discover"], ["discover", "--all"], ["explain", "1"], ["inventory"]], ids=" ".join
)
def test_json_meets_its_schema(run, make_repo, command):
    schema = run("schema", command[0]).json
    report = run(*command, make_repo(fixture="orchard"), "--format", "json").json
    jsonschema.validate(report, schema)
    del report["skipped"]
    assert not jsonschema.Draft202012Validator(schema).is_valid(report)


def test_the_api_returns_frozen_records_and_one_kind_of_error(make_repo):
    repo = make_repo(fixture="orchard")
    with pytest.raises(dataclasses.FrozenInstanceError):
        loopdiscovery.list_assets(repo).assets[0].path = "elsewhere"
    with pytest.raises(loopdiscovery.LoopDiscoveryError, match="no commit"):
        loopdiscovery.discover(repo, rev="v9")
    assert all(getattr(loopdiscovery, name).__name__ == name for name in loopdiscovery.__all__)


def test_a_repository_s_words_stay_words(run, make_repo):
    folder = "[red]\x1b[2J<b>*x*|"
    repo = make_repo({f"{folder}/AGENTS.md": rules("pytest")["AGENTS.md"]}, commit=False)
    text, markdown = (run("discover", repo, "--all", "--format", name).out for name in ("text", "markdown"))
    assert "[red]\\x1b[2J<b>*x*|/AGENTS.md:1" in text
    assert r"\[red\]\\x1b\[2J\<b\>\*x\*\|/AGENTS.md:1" in markdown
    assert "\x1b" not in text + markdown


def test_colour_only_on_a_terminal_that_wants_it(run, make_repo, monkeypatch):
    repo = make_repo(rules("pytest"), commit=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[" not in run("discover", repo).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[" in run("discover", repo).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in run("discover", repo).out


def test_a_narrow_terminal_loses_no_word(run, make_repo, monkeypatch):
    repo = make_repo(fixture="orchard")
    wide = run("discover", repo).out
    monkeypatch.setenv("COLUMNS", "24")
    assert "".join(run("discover", repo).out.split()) == "".join(wide.split())


def test_equal_input_gives_equal_bytes_and_a_closed_pipe_no_traceback(make_repo):
    command = [sys.executable, "-m", "loopdiscovery", make_repo(fixture="orchard"), "--all", "--format", "json"]
    one, two = (
        subprocess.run(command, cwd=PROJECT, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True).stdout
        for seed in "12"
    )
    assert one == two
    assert json.loads(one)["handoffs"]
    with subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_search_is_never_proposed_as_a_check(make_repo):
    repo = make_repo(rules("git diff main | grep -E 'noqa'") | workflow("pytest"), commit=False)
    report = loopdiscovery.discover(repo)
    assert not report.handoffs and [held.reason for held in report.withheld] == ["tolerated.inline-shell"]


def test_touching_a_file_is_not_creating_it(make_repo):
    repo = make_repo({"orchard/seasons.py": None, "orchard/trees.py": ""}, fixture="orchard", commit=False)
    stale = [(one.path, one.target) for one in loopdiscovery.discover(repo).findings if one.rule == "stale-path"]
    assert ("AGENTS.md", "orchard/seasons.py") in stale
