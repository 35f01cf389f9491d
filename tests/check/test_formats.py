import dataclasses
import json

import jsonschema
import pyromark
import pytest

import loopdiscovery
from loopdiscovery.model.words import FindingRule
from tests.check.repos import BROKEN_LINK, SETTINGS, WORKFLOW, edited
from tests.support import PROJECT

HOSTILE = "<img src=x> | [a](b) {0} 100%\\n::error::forged \\u001b[31m"


def test_only_facts_fail_by_default(healthy, run):
    repo = healthy(edited(WORKFLOW, "      - run: make lint\n", "") | {"README.md": "[Unread](gone.md)\n"})
    result = run("check", repo)
    assert result.status == 0
    assert "Passed 1 warning Examined 5 agent or CI items, 2 reachable docs, 2 stated rules" in result.words
    assert run("check", repo, "--fail-on", "warning").status == 1


def test_nothing_examined_is_not_called_clean(run, tmp_path):
    assert "Examined nothing" in run("check", tmp_path).words


def test_every_format_has_the_place_and_the_same_status(healthy, run):
    repo = healthy(BROKEN_LINK)
    expected = {
        "text": "  5 | See [the plan](plan.md).\n    |                ^^^^^^^\n",
        "json": '"line": 5',
        "sarif": '"startLine": 5',
        "github": "::error file=docs/design.md,line=5,title=broken-link::",
        "markdown": "| error | `docs/design.md:5` | `broken-link` |",
    }
    for name, place in expected.items():
        result = run("check", repo, "--format", name)
        assert result.status == 1
        assert place in result.out


def test_the_api_returns_what_the_command_prints(healthy, check, run):
    repo = healthy(BROKEN_LINK)
    report, printed = loopdiscovery.check(repo), check(repo)
    jsonschema.validate(printed, run("schema", "check").json)
    assert [finding.id for finding in report.failures] == [finding["id"] for finding in printed["findings"]] != []
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.passed = True
    with pytest.raises(loopdiscovery.LoopDiscoveryError):
        loopdiscovery.check(repo, fail_on="sometimes")


def test_fingerprints_are_distinct_and_survive_moved_lines(healthy, run, tmp_path):
    def fingerprints(text):
        repo.write({"docs/design.md": text})
        run("check", repo, "--also", f"sarif={tmp_path}/out.sarif")
        results = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
        return [result["partialFingerprints"] for result in results]

    repo = healthy()
    first, second = fingerprints("[a](gone.md)\n[b](gone.md)\n")
    assert first != second
    assert fingerprints("# Title\n\n[a](gone.md)\n\n[b](gone.md)\n") == [first, second]


def test_a_repository_s_text_stays_text(healthy, run):
    odd = {"docs/design.md": "[a](<a, b.md>)", "docs/a, b.md": "[a](gone.md)"}
    repo = healthy(odd | {SETTINGS: f'[[contracts.enforced]]\nduty = "` {HOSTILE} `"'})
    out = {name: run("check", repo, "--format", name).out for name in ("text", "github", "markdown", "sarif")}
    assert not any("\x1b" in text or "\n::error::" in text for text in out.values())
    assert "file=docs/a%2C b.md," in out["github"]
    assert "100%25%0A" in out["github"]
    html = pyromark.html(out["markdown"], options=pyromark.Options.ENABLE_TABLES)
    assert ("<img" in html, "<a " in html, html.count("<td>")) == (False, False, 8)
    link, contract = json.loads(out["sarif"])["runs"][0]["results"]
    assert link["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "docs/a%2C%20b.md"
    assert r"\[a\](b) {{0}}" in contract["message"]["text"]


def test_an_excerpt_is_short_and_holds_no_credential(healthy, check):
    text = f"{'word ' * 500}[a](gone.md){' word' * 500}\n\n[b](lost.md) password=hunter22\n"
    long, secret = (one["excerpt"] for one in check(healthy({"docs/design.md": text}))["findings"])
    assert ("gone.md" in long, len(long) < 110, secret) == (True, True, "")


def test_every_rule_is_described_by_the_command_and_in_the_manual(run):
    manual = (PROJECT / "docs/findings.md").read_text()
    for rule in FindingRule:
        assert "Mend" in run("rules", rule).out
        assert f"### `{rule}`" in manual
    assert len(run("rules", "--format", "json").json["rules"]) == len(FindingRule)
    assert "Did you mean `stale-path`?" in run("rules", "stale_paths").err
