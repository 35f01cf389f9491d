"""Reason codes, the line on what is not known, and the forms in which candidates are shown."""

import pytest
import yaml

from loopdiscovery.model.candidates import Candidate
from loopdiscovery.model.schema import json_schema
from loopdiscovery.output.yaml import render_yaml
from tests.patterns.cases import DUTY, GATED, PLAIN, WORKS_AROUND

CONTRACT = """id patternId claimType provenance sourceEpisodes taskFingerprint normalizedSignature asset
observedBehavior currentCost candidateCauses brokenStage recommendedOwner intervention primaryMetric guardrails
stopOrRevert confidence priorityScore evidenceRefs loop"""


def test_nothing_examined_is_nothing_clean(discover, make_repo):
    assert discover(make_repo({"app.py": "pass\n"}, commit=False))["coverage"] == {
        "assetCoverage": "not-evaluable-missing-asset-inventory",
        "capture": "not-evaluable-missing-normalized-events",
        "patternDetection": "insufficient-episodes",
        "routing": "not-evaluable-missing-invocation-events",
        "freshness": "not-evaluable-missing-freshness-evidence",
        "application": "not-evaluable-missing-application-events",
        "evolution": "not-evaluable-missing-update-evidence",
        "effectiveness": "pending-no-later-window",
        "memoryGovernance": "not-evaluable-missing-memory-policy",
    }


@pytest.mark.parametrize(
    ("tasks", "code", "unknown"),
    [
        ([WORKS_AROUND], "insufficient-episodes", "what recurs (one task was read)"),
        ([WORKS_AROUND, ["ls"]], "insufficient-recurrence", "when the guidance changed (--include history)"),
        ([WORKS_AROUND, WORKS_AROUND], "candidate-found", "when the guidance changed (--include history)"),
    ],
)
def test_pattern_detection_follows_the_tasks(discover, make_repo, tasks, code, unknown):
    report = discover(make_repo(PLAIN, commit=False), *tasks)
    codes = report["coverage"]
    assert (codes["assetCoverage"], codes["capture"], codes["patternDetection"]) == ("checked-clean",) * 2 + (code,)
    assert codes["routing"] == "not-evaluable-missing-invocation-events"
    assert report["summary"]["notKnown"].startswith(unknown)


def test_the_line_names_a_flag_only_when_it_was_not_given(run, discover, make_repo):
    repo = make_repo(DUTY | GATED, commit=False)
    expected = "Not known what agents really do (--include sessions); which checks the server requires"
    assert expected in run("discover", repo).words
    assert "--include" not in discover(repo, options=("--include", "sessions"))["summary"]["notKnown"]
    assert "--include" not in discover(repo, ["ls"], ["ls"], options=("--include", "history"))["summary"]["notKnown"]


def test_the_published_schema_is_the_contract(run):
    schema = run("schema", "candidate").json
    assert schema == json_schema(Candidate)
    assert schema["required"] == CONTRACT.split()


@pytest.mark.parametrize("name", ["text", "markdown", "json", "yaml"])
def test_candidates_are_shown_only_with_all(run, make_repo, name):
    repo = make_repo(DUTY, commit=False)
    assert "wrong-durable-owner" in run("discover", repo, "--all", "--format", name).out
    assert "wrong-durable-owner" not in run("discover", repo, "--format", name).out


def test_yaml_holds_what_json_does(run, make_repo):
    repo = make_repo(DUTY | {"AGENTS.md": "See [é: #1 \x1b[31m](missing.md).\n"}, commit=False)
    text = run("discover", repo, "--all", "--format", "yaml").out
    assert yaml.safe_load(text) == run("discover", repo, "--all", "--format", "json").json
    assert text.isascii()


@pytest.mark.parametrize("text", ["no", "1e3", "089", "null", "2026-03-01", "a\nb", "\x1b[0m", "*a", ""])
def test_text_stays_text_in_yaml(text):
    written = render_yaml([text])
    assert yaml.safe_load(written) == [text]
    assert written[2] in "'\""


def test_a_subfolder_keeps_only_the_candidates_of_its_loops(discover, make_repo):
    repo = make_repo(DUTY | {"web/AGENTS.md": "See [it](gone.md).\n"}, commit=False)
    assert [one["patternId"] for one in discover(repo.path / "web")["candidates"]] == ["stale-or-conflicting-asset"]
