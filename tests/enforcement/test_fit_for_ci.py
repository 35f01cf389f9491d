"""What belongs in CI, where a patch may put it, and which steps cast no doubt on a suite."""

import json

import pytest

import loopdiscovery
from tests.enforcement.repos import GO, ci, package

ESLINT = {"eslint.config.js": "", "package-lock.json": "{}", "src/trees.ts": ""}
INSTALLED = {"package.json": json.dumps({"devDependencies": {"eslint": "9"}})}
VITEST = "import { test } from 'vitest'\ntest('grows', () => {})\n"
UNITTEST = "import unittest\nclass Trees(unittest.TestCase):\n    def test_grows(self): assert 1\n"
REGENERATE = "After changing `trees/`, run `python generate_trees.py`."


@pytest.fixture
def titles(make_repo):
    def of(files):
        repo = make_repo({"AGENTS.md": "# Orchard\n"} | files, commit=False)
        return " ".join(str(handoff.title) for handoff in loopdiscovery.discover(repo).handoffs)

    return of


@pytest.fixture
def patch(run, make_repo):
    def of(files):
        result = run("explain", "1", make_repo(files), "--format", "patch")
        return " ".join((result.out + result.err).split())

    return of


def in_folder(folder, text=VITEST):
    return {f"{folder}/{name}.test.ts": text for name in ("ash", "elm", "oak", "yew")}


@pytest.mark.parametrize(
    ("guide", "imported", "is_handed_off"),
    [
        (REGENERATE, "json", True),
        (REGENERATE, "boto3", False),
        ("| Task | Command |\n|---|---|\n| Regenerate after a change | `python generate_trees.py` |", "json", False),
    ],
)
def test_a_generator_that_calls_out_or_is_only_listed_is_no_check(titles, guide, imported, is_handed_off):
    files = {"AGENTS.md": guide, "generate_trees.py": f"import {imported}\n", "trees/ash.py": ""} | ci("ruff check .")
    assert ("generate_trees" in titles(files)) is is_handed_off


@pytest.mark.parametrize(("command", "is_handed_off"), [("mockgen -source trees.go", False), ("sqlc generate", True)])
def test_the_compiler_holds_mocks(titles, command, is_handed_off):
    files = {"AGENTS.md": "Always run `make gen` before you commit.", "Makefile": f"gen:\n\t{command}\n"}
    assert ("never runs" in titles(files | GO | ci("go test ./..."))) is is_handed_off


@pytest.mark.parametrize(
    ("files", "is_handed_off"),
    [
        (INSTALLED, True),
        (INSTALLED | package("web/", lint="echo 'no lint configured'"), False),
        (package(lint="eslint .") | {"CONTRIBUTING.md": "We use eslint, but we don't enforce it."}, False),
        (package(lint="eslint .") | {"CONTRIBUTING.md": "We use eslint. We don't enforce a line length."}, True),
    ],
)
def test_a_leftover_or_optional_linter_takes_no_slot(titles, files, is_handed_off):
    assert ("eslint" in titles(ESLINT | files | ci("npm ci", "tsc"))) is is_handed_off


@pytest.mark.parametrize(("text", "is_reported"), [("No linting needed here", False), ("skipped", True)])
def test_a_script_that_says_why_it_does_nothing_is_deliberate(titles, text, is_reported):
    assert ("checks nothing" in titles(package(lint=f"echo '{text}'") | ci("npm run lint"))) is is_reported


@pytest.mark.parametrize(("call", "is_unrun"), [("await startVitest('test')", False), ("", True)])
def test_tests_may_be_the_input_of_another_test(titles, call, is_unrun):
    files = package() | in_folder("cases") | {"specs/runner.test.ts": VITEST + call} | ci("vitest run specs")
    assert ("4 test files" in titles(files)) is is_unrun


@pytest.mark.parametrize(("step", "is_unrun"), [("npx vitest@4 run --merge-reports", True), ("npx vitest run", False)])
def test_merging_reports_runs_no_test(titles, step, is_unrun):
    assert ("4 test files" in titles(package() | in_folder("src") | ci("tsc", step))) is is_unrun


@pytest.mark.parametrize(("more", "is_unrun"), [("", True), ("def load_tests(*_): return discovered()\n", False)])
def test_a_script_runs_only_the_tests_that_it_imports(titles, more, is_unrun):
    files = {f"tests/test_{name}.py": UNITTEST for name in ("ash", "elm", "fir", "oak", "yew")}
    files["testing.py"] = f"import unittest\nfrom tests.test_ash import Trees\n{more}unittest.main()\n"
    step = 'python -c "import orchard"\npython -m unittest tests.test_ash\npython testing.py'
    assert ("4 test files" in titles(files | ci(step))) is is_unrun


@pytest.mark.parametrize(("before", "has_patch"), [("npm ci", False), ("npm run build", True)])
def test_a_list_is_not_widened_before_the_build_that_the_tests_need(patch, before, has_patch):
    files = package(build="vite build", test="npm run build && vitest run") | in_folder("src") | in_folder("specs")
    assert ("+++" in patch(files | ci(before, "npx vitest run specs"))) is has_patch


@pytest.mark.parametrize(("settings", "has_patch"), [("", False), ("export default [{ignores: ['assets']}]", True)])
def test_no_patch_lints_a_committed_bundle(patch, settings, has_patch):
    files = ESLINT | INSTALLED | {"assets/app.bundle.js": "", "eslint.config.js": settings}
    assert ("+++" in patch(files | ci("npm ci", "tsc"))) is has_patch


@pytest.mark.parametrize(("name", "is_home"), [("knip", False), ("checks", True)])
def test_a_workflow_for_one_tool_gets_no_tests(patch, name, is_home):
    files = package(test="vitest run") | {"package-lock.json": "{}"} | in_folder("src")
    path = f".github/workflows/{name}.yml"
    assert (f"+++ b/{path}" in patch(files | ci("npm ci", "tsc", "npx knip", path=path))) is is_home


@pytest.mark.parametrize(("count", "has_patch"), [(2, True), (7, False)])
def test_a_patch_adds_a_handful_of_steps_at_most(patch, count, has_patch):
    files = {"package.json": json.dumps({"workspaces": ["p*"]}), "package-lock.json": "{}"} | ci("npm ci", "tsc")
    for number in range(count):
        files |= package(f"p{number}/", test="vitest run") | in_folder(f"p{number}/src")
    assert ("+++" in patch(files)) is has_patch


@pytest.mark.parametrize(("name", "is_unrun"), [("e2e", True), ("main", False)])
def test_an_end_to_end_run_does_not_excuse_the_unit_tests(titles, name, is_unrun):
    files = package(test="vitest run") | in_folder("src") | {"specs/ash.test.ts": VITEST}
    files[f"vitest.{name}.config.ts"] = "export default { test: { exclude: ['src/**'] } }"
    assert ("4 test files" in titles(files | ci(f"vitest run -c vitest.{name}.config.ts"))) is is_unrun
