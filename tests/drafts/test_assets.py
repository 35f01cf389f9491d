"""Protected paths, dead references and unwired assets."""

import json
import subprocess
import sys

import pytest

from tests.drafts.files import duty, text, workflow

SETTINGS = ".claude/settings.json"
PROTECTED = {"vendor/a.js": "", "src/b.js": ""}
RULE = "Never edit files in `vendor/` by hand.\n"
SKILL = "---\nname: ship\ndescription: Ship it\n---\nShip.\n"


def hook(event="PreToolUse", matcher="Bash", command=".claude/hooks/guard.sh"):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    return {
        SETTINGS: json.dumps({"hooks": {event: [group]}}, indent=2),
        ".claude/hooks/guard.sh": "#!/bin/sh\nexit 2\n",
    }


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, '{\n  "permissions": {\n    "deny": [\n      "Edit(/vendor/**)"\n    ]\n  }\n}\n'),
        ('{"permissions": {"deny": ["Read(.env)"]}}', '{"permissions": {"deny": ["Read(.env)", "Edit(/vendor/**)"]}}'),
        (
            '{\n\t"permissions": {\n\t\t"deny": []\n\t}\n}',
            '{\n\t"permissions": {\n\t\t"deny": [\n\t\t\t"Edit(/vendor/**)"\n\t\t]\n\t}\n}',
        ),
    ],
)
def test_a_deny_rule(repo, apply, before, after):
    built = repo({"CLAUDE.md": RULE} | PROTECTED | ({SETTINGS: before} if before else {}))
    apply(built)
    assert text(built, SETTINGS) == after


@pytest.mark.parametrize(("rule", "home"), [("GEMINI.md", ".gemini"), (".cursorrules", ".cursor")])
def test_a_hook_refuses_the_edit_and_no_other(repo, apply, rule, home):
    built = repo({rule: RULE} | PROTECTED)
    apply(built)

    def status(path):
        call = json.dumps({"tool_input": {"file_path": str(path)}}).encode()
        script = built.path / home / "hooks/protect_paths.py"
        return subprocess.run([sys.executable, script], input=call, capture_output=True).returncode

    assert [status(path) for path in (built.path / "vendor/a.js", "src/../vendor/new.js", "src/b.js")] == [2, 2, 0]


@pytest.mark.parametrize(
    ("stale", "files", "fresh"),
    [
        ("See [it](docs/trees.md).", {"docs/how to/trees.md": ""}, "See [it](docs/how%20to/trees.md)."),
        ("See [docs/a.md](docs/a.md).", {"docs/new/a.md": ""}, "See [docs/new/a.md](docs/new/a.md)."),
        ("Edit `src/pruning.py`.", {"src/app/a.py": "", "src/lib/pruning.py": ""}, "Edit `src/lib/pruning.py`."),
        ("Lint with `make lints`.", {"Makefile": "lint:\n\truff check\n"}, "Lint with `make lint`."),
    ],
)
def test_a_dead_reference_is_corrected_behind_the_symlink(repo, apply, stale, files, fresh):
    built = repo({"AGENTS.md": stale + "\n"} | files, symlinks={"CLAUDE.md": "AGENTS.md"})
    assert apply(built) == [fresh]
    assert (built.path / "CLAUDE.md").is_symlink()


def test_a_reference_with_no_replacement_gets_no_draft(repo, refusal):
    assert "do not show what replaced" in refusal(repo({"AGENTS.md": "See [it](docs/x.md).\n", "docs/a.md": ""}))


def test_what_cannot_be_mended_is_left_and_counted(run, repo, apply):
    built = repo({"AGENTS.md": "See [a](docs/a.md).\n\nSee [b](docs/b.md).\n", "docs/new/a.md": ""})
    assert "leaves 1 of 2" in run("explain", 1, built, "--format", "patch").err
    assert apply(built) == ["See [a](docs/new/a.md)."]
    assert [finding["target"] for finding in run("check", built, "--format", "json").json["findings"]] == ["docs/b.md"]


def test_a_copy_becomes_an_import(repo, apply):
    guide = "".join(f"- Keep the orchard's row number {row} free of weeds and fallen fruit.\n" for row in range(20))
    assert apply(repo({"AGENTS.md": guide, "CLAUDE.md": guide})) == ["@AGENTS.md"]


def test_a_generated_guide_is_mended_in_its_source(repo, apply):
    line = "See [it](/docs/trees.md).\n"
    guide = f"<!-- Generated from guide/source.txt. Do not edit. -->\n\n{line}"
    built = repo({"AGENTS.md": guide, "guide/source.txt": line, "docs/new/trees.md": ""})
    apply(built, closes=False)
    assert (text(built, "AGENTS.md"), text(built, "guide/source.txt")) == (guide, "See [it](/docs/new/trees.md).\n")


@pytest.mark.parametrize(
    ("files", "moved"),
    [
        ({".claude/skills/ship.md": SKILL}, ".claude/skills/ship/SKILL.md"),
        ({".claude/skill/ship/SKILL.md": SKILL, ".claude/skill/ship/x.txt": "x"}, ".claude/skills/ship/x.txt"),
        ({".claude/command/déjà vu.md": "Do it again.\n"}, ".claude/commands/déjà vu.md"),
        ({".cursor/rules/a b.md": "---\nalwaysApply: true\n---\nBe brief.\n"}, ".cursor/rules/a b.mdc"),
        (
            {".github/workflow/ci.yml": workflow("pytest")[".github/workflows/ci.yml"]} | duty("pytest"),
            ".github/workflows/ci.yml",
        ),
    ],
)
def test_an_asset_is_moved(repo, apply, files, moved):
    built = repo(files)
    assert apply(built) == []
    assert text(built, moved) in files.values()


def test_a_script_is_made_executable(repo, apply):
    built = repo(hook())
    assert apply(built) == []
    assert (built.path / ".claude/hooks/guard.sh").stat().st_mode & 0o100


def test_a_git_hook_is_renamed_and_made_executable(repo, apply):
    built = repo({".githooks/pre-commit.sh": "pytest\n", "Makefile": "setup:\n\tgit config core.hooksPath .githooks\n"})
    apply(built)
    assert (built.path / ".githooks/pre-commit").stat().st_mode & 0o100


def test_a_script_is_registered_for_the_event_that_it_names(repo, apply):
    built = repo({".claude/hooks/guard.sh": "# PreToolUse\njq .tool_input.command\n", SETTINGS: "{}\n"})
    apply(built)
    command = 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh'
    assert json.loads(text(built, SETTINGS)) == json.loads(hook(command=command)[SETTINGS])


def test_two_scripts_are_registered_in_one_new_file(repo, apply):
    built = repo(dict.fromkeys((".claude/hooks/one.sh", ".claude/hooks/two.sh"), "# SessionStart\n"))
    apply(built)
    assert len(json.loads(text(built, SETTINGS))["hooks"]["SessionStart"]) == 2


def test_a_matcher_with_a_command_is_split(repo, apply):
    added = apply(repo(hook(matcher="Bash(git commit*)"), executable=[".claude/hooks/guard.sh"]))
    assert [line.strip() for line in added] == ['"matcher": "Bash",', '"if": "Bash(git commit*)",']


def test_faults_behind_a_mended_link_are_announced(run, repo):
    built = repo({"AGENTS.md": "See [it](docs/a.md).\n", "docs/new/a.md": "See [more](b.md).\n"})
    result = run("explain", 1, built, "--format", "patch")
    assert (result.status, "faults of its own" in result.err) == (0, True)


def test_no_event_is_guessed(repo, refusal):
    assert "one event" in refusal(repo({".claude/hooks/guard.sh": "jq .tool_input.command\n"}))


@pytest.mark.parametrize("slip", [{"event": "preToolUse"}, {"matcher": "bash"}, {"command": ".claude/guard.sh"}])
def test_a_slip_in_a_hook_is_mended(repo, apply, slip):
    built = repo(hook(**slip), executable=[".claude/hooks/guard.sh"])
    apply(built)
    assert text(built, SETTINGS) == hook()[SETTINGS]


@pytest.mark.parametrize(
    ("path", "dead", "wired"),
    [
        (SETTINGS, '{"permissions": {"deny": ["Write(a/**)"]}}', '{"permissions": {"deny": ["Edit(a/**)"]}}'),
        (SETTINGS, '{"permissions": {"deny": ["Edit(a,])",],}}', '{"permissions": {"deny": ["Edit(a,])"]}}'),
        (".gemini/commands/a.toml", 'prompt = """\nFind \\d\n"""\n', "prompt = '''\nFind \\d\n'''\n"),
        (".claude/agents/rev.md", "---\ndescription: R\n---\nGo.\n", "---\nname: rev\ndescription: R\n---\nGo.\n"),
    ],
)
def test_a_file_that_its_host_rejects_is_mended(repo, apply, path, dead, wired):
    built = repo({path: dead})
    apply(built)
    assert text(built, path) == wired
