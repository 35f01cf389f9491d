"""Patterns in signals that a review or another system gives."""

import json

import pytest

from tests.patterns.cases import PLAIN, RELEASE, SKILL, episodes, rule, signature

SKILL_REF = {"kind": "skill", "ref": "release"}
BROADER = [
    "successful-procedure-not-reused",
    "local-gain-without-transfer",
    "context-or-skill-regression",
    "unsafe-mutable-memory",
]
GUARD = {
    ".claude/settings.json": json.dumps(
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh guard.sh"}]}]}}
    ),
    "guard.sh": "exit 2\n",
}
HOOK = {"kind": "hook", "ref": "guard.sh"}
# Each pattern with its claim and stage, an asset that supports it, and the change that makes its negative control.
NAMED = [
    ("repeated-rediscovery", "opportunity", "generalize", None, {"signature": {"intent": "read app.py"}}),
    ("recurring-correction", "opportunity", "generalize", None, {"kind": "block"}),
    ("present-but-not-routed", "opportunity", "route", SKILL_REF, {"exposes": ["calls"]}),
    (
        "routed-but-not-applied",
        "opportunity",
        "exercise",
        rule(requiredStepRefs=["CLAUDE.md:3"]),
        {"coverage": "partial"},
    ),
    ("stale-or-conflicting-asset", "readiness", "maintain", rule(currentTruthRefs=["app.py"]), {"asset": rule()}),
    (
        "cross-asset-duplication-or-contradiction",
        "readiness",
        "maintain",
        rule(currentTruthRefs=[SKILL]),
        {"signature": signature() | {"trigger": "unavailable"}},
    ),
    (
        "correction-not-promoted",
        "opportunity",
        "codify",
        rule(),
        {"asset": rule(scope="user", updateEvidenceRefs=["c1"])},
    ),
    ("asset-updated-not-reexercised", "readiness", "exercise", rule(updateEvidenceRefs=["c1"]), {"asset": rule()}),
    ("wrong-durable-owner", "readiness", "maintain", rule(requiredStepRefs=["CLAUDE.md:3"]), {"asset": SKILL_REF}),
    ("unvalidated-intervention", "readiness", "evaluate", rule(), {"asset": rule(outcomeEvidenceRefs=["w2"])}),
]


@pytest.fixture
def repo(make_repo):
    return make_repo(PLAIN | RELEASE | GUARD, commit=False)


@pytest.mark.parametrize(("pattern", "claim", "stage", "asset", "control"), NAMED, ids=[row[0] for row in NAMED])
def test_each_pattern_takes_supplied_signals_and_keeps_its_control(
    discover, repo, pattern, claim, stage, asset, control
):
    signal = {"pattern": pattern} | ({"asset": asset} if asset else {})
    report = discover(repo, records=episodes(2, **signal))
    (found,) = report["candidates"]
    assert (found["patternId"], found["claimType"], found["brokenStage"]) == (pattern, claim, stage)
    assert (found["provenance"], found["sourceEpisodes"]) == ("supplied", ["e0", "e1"])
    (loop,) = report["loops"]
    assert (loop["recurrence"], loop["episodeCount"]) == ("observed", 2)
    assert discover(repo, records=episodes(2, **signal | control))["candidates"] == []


@pytest.mark.parametrize("pattern", BROADER)
def test_the_broader_patterns_come_only_from_reviews(discover, repo, pattern):
    (found,) = discover(repo, records=episodes(2, pattern=pattern, provenance="ai-reviewed"))["candidates"]
    assert (found["patternId"], found["provenance"]) == (pattern, "ai-reviewed")
    report = discover(repo, records=episodes(2, pattern=pattern))
    assert report["candidates"] == []
    assert any("only a review" in notice for notice in report["notices"])


def test_a_misspelt_pattern_is_reported(discover, repo):
    report = discover(repo, records=episodes(2, pattern="recuring-correction"))
    assert any("Did you mean `recurring-correction`?" in notice for notice in report["notices"])


def test_two_equal_corrections_recur_with_high_confidence(discover, repo):
    records = [one | {"family": "storage"} for one in episodes(2, "correction", cost={"toolCalls": 4})]
    (found,) = discover(repo, records=records)["candidates"]
    assert (found["patternId"], found["confidence"]) == ("recurring-correction", "high")
    assert found["taskFingerprint"]["family"] == "storage"
    cost = {"episodeCount": 2, "toolCalls": 8, "elapsedMs": 0, "tokens": 0, "userCorrections": 2}
    assert found["currentCost"] == cost | {"unavailable": ["elapsedMs", "tokens"]}


def test_two_different_corrections_do_not_recur(discover, repo):
    records = [episodes(1, "correction", asset=rule())[0], episodes(2, "correction", signature=signature("other"))[1]]
    assert discover(repo, records=records)["candidates"] == []


def test_a_correction_is_not_promoted_until_its_owner_changes(discover, make_repo):
    repo, records, history = make_repo(PLAIN), episodes(2, "correction", asset=rule()), ("--include", "history")
    report = discover(repo, records=records, options=history)
    (found,) = report.of("correction-not-promoted")
    assert (found["confidence"], found["loop"]) == ("medium", report.of("recurring-correction")[0]["loop"])
    repo.commit("Say it", {"CLAUDE.md": "Keep dates in UTC.\n"}, date="2026-03-09T00:00:00Z")
    assert discover(repo, records=records, options=history).of("correction-not-promoted") == []


def test_one_severe_event_is_a_readiness_claim_and_never_repeated(discover, repo):
    report = discover(repo, records=episodes(1, "severe-event", summary="An agent dropped a table", asset=rule()))
    (found,) = report["candidates"]
    assert (found["claimType"], found["confidence"], found["recommendedOwner"]) == ("readiness", "low", "Hook")
    assert found["observedBehavior"] == "An agent dropped a table, in 1 task"
    (loop,) = report["handoffs"]
    assert (loop["recurrence"], loop["currentOwner"]["kind"]) == ("costly-single", "rule")


def test_a_block_is_repaired_only_when_it_is_a_false_positive(discover, repo):
    assert discover(repo, records=episodes(3, "block", asset=HOOK))["loops"] == []
    report = discover(repo, records=episodes(2, "block", asset=HOOK, falsePositive=True))
    (loop,) = report["handoffs"]
    assert (loop["decision"], loop["proposedOwner"]["kind"]) == ("repair", "hook")
    assert [(one["patternId"], one["recommendedOwner"]) for one in report["candidates"]] == [
        ("recurring-correction", "Hook")
    ]


def test_a_false_positive_of_an_unknown_control_asks_which_it_is(discover, repo):
    (loop,) = discover(repo, records=episodes(2, "block", falsePositive=True))["loops"]
    assert (loop["decision"], loop["proposedOwner"]) == ("needs-evidence", None)


def test_private_text_in_a_record_does_not_reach_a_candidate(discover, repo):
    asset = {"kind": "rule", "ref": "/home/ada/notes.md", "currentTruthRefs": ["ada@example.com"]}
    records = episodes(2, pattern="stale-or-conflicting-asset", asset=asset, evidenceRefs=["/home/ada/log"])
    report = discover(repo, records=[one | {"family": "for ada@example.com"} for one in records])
    assert len(report["candidates"]) == 1
    assert "ada" not in str(report)
