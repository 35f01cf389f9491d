import pytest

from tests.gates.workflows import CI, workflow

RULE = "gate-cannot-fail"
TREE = {"api/spec.json": "{}", "sdk/client.py": "", ".gitignore": "dist/\n"}
SUITE = {f"tests/test_{name}.py": "" for name in ("pear", "plum", "fig")}


@pytest.mark.parametrize(
    ("script", "is_found"),
    [
        ('PATHS="api sdk"\n  if ! git diff --quiet -- "$PATHS"; then exit 1; fi', True),
        ('PATHS="api sdk"\n  if ! git diff --quiet -- $PATHS; then exit 1; fi', False),
        ("git diff --exit-code -- gone/", True),
        ("git diff --exit-code dist/", True),
        ("git diff --exit-code -- gone/ sdk/", False),
        ("git diff --exit-code gone/", False),
        ("git add -N .\n  git diff --exit-code -- gone/", False),
        ("git diff --quiet -- gone/ || git commit -am new", False),
        ('test -z "$(git status --porcelain -- gone/)"', False),
        ("git diff --exit-code origin/main -- gone/", False),
    ],
)
def test_a_drift_check_whose_paths_match_nothing(read, script, is_found):
    assert bool(read(TREE | {CI: workflow(f"run: |\n  {script}")}).findings(RULE)) is is_found


def test_only_a_comment_near_it_excuses_a_missing_errexit(read):
    def found(above, below):
        lines = [*["echo a"] * 8, above, *["echo b"] * 8, below, "pytest", "echo done"]
        return read({CI: workflow("shell: bash -l {0}\nrun: |\n  " + "\n  ".join(lines))}).findings(RULE)

    assert found("# slow tests are skipped", "echo c")
    assert not found("echo c", "# this may fail")


def test_one_test_that_can_fail_does_not_excuse_the_suite(read):
    lost = "shell: bash -l {0}\nrun: |\n  pytest\n  "
    assert read(SUITE | {CI: workflow(lost + "pytest tests/test_fig.py::test_ripe")}).findings(RULE)
    assert not read(SUITE | {CI: workflow(lost + "pytest tests")}).findings(RULE)


@pytest.mark.parametrize(
    ("need", "last", "is_found"),
    [
        ("c", "", True),
        ("c", " || needs.c.result != 'success'", False),
        ("c", " || contains(needs.*.result, 'failure')", False),
        ("c # only waited for", "", False),
    ],
)
def test_a_summary_job_that_leaves_out_one_need(read, need, last, is_found):
    jobs = "".join(f"  {name}:\n    runs-on: x\n    steps: [{{run: pytest}}]\n" for name in "abc")
    summary = (
        f"  all:\n    if: always()\n    needs:\n      - a\n      - b\n      - {need}\n    steps:\n"
        f"      - if: needs.a.result != 'success' || needs.b.result != 'success'{last}\n        run: exit 1\n"
    )
    assert bool(read({CI: f"on: pull_request\njobs:\n{jobs}{summary}"}).findings(RULE)) is is_found
