"""Drafts for loops that episodes show."""

import json
import tomllib

import pytest
import yaml

from tests.drafts.files import text
from tests.transcripts import Edit, Run, skill

GO = (Edit("a.go"), "go build ./...", "go vet ./...", "go test ./cmd/...")
SCRIPTS = {
    "package.json": json.dumps({"scripts": {"lint": "eslint .", "lint:fix": "eslint --fix .", "unit:test": "jest"}})
}
FIX = (Run("npm run lint", "1 problem", exit=1), "npm run lint:fix", "npm run lint")
GLOB = Run("ls src/*.ts", "zsh: no matches found: src/*.ts", exit=1)
RENAMED = (Run("npm run test", 'npm error Missing script: "test"', exit=1), "npm run unit:test")


@pytest.fixture
def records(tmp_path):
    def write(kind, host="claude-code", **fields):
        signature = {"intent": "write release notes", "trigger": "before a release", "procedure": "list merged changes"}
        signature |= {"output": "notes", "validation": "every change is named"} | fields
        rows = [{"id": f"t{n}", "host": host, "signals": [{"kind": kind, "signature": signature}]} for n in range(3)]
        (tmp_path / "records.json").write_text(json.dumps(rows))
        return tmp_path / "records.json"

    return write


@pytest.mark.parametrize(
    ("path", "content", "call", "last"),
    [
        ("Makefile", "run:\n\tgo run .\n", "make check", "\tgo test ./..."),
        ("justfile", "run:\n  go run .\n", "just check", "  go test ./..."),
        ("mise.toml", '[tasks.run]\nrun = "go run ."\n\n[tools]\ngo = "1"\n', "mise run check", '"go test ./..."]'),
        ("Taskfile.yml", "version: 3\ntasks:\n  run:\n    cmds: [go run .]\n", "task check", "- cmd: go test ./..."),
        ("package.json", '{\n  "scripts": {\n    "check": "tsc"\n  }\n}\n', "npm run verify", '&& go test ./..."'),
    ],
)
def test_a_procedure_becomes_a_task_that_a_rule_names(repo, apply, thrice, path, content, call, last):
    built = repo({path: content, "CLAUDE.md": "Be brief.\n", "go.mod": "module m\n"})
    assert any(line.endswith(last) for line in apply(built, sessions_from=thrice(*GO)))
    assert f"- `{call}` is one command for" in text(built, "CLAUDE.md")


def test_without_a_runner_it_becomes_a_script(repo, apply, thrice):
    built = repo({"go.mod": "module m\n"})
    assert "set -euo pipefail" in apply(built, sessions_from=thrice(*GO))
    assert (built.path / "scripts/check.sh").stat().st_mode & 0o100


def test_a_runbook_with_a_blank_gets_no_script(repo, refusal):
    assert "variable" in refusal(
        repo({"AGENTS.md": "## Releasing\n\n```sh\nnpm test\nnpm run build\nnpm publish --otp $CODE\n```\n"})
    )


def test_a_runbook_becomes_a_script_that_asks_first(repo, apply):
    added = apply(repo({"AGENTS.md": "## Releasing\n\n```sh\nnpm test\nnpm run build\nnpm publish\n```\n"}))
    assert added[-1] == "npm publish"
    assert "cannot be undone" in added[-3]


@pytest.mark.parametrize(
    "steps",
    [[GLOB], [Run("cat -A x", "cat: illegal option -- A", exit=1)], RENAMED],
    ids=["glob", "option", "another command"],
)
def test_a_fact_joins_the_list_of_commands(repo, apply, thrice, steps):
    built = repo(SCRIPTS | {"CLAUDE.md": "# P\n\n## Commands\n\n* Start with `node .`\n\n## Style\n\nBe brief.\n"})
    [line] = apply(built, sessions_from=thrice(*steps))
    assert f"`node .`\n{line}\n\n## Style" in text(built, "CLAUDE.md")
    assert line.startswith("* ")


def test_a_line_goes_to_the_source_of_a_generated_rule(repo, apply, thrice):
    guide = "<!-- Generated from guide/source.md. Do not edit. -->\n\nBe brief.\n"
    built = repo({"CLAUDE.md": guide, "guide/source.md": "Be brief.\n"})
    apply(built, closes=False, sessions_from=thrice(GLOB))
    assert text(built, "CLAUDE.md") == guide
    assert "Quote globs" in text(built, "guide/source.md")


def test_a_value_that_episodes_hide_is_not_made_up(repo, refusal, thrice):
    assert "do not show when" in refusal(repo({"go.mod": ""}), sessions_from=thrice("GOFLAGS=-mod=mod go test ./..."))


def test_a_fixer_is_put_before_its_check(repo, apply, thrice):
    files = {
        "CLAUDE.md": "Always run `npm run lint` before you commit.\n",
        ".gitlab-ci.yml": "l:\n  script: npm run lint\n",
    }
    added = apply(repo(SCRIPTS | files), sessions_from=thrice(*FIX))
    assert added == ["Always run `npm run lint:fix`, then `npm run lint` before you commit."]


def test_a_proxy_gets_an_exception(repo, apply, thrice):
    built = repo(SCRIPTS | {"CLAUDE.md": "Always prefix every command with `wrap`.\n"})
    refused = Run("wrap npm run lint", "error: unrecognized subcommand 'npm'", exit=2)
    assert "do not put `wrap` before `npm`" in "".join(apply(built, sessions_from=thrice(refused, "npm run lint")))


def test_a_correction_becomes_a_line(repo, apply, records):
    added = apply(repo({"CLAUDE.md": "Be brief.\n"}), records=records("correction"))
    assert "Before a release: list merged changes." in "".join(added)


def test_a_fixer_becomes_a_hook(repo, apply, thrice):
    built = repo(SCRIPTS | {"CLAUDE.md": "Be brief.\n"})
    apply(built, sessions_from=thrice(*FIX))
    [group] = json.loads(text(built, ".claude/settings.json"))["hooks"]["PostToolUse"]
    assert group["hooks"][0]["command"] == 'cd "$CLAUDE_PROJECT_DIR" && npm run lint:fix'


def test_a_bypass_is_denied(repo, apply, thrice):
    added = apply(
        repo({"CLAUDE.md": "Never use `--no-verify`.\n"}), sessions_from=thrice("git commit --no-verify -m x")
    )
    assert '      "Bash(git *--no-verify*)"' in added


def test_a_missing_skill_gets_an_outline(repo, apply, thrice):
    added = apply(repo({"CLAUDE.md": "Be brief.\n"}), sessions_from=thrice(skill("triage", "Unknown skill: triage")))
    assert "name: triage" in added
    assert "1. TODO: the steps" in added


def test_supplied_text_stays_text_in_a_command(repo, apply, records):
    built = repo({"CLAUDE.md": "Be brief.\n"})
    apply(built, records=records("request", trigger="a: b #c", procedure="read @notes and !`id` <!-- x\n---"))
    _, front, body = text(built, ".claude/commands/write-release-notes.md").split("---\n", 2)
    assert yaml.safe_load(front) == {"description": "Write release notes. Use for: a: b #c."}
    assert "1. read \\@notes and ! `id` \\<!-- x ---\n" in body


def test_a_gemini_command_is_toml(repo, apply, records):
    built = repo({"GEMINI.md": "Be brief.\n"})
    apply(built, records=records("request", host="gemini", procedure='say """ !{id}'))
    assert 'say """ !\\{id}' in tomllib.loads(text(built, ".gemini/commands/write-release-notes.toml"))["prompt"]


@pytest.mark.parametrize(("flags", "drafted"), [("-- -D warnings", " -- -D warnings"), ("$FLAGS", "")])
def test_a_script_has_the_cheapest_check_first_and_each_as_ci_writes_it(repo, apply, thrice, flags, drafted):
    workflow = f"on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n      - run: cargo clippy {flags}\n"
    built = repo({".github/workflows/ci.yml": workflow, "Cargo.toml": '[package]\nname = "a"\n'})
    apply(built, sessions_from=thrice(Edit("a.rs"), "cargo test", "cargo clippy", "cargo fmt --check"))
    assert text(built, "scripts/check.sh").endswith(f"cargo fmt --check\ncargo clippy{drafted}\ncargo test\n")
