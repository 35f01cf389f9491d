"""What the ledger, reviews, feedback and memory bring to the patterns."""

import json
import uuid

import pytest

from tests.patterns.cases import BY_HAND, DUTY, PLAIN, RELEASE, WORKS_AROUND, signature
from tests.transcripts import claude_code, write_sessions

UNVALIDATED = "unvalidated-intervention"


def month(number, *, failing):
    signals = [{"kind": "rediscovery", "signature": signature()}] if failing else []
    task = {"host": "claude-code", "exposes": ["calls"], "cost": {"toolCalls": 5}, "signals": signals}
    return [task | {"id": f"{number}-{day}", "started": f"2026-0{number}-{day:02}"} for day in range(2, 27)]


def test_an_intervention_is_unvalidated_until_a_later_window_judges_it(run, discover, make_repo, tmp_path):
    repo, before, records = make_repo(PLAIN), month(3, failing=True), tmp_path / "before.json"
    records.write_text(json.dumps(before))
    assert run("ledger", "declare", "1", repo, "--records", records, "--at", "2026-04-01").status == 0

    for report in (discover(repo, records=before), discover(repo)):
        (found,) = report.of(UNVALIDATED)
        assert (found["claimType"], found["brokenStage"]) == ("readiness", "evaluate")
        assert "regress" not in str(found)
        assert report["coverage"]["evolution"] == report["coverage"]["effectiveness"] == "pending-no-later-window"
        assert "ledger evaluate" in report["summary"]["notKnown"]
    assert (report["handoffs"], report.loop_of(found)["decision"]) == ([], "needs-evidence")

    report = discover(repo, records=before + month(4, failing=False))
    assert report.of(UNVALIDATED) == []
    assert report["coverage"]["evolution"] == report["coverage"]["effectiveness"] == "comparable-result-observed"


@pytest.fixture
def source(tmp_path):
    def write(*tasks):
        texts = (claude_code(f"s{day}", task, day=day) for day, task in enumerate(tasks))
        return "--sessions-from", write_sessions(tmp_path / "sessions", *texts)

    return write


def test_a_review_names_a_broader_pattern_for_a_loop(run, discover, make_repo, source):
    repo, options, pattern = make_repo(PLAIN), source(WORKS_AROUND, WORKS_AROUND), "local-gain-without-transfer"
    (loop,) = discover(repo, options=options)["handoffs"]
    assert run("review", "confirm", loop["id"], repo, *options, "--pattern", pattern).status == 0
    (found,) = discover(repo, options=options).of(pattern)
    assert (found["loop"], found["provenance"]) == (loop["id"], "person-reviewed")


@pytest.mark.parametrize("files", [DUTY, RELEASE], ids=["a declared loop", "a loop that a pattern made"])
def test_a_skipped_loop_supports_no_candidate(run, discover, make_repo, source, files):
    repo, options = make_repo(files), source(BY_HAND, BY_HAND)
    (found,) = discover(repo, options=options)["candidates"]
    assert run("review", "skip", found["loop"], repo, *options, "--reason", "On purpose").status == 0
    assert discover(repo, options=options)["candidates"] == []


def test_severe_feedback_is_a_readiness_claim(run, discover, make_repo, monkeypatch):
    repo = make_repo(PLAIN)
    monkeypatch.chdir(repo)
    task = uuid.UUID(int=1, version=4)
    assert (
        run("feedback", "record", "--task-id", task, "--event", "unverified_claim", "--cause", "status_claim").status
        == 0
    )
    (found,) = discover(repo, options=("--include", "feedback"))["candidates"]
    assert (found["claimType"], found["sourceEpisodes"], found["recommendedOwner"]) == ("readiness", [], "Hook")


@pytest.mark.parametrize(
    ("rules", "count"), [("It grows apples.\n", 1), ("Store timestamps in UTC, never local time.\n", 0)]
)
def test_corrections_in_memory_are_not_promoted_until_a_rule_states_them(
    run, discover, make_repo, monkeypatch, rules, count
):
    repo = make_repo({"CLAUDE.md": rules})
    monkeypatch.chdir(repo)
    for note in (
        "Store timestamps in UTC, never local time",
        "Timestamps go in UTC and not local time",
        "Use UTC for timestamps, no local time",
    ):
        assert run("memory", "add", "correction", note, "user").status == 0
    report = discover(repo, options=("--include", "memory"))
    found = [(one["confidence"], one["sourceEpisodes"]) for one in report.of("correction-not-promoted")]
    assert found == [("low", [])] * count
    assert report["coverage"]["memoryGovernance"] == "checked-clean"
