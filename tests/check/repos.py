"""A repository in which everything is in order, and ways to read a report."""

import json

WORKFLOW = ".github/workflows/ci.yml"
HOOK = ".claude/hooks/guard.sh"
SETTINGS = "loopdiscovery.toml"
BASELINE = ".loopdiscovery/baseline.json"
_HANDLER = {"type": "command", "command": f'"$CLAUDE_PROJECT_DIR"/{HOOK}'}
HEALTHY = {
    "AGENTS.md": (
        "# Quince\n\nRead [the design](docs/design.md) first.\n\n"
        "Always run `make lint` before committing.\n\nAlways run `make test` before committing.\n"
    ),
    "docs/design.md": "# Design\n\nThe parser feeds the planner.\n",
    "Makefile": "lint:\n\truff check .\n\ntest:\n\tpytest\n",
    WORKFLOW: (
        "on: [pull_request]\njobs:\n  checks:\n    runs-on: ubuntu-latest\n    steps:\n"
        "      - uses: actions/checkout@v4\n      - run: make lint\n      - run: make test\n"
    ),
    ".claude/settings.json": json.dumps(
        {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [_HANDLER]}]}}, indent=1
    ),
    HOOK: "#!/bin/sh\ngrep -q 'rm -rf' && exit 2\nexit 0\n",
}
BROKEN_LINK = {"docs/design.md": "# Design\n\nThe parser feeds the planner.\n\nSee [the plan](plan.md).\n"}
DRIVER = {
    WORKFLOW: HEALTHY[WORKFLOW].replace("make lint", "node tools/ci.js"),
    "tools/ci.js": "const {execSync} = require('child_process');\nfor (const task of plan()) execSync(task);\n",
}


def edited(path, old, new):
    assert old in HEALTHY[path]
    return {path: HEALTHY[path].replace(old, new)}


def places(report, severity="error"):
    return [(one["rule"], one["path"], one["line"]) for one in report["findings"] if one["severity"] == severity]


def messages(report, rule):
    return [one["message"] for one in report["findings"] if one["rule"] == rule]
