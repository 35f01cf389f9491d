"""Records that were written by hand, and so have fewer fields than a transcript gives."""

import json

import pytest

SIGNATURE = {"intent": "test", "trigger": "no database", "procedure": "psql", "output": "none", "validation": "it runs"}


@pytest.fixture
def discover(make_repo, run, tmp_path):
    repo, file = make_repo({"CLAUDE.md": "# Orchard\n"}, commit=False), tmp_path / "records.json"

    def call(*signals):
        records = [
            {"id": f"t{at}", "host": "claude-code", "signals": [{"signature": SIGNATURE} | signal]}
            for at, signal in enumerate(signals)
        ]
        file.write_text(json.dumps(records))
        return run("discover", repo, "--all", "--format", "json", "--records", file).json

    return call


@pytest.mark.parametrize(("wrong", "counts"), [(0, []), (1, []), (2, [2])])
def test_only_the_blocks_that_were_wrong_count(discover, wrong, counts):
    report = discover(*({"kind": "block", "falsePositive": at < wrong} for at in range(5)))
    assert [loop["episodeCount"] for loop in report["loops"]] == counts


@pytest.mark.parametrize("kind", ["failure", "failure-and-fix", "workaround", "missing-skill"])
def test_a_summary_is_the_title(discover, kind):
    signal = {"kind": kind, "summary": "The database is down", "cause": "not-set-up"}
    assert [loop["title"] for loop in discover(signal, signal)["loops"]] == ["The database is down"]


def test_a_failure_with_a_remedy_and_no_commands_is_a_handoff(discover):
    signal = {"kind": "failure", "remedy": "docker compose up"}
    [loop] = discover(signal, signal)["handoffs"]
    assert "docker compose up" in loop["action"]
    assert discover(*[{"kind": "failure"}] * 2)["handoffs"] == []


@pytest.mark.parametrize(("name", "decision"), [("ship", "create"), ("", "needs-evidence"), ("..", "needs-evidence")])
def test_only_a_plain_name_becomes_a_skills_folder(discover, name, decision):
    [loop] = discover(*[{"kind": "missing-skill", "subject": name}] * 2)["loops"]
    assert loop["decision"] == decision


def test_a_signature_that_can_match_nothing_gets_a_notice(discover):
    partial = {name: value for name, value in SIGNATURE.items() if name != "validation"}
    assert "no validation" in "".join(discover({"kind": "correction", "signature": partial})["notices"])
    assert "signatures" not in "".join(discover({"kind": "correction"})["notices"])
