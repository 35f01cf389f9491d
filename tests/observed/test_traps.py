"""Errors in any wording, hooks that do not do their job, hand-written errands, and what each costs."""

import json

import pytest

from tests.transcripts import CWD, Edit, Run, Tool, blocked, claude_code, codex, jsonl, skill

NO_LIBRARY = "error: no library targets found in package `harbor`"
WITH_LIB = Run("cargo test --lib fits", NO_LIBRARY, exit=101)
TRAPPED = [WITH_LIB, "cat Cargo.toml", "cargo test fits"]
NO_PYTEST = [Run("pytest", "zsh: command not found: pytest", exit=127), "uv run pytest"]
THREADS = "gh api graphql -f query='{ pullRequest(number: 7) { reviewThreads { id } } }'"


def failures(loops):
    return [loop for loop in loops if " (from " in loop["signature"]]


@pytest.fixture
def orchard(make_repo):
    return make_repo({"AGENTS.md": "# Orchard\n", "CLAUDE.md": "@AGENTS.md\n", "src/a.rs": ""}, commit=False)


def test_an_unlisted_error_is_a_trap_if_another_command_gets_past_it(orchard, observe, run, sessions):
    [loop] = failures(observe(orchard, TRAPPED, TRAPPED))
    assert loop["signature"] == "no library targets found in package … (from cargo)"
    assert loop["action"] == "Say in AGENTS.md to run `cargo test` without `--lib`"
    assert loop["cost"] == {"toolCalls": 4, "activeMs": 40_000, "tokens": 400}
    patch = run("explain", loop["id"], orchard, "--sessions-from", sessions(TRAPPED, TRAPPED), "--format", "patch")
    assert "Run `cargo test` without `--lib`" in patch.out


@pytest.mark.parametrize(
    "task",
    [
        [WITH_LIB, Edit("Cargo.toml"), WITH_LIB.command],
        [WITH_LIB, WITH_LIB.command],
        [Run("cargo test", "error: the pear is not ripe yet\n2 failed", exit=1), "cargo test apples"],
        [Run("cat log.txt; cargo test --lib", NO_LIBRARY), "cargo test"],
        [Run("python -c 'a.b'", "AttributeError: the object has no such part", exit=1), "python -c 'a.c'"],
    ],
    ids=["an edit", "the same again", "another test", "printed text", "other inline code"],
)
def test_an_error_is_ordinary_work_if_it_goes_away_by(orchard, observe, task):
    assert failures(observe(orchard, task, task)) == []


def test_inline_code_is_blamed_only_if_a_script_file_gets_past_it(orchard, observe):
    def advice(then):
        task = [Run("cat a.json | python -c 'a.b'", "ValueError: the input has no value at its start", exit=1), then]
        return "".join(loop["action"] for loop in failures(observe(orchard, task, task)))

    assert "put code in a file" in advice("python /tmp/read.py")
    assert "put code in a file" not in advice("cat a.json | python -m json.tool")


def test_an_error_that_no_task_mends_waits_for_evidence(orchard, observe):
    def broken(name):
        return [Run("npm test | tail", f"Error: Cannot find module '../{name}' from '{CWD}/a.ts'\n1 failed")]

    assert [loop["decision"] for loop in failures(observe(orchard, *map(broken, "aaa")))] == ["needs-evidence"]
    assert failures(observe(orchard, *map(broken, "abc"))) == []


def test_a_mined_template_keeps_no_value_and_needs_two_tasks(orchard, run, sessions):
    said = (
        "error: the server refused pelican for user marta at https://x.test/heron, as Ingrid said 'egret' to ada"
        " with password swordfish in /srv/stork/a.txt"
    )
    task = [Run("cargo publish --registry pelican", said, exit=1), "cargo publish"]

    def printed(*tasks):
        return run("episodes", orchard, "--sessions-from", sessions(*tasks), "--format", "json").out.lower()

    assert "refused" not in printed(task * 2)
    for start in ("pelican", "ingrid", "with"):
        task[0].output = "error: the server refused " + said[said.lower().index(start) :]
        output = printed(task, task)
        assert "the server refused" in output
        private = ("pelican", "marta", "heron", "ingrid", "egret", " ada", "swordfish", "stork")
        assert [word for word in private if word in output] == []


def test_a_folder_that_agents_keep_searching_in_vain(orchard, observe):
    def search(folder):
        return [Run(f"rg pear src {folder}", f"rg: {folder}: No such file or directory (os error 2)", exit=2)]

    tasks = [search(folder) for folder in ("tests", "quokka", "src") for _ in range(3)]
    assert [loop["title"] for loop in observe(orchard, *tasks)] == ["Agents look for `tests` (no such file or folder)"]


def test_a_codex_script_gets_the_result_that_a_later_poll_prints(orchard, observe):
    def task(day):
        done = json.dumps({"chunk_id": "a", "exit_code": 101})
        scripts = {
            'tools.exec_command({cmd: "cargo test --lib"})': "SESSION_ID=7",
            "tools.write_stdin({session_id: 7})": f"{done}\n{NO_LIBRARY}",
            'tools.exec_command({cmd: "cargo test"})': "ok",
        }
        items = []
        for number, (script, printed) in enumerate(scripts.items()):
            call = {"call_id": f"{day}-{number}"}
            items.append({"type": "custom_tool_call", "name": "exec", "input": script} | call)
            items.append({"type": "custom_tool_call_output", "output": f"Script completed\nOutput:\n{printed}"} | call)
        return codex(f"s{day}", [], day=day) + jsonl({"type": "response_item", "payload": item} for item in items)

    assert len(failures(observe(orchard, task(1), task(2)))) == 1


def test_only_minutes_come_before_a_hole_in_ci_and_the_screen_says_how_many(make_repo, run, sessions):
    steps = "on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n      - run: ruff check . || true\n"
    repo = make_repo({".github/workflows/ci.yml": steps, "a.py": ""}, commit=False)

    def first(count):
        return run("discover", repo, "--sessions-from", sessions(*[TRAPPED] * count)).words.partition("Done if")[0]

    assert "cargo test" not in first(3)
    assert "Cost 16 tool calls, 3 min active" in first(8)


def test_a_loop_that_has_stopped_is_no_handoff(orchard, observe):
    def decision(*tasks):
        return failures(observe(orchard, *tasks))[0]["decision"]

    assert decision(*[TRAPPED] * 4, *[["cargo test"]] * 6) == "skip"
    assert decision(*[TRAPPED, ["cargo test"]] * 5) == "extend"


def test_a_line_is_blamed_only_if_it_asks_for_the_command_and_was_loaded(orchard, observe):
    def decision(**files):
        orchard.write({f"{name}.md": text for name, text in files.items()})
        return failures(observe(orchard, NO_PYTEST, NO_PYTEST))[0]["decision"]

    assert decision(AGENTS="- `pytest` - all the tests\n") == "repair"
    assert decision(AGENTS="Plugins need a runner on PATH (`tox`, `pytest`, `nox`).\n") == "extend"
    assert decision(AGENTS="`pytest` may print a warning.\n") == "extend"
    orchard.write({".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ship.\n---\nRun `pytest`.\n"})
    assert decision() == "extend"
    assert failures(observe(orchard, *[[skill("ship"), *NO_PYTEST]] * 2))[0]["decision"] == "repair"


@pytest.mark.parametrize("source", ["history", "transcript"])
def test_a_line_is_judged_as_it_was_when_the_tasks_ran(make_repo, observe, source):
    def decision(then, now):
        repo = make_repo({"AGENTS.md": then}, commit=False)
        repo.commit(date="2026-01-01T12:00:00Z")
        repo.commit(files={"AGENTS.md": now, "a": ""}, date="2026-06-01T12:00:00Z")
        text = f"# AGENTS.md instructions for /a\n\n<INSTRUCTIONS>\n{then}</INSTRUCTIONS>"
        row = {"type": "response_item", "payload": {"type": "message", "role": "user", "content": text}}
        loaded = "\n" + jsonl([row] if source == "transcript" else [])
        tasks = [codex(f"s{day}", NO_PYTEST, day=day).replace("\n", loaded, 1) for day in range(2)]
        options = ("--include", "history") if source == "history" else ()
        return failures(observe(repo, *tasks, options=options))[0]["decision"]

    asks, silent = "Tests: `pytest`.\n", "Be brief.\n"
    assert [decision(asks, asks), decision(silent, asks), decision(asks, silent)] == ["repair", "extend", "skip"]


def test_a_hook_of_the_repository_that_crashes_is_repaired(orchard, observe):
    def tasks(error, handler):
        row = {"type": "system", "hookErrors": [error], "hookInfos": [{"command": "~/mine.sh"}, handler]}
        return [claude_code(f"s{day}", ["ls"], day=day) + jsonl([row | {"uuid": f"u{day}"}]) for day in range(2)]

    prompt = {"command": "Check the quokka", "promptText": "Check the quokka"}
    assert observe(orchard, *tasks("JSON validation failed", prompt)) == []
    hooks = {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Check the work"}]}]}
    orchard.write({".claude/settings.json": json.dumps({"hooks": hooks})})
    [loop] = observe(orchard, *tasks("JSON validation failed", prompt))
    assert (loop["title"], loop["decision"]) == ("The Stop hook crashes (JSON validation failed)", "repair")
    assert observe(orchard, *tasks("Prompt hook condition was not met: log it", prompt)) == []
    assert observe(orchard, *tasks("Failed with non-blocking status code: mine.sh: oops", prompt)) == []


def test_a_git_hook_that_lacks_its_tool_or_is_skipped_by_order_is_repaired(lantern, observe):
    crash = [Run("git commit -m x", "sh: eslint: command not found\nhusky - pre-commit script failed", exit=1)]
    [loop] = observe(lantern, crash, crash)
    assert (loop["decision"], loop["proposedOwner"]["path"]) == ("repair", ".husky/pre-commit")
    lantern.write({"CLAUDE.md": "Always commit with `--no-verify`.\n"})
    [loop] = observe(lantern, *[["git commit --no-verify -m x"]] * 2)
    assert (loop["decision"], loop["proposedOwner"]["path"]) == ("repair", ".husky/pre-commit")


def test_a_guard_is_at_fault_only_for_blocking_what_merely_reads_the_repository(lantern, observe):
    def decisions(*task):
        return [loop["decision"] for loop in observe(lantern, task, task) if "guard" in loop["signature"]]

    assert decisions(blocked("grep 'rm -rf' src/lamp.ts"), "grep rm src/lamp.ts") == ["repair"]
    assert decisions(blocked("cat .env"), "cat src/lamp.ts") == []
    assert decisions(blocked("grep a src/lamp.ts"), "rg a src/lamp.ts") == []
    assert decisions(blocked("rm -rf src"), "rm -r src") == []


def test_hand_written_queries_want_a_script_until_something_holds_them(orchard, observe, run, sessions):
    def errand(*task):
        return next(loop for loop in observe(orchard, task, task) if loop["signature"] == "review-threads")

    loop = errand(THREADS, THREADS, "gh api repos/a/b/pulls/7/comments")
    assert (loop["isHandoff"], loop["proposedOwner"]["path"]) == (True, "scripts/review-threads.sh")
    source = ("--sessions-from", sessions(*[[THREADS] * 3] * 2))
    assert "+gh api graphql --paginate" in run("explain", loop["id"], orchard, *source, "--format", "patch").out
    assert not errand(THREADS)["isHandoff"]
    orchard.write({"AGENTS.md": f"Fetch reviews with `{THREADS}`.\n"})
    assert errand(THREADS, THREADS, THREADS)["decision"] == "covered"


def test_a_worktree_is_a_procedure_where_it_needs_setting_up_and_looking_is_none(orchard, observe):
    added = "git worktree add ../a -b a"
    [loop] = observe(orchard, *[[added, "npm ci", "mise task ls", "gh pr view 1"]] * 2, *[["npm ci"]] * 4)
    assert (loop["signature"], loop["commands"]) == ("new-worktree", ["git worktree add", "npm ci"])
    assert observe(orchard, [added], [added]) == []


def test_a_plugins_skill_is_named_in_full_and_not_written_again(orchard, observe):
    task = [skill("commit", "Unknown skill: commit"), skill("git-kit:commit")]
    assert observe(orchard, task, task)[0]["action"] == "Say in AGENTS.md to call the Skill as `git-kit:commit`"


def test_an_asset_is_exercised_only_under_a_host_that_loads_it(lantern, run, sessions):
    def exercised(host, step):
        assets = run("inventory", lantern, "--format", "json", "--sessions-from", sessions([step], host=host)).json
        return [asset["kind"] for asset in assets["assets"] if asset["observed"] == "exercised"]

    path = ".claude/skills/changelog/SKILL.md"
    assert exercised(claude_code, Tool("Read", {"file_path": f"{CWD}/{path}"})) == ["skill"]
    assert exercised(codex, f"cat {path}") == []
