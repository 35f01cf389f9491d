"""MCP servers and deny rules are exercised only by a call that reached them."""

import json

import pytest

from tests.transcripts import Tool

FILES = {
    ".mcp.json": json.dumps({"mcpServers": {"tracker": {"command": "tracker"}, "weather": {"command": "weather"}}}),
    ".claude/settings.json": json.dumps({"permissions": {"deny": ["Bash(git push:*)", "Edit(vendor/**)"]}}, indent=1),
    "vendor/lib.py": "pass\n",
}


def denied(command):
    return Tool("Bash", {"command": command}, f"Permission to use Bash with command {command} has been denied.")


@pytest.fixture
def exercised(run, make_repo, sessions):
    def call(*steps):
        source = sessions(list(steps))
        assets = run("inventory", make_repo(FILES, commit=False), "--sessions-from", source, "--format", "json").json
        return [(asset["kind"], asset["name"]) for asset in assets["assets"] if asset["observed"] == "exercised"]

    return call


def test_only_the_server_that_answered_is_exercised(exercised):
    calls = Tool("mcp__tracker__list", {}), Tool("mcp__weather__today", {}, "not connected"), Tool("mcp__own__x", {})
    assert exercised(*calls) == [("mcp", "tracker")]


def test_a_deny_rule_is_exercised_by_a_call_that_it_stops(exercised):
    ((kind, _),) = exercised(denied("git push origin main"))
    assert kind == "gate"


def test_a_refusal_that_no_rule_of_the_repository_explains_exercises_none(exercised):
    assert exercised(denied("git rebase main"), "git status") == []
