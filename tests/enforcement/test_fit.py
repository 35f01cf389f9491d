"""A handoff has to fit the repository: its folders, its jobs, its scripts and its history."""

import json

import pytest

import loopdiscovery
from tests.enforcement.repos import CI, PYTHON, before_commit, ci, package


@pytest.fixture
def handoffs(make_repo):
    return lambda files: loopdiscovery.discover(make_repo(files, commit=False)).handoffs


@pytest.mark.parametrize(("step", "count"), [("uv run --directory backend mypy src", 0), ("ruff check .", 1)])
def test_a_nested_guide_may_name_its_own_folder(handoffs, step, count):
    rule = before_commit("uv run --directory backend mypy src")
    found = handoffs({"backend/src/AGENTS.md": rule, "backend/src/a.py": ""} | ci(step))
    assert [one.action for one in found] == ["Add `uv run --directory backend mypy src` to ci.yml"][:count]


def test_generators_share_a_handoff_and_run_where_their_settings_are(handoffs):
    rules = "After changing `api/`, run `buf generate`.\n\nAfter changing `db/`, run `sqlc generate`.\n"
    files = {"AGENTS.md": rules, "api/buf.gen.yaml": "version: v2", "api/a.proto": "", "db/a.sql": ""}
    (found,) = handoffs(files | ci("go vet ./..."))
    assert "cd api && buf generate" in found.action and "sqlc" in found.action


@pytest.mark.parametrize(
    ("steps", "home"),
    [
        (("ruff check .",), CI),
        (("ruff check --fix .", "uses: autofix-ci/action@v1"), ".github/workflows/checks.yml"),
        (("govulncheck ./...",), ".github/workflows/checks.yml"),
    ],
)
def test_a_check_joins_no_job_that_pushes_or_only_scans(handoffs, steps, home):
    found = handoffs({"AGENTS.md": before_commit("mypy ."), "a.py": ""} | ci(*steps))
    assert [one.proposed_owner.path for one in found if "mypy" in one.title] == [home]


@pytest.mark.parametrize(("prefix", "verdict"), [("check:", "unresolved"), ("build:", "unenforced")])
def test_a_script_may_pick_tasks_by_their_prefix(judge, prefix, verdict):
    driver = f"require('child_process'); read('package.json').filter(name => name.startsWith('{prefix}'))"
    files = package(**{"check:cycles": "madge --circular src"}) | {"tools/every/task.js": driver + ";git('git ')"}
    assert judge(before_commit("npm run check:cycles"), files | ci("node tools/every/task.js")).verdict == verdict


def test_a_hook_that_formats_only_some_kinds_of_file_leaves_no_gap(handoffs):
    manifest = {"scripts": {"prepare": "husky"}, "lint-staged": {"*.md": "prettier --write"}}
    files = {"package.json": json.dumps(manifest, indent=1), ".husky/pre-commit": "npx lint-staged\n", "a.ts": ""}
    assert not handoffs(files | ci("npx biome check ."))


@pytest.mark.parametrize(("step", "count"), [("ruff check .", 1), ("bash docs/check-titles.sh", 0)])
def test_a_check_script_that_only_a_guide_names(handoffs, step, count):
    script = "if grep -L title docs/*.md; then\n  exit 1\nfi\n"
    files = {"AGENTS.md": "`bash docs/check-titles.sh` finds pages without a title.", "docs/check-titles.sh": script}
    found = handoffs(files | {"a.py": ""} | ci("ruff check .", step))
    assert [one.action for one in found] == ["Add `bash docs/check-titles.sh` to ci.yml"][:count]


@pytest.mark.parametrize(("kept", "count"), [("yyyy", 0), ("yynyn", 1), ("nnnyn", 0)])
def test_history_tells_whether_a_coupled_rule_needs_a_check(make_repo, kept, count):
    rule = "When changing `src/`, update `docs/flags.md`."
    repo = make_repo({"AGENTS.md": rule, "src/flags.txt": "", "docs/flags.md": ""} | ci("ruff check ."))
    for number, is_kept in enumerate(kept):
        repo.commit(files={"src/flags.txt": f"{number}"} | ({"docs/flags.md": f"{number}"} if is_kept == "y" else {}))
    assert len(loopdiscovery.discover(repo, include=["history"]).handoffs) == count


@pytest.mark.parametrize(("packages", "count"), [({"husky": "^9.1.0"}, 1), ({}, 0)])
def test_husky_gets_its_installer_unless_it_is_left_over(handoffs, packages, count):
    files = {"package.json": json.dumps({"devDependencies": packages}), ".husky/pre-commit": "ruff check .\n"}
    found = handoffs(files | PYTHON | ci("ruff check .", "pytest"))
    assert [one.action for one in found] == ['Add `"prepare": "husky"` to the scripts in package.json'][:count]


@pytest.mark.parametrize(("suffix", "count"), [("ts", 1), ("js", 0)])
def test_a_glob_that_misses_every_source_file(handoffs, suffix, count):
    found = handoffs({f"lib/{name}.{suffix}": "" for name in "abc"} | ci("npx eslint 'lib/**/*.js'"))
    assert [one.title for one in found] == ["`eslint` checks none of the source files in lib"][:count]


@pytest.mark.parametrize(("remark", "count"), [("Temporary, until the login is mended", 1), ("May fail on forks", 0)])
def test_tests_that_were_switched_off_for_a_while(handoffs, remark, count):
    assert len(handoffs(PYTHON | ci(f"run: pytest\n        # {remark}\n        continue-on-error: true"))) == count


def test_each_of_two_deleted_neighbours_is_reported(make_repo, run):
    repo = make_repo(PYTHON | {"AGENTS.md": before_commit("mypy .")} | ci("pytest", "mypy .", "ruff check ."))
    repo.write(ci("pytest"))
    found = run("check", repo, "--base", "HEAD", "--format", "json").json["findings"]
    assert [one["target"] for one in found if one["rule"] == "lost-check"] == ["ruff check"]


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("pear run lint", "unresolved"),
        ("pear run start", "unenforced"),
        ("nix build .#checks.x86_64-linux.eslint", "unresolved"),
        ("nix build .#image", "unenforced"),
    ],
)
def test_a_runner_that_is_not_followed_may_be_given_the_check(judge, step, verdict):
    assert judge(before_commit("npx eslint ."), package(lint="eslint .", start="vite") | ci(step)).verdict == verdict


def test_a_check_inside_a_developers_container_is_not_sent_to_ci(handoffs):
    files = {"AGENTS.md": before_commit("./test.sh"), "test.sh": "docker exec web sh -c 'npm test'\n"}
    assert not handoffs(files | ci("ruff check ."))


@pytest.mark.parametrize(("folder", "count"), [("$(shell cat modules)", 0), ("api", 1)])
def test_no_step_is_asked_for_in_a_folder_that_is_not_known(handoffs, folder, count):
    files = {"AGENTS.md": before_commit("make vet"), "Makefile": f"vet:\n\tcd {folder} && go vet ./...\n"}
    found = handoffs(files | {"api/go.mod": "module a", "api/a.go": "", "modules": "api"} | ci("shellcheck a.sh"))
    assert sum(one.recurrence == "declared" for one in found) == count


@pytest.mark.parametrize(("ignored", "count"), [("lib/Words.h", 0), ("build", 1)])
def test_a_generator_whose_files_git_ignores_needs_no_diff(handoffs, ignored, count):
    rule = "After changing `words/`, run `python gen_words.py words lib`.\n"
    files = {"AGENTS.md": rule, "gen_words.py": 'save(folder / "Words.h")\n', ".gitignore": ignored}
    found = handoffs(files | {"words/en.yml": "", "lib/a.c": ""} | ci("shellcheck a.sh"))
    assert sum("gen_words" in one.title for one in found) == count


@pytest.mark.parametrize(("module", "count"), [("press", 0), ("mill", 1)])
def test_a_function_after_its_module_is_no_dead_path(make_repo, module, count):
    files = {"AGENTS.md": f"See `src/cider/{module}._squeeze_all` and `src/cider/press.py`.", "src/cider/press.py": ""}
    assert len(loopdiscovery.discover(make_repo(files, commit=False)).findings) == count
