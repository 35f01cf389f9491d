import pytest

FILES = {
    "justfile": """\
import 'more.just'
mod web
flags := "--strict"
alias c := check

check: (test "unit") types && report
    -typos
test kind *rest: types
    pytest tests/{{kind}} {{rest}}
types:
    @mypy {{ flags }}
script:
    #!/usr/bin/env bash
    set -e
    a
    b
""",
    "more.just": "report:\n    coverage report\n",
    "web/mod.just": "lint:\n    eslint\n",
    "Taskfile.yml": """\
includes:
  api: {taskfile: ./api, dir: ./api}
vars: {PACKAGES: ./...}
tasks:
  check:
    deps: ["api:vet"]
    cmds:
      - go test {{.PACKAGES}} {{.CLI_ARGS}}
      - {cmd: typos, ignore_error: true}
""",
    "api/Taskfile.yml": "tasks:\n  vet: go vet\n",
    "mise.toml": '[tasks.check]\ndepends = ["lint:*"]\nrun = "go test"\n',
    "mise-tasks/lint/go": "#!/bin/sh\n#MISE depends=['gen']\ngolangci-lint run\n",
    "mise-tasks/gen": "#!/bin/sh\ngo generate\n",
    "tox.ini": """\
[tox]
envlist = py{311,312}, types
[testenv]
commands =
    pytest {posargs:tests}
    py311: - coverage report
[testenv:types]
changedir = src
commands = mypy \\
    --strict
""",
    "pyproject.toml": """\
[tool.poe.tasks]
lint = "ruff check"
check = ["lint", {cmd = "mypy"}]
soft = {sequence = ["lint"], ignore_fail = true}
[tool.hatch.envs.qa.scripts]
style = "ruff check {args:.}"
all = ["style", "- mypy"]
[tool.hatch.envs.hatch-static-analysis.scripts]
lint-check = ["ruff check", "mypy"]
format-check = "black --check ."
[tool.pdm.scripts]
lint = "flake8"
all = {composite = ["lint", "pytest"]}
""",
    "deno.json": '{"tasks": {"a": "deno lint", "check": {"command": "deno test", "dependencies": ["a"]}}}',
    "composer.json": '{"scripts": {"a": "vendor/bin/phpstan", "check": ["@a", "phpunit"]}}',
    ".cargo/config.toml": '[alias]\nlint = "clippy --all"\ntest = "other"\n',
    ".pre-commit-config.yaml": """\
repos:
  - repo: https://example.invalid/ruff-pre-commit
    hooks:
      - {id: ruff, args: [--fix]}
      - {id: ruff-format}
      - {id: mystery, stages: [manual]}
  - repo: local
    hooks:
      - {id: types, entry: uv run mypy, language: system, stages: [push]}
""",
    "lefthook.yml": """\
pre-commit:
  commands:
    lint: {root: web/, run: "eslint {staged_files}"}
    off: {run: slow, skip: true}
  jobs:
    - group: {jobs: [{run: npx lint-staged}]}
""",
    ".lintstagedrc": '{"*.ts": ["prettier --write", "tsc"]}',
}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("just c", ["mypy --strict", "pytest tests/unit", "!typos", "coverage report"]),
        ("just test e2e -x", ["mypy --strict", "pytest tests/e2e -x"]),
        ("just script web::lint", ["a", "b", "web: eslint"]),
        ("just --list", ["just --list"]),
        ("task check -- -race", ["api: go vet", "go test ./... -race", "!typos"]),
        ("mise run check", ["go generate", "golangci-lint run", "go test"]),
        ("mise install", ["mise install"]),
        ("tox", ["pytest tests", "!coverage report", "src: mypy --strict"]),
        ("tox -e py312 -- -x", ["pytest -x"]),
        ("uv run poe check", ["ruff check", "mypy"]),
        ("poe soft", ["!ruff check"]),
        ("hatch run qa:all", ["ruff check .", "!mypy"]),
        ("hatch fmt --linter --check", ["ruff check", "mypy"]),
        ("hatch fmt --check", ["ruff check", "mypy", "black --check ."]),
        ("pdm run all", ["flake8", "pytest"]),
        ("deno task check", ["deno lint", "deno test"]),
        ("composer check", ["phpstan", "phpunit"]),
        ("cargo lint -q && cargo test", ["cargo clippy --all -q", "cargo test"]),
        ("pre-commit run -a", ["ruff check --fix", "ruff format"]),
        ("SKIP=ruff,ruff-format prek run --hook-stage pre-push", ["mypy"]),
        ("pre-commit run mystery --hook-stage manual", ["?mystery"]),
        ("pre-commit -V", ["pre-commit -V"]),
        ("lefthook run pre-commit", ["web: eslint", "prettier --write", "tsc"]),
    ],
)
def test_runners(project, command, expected):
    assert project(FILES).runs(command) == expected


def test_a_formatter_under_pre_commit_is_a_check(project):
    (leaf,) = project(FILES).leaves("pre-commit run ruff-format")
    assert (leaf.is_tested, str(leaf.chain[-1].place)) == (True, ".pre-commit-config.yaml:5")


@pytest.mark.parametrize("runner", ["just", "task", "mise run", "poe", "deno task", "composer run"])
def test_only_the_misspelt_task_is_missing(project, runner):
    repo = project(FILES)
    assert [missing.close[0] for missing in repo.missing(f"{runner} chek")] == ["check"]
    assert repo.missing(f"{runner} check") == ()


def test_every_listed_target_can_be_followed(project):
    repo = project(FILES)
    targets = repo.expander.targets()
    assert len({each.runner for each in targets}) == 10
    assert [each for each in targets if any(leaf.opaque for leaf in repo.leaves(each.command, cwd=each.cwd))] == []
