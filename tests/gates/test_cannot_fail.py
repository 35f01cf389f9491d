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
