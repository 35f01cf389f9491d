"""Duties without a command: kinds of work, Skills, coupled files, protected paths and cadences."""

import json

import pytest

from tests.enforcement.repos import GO, PYTHON, ci, package


@pytest.mark.parametrize(
    ("rule", "step", "verdict"),
    [
        ("Run the tests before every commit.", "pytest", "enforced"),
        ("Run the tests before every commit.", "ruff check .", "unenforced"),
        ("Run the tests before every commit.", "./gradlew check", "enforced"),
        ("Run the tests and the linter before every commit.", "pytest", "partial"),
        ("Run the e2e tests before every commit.", "pytest", "unenforced"),
        ("Always update snapshots when changing output.", "npx vitest run", "enforced"),
        ("Always update snapshots when changing output.", "npx vitest run -u", "unenforced"),
        ("Regenerate the code when you change an interface.", "go generate ./... && git diff --quiet", "enforced"),
        ("Regenerate the code when you change an interface.", "go generate ./...", "unenforced"),
    ],
)
def test_a_kind_of_work_is_met_by_any_tool_of_that_kind(judge, rule, step, verdict):
    assert judge(rule, PYTHON | GO | ci(step)).verdict == verdict


@pytest.mark.parametrize(("steps", "verdict"), [(["pytest", "mypy ."], "enforced"), (["pytest"], "partial")])
def test_a_skill_is_judged_by_the_script_that_it_wraps(judge, steps, verdict):
    skill = {
        ".agents/skills/finish/SKILL.md": "---\nname: finish\ndescription: Last look.\n---\nSee `scripts/run.sh`.\n",
        ".agents/skills/finish/scripts/run.sh": "set -e\nmypy .\npytest\n",
    }
    assert judge("Always run `$finish` before you commit.", PYTHON | skill | ci(*steps)).verdict == verdict


@pytest.mark.parametrize(
    ("step", "verdict"), [("npx changeset status --since=main", "enforced"), ("npx changeset publish", "unenforced")]
)
def test_a_changeset_needs_a_step_that_asks_for_one(judge, step, verdict):
    assert judge("Every pull request must include a changeset.", package() | ci(step)).verdict == verdict


@pytest.mark.parametrize(("name", "verdict"), [("docs/api.md", "enforced"), ("docs/other.md", "unenforced")])
def test_a_coupled_file_needs_a_step_that_looks_for_it_in_the_change(judge, name, verdict):
    files = PYTHON | {"docs/api.md": ""} | ci(f"git diff --name-only origin/main | grep -q {name} || exit 1")
    assert judge("When you change `orchard/trees.py`, update `docs/api.md`.", files).verdict == verdict


PROTECT = "Never edit `gen/api.ts` by hand."
GENERATED = {"gen/api.ts": "// Code generated. Do not edit.\n", "CLAUDE.md": "@AGENTS.md\n"}


def _settings(**keys):
    return {".claude/settings.json": json.dumps(keys)}


def _guard(path):
    hooks = {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "bash guard.sh"}]}]}
    return _settings(hooks=hooks) | {"guard.sh": f"if grep -q '{path}'; then exit 2; fi\n"}


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        (_settings(permissions={"deny": ["Edit(./gen/**)"]}), "enforced"),
        (_settings(permissions={"deny": ["Edit(./dist/**)"]}), "unenforced"),
        (_guard("gen/api\\.ts"), "enforced"),
        (_guard("secrets"), "unenforced"),
        (ci("npx openapi-typescript api.yml -o gen/api.ts", "git diff --exit-code"), "enforced"),
        (ci("npx openapi-typescript api.yml -o gen/api.ts"), "unenforced"),
        (ci("npx orval", "git diff --exit-code"), "unresolved"),
        ({".github/CODEOWNERS": "gen/ @orchard/keepers\n"}, "unenforced"),
    ],
)
def test_a_path_is_protected_by_a_deny_rule_a_hook_or_a_comparison(judge, files, verdict):
    assert judge(PROTECT, GENERATED | files).verdict == verdict


@pytest.mark.parametrize(
    ("on", "gap"),
    [
        ("{schedule: [{cron: '0 6 * * 1'}]}", "ci.yml does it on a schedule"),
        ("workflow_dispatch", "ci.yml does it, but has no schedule"),
    ],
)
def test_a_cadence_needs_a_schedule(judge, on, gap):
    found = judge("Run `npm audit` every week.", package() | ci("npm audit", on=on))
    assert (found.gap, found.verdict == "enforced") == (gap, "cron" in on)
