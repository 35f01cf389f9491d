"""Files that seem never to run, and the facts that say otherwise or say that it is meant."""

import json

import pytest

from tests.gates.workflows import CI, workflow
from tests.suites.files import handed_off, package, unrun, written

WEB = written("web/a.test.ts web/b.test.ts web/c.test.ts web/d.test.ts") | {
    "web/package.json": package("web", test="vitest run")
}


@pytest.mark.parametrize(("folder", "left"), [("apps/${{ env.NAME }}", 0), ("other", 4)])
def test_a_checkout_into_a_computed_folder_is_this_repository(report, folder, left):
    steps = (
        "uses: actions/checkout@v4\nwith:\n  path: apps/${{ env.NAME }}",
        f"run: npm --prefix web run lint\nworking-directory: {folder}",
    )
    files = WEB | {"web/package.json": package("web", lint="vitest run"), CI: workflow(*steps)}
    assert len(unrun(report(files))) == left


@pytest.mark.parametrize(("needs", "left"), [(["web#test"], 0), ([], 4)])
def test_a_root_task_of_turbo_runs_what_it_depends_on(report, needs, left):
    files = WEB | {
        "package.json": json.dumps({"name": "top", "workspaces": ["web"], "scripts": {"shine": "eslint ."}}),
        "turbo.json": json.dumps({"tasks": {"//#shine": {"dependsOn": needs}}}),
    }
    assert len(unrun(report(files, "npx turbo run //#shine"))) == left


@pytest.mark.parametrize(("option", "left"), [("", 0), (" --passWithNoTests", 4)])
def test_a_run_that_would_fail_for_want_of_tests_was_misread(report, option, left):
    assert len(unrun(report(WEB, f"cd web && npx vitest run gone/{option}"))) == left


def test_a_run_that_takes_nothing_casts_no_doubt_beside_one_that_was_read(report):
    assert len(unrun(report(WEB, "cd web && npx vitest run gone/", "cd web && npx vitest run a.test.ts"))) == 3


@pytest.mark.parametrize(("description", "left"), [("Sample project to try it on", 0), ("The shop's pages", 4)])
def test_a_project_that_calls_itself_a_sample_has_no_tests(report, description, left):
    manifest = json.dumps({"description": description, "scripts": {"test": "vitest"}}, indent=1)
    assert len(unrun(report(WEB | {"web/package.json": manifest}, "ruff check"))) == left


@pytest.mark.parametrize(("comment", "count"), [("Web tests disabled until the port", 0), ("Web tests are next", 1)])
def test_a_comment_may_say_that_tests_are_off(report, comment, count):
    assert len(handed_off(report(WEB | {CI: f"# {comment}\n" + workflow("run: ruff check")}))) == count


@pytest.mark.parametrize(("start", "count"), [("describe.skipIf(!process.env.LIVE)", 0), ("describe", 1)])
def test_tests_that_wait_for_a_switch_are_opt_in(report, start, count):
    files = WEB | {name: f"{start}('a', () => {{\n  it('b', () => {{}})\n}})\n" for name in WEB if ".test." in name}
    assert len(handed_off(report(files, "ruff check"))) == count


def test_tests_of_types_are_for_the_compiler(report):
    found = unrun(report(WEB | written("web/__tests__/e.test-d.ts"), "ruff check"))
    assert found == {name for name in WEB if ".test." in name}


@pytest.mark.parametrize(("name", "left"), [("Run tests", 0), ("Smoke test the image", 4)])
def test_an_unknown_program_in_the_step_of_tests_runs_them(report, name, left):
    assert len(unrun(report(WEB | {CI: workflow("run: ruff check", f"run: sandpit compose\nname: {name}")}))) == left


@pytest.mark.parametrize(("command", "left"), [("tox run -f py313", 0), ("tox run -e lint", 1)])
def test_environments_of_tox_that_are_chosen_at_run_time_may_test(report, command, left):
    files = written("tests/test_a.py") | {
        "tox.ini": "[testenv]\ncommands = pytest\n[testenv:lint]\ncommands = flake8\n"
    }
    assert len(unrun(report(files, "ruff check", command))) == left


@pytest.mark.parametrize(("code", "left"), [('subprocess.run(["pytest"])', 0), ("def test_b():\n    assert 1", 1)])
def test_a_script_that_is_named_like_a_test_may_run_the_others(report, code, left):
    files = written("tests/test_a.py") | {"run_test.py": f"import subprocess\n{code}\n"}
    assert len(unrun(report(files, "ruff check", "python run_test.py"))) == left


@pytest.mark.parametrize(("verb", "left"), [("test:unit", 0), ("build:web", 4)])
def test_an_unknown_program_that_a_package_tells_to_test_may_do_so(report, verb, left):
    files = WEB | {"web/package.json": package("web", shine=f"sandpit {verb}")}
    assert len(unrun(report(files, "ruff check", "npm --prefix web run shine"))) == left
