"""`discover --include memory`."""

import json
import shlex
import sqlite3
from contextlib import closing

import pytest

STORE = ".loopdiscovery/local/memory.db"
FILES = {
    "AGENTS.md": "# Orchard\n\nRun `make lint` before every commit.\n\n## Dates\n\n- Store timestamps in UTC.\n",
    "Makefile": "lint:\n\truff check .\ntest:\n\tpytest\ntypes:\n\tmypy .\n",
    ".github/workflows/ci.yml": "on: pull_request\njobs:\n  ci:\n    steps:\n      - run: make lint test\n",
}
HABIT = 'add pattern "Quince fixtures get rebuilt from the seed list" inferred data'


@pytest.fixture
def repo(make_repo, monkeypatch):
    repo = make_repo(FILES, commit=False)
    monkeypatch.chdir(repo)
    return repo


@pytest.fixture
def discover(run, repo):
    def call(*lines, options="--include memory"):
        for line in lines:
            assert run("memory", *shlex.split(line)).status == 0
        return run("discover", "--all", "--format", "json", *options.split()).json

    return call


def from_notes(report):
    return [loop for loop in report["loops"] if "note " in loop["evidence"][0]["note"]]


def test_a_pattern_is_a_lead_then_a_declared_loop_then_gone(discover):
    report = discover('add procedure "Rebuilt the quince fixtures"', 'add fact "Pears ripen late"', HABIT)
    assert ([lead["notes"] for lead in report["leads"]], from_notes(report)) == ([["memory:3", "memory:1"]], [])
    report = discover("update 3 confidence sure")
    [loop] = report["handoffs"]
    assert (loop["recurrence"], loop["decision"], loop["episodeCount"]) == ("declared", "extend", None)
    assert (loop["proposedOwner"]["path"], report["leads"]) == ("AGENTS.md", [])
    assert report["coverage"]["memoryGovernance"] == "checked-clean"
    assert from_notes(discover(options="")) == from_notes(discover("supersede 3")) == []


def test_a_notes_text_is_shown_only_with_excerpts(discover):
    report = discover(HABIT, f"{HABIT} --confidence sure", *['add correction "Quince is seeded by hand"'] * 2)
    assert (len(from_notes(report)), "quince" in json.dumps(report).lower()) == (2, False)
    shown = discover(options="--include memory --excerpts")
    assert "Quince fixtures" in shown["handoffs"][0]["title"]
    assert "quince" in shown["leads"][0]["terms"]


@pytest.mark.parametrize(
    ("text", "decision", "role", "owner"),
    [
        ("User always stores timestamps as UTC", "try-existing", "currentOwner", ("rule", "AGENTS.md")),
        ("Runs `pytest` before each push", "try-existing", "currentOwner", ("gate", ".github/workflows/ci.yml")),
        ("Runs `make types` before each push", "extend", "proposedOwner", ("gate", ".github/workflows/ci.yml")),
        ("Shows timestamps on the harvest page", "extend", "proposedOwner", ("rule", "AGENTS.md")),
    ],
)
def test_a_confirmed_pattern_is_held_against_rules_and_gates(discover, text, decision, role, owner):
    [loop] = from_notes(discover(f"add pattern '{text}' user"))
    assert (loop["decision"], loop[role]["kind"], loop[role]["path"]) == (decision, *owner)


def test_a_pattern_that_restates_a_duty_supports_its_loop(discover):
    [loop] = discover("add pattern 'Likes make lint to be green first' user")["loops"]
    assert [item["role"] for item in loop["evidence"] if item["path"] == STORE] == ["supporting"]


def test_an_overdue_pattern_does_not_count_and_analysis_writes_nothing(discover, repo):
    discover(f"{HABIT} --confidence sure", HABIT)
    with closing(sqlite3.connect(repo.path / STORE)) as connection, connection:
        connection.execute("UPDATE entries SET used_at = '2020-01-01T00:00:00Z'")
    before = {path: path.read_bytes() for path in (repo.path / STORE).parent.iterdir()}
    report = discover()
    assert (from_notes(report), report["leads"]) == ([], [])
    assert "2 memory notes unused for 60 days" in report["notices"][0]
    assert {path: path.read_bytes() for path in (repo.path / STORE).parent.iterdir()} == before


def test_repeated_corrections_count_only_while_no_rule_covers_them(discover, repo):
    first, unrelated = (
        "add correction 'Prices are whole cents' user money",
        "add correction 'Prune in winter' user trees",
    )
    assert from_notes(discover(first, unrelated)) == []
    report = discover("add correction 'Keep prices in cents' user money")
    [loop], [candidate] = from_notes(report), report["candidates"]
    assert (candidate["patternId"], candidate["loop"]) == ("correction-not-promoted", loop["id"])
    assert candidate["sourceEpisodes"] == []
    assert (loop["title"], loop["decision"]) == ("2 corrections about money are in no Rule", "needs-evidence")
    repo.write({"AGENTS.md": FILES["AGENTS.md"] + "- Keep prices in whole cents.\n"})
    assert from_notes(discover()) == []


def test_personal_notes_are_read_only_when_asked_for_and_change_no_team_file(discover, home):
    report = discover("add pattern 'Invoices go out on Fridays' user acme --user")
    assert (from_notes(report), "no current note" in report["notices"][0]) == ([], True)
    assert report["coverage"]["memoryGovernance"] == "not-evaluable-missing-memory-policy"
    report = discover(options="--include user-memory")
    assert [(loop["recurrence"], loop["decision"]) for loop in from_notes(report)] == [("declared", "needs-evidence")]
    assert not any(private in json.dumps(report) for private in ("acme", str(home)))


def test_an_unreadable_store_is_a_notice(discover, repo):
    repo.write({STORE: "notes " * 100})
    [notice] = discover()["notices"]
    assert (STORE in notice, "not a database" in notice, str(repo.path) in notice) == (True, True, False)


@pytest.mark.parametrize(
    ("text", "is_new"),
    [
        ("Always run `make types` before every commit", True),
        ("Run make tables before every commit", True),
        ("Run the tests before every commit", True),
        ("Always lint before every commit", False),
    ],
)
def test_sharing_an_occasion_with_a_duty_is_not_restating_it(discover, text, is_new):
    report = discover(f"add pattern '{text}' user")
    assert [loop["decision"] for loop in from_notes(report)] == ["extend"] * is_new


def test_a_notes_handoff_is_explained_without_its_text(discover, run):
    discover(f"{HABIT} --confidence sure")
    result = run("explain", "1", "--include", "memory")
    assert (result.status, "note 1" in result.out, "quince" in result.out.lower()) == (0, True, False)


def test_confirming_a_note_by_review_names_the_command_that_does(discover, run):
    [lead] = discover(HABIT)["leads"]
    assert "memory update" in run("review", "confirm", lead["id"], "--include", "memory").err
