"""A gap is named for what CI really does: checking a change, mending it, or making a release."""

import pytest

import loopdiscovery
from tests.enforcement.repos import CI, GO, PYTHON, before_commit, ci, package

RELEASE = ".github/workflows/release.yml"
ON_MAIN, ON_TAGS = "{push: {branches: [main]}}", "{push: {tags: ['v*']}}"


@pytest.fixture
def titles(make_repo):
    return lambda files: [one.title for one in loopdiscovery.discover(make_repo(files, commit=False)).handoffs]


@pytest.mark.parametrize(
    ("command", "job", "verdict"),
    [
        ("cargo fmt", {}, "unenforced"),
        ("pruner format", {}, "unresolved"),
        ("cargo fmt", {"on": ON_MAIN, "path": RELEASE}, "unresolved"),
    ],
)
def test_only_a_known_writer_in_a_checking_job_has_its_changes_ignored(judge, command, job, verdict):
    assert judge(before_commit(command), {"src/main.rs": ""} | ci(command, **job)).verdict == verdict


@pytest.mark.parametrize(("glob", "verdict"), [("**.py", "enforced"), ("*.py", "partial")])
def test_paths_filter_reads_a_leading_double_star_as_any_depth(judge, glob, verdict):
    step = f"uses: dorny/paths-filter@v3\n        id: c\n        with: {{filters: \"src: ['{glob}']\"}}"
    files = PYTHON | ci(step, "run: ruff check .\n        if: steps.c.outputs.src == 'true'")
    assert judge(before_commit("ruff check ."), files).verdict == verdict


@pytest.mark.parametrize(("what", "found"), [("`build.py`", 1), ("the flags in `build.py`", 0)])
def test_a_rule_about_a_part_of_a_file_cannot_be_gated(titles, what, found):
    rule = f"When changing {what}, always update `docs/install.md`.\n"
    assert len(titles(PYTHON | ci("pytest") | {"AGENTS.md": rule, "build.py": "", "docs/install.md": ""})) == found


@pytest.mark.parametrize(("command", "says"), [("pre-commit run -a", "never runs in CI"), ("black .", "installs")])
def test_hooks_that_are_run_by_hand_need_not_be_installed(titles, command, says):
    hooks = "repos:\n- repo: local\n  hooks:\n  - {id: b, name: b, entry: black, language: system}\n"
    (title,) = titles(PYTHON | ci("pytest") | {"AGENTS.md": before_commit(command), ".pre-commit-config.yaml": hooks})
    assert title.endswith(says)


@pytest.mark.parametrize(("deleted", "found"), [("pytest", 0), ("echo welcome", 1)])
def test_a_job_that_only_mends_is_no_ci_and_deleted_ci_is_not_asked_for(make_repo, deleted, found):
    mends = ci("ruff format .", "git commit -am style", "git push", path=".github/workflows/mend.yml")
    repo = make_repo(
        PYTHON | {"AGENTS.md": f"{before_commit('mypy .')}\n\n{before_commit('flake8')}\n"} | mends | ci(deleted)
    )
    repo.git("rm", "-q", CI)
    repo.commit()
    assert [one.title for one in loopdiscovery.discover(repo).handoffs] == ["No CI tests or lints the code"]
    assert len(loopdiscovery.discover(repo, include="history").handoffs) == found


def test_tests_that_run_only_at_release_get_a_workflow_for_every_change(make_repo, titles):
    files = GO | {"trees_test.go": "func TestIt(t *testing.T) {}\n"} | ci("go test -short ./...", on=ON_TAGS)
    assert titles(files) == ["Tests run only at release, and no CI checks a change"]
    repo = make_repo(files)
    repo.git("branch", "-m", "trunk")
    patch = loopdiscovery.explain(1, repo).draft.patch
    assert "+  push:\n+    branches:\n+      - trunk\n" in patch and "run: go test -short ./..." in patch
    assert titles(files | ci("go test ./...", on="{schedule: [{cron: 0 0 * * *}]}")) == []


@pytest.mark.parametrize(("line", "found"), [("- `cd editor && npx tsc --noEmit`", 1), ("We use `tsc`.", 0)])
def test_a_small_package_counts_when_a_guide_spells_out_its_check(titles, line, found):
    editor = package("editor/", typecheck="tsc --noEmit") | {"editor/tsconfig.json": "{}", "editor/a.ts": ""}
    assert len(titles(PYTHON | ci("pytest") | editor | {"AGENTS.md": f"# Commands\n\n{line}\n"})) == found


@pytest.mark.parametrize(("task", "found"), [("test", ["`gradle ktlintCheck` never runs in CI"]), ("build", [])])
def test_a_gradle_plugin_that_a_guide_gives(titles, task, found):
    files = {"gradlew": "", "build.gradle.kts": "plugins {\n  alias(libs.plugins.ktlint)\n}\n", "src/A.kt": ""}
    assert titles(files | {"AGENTS.md": "Style: `./gradlew ktlintCheck`\n"} | ci(f"./gradlew {task}")) == found


def test_patch_ready_is_not_said_of_a_patch_that_explain_refuses(make_repo, run, monkeypatch):
    repo = make_repo(PYTHON | ci("pytest") | {"AGENTS.md": before_commit("ruff check .")})
    assert "patch ready" in run("discover", repo).out
    # A draft that edits the workflow and closes nothing.
    monkeypatch.setattr("loopdiscovery.actions.drafts.gates.github._step", lambda *_: {"run": "true"})
    assert "patch ready" not in run("discover", repo).out and not loopdiscovery.explain(1, repo).draft.patch
