"""Errors of the project's own, the ways past them that only many tasks show, and what a card may claim."""

import json

import pytest

from tests.transcripts import Edit, Run, claude_code, jsonl

GUIDE = "# Orchard\n\n```sh\nnpm install\nnpm run build\nnpm run test\n```\n\n## Notes\n\n- Tests need `PEAR_URL`.\n"
SCRIPTS = {"build": "tsc", "test": "turbo run test", "test:env": "vault run -- npm run test"}
NO_URL = Run("npm run test", "@orchard/web:test: error: Missing PEAR_URL or PEAR_HOST\n2 failed", exit=1)
THREADS = "gh api graphql -f query='{ pullRequest(number: 7) { reviewThreads { id } } }'"


@pytest.fixture
def orchard(make_repo):
    return make_repo({"CLAUDE.md": GUIDE, "package.json": json.dumps({"scripts": SCRIPTS}), "a.ts": ""}, commit=False)


def failures(loops):
    return [loop for loop in loops if " (from " in loop["signature"]]


def test_a_missing_variable_is_mended_by_the_script_that_wraps_the_command_and_has_passed(orchard, observe):
    [loop] = failures(observe(orchard, ["npm run test:env"], *[[NO_URL]] * 3))
    assert loop["title"] == "Agents fail on `npm run test` (PEAR_URL is not set)"
    assert (loop["isHandoff"], loop["action"]) == (True, "Write `npm run test:env` at CLAUDE.md:6")
    [loop] = failures(observe(orchard, ["npm run build"], *[[NO_URL]] * 3))
    assert loop["action"] == "Say in CLAUDE.md how to set `PEAR_URL` for `npm run test`"


def test_an_error_that_many_tasks_leave_unmended_is_a_trap_even_in_a_test_run(orchard, observe):
    broken = Run("npm run test", "web test: error: No PEAR_URL given\n2 failed", exit=1)
    [loop] = failures(observe(orchard, *[[broken]] * 4))
    assert (loop["isHandoff"], loop["signature"]) == (True, "No PEAR_URL given (from npm)")
    assert failures(observe(orchard, *[[broken, Edit("a.ts"), broken.command]] * 4)) == []
    broken.output = broken.output.replace("PEAR", "QUOKKA")
    assert failures(observe(orchard, *[[broken]] * 4)) == []


def test_errors_that_setting_up_cures_are_one_loop(orchard, observe, run, sessions):
    def cured(command, error, cure):
        return [Run(command, error, exit=1), cure, command]

    tasks = [
        *[cured("npm run test", "Volta error: Could not locate executable `turbo` in your project.", "npm install")]
        * 2,
        cured("npm run build", "web build: /bin/sh: tsc: command not found", "npm install"),
        cured("npm run test", "SyntaxError: Export named 'a' not found in module '/w/dist/a.js'.", "npm run build"),
    ]
    other = [Run("pytest", "zsh: command not found: pytest", exit=127), "uv run pytest"]
    loop, apart = failures(observe(orchard, other, *tasks, other))
    assert (loop["episodeCount"], apart["episodeCount"]) == (4, 2)
    assert loop["action"] == "Say in CLAUDE.md to run `npm install && npm run build` before `npm run test`"
    patch = run("explain", loop["id"], orchard, "--sessions-from", sessions(*tasks), "--format", "patch").out
    assert patch.index("+In a new checkout or worktree") < patch.index("## Notes")
    orchard.write({"CLAUDE.md": "Run `npm install` and `npm run build` first.\n"})
    assert failures(observe(orchard, *tasks))[0]["decision"] == "try-existing"


def test_a_loop_that_paused_for_longer_before_has_not_stopped(orchard, observe):
    def decision(*days):
        hits = [claude_code(f"hit{day}", [NO_URL], day=day) for day in days]
        quiet = [claude_code(f"quiet{day}", ["npm run test"], day=day) for day in range(21, 28)]
        return failures(observe(orchard, *hits, *quiet))[0]["decision"]

    assert [decision(17, 18, 19, 20), decision(1, 2, 19, 20)] == ["skip", "extend"]


def test_an_error_of_one_retry_comes_after_a_fault_in_ci(make_repo, run, sessions):
    steps = "on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n      - run: ruff check . || true\n"
    repo = make_repo({".github/workflows/ci.yml": steps, "a.py": ""}, commit=False)
    slip = [Run("ls *.rs", "zsh: no matches found: *.rs", exit=1), "ls"]
    handoffs = run("discover", repo, "--sessions-from", sessions(*[slip] * 20), "--format", "json").json["handoffs"]
    assert ["no matches" in loop["title"] for loop in handoffs] == [False, True]


def test_a_call_costs_its_own_words_and_result_and_not_the_conversation(orchard, run, sessions):
    rows = [json.loads(row) for row in claude_code("s", [NO_URL, "ls"]).splitlines()]
    for row in rows:
        if row["type"] == "assistant":
            row["message"]["usage"]["input_tokens"] = 50_000
    [episode] = run("episodes", orchard, "--sessions-from", sessions(jsonl(rows)), "--format", "json").json["episodes"]
    assert episode["cost"]["tokens"] == 100_200
    assert 100 < episode["signals"][0]["cost"]["tokens"] < 150


def test_a_known_way_out_is_named(orchard, observe):
    guessed = Run("gh pr view -R a/b", "GraphQL: Could not resolve to a Repository with the name 'a/b'.", exit=1)
    assert "`gh repo view" in failures(observe(orchard, [guessed], [guessed]))[0]["action"]


def test_one_call_for_failed_logs_is_no_procedure(orchard, observe):
    def is_found(*task):
        return any(loop["signature"] == "failed-ci-logs" for loop in observe(orchard, task, task))

    assert not is_found("gh run view 7 --log-failed | tail")
    assert is_found("gh run view 7 --log-failed | tail", "gh api repos/a/b/actions/jobs/8/logs")


def test_a_page_that_has_an_errands_commands_is_named(orchard, run, sessions):
    source = ("--sessions-from", sessions(*[[THREADS] * 3] * 2))
    assert "no Markdown" in run("discover", orchard, *source).words
    orchard.write({".notes/reviews.md": f"# Reviews\n\n`{THREADS}`\n"})
    assert ".notes/reviews.md:3 has the commands" in run("discover", orchard, *source).words


def test_a_linked_page_that_has_the_way_out_is_named(orchard, run, sessions):
    task = [Run("npm run test", "sh: turbo: command not found", exit=127), "npm install", "npm run test"]
    source = ("--sessions-from", sessions(task, task, task))
    orchard.write({"CLAUDE.md": "See [notes](notes.md).\n", "notes.md": "CI saves a cache after `npm install`.\n"})
    assert "no rule warns of it" in run("discover", orchard, *source).words
    orchard.write({"notes.md": "# Notes\n\nRun `npm install` before the tests.\n"})
    assert "notes.md:3 names the way out" in run("discover", orchard, *source).words


def test_a_secret_in_the_shape_of_a_variable_is_not_shown(orchard, run, sessions):
    errors = ("web:test: error: Missing QUOKKA_PASS_PHRASE", "Vault error: QUOKKA_PASS_PHRASE is required")
    for error in errors:
        source = ("--sessions-from", sessions([Run("npm run test", error, exit=1)]))
        assert "QUOKKA" not in run("episodes", orchard, *source, "--format", "json").out
