"""A repository in which every duty is enforced, for tests to damage."""

import json

WORKFLOW = ".github/workflows/ci.yml"
SETTINGS = ".claude/settings.json"
STEPS = "on: pull_request\njobs:\n  ci:\n    runs-on: ubuntu-latest\n    steps:\n"
GUIDE = "# Café\n\nBefore every commit, run `make lint`.\n\nSee [the design](docs/design.md#roots).\n"


def hook_settings(matcher="Edit"):
    hook = {"type": "command", "command": "sh .claude/hooks/guard.sh"}
    return json.dumps({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [hook]}]}}, indent=1)


SOUND = {
    "CLAUDE.md": GUIDE,
    "docs/design.md": "# Roots\n",
    "Makefile": "lint:\n\tnpm run lint\n",
    "package.json": '{\n  "scripts": {"lint": "sh tools/lint.sh"}\n}\n',
    "tools/lint.sh": "#!/bin/sh\nset -e\nruff check .\n",
    WORKFLOW: STEPS + "      - run: make lint\n",
    SETTINGS: hook_settings(),
    ".claude/hooks/guard.sh": "#!/bin/sh\ngrep -q tool_input && exit 2\n",
    ".claude/skills/prune/SKILL.md": "---\nname: prune\ndescription: Prune a tree\n---\nCut.\n",
}
WITH_A_GAP = SOUND | {WORKFLOW: STEPS + "      - run: pytest\n"}
