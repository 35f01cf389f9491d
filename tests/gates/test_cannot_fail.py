import json

import pytest

from tests.gates.workflows import CI, workflow

RULE = "gate-cannot-fail"


@pytest.mark.parametrize(
    ("step", "line"),
    [
        ("run: mypy src || true", 6),
        ("run: mypy src | tee log", 6),
        ("name: Types\nrun: mypy src\ncontinue-on-error: true", 8),
        ("run: |\n  pip install mypy\n  mypy src || true", 8),
    ],
)
def test_it_is_reported_where_the_failure_is_lost(read, step, line):
    assert read({CI: workflow(step)}).findings(RULE) == [(CI, line)]


def test_a_run_on_other_folders_is_no_excuse(read):
    lenient = "run: pytest tests/api || true"
    assert read({CI: workflow(lenient, "run: pytest tests/unit")}).findings(RULE) == [(CI, 6)]
    assert read({CI: workflow(lenient, "run: pytest tests/")}).findings(RULE) == []


def test_a_hook_manager_whose_failure_is_lost(read):
    config = "repos: [{repo: local, hooks: [{id: types, entry: mypy, language: system}]}]"
    files = {CI: workflow("run: pre-commit run --all-files || true"), ".pre-commit-config.yaml": config}
    assert read(files).findings(RULE) == [(CI, 6)]


def test_it_is_followed_into_a_task(read):
    files = {CI: workflow("run: make types"), "Makefile": "types:\n\t-mypy src\n"}
    assert read(files).findings(RULE) == [("Makefile", 2)]


@pytest.mark.parametrize(
    "text",
    [
        workflow("run: mypy src"),
        workflow("run: rm -r build || true"),
        workflow("run: mypy src || true", on="workflow_dispatch"),
        workflow("run: mypy src || true", "run: mypy src"),
        workflow("run: mypy src/new\ncontinue-on-error: true", "run: mypy src/old"),
        workflow('run: |\n  found=$(mypy src || true)\n  test -z "$found"'),
        workflow("name: Types (advisory)\nrun: mypy src || true"),
        workflow("run: mypy src\ncontinue-on-error: true # does not block until the stubs are done"),
        workflow("run: ruff check --output-format sarif > out.sarif || true"),
        workflow("run: mypy src | tee log", 'run: test -z "$(grep error log)"'),
        workflow(
            "run: mypy src\nid: types\ncontinue-on-error: true", "run: exit 1\nif: steps.types.outcome != 'success'"
        ),
        workflow("run: mypy src", job="continue-on-error: ${{ matrix.new }}\nstrategy: {matrix: {new: [true]}}"),
        workflow("uses: reviewdog/action-eslint@v1"),
    ],
)
def test_it_is_silent_when_nothing_is_lost_or_that_is_meant(read, text):
    assert read({CI: text}).findings(RULE) == []


def test_a_build_is_judged_by_running_what_it_built(read):
    build = "run: |\n  cargo build || true\n"
    assert read({CI: workflow(build)}).findings(RULE) == [(CI, 7)]
    assert read({CI: workflow(build + "  ./target/debug/orchard")}).findings(RULE) == []


HOOKS = {".pre-commit-config.yaml": "repos: [{repo: local, hooks: [{id: types, entry: mypy, language: system}]}]"}
SOLUTION = {"tsconfig.json": json.dumps({"files": [], "references": [{"path": "app"}]})}
SCRIPTS = {"package.json": json.dumps({"scripts": {"lint": "echo later", "build": "echo nothing to build"}})}


@pytest.mark.parametrize(
    ("files", "faulty", "sound", "place"),
    [
        ({}, ["run: black ."], ["run: black .", "run: git diff --exit-code"], (CI, 6)),
        ({}, ["run: black .", "run: black --check ."], ["run: black --check .", "run: black ."], (CI, 6)),
        ({}, ["run: ruff check --fix"], ["run: ruff check --fix", "uses: endbug/add-and-commit@v9"], (CI, 6)),
        ({}, ["run: prettier -w ."], ["run: python gen.py && prettier -w ."], (CI, 6)),
        ({}, ["run: gofmt -l ."], ["run: gofmt -l . > unformatted.txt"], (CI, 6)),
        ({"ruff.toml": "fix = true"}, ["run: ruff check"], ["run: ruff check --no-fix"], (CI, 6)),
        (HOOKS, ["run: pre-commit run"], ["run: git add -A && pre-commit run"], (CI, 6)),
        (SOLUTION, ["run: tsc --noEmit"], ["run: tsc -b"], (CI, 6)),
        (SCRIPTS, ["run: npm run lint"], ["run: npm run build"], ("package.json", 1)),
    ],
)
def test_a_step_that_only_rewrites_or_prints_or_has_no_files(read, files, faulty, sound, place):
    assert read(files | {CI: workflow(*faulty)}).findings(RULE) == [place]
    assert read(files | {CI: workflow(*sound)}).findings(RULE) == []


def test_a_summary_job_must_run_after_a_failure_and_then_fail(read):
    judge = """steps: [{if: "contains(needs.*.result, 'failure')", run: exit 1}]"""
    jobs = [
        f"all: {{needs: checks, {judge}}}",
        "passed: {needs: checks, steps: [{run: echo ok}]}",
        "required: {needs: checks, if: always(), steps: [{run: echo ok}]}",
        "announce: {needs: checks, steps: [{run: echo ok}]}",
    ]
    assert read({CI: workflow(top="".join(f"  {job}\n" for job in jobs))}).findings(RULE) == [(CI, 7), (CI, 8), (CI, 9)]
    assert read({CI: workflow(top=f"  all: {{needs: checks, if: always(), {judge}}}")}).findings(RULE) == []


def test_a_workflow_that_github_rejects(read):
    files = {
        CI: workflow("run: echo Version: 1"),
        ".github/workflows/needy.yml": workflow(job="needs: gone"),
        ".github/workflows/template.yml": "{% raw %}\n" + workflow("run: echo Version: 1"),
    }
    assert read(files).findings("unwired-asset") == [(CI, 6), (".github/workflows/needy.yml", 5)]


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({CI: workflow("parallel:\n  - run: mypy\n  - run: pytest")}, "enforced"),
        ({".gitlab-ci.yml": "test:\n  run:\n    - {name: unit, script: pytest}\n"}, "enforced"),
        ({CI: workflow("uses: cypress-io/github-action@v6\nwith: {build: pytest}")}, "enforced"),
        ({CI: workflow("run: make test"), "Makefile": "MAKEFLAGS += -i\ntest:\n\tpytest\n"}, "unenforced"),
    ],
)
def test_settings_decide_what_a_step_runs(read, files, verdict):
    assert read(files).verdict == verdict


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("(grep -r TODO src && echo FAIL && exit 1) || echo ok", [7]),
        ("ls secrets && (echo FAIL; exit 1) || true", [7]),
        ("docker run image \\\n  sh -c '\n  (which npm && exit 1) || echo ok\n  '", [9]),
        ("set +e\n  diff a b || (echo FAIL; exit 1)\n  echo done", [8]),
        ("grep -r TODO src && { echo FAIL; exit 1; } || echo ok", []),
        ("(grep -r TODO src && exit 1) || exit 1", []),
        ("diff a b || (echo FAIL; exit 1)\n  echo done", []),
        ("(./fetch || (rm part && exit 1)) || echo 'no cache'", []),
        ("set +e\n  cd src || (echo missing; exit 1)\n  echo done", []),
    ],
)
def test_an_exit_that_only_leaves_a_subshell(read, script, lines):
    assert read({CI: workflow(f"run: |\n  {script}")}).findings(RULE) == [(CI, line) for line in lines]
