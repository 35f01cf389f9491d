"""Small repositories, tasks and records for the patterns."""

from tests.transcripts import Edit, Run

SKILL = ".claude/skills/release/SKILL.md"
RELEASE = {
    SKILL: "---\nname: release\ndescription: Cut a release\n---\n```sh\nmake notes\nmake publish\n```\n",
    "Makefile": "notes:\n\tgit-cliff -o CHANGELOG.md\npublish:\n\ttwine upload dist/*\n",
}
DUTY = {
    "CLAUDE.md": "# Orchard\n\nAlways run `make lint` before committing.\n",
    "Makefile": "lint:\n\truff check .\ntest:\n\tpytest\ncheck: lint test\n",
    "app.py": "pass\n",
}
PLAIN = {"CLAUDE.md": "# Orchard\n\nIt grows apples.\n", "app.py": "pass\n"}
GATED = {
    ".github/workflows/ci.yml": "on: pull_request\njobs:\n  ci:\n    runs-on: x\n    steps:\n      - run: make lint\n"
}

BY_HAND = ["make notes", "make publish"]
SKIPS_LINT = [Edit("app.py"), "git commit -m x"]
RUNS_LINT = [Edit("app.py"), "make lint", "git commit -m x"]
WORKS_AROUND = [Run("pytest", "bash: pytest: command not found", exit=127), "uv run pytest"]


def signature(intent="keep dates in UTC"):
    return {
        "intent": intent,
        "trigger": "a date is stored",
        "procedure": "use UTC",
        "output": "code",
        "validation": "review",
    }


def episodes(count, kind="other", *, exposes=(), **signal):
    signal = {"kind": kind, "signature": signature(), **signal}
    return [
        {
            "id": f"e{day}",
            "host": "claude-code",
            "started": f"2026-03-0{day + 1}",
            "exposes": exposes,
            "signals": [signal],
        }
        for day in range(count)
    ]


def rule(**refs):
    return {"kind": "rule", "ref": "CLAUDE.md", **refs}
