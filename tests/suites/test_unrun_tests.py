import pytest

from tests.gates.workflows import CI, workflow
from tests.suites.files import handed_off, package, unrun, written

WORKSPACE = {
    "package.json": package("top", test="pnpm -r test"),
    "pnpm-workspace.yaml": "packages: ['apps/*']\n",
    **{f"apps/{name}/package.json": package(name, test="vitest run") for name in "abc"},
    **written("apps/a/x.test.ts apps/b/x.test.ts apps/b/y.test.ts apps/c/x.test.ts"),
}


def test_packages_that_no_step_enters_are_one_handoff_with_the_rule_that_asks_for_them(report):
    alone = report(WORKSPACE, "pnpm --filter a test")
    asked = report(WORKSPACE | {"AGENTS.md": "Run `pnpm test` before every commit.\n"}, "pnpm --filter a test")
    (plain,), (raised,) = alone["handoffs"], asked["handoffs"]
    assert plain["title"] == raised["title"] == "3 test files in apps never run in CI"
    assert "apps/b and apps/c" in plain["action"] and raised["priorityScore"] > plain["priorityScore"]
    assert (plain["recurrence"], raised["recurrence"]) == ("entropy-only", "declared")
    assert [(duty["enforcement"], duty["loop"]) for duty in asked["duties"]] == [("partial", raised["id"])]
    assert report(WORKSPACE, "pnpm test")["handoffs"] == []


def test_a_part_of_a_suite_does_not_enforce_the_whole(report):
    files = written("tests/test_a.py tests/db/test_b.py") | {"AGENTS.md": "Run `pytest` before every commit.\n"}
    verdicts = [
        report(files, command)["duties"][0]["enforcement"] for command in ("pytest --ignore tests/db", "pytest")
    ]
    assert verdicts == ["partial", "enforced"]


def test_what_only_looks_like_a_test_is_none_and_a_scheduled_job_counts(report):
    lookalikes = "examples/x/test_a.py tests/fixtures/test_b.py vendor/test_c.py .claude/skills/x/test_d.py"
    files = written(f"tests/unit/test_e.py nightly/test_f.py lib/resources/test_g.py {lookalikes}") | {
        "lib/test_helpers.py": 'TEXT = """\ndef test_it():\n    assert 1\n"""\n',
        "lib/test_by_hand.py": "def test_it():\n    assert 1\nif __name__ == '__main__':\n    test_it()\n",
        ".github/workflows/night.yml": workflow("run: pytest nightly", on="{schedule: [{cron: '0 1 * * *'}]}"),
    }
    assert unrun(report(files, "pytest tests/unit")) == {"lib/resources/test_g.py"}


def test_a_suite_that_is_kept_out_on_purpose_is_a_finding_and_no_handoff(report):
    kept = written("tests/manual/test_a.py tests/e2e/test_b.py tests/unit/test_c.py") | {
        "tests/test_paid.py": "def test_it():\n    assert os.environ['SHOP_API_KEY']\n"
    }
    found = report(kept | written("tests/unit/test_d.py"), "pytest tests/unit --ignore tests/unit/test_c.py")
    assert (unrun(found), handed_off(found)) == (set(kept), [])


@pytest.mark.parametrize(
    ("command", "files", "left"),
    [
        ("node ci/all.js", {"ci/all.js": "execSync('pnpm -r test')"}, "py"),
        ("python ci/notes.py", {"ci/notes.py": "import subprocess\nsubprocess.run(['git', 'log'])"}, "py ts"),
        ("python ci/pnpm.py test", {"ci/pnpm.py": "subprocess.run([found(), *sys.argv[1:]])"}, "py"),
        ("pytest lib/$PART", {}, "ts"),
        ("nox -s tests", {"noxfile.py": "session.run('pytest')"}, "ts"),
        ("make $GOAL", {"Makefile": "include more.mk\n", "more.mk": "unit:\n\tpytest\n"}, ""),
        ("docker build .", {"Dockerfile": "RUN pip install pytest\nCMD pytest\n"}, "py ts"),
        ("docker build .", {"Dockerfile": "RUN pytest\n"}, "ts"),
    ],
)
def test_a_step_that_is_not_followed_casts_doubt_only_on_what_it_names(report, command, files, left):
    found = unrun(report(written("lib/test_a.py web/b.test.ts") | files, "ruff check", command))
    assert sorted(path[-2:] for path in found) == left.split()


def test_settings_that_cannot_be_read_are_named_and_give_no_finding(report):
    files = written("tests/test_a.py lib/test_b.py src/c.test.ts") | {
        "pyproject.toml": "[tool.pytest.ini_options\n",
        "vitest.config.ts": "export default { test: { include: chosen() } }",
    }
    assert unrun(report(files, "pytest", "vitest run")) == set()
    rows = [row for row in report(files, "pytest", "vitest run", verb="gates")["checks"] if row["activity"] == "test"]
    assert [row["enforcement"] for row in rows] == ["unresolved"] * 2
    assert "pyproject.toml" in rows[0]["reason"] and "vitest.config.ts" in rows[1]["reason"]


def test_each_suite_is_a_row_of_gates(report):
    rows = report(WORKSPACE, "pnpm --filter a test", "pnpm --filter b test x.test", verb="gates")["checks"]
    assert [(row["folder"], row["enforcement"], row["fileCount"], row["escaping"], row["heldBy"]) for row in rows] == [
        ("apps/a", "enforced", 1, [], [{"path": CI, "line": 6}]),
        ("apps/b", "partial", 2, ["apps/b/y.test.ts"], [{"path": CI, "line": 7}]),
        ("apps/c", "unenforced", 1, ["apps/c/x.test.ts"], []),
    ]


def _fixes(found):
    return [loop["action"] for loop in handed_off(found)]


def test_files_of_another_runner_get_the_script_that_runs_them(report):
    files = {f"tools/{name}.test.mjs": "import test from 'node:test'\ntest('it', () => {})\n" for name in "abc"}
    files |= written("src/a.test.ts") | {"vitest.config.ts": "export default { test: { include: ['src/**'] } }"}
    scripts = {"test": "vitest run", "test:one": "node --test tools/a.test.mjs"}
    plain = report(files | {"package.json": package("a", **scripts)}, "npm test")
    scripts["test:tools"] = "node --test tools/*.test.mjs"
    scripted = report(files | {"package.json": package("a", **scripts)}, "npm test")
    assert _fixes(plain) == ["Run `node --test tools/*.test.mjs` from ci.yml"]
    assert _fixes(scripted) == ["Run `npm run test:tools` from ci.yml"]


def test_a_file_that_is_run_as_a_program_is_no_run_of_pytest(report):
    found = report(written("test_a.py test_b.py test_c.py test_d.py"), "ruff check", "python test_a.py")
    assert _fixes(found) == ["Run `pytest` from ci.yml"]


def test_strays_scaffolding_load_tests_and_what_a_hook_runs_take_no_slot(report):
    files = written("apps/a/x.test.ts apps/a/example.spec.ts apps/c/x.test.ts") | {
        **{f"apps/{name}/package.json": package(name, test="vitest run") for name in "abc"},
        **written("apps/b/x.test.ts apps/b/y.test.ts apps/b/z.test.ts"),
        **{f"apps/a/{name}.test.ts": "import load from 'autocannon'\ntest('it', () => {})\n" for name in "pqr"},
        "package.json": package("top", prepare="husky"),
    }
    step = "cd apps/a && npx vitest run x.test"
    found = report(files | {".husky/pre-push": "cd apps/b && npm test\n"}, step)
    assert len(unrun(found)) == 7 and handed_off(found) == []
    assert [loop["title"] for loop in handed_off(report(files, step))] == ["4 test files in apps never run in CI"]


def test_a_build_tag_of_the_products_own_code_is_not_opt_in(report):
    tagged = {name: f"//go:build vfs\n\n{text}" for name, text in written("a_test.go b_test.go c_test.go").items()}
    files = tagged | written("d_test.go") | {"go.mod": "", "mock.py": "", "NOTES.md": "`go test -tags vfs`"}
    steps = "go test ./...", "./mock.py go test ./d_test.go"
    assert handed_off(report(files, *steps)) == []
    assert "`vfs`" in _fixes(report(files | {"vfs.go": "//go:build vfs\n\npackage p\n"}, *steps))[0]


def test_a_step_goes_to_no_job_that_ships_or_that_the_files_do_not_start(report):
    files = written("api/a_test.go api/b_test.go api/c_test.go") | {
        "api/go.mod": "",
        ".github/workflows/deploy.yml": workflow("run: go vet ./..."),
        ".github/workflows/site.yml": workflow("run: go vet ./...", on="{pull_request: {paths: ['site/**']}}"),
    }
    assert _fixes(report(files, "ruff check")) == ["Run `go test ./...` in api from a new test.yml"]
    assert _fixes(report(files, "go vet ./...")) == ["Run `go test ./...` in api from ci.yml"]


def test_a_whole_system_suite_is_handed_off_only_if_it_has_a_script(report):
    files = written("src/a.test.ts " + " ".join(f"e2e/{name}.test.ts" for name in "abcde"))
    scripts = {"test": "jest src"}
    assert handed_off(report(files | {"package.json": package("a", **scripts)}, "npm test")) == []
    files["jest.config.json"], files["e2e/jest.json"] = '{"roots": ["src"]}', "{}"
    scripts = {"test": "jest", "test:e2e": "jest --config e2e/jest.json"}
    (fix,) = _fixes(report(files | {"package.json": package("a", **scripts)}, "npm test"))
    assert fix.startswith("Run `npm run test:e2e` from ci.yml, with what e2e tests need")


def test_one_file_is_no_stray_if_a_rule_names_its_folder(report):
    files = written("tests/unit/test_a.py tests/corpus/test_b.py")
    assert handed_off(report(files, "pytest tests/unit")) == []
    assert handed_off(report(files | {"AGENTS.md": "New cases go in `tests/corpus/`.\n"}, "pytest tests/unit"))


def test_each_title_names_its_folder_or_else_its_runner(report):
    files = written(" ".join(f"{home}/test_{name}.py" for home in ("one", "two") for name in "abc"))
    titles = [handed_off(report(files, step))[0]["title"] for step in ("pytest one", "ruff check")]
    assert titles == ["3 test files in two never run in CI", "6 `pytest` test files never run in CI"]


@pytest.mark.parametrize(("module", "count"), [("testcontainers.redis", 1), ("redis", 0)])
def test_tests_that_start_their_own_server_are_not_kept_for_a_person(report, module, count):
    text = f"import {module}\ndef test_it():\n    assert 1\n"
    files = written("tests/unit/test_a.py") | {"tests/integration/test_b.py": text}
    assert len(handed_off(report(files, "pytest tests/unit"))) == count


@pytest.mark.parametrize(
    ("tag", "recipe", "count"), [("golden", "", 1), ("golden", "go test -tags golden ./...", 0), ("slow", "", 0)]
)
def test_a_build_tag_that_nothing_explains_or_passes(report, tag, recipe, count):
    files = written("a_test.go") | {"go.mod": "module m\n", "Makefile": f"more:\n\t{recipe}\n"}
    files["b_test.go"] = f"//go:build {tag}\n\n{files['a_test.go']}"
    assert len(handed_off(report(files, "go test ./..."))) == count


@pytest.mark.parametrize(("given", "left"), [("version", {"a_test.go"}), ("go test ./...", set())])
def test_an_action_in_a_composite_action_is_judged_by_its_own_step(report, given, left):
    action = f"""runs:
  using: composite
  steps:
    - run: echo make build-test
      shell: bash
    - uses: someone/thing@v1
      with:
        command: {given}
"""
    files = written("a_test.go") | {
        "go.mod": "module m\n",
        "e2e/action.yml": action,
        CI: workflow("run: go vet", "uses: ./e2e"),
    }
    assert unrun(report(files)) == left


@pytest.mark.parametrize(("owner", "left"), [("me/orchard", {"b/test_b.py"}), ("me/shared", set())])
def test_a_workflow_that_is_called_by_its_full_name_is_the_repositorys_own(report, owner, left):
    nightly = f"on: workflow_dispatch\njobs:\n  all:\n    uses: {owner}/{CI}@main\n"
    files = written("a/test_a.py b/test_b.py") | {".github/workflows/nightly.yml": nightly}
    assert unrun(report(files, "pytest a")) == left


@pytest.mark.parametrize(("cases", "count"), [(10, 1), (2, 0)])
def test_one_full_file_may_be_all_the_tests_of_a_project(report, cases, count):
    files = WORKSPACE | {"apps/c/x.test.ts": "test('it', () => {})\n" * cases}
    assert len(handed_off(report(files, "pnpm --filter a --filter b test"))) == count


@pytest.mark.parametrize(("step", "left"), [("dotnet retest", set()), ("dotnet build", {"tests/A/OneTests.cs"})])
def test_a_plugin_of_the_toolchain_may_run_the_tests(report, step, left):
    assert unrun(report(written("tests/A/OneTests.cs") | {"tests/A/A.csproj": ""}, "ruff check", step)) == left
