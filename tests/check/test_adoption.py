import json

import jsonschema
import pytest

from tests.check.repos import BASELINE, BROKEN_LINK, SETTINGS, WORKFLOW, edited, messages, places

LINK = "[The plan](plan.md)"


def test_a_baseline_accepts_today_s_findings_and_no_more(healthy, check, run):
    repo = healthy(BROKEN_LINK)
    assert run("check", repo, "--write-baseline").status == 0
    jsonschema.validate(json.loads((repo.path / BASELINE).read_text()), run("schema", "baseline").json)
    renamed = edited("AGENTS.md", "design.md", "layout.md") | {"docs/design.md": None}
    repo.write(renamed | {"docs/layout.md": f"\n{LINK}\n"})
    assert check(repo)["leftOut"]["inBaseline"] == 1
    repo.write({"docs/layout.md": f"{LINK}\n\n{LINK}\n"})
    assert places(check(repo)) == [("broken-link", "docs/layout.md", 3)]
    repo.write({"docs/layout.md": "Mended.\n"})
    assert "1 baseline entry can go" in check(repo)["notices"][0]


def test_a_broken_contract_is_never_accepted(healthy, run):
    repo = healthy({SETTINGS: '[[contracts.reachable]]\npath = "gone.md"'})
    assert run("check", repo, "--write-baseline").status == 1


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"plan.md"', '"other.md"', ":4: this entry was edited by hand"),
        ('"rule"', '"why": "later", "rule"', "`why` is not a key"),
        ('  "findings"', '<<<<<<< ours\n  "findings"', ":3: an unresolved merge conflict"),
        ('"schemaVersion": 1', '"schemaVersion": 2', "a newer loopdiscovery"),
        ("]", "", "Restore the file"),
    ],
)
def test_a_baseline_that_cannot_be_understood_is_never_overwritten(healthy, run, old, new, complaint):
    repo = healthy(BROKEN_LINK)
    run("check", repo, "--write-baseline")
    repo.write({BASELINE: (damaged := (repo.path / BASELINE).read_text().replace(old, new))})
    for result in (run("check", repo), run("check", repo, "--write-baseline")):
        assert result.status == 2
        assert complaint in result.err
    assert (repo.path / BASELINE).read_text() == damaged


def test_a_baseline_is_not_written_through_a_symlink_out_of_the_repository(healthy, run, tmp_path):
    repo = healthy()
    repo.write({}, symlinks={".loopdiscovery": str(tmp_path)})
    assert run("check", repo, "--write-baseline").status == 2
    assert not (tmp_path / "baseline.json").exists()


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (f"{LINK} <!-- loopdiscovery: ignore broken-link: built later -->", []),
        (f"<!-- loopdiscovery: ignore broken-link until 2999-01-01: built later -->\n\n{LINK}", []),
        (f"<!-- loopdiscovery: ignore broken-link -->\n{LINK}", ["invalid-suppression", "broken-link"]),
        (
            f"<!-- loopdiscovery: ignore broken-link until 2020-01-01: soon -->\n{LINK}",
            ["invalid-suppression", "broken-link"],
        ),
        (f"<!-- loopdiscovery: ignore broken-links: soon -->\n{LINK}", ["invalid-suppression", "broken-link"]),
        (f"<!-- loopdiscovery: ignore broken-link: soon -->\nFine.\n{LINK}", ["unused-suppression", "broken-link"]),
        ("`<!-- loopdiscovery: ignore RULE -->`\n```\n# loopdiscovery: ignore RULE\n```", []),
    ],
)
def test_a_comment_suppresses_one_line_with_a_reason_until_its_date(healthy, check, text, rules):
    assert [one["rule"] for one in check(healthy({"docs/design.md": text}))["findings"]] == rules


def test_a_comment_in_a_workflow_suppresses_too(healthy, check):
    comment = "make test || true # loopdiscovery: ignore lost-enforcement: the runner is down"
    repo = healthy(commit=True)
    repo.write(edited(WORKFLOW, "make test", comment))
    report = check(repo, "--base", "main")
    assert report["passed"]
    assert messages(report, "weakened-contract") == ["this change adds a suppression of `lost-enforcement`"]


def test_a_suppression_in_the_settings_expires(healthy, check):
    entry = '[[suppress]]\nrule = "broken-link"\npath = "docs/*.md"\nreason = "generated"\nexpires = 2999-01-01\n'
    repo = healthy(BROKEN_LINK | {SETTINGS: entry})
    report = check(repo)
    assert (report["findings"], report["leftOut"]["suppressed"]) == ([], 1)
    repo.write({SETTINGS: entry.replace("2999", "2020")})
    report = check(repo)
    assert not report["passed"]
    assert "expired on 2020-01-01" in messages(report, "invalid-suppression")[0]


def test_a_command_that_is_not_toml_is_reported_at_the_fault(healthy, check):
    path = ".gemini/commands/plan.toml"
    repo = healthy({path: 'description = "Plan"\n\nprompt = "\\q"\n'})
    assert places(check(repo)) == [("unwired-asset", path, 3)]
