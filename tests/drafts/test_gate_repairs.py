"""A Gate that looks complete and is not."""

import json

import pytest

from tests.drafts.files import CI, duty, text, workflow

GENERATE = {"AGENTS.md": "After changing `gen.py`, always run `make gen` and commit the result.\n"}
GENERATOR = {
    "Makefile": "gen:\n\tpython gen.py > a.txt\n\tpython gen.py > 'out/b c.txt'\n",
    **dict.fromkeys(("gen.py", "a.txt", "out/b c.txt"), ""),
}


@pytest.mark.parametrize("is_declared", [True, False])
@pytest.mark.parametrize(
    ("lossy", "sound"),
    [
        ("mypy . || true  # types", "mypy .  # types"),
        ('mypy . || echo "type errors"', "mypy ."),
        ("run: mypy .\ncontinue-on-error: true", "mypy ."),
        ("continue-on-error: true\nrun: mypy .", "mypy ."),
        ("mypy . | tee log", "run: mypy . | tee log\nshell: bash"),
        ("run: |\n  mypy . \\\n    || true", "run: |\n  mypy ."),
    ],
)
def test_a_swallowed_failure_in_a_workflow(repo, apply, is_declared, lossy, sound):
    built = repo((duty("mypy .") if is_declared else {}) | workflow(lossy, "pytest"))
    apply(built)
    assert text(built, CI) == workflow(sound, "pytest")[CI]


@pytest.mark.parametrize(
    ("command", "path", "lossy", "sound"),
    [
        ("make types", "Makefile", "types:\n\t@-mypy .\n", "types:\n\t@mypy .\n"),
        ("make docs", "Makefile", ".PHONY: a\ndocs:\n\tmkdocs build\n", ".PHONY: a docs\ndocs:\n\tmkdocs build\n"),
        (
            "npm run lint",
            "package.json",
            *(json.dumps({"scripts": {"lint": f"eslint .{end}"}}) for end in (" || true", "")),
        ),
        ("./c.sh", "c.sh", "#!/bin/sh\nmypy .\necho ok\n", "#!/bin/sh\nmypy . || exit 1\necho ok\n"),
        ("./c.sh", "c.sh", "#!/bin/bash\nmypy . | tee log\n", "#!/bin/bash\nset -o pipefail\nmypy . | tee log\n"),
    ],
)
def test_a_swallowed_failure_further_down(repo, apply, command, path, lossy, sound):
    built = repo(workflow(command) | {path: lossy, "docs/index.md": ""}, executable=[path])
    apply(built)
    assert text(built, path) == sound


def test_a_swallowed_failure_in_a_matrix(repo, apply):
    matrix = "    strategy:\n      matrix:\n        include:\n          - cmd: mypy . || true\n"
    assert apply(repo(workflow("${{ matrix.cmd }}", settings=matrix))) == ["          - cmd: mypy ."]


def test_gitlab_allow_failure(repo, apply):
    built = repo({".gitlab-ci.yml": "types:\n  allow_failure: true\n  script: mypy .\n"})
    apply(built)
    assert text(built, ".gitlab-ci.yml") == "types:\n  script: mypy .\n"


def test_an_edit_that_does_not_close_the_gap_is_withheld(repo, refusal):
    built = repo(duty("mypy .") | workflow("make types || true") | {"Makefile": "types:\n\t-mypy .\n"})
    assert "no draft: the " in refusal(built)


def test_a_step_that_hides_its_failure_twice_loses_both(repo, apply):
    built = repo(duty("mypy .") | workflow("run: mypy . || true\ncontinue-on-error: true"))
    assert apply(built) == ["      - run: mypy ."]


def test_a_narrow_diff_is_widened(repo, apply):
    added = apply(repo(GENERATE | GENERATOR | workflow("make gen", "git diff --exit-code a.txt")))
    assert added == ["      - run: git diff --exit-code a.txt 'out/b c.txt'"]


def test_a_rewriting_step_is_put_in_check_mode(repo, apply):
    assert apply(repo(duty("ruff format .") | workflow("'ruff format .'"))) == ["      - run: 'ruff format --check .'"]


def test_a_shared_task_is_left_alone_and_checked_first(repo, apply):
    built = repo(duty("make fmt") | {"Makefile": "fmt:\n\tblack .\n"} | workflow("make fmt"))
    apply(built)
    assert text(built, CI) == workflow("black --check .", "make fmt")[CI]


def test_a_generator_is_followed_by_a_diff(repo, apply):
    assert apply(repo(GENERATE | GENERATOR | workflow("make gen"))) == ["      - run: git diff --exit-code"]


@pytest.mark.parametrize(
    ("paths", "added"),
    [('\n      - "src/**"', '      - "lib/**"'), (" ['src/**']", "    paths: ['src/**', 'lib/**']")],
)
def test_every_copy_of_a_path_filter_is_widened(repo, apply, paths, added):
    on = "".join(f"\n  {event}:\n    paths:{paths}" for event in ("push", "pull_request"))
    files = {"AGENTS.md": "After changing `lib/`, always run `pytest`.\n", "lib/a.py": "", "src/b.py": ""}
    assert apply(repo(files | workflow("pytest", on=on))) == [added, added]


def test_a_filter_takes_in_all_that_the_tool_reads_when_no_path_is_named(repo, apply):
    files = {"AGENTS.md": "Always run `cargo fmt` before committing.\n", "Cargo.toml": "", "src/a.rs": "", "web/a": ""}
    steps = workflow("cargo fmt --check", on='\n  pull_request:\n    paths:\n      - "web/**"')
    assert apply(repo(files | steps)) == ['      - "src/**"']


def test_an_ignored_path_is_taken_back(repo, apply):
    files = {"AGENTS.md": "After changing `lib/`, always run `pytest`.\n", "lib/a.py": ""}
    built = repo(files | workflow("pytest", on="\n  pull_request:\n    paths-ignore:\n      - docs/**\n      - lib/**"))
    apply(built)
    assert "paths-ignore:\n      - docs/**\njobs" in text(built, CI)


FORMATTING = {"package.json": json.dumps({"scripts": {"format": "prettier -w .", "format:check": "prettier -c ."}})}
HOOKS = {".pre-commit-config.yaml": "repos: [{repo: local, hooks: [{id: types, entry: mypy, language: system}]}]"}
SOLUTION = {
    "tsconfig.json": json.dumps({"files": [], "references": [{"path": "app.json"}]}),
    "app.json": json.dumps({"compilerOptions": {"noEmit": True}}),
}


@pytest.mark.parametrize(
    ("files", "faulty", "added"),
    [
        ({}, "uv run ruff check --fix .", "uv run ruff check ."),
        ({"ruff.toml": "fix = true"}, "ruff check .", "ruff check --no-fix ."),
        (FORMATTING, "npm run format", "npm run format:check"),
        ({"Makefile": "lint:\n\truff format\n\truff check --fix\n"}, "make lint", "git diff --exit-code -- '*.py'"),
        (HOOKS, "pre-commit run", "pre-commit run --all-files"),
        (SOLUTION, "npx tsc --noEmit", "npx tsc --build"),
        ({}, "run: echo Version: 1", "'echo Version: 1'"),
    ],
)
def test_a_step_that_cannot_fail_is_mended_with_no_rule(repo, apply, files, faulty, added):
    assert apply(repo(files | workflow(faulty)))[-1].endswith(f"run: {added}")


def test_a_summary_job_is_made_to_run_and_to_fail(repo, apply):
    first = "on: pull_request\njobs:\n  unit: {steps: [{run: pytest}]}\n"
    added = apply(repo({CI: f"{first}  passed:\n    needs: unit\n    steps:\n      - run: echo ok\n"}))
    assert [line.strip()[:20] for line in added] == ["if: always()", "- if: contains(needs", "run: exit 1"]
