import json

import pytest

import loopdiscovery
from tests.enforcement.repos import CI, GO, PYTHON, before_commit, ci, package

WEB = package(lint="eslint .", typecheck="tsc --noEmit", build="vite build") | {
    "eslint.config.js": "",
    "tsconfig.json": "{}",
    "package-lock.json": "{}",
    "src/trees.ts": "",
}
RUFF = {
    "orchard/trees.py": "",
    "pyproject.toml": '[dependency-groups]\ndev = ["ruff"]\n[tool.ruff]\nline-length = 99\n',
}
HOOKS = "repos:\n- repo: https://github.com/astral-sh/ruff-pre-commit\n  rev: v0.9.0\n  hooks:\n  - id: ruff\n"
POETRY_ALIAS = '[tool.poetry-exec-plugin.commands]\na = "mypy ."\n'
CARGO = {"Cargo.toml": '[package]\nname = "orchard"\n', "src/main.rs": "fn main() {}\n"}


@pytest.fixture
def report(make_repo):
    return lambda files: loopdiscovery.discover(make_repo({"AGENTS.md": "# Orchard\n"} | files, commit=False))


def unrun(report):
    return [finding.target for finding in report.findings if finding.rule == "unrun-check"]


def test_the_checks_of_one_project_share_a_handoff_and_its_patch_closes_it(make_repo, run):
    repo = make_repo(WEB | ci("npm ci", "npm run build"))
    (handoff,) = loopdiscovery.discover(repo).handoffs
    assert handoff.title == "`eslint` and `tsc` never run in CI"
    added = [line for line in loopdiscovery.explain(1, repo).draft.patch.splitlines() if line.startswith("+ ")]
    assert added == ["+      - run: npm run lint", "+      - run: npm run typecheck"]
    repo.write(ci("npm ci", "npm run lint", "npm run typecheck"))
    assert "CI holds 2 of 2 checks" in run("discover", repo).out


@pytest.mark.parametrize(
    ("files", "targets", "handoffs"),
    [
        (RUFF | ci("pytest"), ["ruff check"], 1),
        (RUFF | {"pyproject.toml": "[tool.ruff]\nline-length = 99\n"} | ci("pytest"), [], 0),  # for an editor
        (RUFF | ci("pytest", "flake8"), [], 0),
        (RUFF | ci("pytest") | {".pre-commit-config.yaml": HOOKS}, [], 0),  # pre-commit.ci needs no setting
        (RUFF | ci("pytest") | {".pre-commit-config.yaml": HOOKS, "Makefile": "a:\n\tpre-commit install\n"}, [], 0),
        (RUFF | {CI: ci("pytest")[CI] + "      # - run: ruff check .\n"}, ["ruff check"], 0),
        (RUFF | ci("pytest") | ci("ruff check .", on="{schedule: [{cron: 0 0 * * *}]}", path=CI + ".yml"), [], 0),
        (RUFF | ci("pytest") | {"ruff.toml": "line-length = "}, [], 0),
        ({f"examples/app/{name}": text for name, text in WEB.items()} | ci("pytest"), [], 0),
        ({f"docs/{name}": text for name, text in WEB.items()} | ci("pytest"), ["eslint in docs", "tsc in docs"], 0),
        (package(format="prettier --write .") | {"a.ts": ""} | ci("vitest run"), ["prettier"], 0),
        (package(format="prettier --check .") | {"a.ts": ""} | ci("vitest run"), ["prettier"], 1),
        (package(lint="eslint .") | {"a.ts": ""} | ci("vitest run"), [], 0),  # it has no settings to run with
        (package(types="tsc") | {"tsconfig.json": "{}", "a.ts": ""} | ci("next build"), [], 0),
        (
            package(types="tsc")
            | {"tsconfig.json": "{}", "a.ts": "", "next.config.js": "ignoreBuildErrors: true"}
            | ci("next build"),
            ["tsc"],
            1,
        ),
    ],
)
def test_which_unrun_checks_are_findings_and_which_are_worth_a_handoff(report, files, targets, handoffs):
    found = report(files)
    assert (unrun(found), len(found.handoffs)) == (targets, handoffs)


def test_a_duty_and_its_check_are_one_loop(report):
    found = report(WEB | ci("npm run typecheck") | {"AGENTS.md": before_commit("npm run lint")})
    assert [finding.rule for finding in found.findings] == ["unenforced-duty"]
    assert [handoff.id for handoff in found.handoffs] == [found.duties[0].loop]


def test_a_repository_without_ci_gets_one_handoff_under_its_first_duty(make_repo):
    rules = f"{before_commit('ruff check .')}\n\n{before_commit('mypy orchard')}\n"
    tests = {"tests/test_trees.py": "def test_a(): assert 1\n", "pytest.ini": ""}
    repo = make_repo(RUFF | tests | {"AGENTS.md": rules} | ci("codespell"))
    found = loopdiscovery.discover(repo)
    (handoff,) = found.handoffs
    assert (handoff.title, handoff.id) == ("No CI tests or lints the code", found.duties[0].loop)
    patch = loopdiscovery.explain(1, repo).draft.patch
    assert all(f"run: {command}\n" in patch for command in ("ruff check .", "mypy orchard", "pytest"))


def test_a_new_step_does_not_go_to_a_job_that_deploys(report):
    other = ci("npm run build", path=".github/workflows/deploy.yml") | ci(
        "go test ./...", on="{push: {paths: [go/**]}}"
    )
    assert report(WEB | other).handoffs[0].proposed_owner.path == ".github/workflows/checks.yml"


@pytest.mark.parametrize(
    ("command", "files", "verdict"),
    [
        ("go test -race ./...", GO | ci("go test ./..."), "partial"),
        ("go test -race ./...", GO | ci("go test ./...", "go test -race ./..."), "enforced"),
        ("cargo clippy -- -D warnings", CARGO | ci("cargo clippy"), "partial"),
        ("cargo clippy -- -D warnings", CARGO | ci("RUSTFLAGS=-Dwarnings cargo clippy"), "enforced"),
        ("make test", CARGO | ci("cargo build") | {"Makefile": "test:\n\tcargo build\n\ttarget/probe\n"}, "unenforced"),
        ("cargo clippy", CARGO | ci("cargo test", "run: $IMAGE --extract\n        name: Verify it"), "unenforced"),
        ("cargo clippy", CARGO | ci("cargo test", "run: $TOOL --all\n        name: Lint"), "unresolved"),
        ("mypy .", PYTHON | ci("bash a.sh") | {"a.sh": "ls !(keep)\nmypy .\n"}, "unresolved"),
        ("mypy .", PYTHON | ci("bash a.sh") | {"a.sh": "exec {fd}>lock\nmypy .\n"}, "enforced"),
        ("mypy .", PYTHON | ci("poetry exec a") | {"pyproject.toml": POETRY_ALIAS}, "enforced"),
        ("mypy .", PYTHON | ci("make lint") | {"Makefile": "include tools/common.mk\n"}, "unresolved"),
    ],
)
def test_neither_a_false_enforced_nor_a_false_doubt(judge, command, files, verdict):
    assert judge(before_commit(command), files).verdict == verdict


@pytest.mark.parametrize(
    ("command", "files", "line"),
    [
        ("go test -race ./...", GO | ci("go test ./..."), 'run: "go test -race ./..."'),
        ("ruff check .", PYTHON | ci("ruff check orchard", "pytest"), 'run: "ruff check orchard tests"'),
        (
            "gofmt -w .",
            GO
            | ci("sh lint.sh")
            | {"lint.sh": '#!/bin/sh\nbad=$(gofmt -l .)\nif [ -n "$bad" ]; then\n  echo $bad\nfi\n'},
            "+  exit 1",
        ),
    ],
)
def test_a_draft_mends_the_line_at_fault(make_repo, command, files, line):
    draft = loopdiscovery.explain(1, make_repo(files | {"AGENTS.md": before_commit(command)})).draft
    assert line in draft.patch and draft.patch.count("\n+") == 2


def test_gates_lists_each_check_with_its_files_and_what_escapes(make_repo, run):
    tasks = {"Makefile": "lint:\n\truff check .\ntypes:\n\tmypy orchard\n"}
    repo = make_repo(PYTHON | tasks | ci("ruff check orchard", "black --check ."))
    checks = {check["tool"]: check for check in run("gates", repo, "--format", "json").json["checks"]}
    assert {tool: (check["enforcement"], check["escaping"]) for tool, check in checks.items() if tool != "pytest"} == {
        "black": ("enforced", []),
        "ruff check": ("partial", ["tests/test_trees.py"]),
        "mypy": ("unenforced", ["orchard/trees.py"]),
    }
    ruff = checks["ruff check"]
    assert json.dumps([ruff["definedAt"], ruff["heldBy"], ruff["fileCount"]]) == json.dumps(
        [{"path": "Makefile", "line": 2}, [{"path": CI, "line": 6}], 2]
    )
    assert "escaping: tests/test_trees.py" in run("gates", repo).out
    assert "| `mypy` | typecheck |" in run("gates", repo, "--format", "markdown").out


def test_a_gap_that_only_a_restatement_has_is_kept(report):
    rules = f"{before_commit('cargo fmt')}\n\nAlways run `cargo fmt` and `shellcheck a.sh` before you commit.\n"
    found = report(CARGO | {"AGENTS.md": rules, "a.sh": ""} | ci("cargo fmt --check", on="{push: {paths: [web/**]}}"))
    (handoff,) = found.handoffs
    assert "to src, and add `shellcheck a.sh`" in handoff.action


def test_a_task_that_is_added_whole_is_named_as_the_guide_names_it(report):
    files = ci("pytest") | {
        "AGENTS.md": "Always run `make gen` after changing a model.\n",
        "scripts/gen_pears.py": "print(1)\n",
        "scripts/gen_plums.py": "print(2)\n",
    }
    pears = "gen:\n\tpython scripts/gen_pears.py\n"
    both = pears + "\tpython scripts/gen_plums.py\n"
    assert report(files | {"Makefile": both}).handoffs[0].title == "`make gen` never runs in CI"
    assert report(files | {"Makefile": pears}).handoffs[0].title == "`scripts/gen_pears.py` never runs in CI"


def test_a_missing_flag_is_done_when_what_it_catches_fails(report):
    rule = {"AGENTS.md": before_commit("go test -race ./...")}
    assert report(GO | rule | ci("go test ./...")).handoffs[0].acceptance.startswith("a data race in a test fails")
    assert report(GO | rule | ci("go build ./...")).handoffs[0].acceptance.startswith("a failing test fails")


def test_ruff_that_only_shows_its_fixes_is_run_and_passes_the_rest(make_repo):
    assert not loopdiscovery.discover(make_repo(RUFF | ci("ruff check --diff"))).findings
    repo = make_repo(RUFF | {"AGENTS.md": before_commit("ruff check")} | ci("ruff check --diff"))
    assert loopdiscovery.discover(repo).handoffs[0].title == "CI passes every fault that `ruff check` cannot fix"
    assert '+      - run: "ruff check"' in loopdiscovery.explain(1, repo).draft.patch


def test_a_build_is_added_by_its_task(report):
    files = package(bundle="esbuild a.ts --bundle && esbuild b.ts --bundle") | PYTHON | ci("pytest")
    handoff = report(files | {"AGENTS.md": before_commit("npm run bundle && pytest")}).handoffs[0]
    assert handoff.action == "Add `npm run bundle` to ci.yml"
