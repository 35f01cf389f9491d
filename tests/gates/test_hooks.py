import json

import pytest

HUSKY = ".husky/pre-commit"
PRE_COMMIT = ".pre-commit-config.yaml"
LOCAL_HOOK = "repos:\n- repo: local\n  hooks:\n  - {id: unit, name: unit, entry: pytest, language: system%s}\n"


def package(**keys):
    return {"package.json": json.dumps(keys, indent=2)}


@pytest.mark.parametrize(
    ("files", "state", "is_reported"),
    [
        (package(scripts={"prepare": "husky"}), "wired", False),
        (
            package(scripts={"prepare": "node setup.mjs"}) | {"setup.mjs": "(await import('husky')).default()"},
            "wired",
            False,
        ),
        (package(scripts={"postinstall": "husky"}, packageManager="yarn@4.5.0"), "wired", False),
        (package(scripts={"prepare": "husky"}, packageManager="yarn@4.5.0"), "present", True),
        (package(scripts={"prepare": "husky install"}, devDependencies={"husky": "^8.0.3"}), "present", True),
        (package(devDependencies={"husky": "^9.1.0"}), "present", True),
        (package(name="pear") | {"CONTRIBUTING.md": "If you like, run `npx husky`."}, "present", False),
    ],
)
def test_husky_needs_an_installer(read, files, state, is_reported):
    reading = read(files | {HUSKY: "pytest\n"})
    assert reading.states(HUSKY) == {"gate": state}
    assert reading.findings("unwired-asset") == [(HUSKY, 1)] * is_reported
    assert (reading.verdict == "enforced") is (state == "wired")


@pytest.mark.parametrize(
    ("files", "state"),
    [
        ({}, "present"),
        ({"README.md": "Run `pre-commit install`."}, "present"),
        ({"Makefile": "setup:\n\tpip install pre-commit\n\t# pre-commit install\n"}, "present"),
        ({"Makefile": "setup:\n\tuv run pre-commit install\n"}, "wired"),
        ({".github/workflows/ci.yml": "on: push\njobs: {a: {steps: [uses: pre-commit/action@v3]}}"}, "wired"),
        ({PRE_COMMIT: "ci: {autofix_prs: false}\n" + LOCAL_HOOK % ""}, "wired"),
    ],
)
def test_pre_commit(read, files, state):
    reading = read({PRE_COMMIT: LOCAL_HOOK % ""} | files)
    assert reading.states(PRE_COMMIT) == {"gate": state}
    assert (reading.verdict == "enforced") is (state == "wired")
    assert reading.findings("unwired-asset") == []


@pytest.mark.parametrize(("flags", "verdict"), [("", "unenforced"), ("-t pre-commit --hook-type=pre-push", "enforced")])
def test_a_push_stage_must_be_installed_too(read, flags, verdict):
    files = {PRE_COMMIT: LOCAL_HOOK % ", stages: [push]", "Makefile": f"setup:\n\tpre-commit install {flags}\n"}
    assert read(files).verdict == verdict


def test_pre_commit_ci_leaves_out_what_it_skips(read):
    assert read({PRE_COMMIT: "ci: {skip: [unit]}\n" + LOCAL_HOOK % ""}).verdict == "unenforced"


@pytest.mark.parametrize(
    ("files", "state"),
    [
        ({}, "present"),
        (package(devDependencies={"lefthook": "1"}), "wired"),
        (package(devDependencies={"lefthook": "1"}, packageManager="pnpm@10.2.0"), "present"),
        ({"justfile": "setup:\n  lefthook install\n"}, "wired"),
    ],
)
def test_lefthook(read, files, state):
    reading = read(files | {"lefthook.yml": "pre-commit:\n  commands:\n    unit: {run: pytest}\n"})
    assert reading.states("lefthook.yml") == {"gate": state}
    assert (reading.verdict == "enforced") is (state == "wired")


def test_simple_git_hooks(read):
    hooks = {"simple-git-hooks": {"pre-push": "pytest"}}
    assert read(package(**hooks, scripts={"prepare": "simple-git-hooks"})).verdict == "enforced"
    assert read(package(**hooks)).verdict == "unenforced"


@pytest.mark.parametrize(
    ("name", "setup", "is_executable", "state", "is_reported"),
    [
        ("pre-commit", "git config core.hooksPath .githooks", True, "wired", False),
        ("pre-commit", "git config core.hooksPath .githooks", False, "present", True),
        ("pre-commit", "chmod +x .githooks/* && git config core.hooksPath .githooks", False, "wired", False),
        ("pre-commit.sh", "git config core.hooksPath .githooks", True, "present", True),
        ("pre-commit.sh", "cp .githooks/pre-commit.sh .git/hooks/pre-commit", True, "wired", False),
        ("pre-commit", "git config core.hooksPath elsewhere", True, "present", False),
    ],
)
def test_hooks_without_a_manager(read, name, setup, is_executable, state, is_reported):
    path = f".githooks/{name}"
    reading = read({path: "#!/bin/sh\npytest\n", "Makefile": f"setup:\n\t{setup}\n"}, executable=[path] * is_executable)
    assert reading.states(path) == {"gate": state}
    assert reading.findings("unwired-asset") == [(path, 1)] * is_reported


@pytest.mark.parametrize(
    ("hook", "state"),
    [("npx lint-staged", "wired"), ("pytest", "present"), ("cd web\nnpx lint-staged", "present")],
)
def test_lint_staged_needs_a_hook_that_calls_it(read, hook, state):
    config = '{"*.js": "eslint"}'
    files = {HUSKY: hook, ".lintstagedrc": config, "web/.lintstagedrc": config, "web/a.js": ""}
    reading = read(files | package(scripts={"prepare": "husky"}))
    assert reading.states(".lintstagedrc") == {"gate": state}
    at_fault = (HUSKY, 2) if hook.startswith("cd") else (".lintstagedrc", 1)
    assert reading.findings("unwired-asset") == [at_fault] * (state == "present")


def test_hooks_of_an_example_are_not_ours(read):
    path = "examples/app/.husky/pre-commit"
    assert read({path: "pytest\n"} | package(scripts={"prepare": "husky"})).states(path) == {}
