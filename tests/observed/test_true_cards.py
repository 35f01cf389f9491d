"""A card blames only what is shown to fail, and proposes what the project can use."""

import json

import pytest

from tests.transcripts import Edit, Run

REFUSED = "open /home/ada/cache/go-build/c5-a: operation not permitted"
SKIP = ["git commit --no-verify -m x"]


@pytest.fixture
def orchard(make_repo):
    files = {"CLAUDE.md": "Be brief.\n", "a.py": "import yaml, jsonschema\n", "go.mod": "module m\n"}
    return make_repo(files, commit=False)


def failures(loops):
    return [loop for loop in loops if " (from " in loop["signature"]]


def with_hook(make_repo, hook, files):
    scripts = {"prepare": "husky", "test": "jest"}
    package = json.dumps({"scripts": scripts, "lint-staged": {"*.js": "prettier --write"}})
    return make_repo({"package.json": package, ".husky/pre-commit": hook, "a.js": "", **files}, commit=False)


def test_only_the_part_of_a_call_that_is_shown_to_fail_is_blamed(orchard, observe):
    both = "gofmt -w a.go && go test ./..."
    task = [Run(both, f"{REFUSED}\nFAIL\t./a [setup failed]", exit=1), "GOCACHE=/tmp/c go test ./..."]
    [loop] = failures(observe(orchard, task, task))
    assert loop["title"] == "The sandbox refuses `go test` (operation not permitted)"
    assert "set `GOCACHE`" in loop["action"]
    [loop] = failures(observe(orchard, *[[Run(both, REFUSED, exit=1)]] * 2))
    assert loop["title"] == "The sandbox refuses a command (operation not permitted)"
    assert "GOCACHE" not in loop["action"]


def test_what_zsh_wants_quoted_is_one_loop(orchard, observe):
    word = [Run("git diff; echo ===", "(eval):1: == not found", exit=1)]
    glob = [Run("ls *.rs", "zsh: no matches found: *.rs", exit=1)]
    [loop] = failures(observe(orchard, word, word, glob))
    assert (loop["episodeCount"], loop["title"]) == (3, "zsh stops at unquoted words and globs, as in `echo ===`")
    assert "to quote" in loop["action"]
    [loop] = failures(observe(orchard, glob, glob))
    assert "===" not in loop["title"]


def test_python_without_its_dependencies_is_one_loop(orchard, observe):
    def lacking(module, *then):
        return [Run("python3 -c 'import a'", f"ModuleNotFoundError: No module named '{module}'", exit=1), *then]

    cure = "uv run python -c 'import a'"
    absent = [Run("python a.py", "bash: python: command not found", exit=127), "uv run python a.py"]
    [loop] = failures(observe(orchard, lacking("yaml", cure), lacking("jsonschema", cure), absent))
    assert (loop["episodeCount"], loop["action"]) == (3, "Say in CLAUDE.md to run Python with `uv run`")
    for then in (["uv run ruff check"], [Edit("a.py"), cure]):
        assert "uv run" not in str(failures(observe(orchard, lacking("yaml", *then), lacking("jsonschema", *then))))


def test_a_skipped_hook_that_runs_the_tests_is_the_owner(make_repo, observe):
    ban = {"CONTRIBUTING.md": "Do not `git commit --no-verify`.\n"}
    [loop] = observe(with_hook(make_repo, "npx lint-staged\nnpm test\n", ban), SKIP, SKIP)
    assert loop["action"].startswith("Make .husky/pre-commit lighter")
    assert "CONTRIBUTING.md:1 forbids it" in str(loop)
    [loop] = observe(with_hook(make_repo, "npx lint-staged\n", ban), SKIP, SKIP)
    assert "lighter" not in loop["action"] and "allowed" not in loop["action"]


@pytest.mark.parametrize(("ignored", "guide"), [("dist", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
def test_a_guide_that_git_ignores_is_never_proposed(make_repo, observe, ignored, guide):
    glob = [Run("ls *.rs", "zsh: no matches found: *.rs", exit=1)]
    [loop] = observe(make_repo({".gitignore": ignored}, commit=False), glob, glob)
    assert loop["action"].startswith(f"Say in {guide} ")


def test_a_fixer_in_a_git_hook_is_named_and_a_rare_cheap_fix_takes_no_slot(make_repo, observe):
    repo = with_hook(make_repo, "npx lint-staged\n", {})
    task = [Run("npx prettier --check .", "Code style issues found", exit=1), "npx prettier --write ."]
    loop = observe(repo, *[task] * 3)[0]
    assert loop["isHandoff"] and ".husky/pre-commit:1 mends such files" in str(loop)
    assert not any(loop["isHandoff"] for loop in observe(repo, *[["ls"]] * 30, *[task] * 3))
