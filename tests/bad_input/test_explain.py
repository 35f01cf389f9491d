"""`explain` answers for every loop, whatever it came from."""

import json

import pytest

from tests.bad_input.repos import GUIDE, WITH_A_GAP
from tests.feedback.events import STORE, started
from tests.transcripts import Edit, Run, Say, blocked, claude_code, write_sessions

NOTES = ["Prices are whole cents", "Run `mypy .` before every commit", "Never edit `docs/design.md` by hand"]
ASKS = ["update the changelog", "Please update CHANGELOG.md as well", "ok, commit and update the changelog"]


def from_files(run, repo, folder):
    repo.write({"CLAUDE.md": f"{GUIDE}\nNever edit `tools/` by hand.\n\nSee [this](docs/desing.md).\n"})
    return []


def from_sessions(run, repo, folder):
    steps = [Edit("docs/design.md"), blocked("git push"), Run("pytest"), Run("mypy ."), Run("ruff format .")]
    texts = (
        claude_code(f"s{day}", [Say(f"topic{day}"), Run("ls"), Say(ask), Edit("CHANGELOG.md"), *steps], day=day)
        for day, ask in enumerate(ASKS)
    )
    return ["--sessions-from", write_sessions(folder / "sessions", *texts)]


def from_reviews(run, repo, folder):
    options = from_sessions(run, repo, folder)
    lead = run("discover", "--all", "--format", "json", *options).json["leads"][0]
    assert run("review", "confirm", lead["id"], *options).status == 0
    return options


def from_records(run, repo, folder):
    signature = dict.fromkeys(("intent", "trigger", "procedure", "output", "validation"), "tool not found")
    signals = [{"kind": kind, "signature": signature} for kind in ("failure", "procedure", "correction")]
    episodes = [{"id": f"T-{number}", "host": "codex", "signals": signals} for number in range(3)]
    (folder / "records.json").write_text(json.dumps(episodes))
    return ["--records", folder / "records.json"]


def from_feedback(run, repo, folder):
    events = "".join(started(number, "validation_failed", cause="reuse") for number in (1, 2))
    repo.write({".loopdiscovery/local/.gitignore": "*\n", STORE: events})
    return ["--include", "feedback"]


def from_memory(run, repo, folder):
    for note in NOTES:
        assert run("memory", "add", "pattern", note, "user").status == 0
    return ["--include", "memory"]


@pytest.mark.parametrize("source", [from_files, from_sessions, from_reviews, from_records, from_feedback, from_memory])
def test_every_loop_is_explained_in_every_format(run, make_repo, tmp_path, monkeypatch, source):
    repo = make_repo(WITH_A_GAP | {"CLAUDE.md": "# Orchard\n", "CHANGELOG.md": "# Changes\n"}, commit=False)
    monkeypatch.chdir(repo)
    options = source(run, repo, tmp_path)
    loops = run("discover", "--all", "--format", "json", *options).json["loops"]
    assert loops
    for loop in loops:
        for name in ("text", "json", "markdown"):
            assert loop["id"] in run("explain", loop["id"], "--format", name, *options).out
        patch = run("explain", loop["id"], "--format", "patch", *options)
        assert "+++ " in patch.out or "no draft" in patch.err
