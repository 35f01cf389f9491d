"""Invented pull requests, in GitHub's shapes."""

import json
from datetime import UTC, datetime, timedelta

REVIEWER = {"login": "plum-keeper", "type": "User"}
AUTHOR = {"login": "fig-grower", "type": "User"}
WORKFLOW = """\
name: ci
on: pull_request
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Format
        run: cargo fmt --check
      - run: cargo clippy -- -D warnings
      - name: Test on ${{ matrix.os }}
        run: cargo test
"""
PROJECT = {
    "AGENTS.md": "# Orchard\n\n- Keep changes small.\n",
    "CONTRIBUTING.md": "# Contributing\n\n## Naming things\n\nUse nouns.\n",
    "Cargo.toml": '[package]\nname = "orchard"\n',
    "src/main.rs": "fn main() {}\n",
    ".github/workflows/ci.yml": WORKFLOW,
}
STEPS = ("Format", "Run cargo clippy -- -D warnings", "Test on linux")


def at(day, minutes=0):
    return f"{datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day, minutes=minutes):%Y-%m-%dT%H:%M:%SZ}"


def pull(number, *said, pushes=(), by=REVIEWER):
    """Each push lists its attempts: the step that failed in it, or None."""
    runs = []
    for push, attempts in enumerate(pushes):
        jobs = [
            {
                "name": f"build ({leg})",
                "run_attempt": attempt,
                "conclusion": "failure" if failed else "success",
                "completed_at": at(number, 30 * push + 5),
                "steps": [{"name": step, "conclusion": "failure" if step == failed else "success"} for step in STEPS],
            }
            for attempt, failed in enumerate(attempts, 1)
            for leg in ("linux", "mac")
        ]
        run = {"id": 10 * number + push, "path": ".github/workflows/ci.yml", "head_sha": f"{number}-{push}"}
        ended = {"status": "completed", "conclusion": jobs[-1]["conclusion"], "run_attempt": len(attempts)}
        runs.append(run | ended | {"created_at": at(number, 30 * push), "jobs": jobs})
    times = {"created_at": at(number), "updated_at": at(number, 600), "closed_at": at(number, 600)}
    return {
        "pull": {"number": number, "user": AUTHOR, "head": {"ref": f"topic{number}"}, **times},
        "comments": [{"user": by, "body": body, "created_at": at(number, 90)} for body in said],
        "events": [],
        "runs": runs,
    }


def saved(folder, pulls):
    folder.mkdir(exist_ok=True)
    for one in pulls:
        (folder / f"{one['pull']['number']}.json").write_text(json.dumps(one))
    return folder
