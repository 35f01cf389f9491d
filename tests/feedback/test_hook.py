"""`feedback hook`: silent, approved first, and sure of what it records."""

import json
import os
import subprocess
import sys
import uuid

import pytest

from loopdiscovery.stores.feedback.journal import open_journal
from loopdiscovery.stores.feedback.validations import validation_in
from tests.feedback.events import stored
from tests.support import PROJECT

PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "Rename the quince table"}
PASSED, FAILED = "validation_passed", "validation_failed"


def ran(response, command="pytest -k quince", **tool_input):
    call = {"tool_name": "Bash", "tool_input": {"command": command, **tool_input}, "tool_response": response}
    return {"hook_event_name": "PostToolUse", **call}


def failed(error, **fields):
    return ran(None) | {"hook_event_name": "PostToolUseFailure", "error": error, **fields}


def test_nothing_is_created_before_approval_or_recorded_after_it_is_withdrawn(feedback, hook, store):
    hook(PROMPT)
    assert not store.parent.parent.exists()
    feedback("enable")
    hook(PROMPT)
    feedback("disable")
    hook(ran({"stdout": ""}))
    assert [event["event"] for event in stored(store)] == ["task_started"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_an_approval_that_came_with_a_clone_does_not_count(feedback, hook, store):
    feedback("enable")
    store.with_name("events.jsonl.approval").chmod(0o644)
    hook(PROMPT)
    assert not store.exists()


def test_a_session_is_one_task_that_only_the_secret_ties_to_it(feedback, hook, repo, store):
    feedback("enable")
    (repo.path / "web").mkdir()
    for payload in (PROMPT, PROMPT, ran({"stdout": "quince"}) | {"cwd": str(repo.path / "web")}):
        hook(payload)
        feedback("enable")
    hook(PROMPT | {"session_id": "session-two"})
    feedback("disable")
    feedback("enable")
    hook(PROMPT)
    first, again, *others = (event["task_id"] for event in stored(store))
    assert (first == again, len({first, *others}), uuid.UUID(first).version) == (True, 3, 4)
    kept = b"".join(path.read_bytes() for path in store.parent.iterdir())
    assert not any(word in kept for word in (b"quince", b"session-", b"pytest"))
    assert feedback("doctor").out == "4 valid events, no damage\n"


def test_work_in_a_nested_repository_is_not_recorded(feedback, hook, repo, store):
    feedback("enable")
    repo.write({"vendor/other/.git": "gitdir: elsewhere\n"})
    hook(PROMPT | {"cwd": str(repo.path / "vendor/other")})
    assert not store.exists()


@pytest.mark.parametrize(
    ("payload", "event"),
    [
        (ran({"stdout": "3 passed", "stderr": "", "interrupted": False}), PASSED),
        (ran({"stdout": "", "interrupted": True}), None),
        (ran({"stdout": "", "backgroundTaskId": "b1"}), None),
        (ran({"stdout": ""}, run_in_background=True), None),
        (ran({"stdout": ""}) | {"tool_name": "Edit"}, None),
        (failed("Exit code 1\n1 failed"), FAILED),
        (failed("Exit code 1", is_interrupt=True), None),
        (failed("Command timed out"), None),
        (ran("Chunk ID: 1f\nWall time: 0.2 seconds\nProcess exited with code 1\nOutput:\n"), FAILED),
        (ran("Exit code: 0\nWall time: 1 seconds\nOutput:\n"), PASSED),
        (ran("1 failed\nExit code: 0\n"), None),
    ],
)
def test_a_result_is_recorded_only_when_the_host_gives_it(feedback, hook, store, payload, event):
    feedback("enable")
    hook(payload)
    assert [one["event"] for one in stored(store)] == (["task_started", event] if event else [])


@pytest.mark.parametrize(
    ("command", "on_success", "on_failure"),
    [
        ("cd web && CI=1 pnpm --filter app run test:unit 2>&1", PASSED, FAILED),
        ("uv run ruff check . && uv run mypy", PASSED, FAILED),
        ("(cd api && go test ./...)", PASSED, FAILED),
        ("bash -lc 'make -C lib test'", PASSED, FAILED),
        ("pre-commit run -a && tox && python manage.py test", PASSED, FAILED),
        ("pnpm exec playwright test && mvn clean verify", PASSED, FAILED),
        ("./scripts/lint.sh", PASSED, FAILED),
        ("set -o pipefail; cargo test | tail -5", PASSED, FAILED),
        ("set -euo pipefail\nruff check\npytest | tail", PASSED, FAILED),
        ("npm ci && npm test", PASSED, None),
        ("pytest && git commit -m x", PASSED, None),
        ("pytest; ruff check", None, FAILED),
        ("pytest | tail -5", None, None),
        ("pytest || true", None, None),
        ("pytest; echo done", None, None),
        ("set -e; pytest; set +e; true", None, None),
        ("set -e; pytest && echo ok; echo done", None, None),
        ("set +o pipefail; pytest | tail", None, None),
        ("./scripts/create-test-user.sh", None, None),
        ("npm run test:seed", None, None),
        ("pre-commit install", None, None),
        ("pytest &", None, None),
        ("! pytest", None, None),
        ("if pytest; then echo ok; fi", None, None),
        ("echo $(pytest)", None, None),
        ("pytest --collect-only", None, None),
        ("ruff format .", None, None),
        ("npm run lint:fix", None, None),
        ("npm install test", None, None),
        ("npm view test", None, None),
        ("make -C test clean", None, None),
        ("git checkout test && rg test tests/", None, None),
        ("pytest 'unclosed", None, None),
    ],
)
def test_a_status_counts_only_when_it_is_the_checks_own(command, on_success, on_failure):
    results = [validation_in(command, status, "") for status in (0, 1)]
    assert [result and result[0] for result in results] == [on_success, on_failure]


@pytest.mark.parametrize(
    ("status", "output"),
    [(127, ""), (130, ""), (1, "bash: line 1: cd: web: No such file"), (1, 'npm error Missing script: "test"')],
)
def test_a_check_that_never_ran_to_its_end_did_not_fail(status, output):
    assert validation_in("cd web && npm test", status, output) is None


@pytest.mark.parametrize("data", [b"", b"\xff{", b"[]", b"[" * 9000, b'{"session_id": 3, "cwd": "\\u0000"}'], ids=len)
def test_bad_input_is_ignored(feedback, hook, store, data):
    feedback("enable")
    hook(data)
    assert not store.exists()


def test_bad_arguments_a_held_lock_and_a_broken_store_do_not_reach_the_agent(feedback, hook, store):
    feedback("enable")
    hook(PROMPT, "--store")
    with open_journal(store):
        hook(PROMPT, "--unknown", "-x", "word")
    assert len(stored(store)) == 1
    store.unlink()
    store.mkdir()
    hook(PROMPT)


@pytest.mark.parametrize(("host", "path"), [("claude-code", ".claude/settings.json"), ("codex", ".codex/hooks.json")])
def test_the_printed_settings_are_wired(feedback, run, repo, host, path):
    repo.write({path: feedback(f"enable --host {host} --format json").out})
    hooks = [asset for asset in run("inventory", "--format", "json").json["assets"] if asset["kind"] == "hook"]
    assert {asset["configured"] for asset in hooks} == {"wired"}
    assert f"For {host}, merge into" in feedback("enable").out


def test_a_prompt_loads_nothing_heavy(feedback, repo):
    feedback("enable --store mine.jsonl")
    script = "import sys, loopdiscovery.cli; loopdiscovery.cli.main(); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, "feedback", "hook", "--store=mine.jsonl"],
        input=json.dumps(PROMPT | {"session_id": "s"}),
        env=os.environ | {"PYTHONPATH": str(PROJECT)},
        capture_output=True,
        text=True,
    )
    assert len(stored(repo.path / "mine.jsonl")) == 1
    assert {"msgspec", "subprocess", "dataclasses", "tree_sitter", "rich"}.isdisjoint(done.stdout.split())
