"""Each observed loop is matched to the asset that covers or causes it."""

import json

from tests.transcripts import Run, blocked, codex, skill

WRAPPED = [Run("wrap npm test", "error: unrecognized subcommand 'npm'\nUsage: wrap <COMMAND>", exit=2), "npm test"]
NO_PYTEST = [Run("pytest", "zsh: command not found: pytest", exit=127), "uv run pytest"]
AUTOFIX = [Run("npm run lint", "2 errors", exit=1), "npm run lint:fix", "npm run lint"]
GO_CHECKS = ["go vet ./...", "go test ./..."]
HOOK_REFUSES = Run("git commit -m x", "husky - pre-commit script failed (code 1)", exit=1)


def owner(loop, which="proposedOwner"):
    return loop["decision"], loop[which]["path"], loop[which].get("line")


def test_a_failure_is_traced_to_the_rule_that_causes_it_and_dated(make_repo, observe):
    repo = make_repo(fixture="lantern", commit=False)
    rule = (repo.path / "CLAUDE.md").read_text()
    repo.commit(files={"CLAUDE.md": "# Lantern\n"})
    added = repo.commit(files={"CLAUDE.md": rule}, date="2026-03-02T12:00:00Z")
    loop, *_ = observe(repo, ["npm test"], ["npm test"], WRAPPED, WRAPPED, ["ls"], options=("--include", "history"))
    assert owner(loop) == ("repair", "CLAUDE.md", 3)
    assert loop["since"] == f"{added[:7]} added this line: 0 of 2 tasks before, 2 of 3 after"
    assert loop["coverage"] == {"configured": "wired", "observed": "exercised"}


def test_a_failure_is_repaired_written_down_or_already_covered(harbor, observe):
    def decided(rule):
        harbor.write({"AGENTS.md": f"# Harbor\n\n{rule}\n"})
        [loop] = [loop for loop in observe(harbor, NO_PYTEST, NO_PYTEST, host=codex) if "not found" in loop["title"]]
        return loop["decision"], loop["isHandoff"], loop["action"]

    assert decided("Tests: `pytest`.") == ("repair", True, "Write `uv run pytest` at AGENTS.md:3")
    assert decided("Be brief.") == ("extend", True, "Say in AGENTS.md to run `uv run pytest`, not `pytest`")
    assert decided("Tests: `uv run pytest`.")[:2] == ("try-existing", False)
    assert decided("Never run bare `pytest`.")[:2] == ("try-existing", False)


def test_a_script_that_cannot_be_started_is_the_cause(harbor, observe):
    denied = [Run("./tools/gen.sh", "zsh: permission denied: ./tools/gen.sh", exit=126)]
    harbor.write({"tools/gen.sh": "#!/bin/sh\n"})
    assert owner(observe(harbor, denied, denied)[0]) == ("repair", "tools/gen.sh", None)
    harbor.write({}, executable=["tools/gen.sh"])
    assert observe(harbor, denied, denied)[0]["decision"] != "repair"


def test_a_missing_script_is_a_stale_rule_until_it_exists(harbor, observe):
    missing = [Run("make verify", "make: *** No rule to make target 'verify'.  Stop.", exit=2)]
    harbor.write({"AGENTS.md": "# Harbor\n\nThe checks are `make verify`.\n"})
    assert [owner(loop) for loop in observe(harbor, missing, missing, host=codex)] == [("repair", "AGENTS.md", 3)]
    harbor.write({"Makefile": "verify:\n\tgo vet ./...\n"})
    assert [loop["decision"] for loop in observe(harbor, missing, missing, host=codex)] == ["skip"]


def test_a_sandbox_refusal_and_its_workaround_are_one_loop(harbor, observe):
    task = [Run("go test", "open /c/go-build: operation not permitted", exit=1), "GOCACHE=/tmp/c go test"]
    [loop] = [loop for loop in observe(harbor, task, task, host=codex) if loop["isHandoff"]]
    assert loop["signature"] == "operation not permitted (from the sandbox)"
    assert "GOCACHE=…" in loop["commands"]


def test_a_workaround_is_written_down_once(harbor, observe):
    def decision():
        loops = observe(harbor, *[["export GOFLAGS=-mod=mod; go test"]] * 2, host=codex)
        return next(loop["decision"] for loop in loops if loop["signature"] == "GOFLAGS=…")

    assert decision() == "extend"
    harbor.write({"AGENTS.md": "Set `GOFLAGS=-mod=mod` here.\n"})
    assert decision() == "covered"


def test_a_forbidden_bypass_wants_a_hook(lantern, observe):
    lantern.write({"CLAUDE.md": "Never use `--no-verify`.\n"})
    [loop] = observe(lantern, *[["git commit --no-verify -m x"]] * 2)
    assert owner(loop) == ("extend", ".claude/settings.json", None)


def test_an_autofix_joins_the_rule_unless_a_hook_runs_it(lantern, observe):
    assert owner(observe(lantern, AUTOFIX, AUTOFIX)[0]) == ("extend", "CLAUDE.md", 5)
    hooks = {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "npx eslint --fix ."}]}]}
    lantern.write({".claude/settings.json": json.dumps({"hooks": hooks})})
    assert owner(observe(lantern, AUTOFIX, AUTOFIX)[0])[:2] == ("try-existing", ".claude/settings.json")


def test_a_procedure_is_reported_once_by_its_core(harbor, observe):
    extras = [["gofmt -l ."], ["go mod tidy"], ["gh pr view 1"], [], []]
    [loop] = observe(harbor, *([*GO_CHECKS, *extra] for extra in extras))
    assert (loop["commands"], loop["episodeCount"]) == (["go vet", "go test"], 5)
    assert owner(loop) == ("extend", "Makefile", None)


def test_a_target_is_not_blamed_for_tasks_that_came_before_it(make_repo, observe):
    def decision(date):
        repo = make_repo(fixture="harbor")
        repo.commit("Add", {"Makefile": "build:\n\tgo build\nverify:\n\tgo vet ./...\n\tgo test ./...\n"}, date=date)
        return observe(repo, GO_CHECKS, GO_CHECKS, options=("--include", "history"))[0]["decision"]

    assert (decision("2026-02-01T12:00:00Z"), decision("2026-05-01T12:00:00Z")) == ("try-existing", "skip")


def test_a_target_that_exists_is_never_proposed(harbor, observe):
    harbor.write({"Makefile": "build:\n\tgo build ./...\ncheck:\n\tgo vet ./...\n\tgo test ./...\n"})
    [unused] = observe(harbor, GO_CHECKS, GO_CHECKS)
    assert (*owner(unused), unused["coverage"]["observed"]) == ("try-existing", "Makefile", 3, "unobserved")
    [used] = observe(harbor, ["make check"], ["make check"])
    assert (*owner(used, "currentOwner"), used["coverage"]["observed"]) == ("covered", "Makefile", 3, "exercised")


def test_a_duty_keeps_its_loop_and_is_covered_only_when_its_gate_is_seen(lantern, observe):
    [declared] = observe(lantern, recurrence="declared")
    [run] = observe(lantern, ["npm run lint"], ["npm run lint"])
    assert (run["id"], run["decision"], run["coverage"]["observed"]) == (declared["id"], "try-existing", "unobserved")
    [stopped] = observe(lantern, ["npm run lint"], [HOOK_REFUSES, "npm run lint"])
    assert (stopped["decision"], stopped["coverage"]["observed"]) == ("covered", "exercised")
    assert observe(lantern, ["npm run lint"]) == []


def test_a_missing_skill_is_created_unless_a_rule_or_a_misplaced_file_is_at_fault(lantern, observe):
    task = [skill("ship", "<tool_use_error>Unknown skill: ship</tool_use_error>")]
    assert owner(observe(lantern, task, task)[0]) == ("create", ".claude/skills/ship/SKILL.md", None)
    lantern.write({"CLAUDE.md": "Finish with /ship.\n"})
    assert owner(observe(lantern, task, task)[0]) == ("repair", "CLAUDE.md", 1)
    lantern.write({".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ship it.\n---\n"})
    assert owner(observe(lantern, task, task)[0])[:2] == ("repair", ".agents/skills/ship/SKILL.md")


def test_assets_are_exercised_only_on_an_episodes_evidence(lantern, run, sessions):
    def exercised(*task):
        assets = run("inventory", lantern, "--format", "json", "--sessions-from", sessions(task)).json["assets"]
        assert all(asset["configured"] in ("present", "wired") for asset in assets)
        return {asset["kind"] for asset in assets if asset["observed"] == "exercised"}

    assert exercised("ls", "git commit -m x", blocked("ls", hook="~/mine.sh")) == set()
    assert exercised(skill("changelog")) == {"skill"}
    assert exercised(blocked("npm publish", hook='sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh')) == {"hook"}
    assert exercised(HOOK_REFUSES) == {"gate"}
    assert exercised("npm run lint") == {"rule", "script"}


def test_one_outlier_with_a_procedure_is_costly_and_not_observed(harbor, observe):
    release = ["goreleaser release", "docker push x", "helm upgrade x"] * 12
    [loop] = observe(harbor, release, ["ls"], ["ls"], recurrence="costly-single")
    assert (loop["episodeCount"], loop["decision"], loop["cost"]["toolCalls"]) == (1, "create", 36)
    assert observe(harbor, ["ls"] * 36, ["ls"], ["ls"], recurrence="costly-single") == []


def test_a_command_is_not_blamed_when_its_guide_names_the_folder(harbor, observe):
    task = [Run("cargo test", "error: could not find `Cargo.toml` in `/x`", exit=101), "cd core && cargo test"]
    harbor.write({"core/Cargo.toml": "", "AGENTS.md": "Tests: `cargo test`.\n"})
    assert observe(harbor, task, task, host=codex)[0]["action"] == "Write `cd core && cargo test` at AGENTS.md:1"
    harbor.write({"AGENTS.md": "Work from `core/`.\n\nTests: `cargo test`.\n"})
    assert not any(loop["isHandoff"] for loop in observe(harbor, task, task, host=codex))
