"""A check that nothing runs goes to CI or a Git hook, with what it needs."""

import json

import pytest
import yaml

from tests.drafts.files import CI, duty, job, text, workflow

PACKAGE = {"package.json": json.dumps({"scripts": {"lint": "eslint .", "test": "jest"}}), "package-lock.json": "{}"}
PYTHON = ("pip install ruff pytest", "pytest")


def test_a_formatter_is_added_in_check_mode(repo, apply):
    assert apply(repo(duty("ruff format .") | workflow(*PYTHON))) == ["      - run: ruff format --check ."]


def test_a_step_follows_its_neighbours_style(repo, apply):
    written = """\
on: pull_request
jobs:
    ci:
        runs-on: windows-latest
        steps:
        -   uses: actions/setup-go@v5

        -   name: Test
            run: |
                go test ./...

        # Keep this last.
        -   uses: actions/upload-artifact@v4
"""
    built = repo(duty("go vet ./...") | {CI: written})
    apply(built)
    step = "        -   name: Lint (go vet)\n            run: go vet ./...\n            shell: bash\n\n"
    assert text(built, CI) == written.replace("        # Keep", step + "        # Keep")


@pytest.mark.parametrize(
    "saved",
    [lambda s: s.replace("\n", "\r\n"), lambda s: "\ufeff" + s, str.rstrip, lambda s: s.rstrip().replace("\n", "\r\n")],
    ids=["crlf", "bom", "no final newline", "crlf and no final newline"],
)
def test_a_file_stays_as_it_was_saved(repo, apply, saved):
    built = repo(duty("ruff check .") | {CI: saved(workflow(*PYTHON)[CI])})
    apply(built)
    assert text(built, CI) == saved(workflow(*PYTHON, "ruff check .")[CI])


def test_the_job_with_the_toolchain_takes_it(repo, apply):
    built = repo(
        duty("npm run lint") | PACKAGE | workflow(*PYTHON, "ruff check .", others=job("npm ci", "npm test", name="web"))
    )
    assert apply(built) == ["      - run: npm run lint"]
    assert yaml.safe_load(text(built, CI))["jobs"]["web"]["steps"][-1] == {"run": "npm run lint"}


@pytest.mark.parametrize(
    ("command", "files", "setup"),
    [
        ("npm run lint", PACKAGE, ["- run: npm ci"]),
        ("black --check .", {}, ["- run: pip install black"]),
        ("uv run mypy .", {}, ["- uses: astral-sh/setup-uv@v6"]),
        ("go vet ./...", {"go.mod": "module m\n"}, ["- uses: actions/setup-go@v5", "with:", "go-version-file: go.mod"]),
    ],
)
def test_a_missing_toolchain_is_set_up(repo, apply, command, files, setup):
    added = apply(repo(duty(command) | files | workflow(*PYTHON)))
    assert [line.strip() for line in added] == [*setup, f"- run: {command}"]


@pytest.mark.parametrize(
    ("command", "settings", "folder"),
    [
        ("cd api && ruff check .", "", "api"),
        ("ruff check .", "    defaults:\n      run:\n        working-directory: api\n", "."),
    ],
)
def test_the_step_runs_in_the_dutys_folder(repo, apply, command, settings, folder):
    added = apply(repo(duty(command) | {"api/a.py": "", "b.py": ""} | workflow(*PYTHON, settings=settings)))
    assert added == ["      - run: ruff check .", f"        working-directory: {folder}"]


def test_a_step_shares_the_condition_of_its_toolchain(repo, apply):
    steps = (f"{step}\nif: matrix.lint" for step in ("uses: astral-sh/setup-uv@v6", "run: uv run pytest"))
    assert apply(repo(duty("uv run mypy .") | workflow(*steps))) == [
        "      - run: uv run mypy .",
        "        if: matrix.lint",
    ]


def test_a_command_stays_one_yaml_string(repo, apply):
    command = "pytest -k 'a: b #c'"
    built = repo(duty(command) | workflow("pip install ruff pytest", "ruff check ."))
    apply(built)
    assert yaml.safe_load(text(built, CI))["jobs"]["ci"]["steps"][-1] == {"run": command}


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("mypy '${{ secrets.KEY }}'", "would evaluate"),
        ("swiftlint lint", "no CI job has `swiftlint`"),
    ],
)
def test_what_cannot_run_as_written_gets_no_draft(repo, refusal, command, reason):
    assert reason in refusal(repo(duty(command) | workflow(*PYTHON)))


@pytest.mark.parametrize("on", ["pull_request_target", "push, merge_group, pull_request, pull_request_target"])
def test_a_job_that_has_secrets_on_a_strangers_change_is_given_no_step(repo, refusal, on):
    assert "`ci` has your secrets" in refusal(repo(duty("ruff check .") | workflow(*PYTHON, on=f" [{on}]")))


def test_a_task_that_does_not_run_is_not_added(repo, refusal):
    assert "npm run lint" in refusal(repo(duty("npm lint") | PACKAGE | workflow("npm ci", "npm test")))


def test_a_generator_in_a_folder_is_compared(repo, apply):
    files = {
        "api/AGENTS.md": "After changing `a.go`, always run `go generate ./...`.\n",
        "api/a.go": "",
        "api/go.mod": "",
    }
    added = apply(repo(files | workflow("uses: actions/setup-go@v5", "cd api && go test ./...")))
    assert added == ["      - run: go generate ./... && git diff --exit-code", "        working-directory: api"]


def test_a_repository_without_ci_gets_a_workflow(repo, apply):
    built = repo(duty("npm run lint") | PACKAGE)
    apply(built)
    made = yaml.safe_load(text(built, ".github/workflows/checks.yml"))
    assert made["permissions"] == {"contents": "read"}
    assert [step.get("run") for step in made["jobs"]["checks"]["steps"]] == [None, "npm ci", "npm run lint"]


def test_a_cadence_gets_a_schedule(repo, apply):
    added = apply(repo({"AGENTS.md": "Run `npm audit` weekly.\n"} | PACKAGE))
    assert "    - cron: '17 4 * * 1'" in added


@pytest.mark.parametrize("script", ["\n    - pytest", " [pytest]", " pytest"])
def test_gitlab(repo, apply, script):
    built = repo(duty("ruff check .") | {".gitlab-ci.yml": f"test:\n  image: python:3.12\n  script:{script}\n"})
    apply(built)
    assert yaml.safe_load(text(built, ".gitlab-ci.yml"))["test"]["script"] == [
        "pytest",
        "pip install ruff",
        "ruff check .",
    ]


def test_a_gitlab_image_without_the_toolchain_gets_no_draft(repo, refusal):
    files = {".gitlab-ci.yml": "test:\n  image: python:3.12\n  script: pytest\n"}
    assert "an image with `go`" in refusal(repo(duty("go vet ./...") | files))


@pytest.mark.parametrize(
    "entry",
    [
        "- repo: https://github.com/psf/black\n  rev: 24.1.0\n  hooks:\n  - id: black\n",
        "- repo: local\n  hooks:\n  - id: t\n    name: t\n    entry: pytest\n    language: system\n",
    ],
)
def test_pre_commit(repo, apply, entry):
    files = {".pre-commit-config.yaml": f"repos:\n{entry}", "Makefile": "setup:\n\tpre-commit install\n"}
    built = repo(duty("isort .") | files)
    apply(built)
    last = yaml.safe_load(text(built, ".pre-commit-config.yaml"))["repos"][-1]
    assert (last["repo"], last["hooks"][-1]["entry"]) == ("local", "isort --check-only .")


@pytest.mark.parametrize(
    ("manager", "files"),
    [
        ("husky", {".husky/pre-commit": "npm test\n"}),
        ("lefthook install", {"lefthook.yml": "pre-commit:\n  commands:\n    test:\n      run: npm test\n"}),
        ("lefthook install", {"lefthook.yml": "pre-commit:\n  jobs:\n    - run: npm test\n"}),
    ],
)
def test_other_git_hooks(repo, apply, manager, files):
    package = {"package.json": json.dumps({"scripts": {"prepare": manager, "lint": "eslint .", "test": "jest"}})}
    assert apply(repo(duty("npm run lint") | package | files))[-1].endswith("npm run lint")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (duty("npm run lint") | PACKAGE | {"yarn.lock": ""}, "lock files of npm and yarn"),
        (duty("node check-size.js") | {"check-size.js": "stat(path.join(root, 'dist'))"}, "what a build leaves"),
        (
            duty("pytest")
            | {
                "conftest.py": "connect(DATABASE_URL)",
                "tests/test_a.py": "def test_a(): 1",
                "pytest.ini": "",
                "pyproject.toml": "",
            },
            "need a server",
        ),
    ],
)
def test_a_step_that_would_lack_its_set_up_is_not_drafted(repo, refusal, files, cause):
    assert cause in refusal(repo(files | workflow("go vet ./...")))
