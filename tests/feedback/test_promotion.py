"""`discover --include feedback`."""

import json

import pytest

from tests.feedback.events import STORE, started


@pytest.fixture
def discover(run, repo):
    def call(events, *options):
        repo.write({".loopdiscovery/local/.gitignore": "*\n", STORE: events})
        return run("discover", "--all", "--format", "json", "--include", "feedback", *options).json

    return call


@pytest.fixture
def records(tmp_path):
    """Two episodes, an hour long, with the same failure."""
    signature = dict.fromkeys(("intent", "trigger", "procedure", "output", "validation"), "tool not found")
    signal = {"kind": "failure", "cause": "missing-program", "subject": "tool", "signature": signature}
    episodes = [
        {"id": f"T-{day}", "host": "codex", "signals": [signal]}
        | {"started": f"2026-03-0{day}T09:30:00Z", "ended": f"2026-03-0{day}T10:30:00Z"}
        for day in (1, 2)
    ]
    (tmp_path / "records.jsonl").write_text("\n".join(map(json.dumps, episodes)))
    return "--records", tmp_path / "records.jsonl"


def two_tasks(cause, month=3):
    return "".join(
        started(day, "validation_failed", cause=cause, at=f"2026-0{month}-0{day}T10:00:00Z") for day in (1, 2)
    )


def test_one_cause_in_two_tasks_needs_evidence(discover, run):
    report = discover(two_tasks("reuse"))
    [loop] = report["loops"]
    assert (loop["decision"], loop["episodeCount"], report["handoffs"]) == ("needs-evidence", None, [])
    assert loop["recurrence"] != "observed"
    assert loop["missingProof"]
    assert [(item["role"], item["path"], item["line"]) for item in loop["evidence"]] == [
        ("primary", STORE, 2),
        ("primary", STORE, 4),
    ]
    assert f"{STORE}:4" in run("explain", loop["id"], "--include", "feedback").out
    assert run("discover", "--all", "--format", "json").json["loops"] == []
    assert discover(two_tasks("reuse"), "--since", "2026-03-02")["loops"] == []


@pytest.mark.parametrize(
    "events",
    [
        started(1, "validation_failed", "user_correction", cause="reuse"),
        started(1, "validation_failed", cause="reuse") + started(2, "validation_failed", cause="scope"),
        started(1, "validation_passed", cause="access") + started(2, "tool_failed", cause="access"),
        two_tasks("unknown"),
    ],
    ids=["one task", "two causes", "not negative", "no cause"],
)
def test_what_is_not_promoted(discover, events):
    assert discover(events)["loops"] == []


@pytest.mark.parametrize(
    "events",
    [started(1, "unverified_claim"), started(1, "user_override", cause="safety_privacy"), two_tasks("status_claim")],
    ids=["claim", "cause", "twice"],
)
def test_a_severe_event_is_costly_single_at_once_and_never_repeated(discover, events):
    report = discover(events)
    [loop] = report["loops"]
    [candidate] = report["candidates"]
    assert (loop["recurrence"], candidate["claimType"], candidate["loop"]) == ("costly-single", "readiness", loop["id"])
    assert "repeat" not in json.dumps([loop, candidate])
    assert loop["id"] in report["notices"][0]


def test_a_cause_supports_the_observed_loop_that_it_fits(discover, records):
    [alone] = discover("", *records)["loops"]
    [supported] = discover(two_tasks("tooling"), *records)["loops"]
    assert [item["role"] for item in supported["evidence"] if item.get("path") == STORE] == ["supporting"] * 2
    assert supported | {"evidence": []} == alone | {"evidence": []}
    assert len(discover(two_tasks("tooling", month=4), *records)["loops"]) == 2
    assert alone in discover(two_tasks("ui_ux"), *records)["loops"]


def test_an_absent_damaged_or_unreadable_store_is_a_notice(discover, run, repo, store):
    options = ("discover", "--include", "feedback", "--format", "json")
    assert "no feedback" in run(*options).json["notices"][0]
    assert not store.parent.exists()
    assert "1 damaged line" in discover(two_tasks("reuse") + "{")["notices"][0]
    store.unlink()
    store.mkdir()
    assert run(*options).json["notices"][0].startswith(f"feedback was left out: {STORE} is not a regular file")
