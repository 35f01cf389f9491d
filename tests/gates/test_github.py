import pytest

from tests.gates.workflows import CI, workflow

SHARED = ".github/workflows/shared.yml"


@pytest.mark.parametrize(
    ("on", "kinds", "verdict"),
    [
        ("[push]", ["gate"], "enforced"),
        ("{push: {branches: ['3.x']}}", ["gate"], "enforced"),
        ("{merge_group: , schedule: [{cron: '0 3 * * 1'}]}", ["automation", "gate"], "enforced"),
        ("{push: {tags: ['v*']}}", ["automation"], "unenforced"),
        ("{push: {branches: ['release/**']}}", ["automation"], "unenforced"),
        ("{pull_request: {types: [closed]}}", ["automation"], "unenforced"),
        ("workflow_dispatch", ["automation"], "unenforced"),
    ],
)
def test_triggers_tell_a_gate_from_automation(read, on, kinds, verdict):
    reading = read({CI: workflow(on=on)})
    assert reading.states(CI) == dict.fromkeys(kinds, "wired")
    assert reading.verdict == verdict


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("false", "unenforced"),
        ("${{ false && vars.ON }}", "unenforced"),
        ("github.event_name == 'schedule'", "unenforced"),
        ("contains(github.event.pull_request.labels.*.name, 'full')", "unenforced"),
        ("github.actor == 'dependabot[bot]'", "unenforced"),
        ("|\n  ${{ false }}", "enforced"),
        ("github.repository == 'orchard/orchard' && !github.event.pull_request.draft", "enforced"),
        ("${{ !cancelled() }}", "enforced"),
    ],
)
def test_conditions(read, condition, verdict):
    assert read({CI: workflow(job=f"if: {condition}")}).verdict == verdict
    assert read({CI: workflow(f"run: pytest\nif: {condition}")}).verdict == verdict


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("github.ref == 'refs/heads/trunk'", "enforced"),
        ("startsWith(github.ref, 'refs/tags/')", "unenforced"),
        ("github.event.inputs.full == 'true'", "unenforced"),
    ],
)
def test_conditions_on_a_push(read, condition, verdict):
    assert read({CI: workflow(on="[push, workflow_dispatch]", job=f"if: {condition}")}).verdict == verdict


def test_a_job_is_skipped_with_the_job_that_it_needs(read):
    first = "  first:\n    if: false\n    steps: [{run: echo}]\n"
    assert read({CI: workflow(job="needs: first", top=first)}).verdict == "unenforced"
    assert read({CI: workflow(job="needs: first\nif: always()", top=first)}).verdict == "enforced"


@pytest.mark.parametrize(
    ("step", "job", "verdict"),
    [
        ("run: pytest | tee log", "", "unenforced"),
        ("run: pytest | tee log", "defaults: {run: {shell: bash}}", "enforced"),
        ("run: pytest | tee log\nshell: bash -el {0}", "", "unenforced"),
        ("run: pytest\ncontinue-on-error: true", "", "unenforced"),
        ("run: pytest", "continue-on-error: true", "unenforced"),
        ("run: pytest", "continue-on-error: ${{ matrix.new }}\nstrategy: {matrix: {new: [true, false]}}", "enforced"),
        ("run: ${{ matrix.job.run }}", "strategy: {matrix: {job: [{run: mypy}, {run: pytest}]}}", "enforced"),
        ("run: ${{ matrix.run }}", "strategy: {matrix: {run: [mypy, pytest], exclude: [run: pytest]}}", "unenforced"),
        ("run: ${{ matrix.run }}", "strategy:\n  matrix: ${{ fromJSON(needs.plan.outputs.legs) }}", "unresolved"),
        ("run: ${{ env.TOOL }}", "env: {TOOL: pytest}", "enforced"),
        ("run: $TOOL", "env: {TOOL: pytest}", "enforced"),
        ("run: import subprocess\nshell: python", "", "unresolved"),
        ("uses: nick-fields/retry@v3\nwith: {command: pytest}", "", "enforced"),
        ("uses: actions/setup-python@v5", "", "unenforced"),
        ("uses: anthropics/claude-code-action@v1", "", "unenforced"),
        ("uses: orchard/checks-action@v1", "", "unresolved"),
        ("uses: orchard/sandbox@v1\nwith: {run: pytest}", "", "unresolved"),
    ],
)
def test_steps(read, step, job, verdict):
    assert read({CI: workflow(step, job=job)}).verdict == verdict


def test_a_later_step_may_fail_on_the_outcome(read):
    lenient = "run: pytest\nid: unit\ncontinue-on-error: true"
    condition = "\nif: steps.unit.outcome == 'failure'"
    assert read({CI: workflow(lenient, f"run: exit 1{condition}")}).verdict == "enforced"
    assert read({CI: workflow(lenient, f"run: echo oh{condition}")}).verdict == "unenforced"


def test_working_directory(read):
    files = {"ci/Makefile": "all:\n\tcd .. && pytest\n", "Makefile": "all:\n\ttrue\n"}
    assert (
        read(files | {CI: workflow("run: make", job="defaults: {run: {working-directory: ci}}")}).verdict == "enforced"
    )
    assert read(files | {CI: workflow("run: make")}).verdict == "unenforced"


def test_a_reusable_workflow_takes_its_callers_events_and_inputs(read):
    shared = workflow("run: ${{ inputs.tool }}", on="{workflow_call: {inputs: {tool: {default: mypy}}}}")
    caller = f"on: push\njobs:\n  call:\n    uses: ./{SHARED}\n"
    given = read({SHARED: shared, CI: caller + "    with: {tool: pytest}\n"})
    assert (given.verdict, given.states(SHARED), given.states(CI)) == ("enforced", {"gate": "wired"}, {"gate": "wired"})
    assert read({SHARED: shared, CI: caller}).verdict == "unenforced"
    uncalled = read({SHARED: shared})
    assert (uncalled.states(SHARED), uncalled.findings("unwired-asset")) == ({"gate": "present"}, [])


def test_a_composite_action_is_followed_to_its_own_script(read):
    files = {
        CI: workflow("uses: ./ci/verify\nwith: {tool: pytest}"),
        "ci/verify/action.yml": """
            runs:
              using: composite
              steps:
                - run: ${{ github.action_path }}/run.sh ${{ inputs.tool }}
                  shell: bash
            """,
        "ci/verify/run.sh": '#!/bin/sh\n"$1"\n',
    }
    assert read(files).verdict == "enforced"


@pytest.mark.parametrize(
    "files",
    [
        {CI: "on: push\njobs:\n  call:\n    uses: orchard/ci/.github/workflows/ci.yml@v1\n"},
        {CI: f"on: [push, workflow_call]\njobs:\n  call:\n    uses: ./{CI}\n"},
        {CI: workflow("uses: ./a"), "a/action.yml": "runs: {using: composite, steps: [uses: ./a]}"},
        {CI: "on: [push\njobs: {"},
    ],
)
def test_what_cannot_be_followed_is_unresolved(read, files):
    assert read(files).verdict == "unresolved"


@pytest.mark.parametrize(("glob", "is_enforced"), [("**.py", True), ("docs/**", False)])
def test_path_filters(read, glob, is_enforced):
    changes = f"""  changes:
    outputs: {{code: "${{{{ steps.filter.outputs.code }}}}"}}
    steps:
      - id: filter
        uses: dorny/paths-filter@v3
        with:
          filters: |
            code: ['{glob.replace("**.", "**/*.")}']
"""
    by_event = workflow(on=f"{{pull_request: {{paths: ['{glob}']}}}}")
    by_job = workflow(job="needs: changes\nif: needs.changes.outputs.code == 'true'", top=changes)
    files = {"AGENTS.md": "Whenever you change a file in `src/`, run `pytest`.\n", "docs/a.md": ""}
    for text in (by_event, by_job):
        assert (read(files | {CI: text}).verdict == "enforced") is is_enforced


@pytest.mark.parametrize(
    ("step", "can_block"),
    [
        ("run: pytest", True),
        ("run: pytest | tee log", False),
        ("uses: orchard/check@v1", None),
        ("uses: reviewdog/action-eslint@v1", False),
        ("uses: reviewdog/action-eslint@v1\nwith: {fail_level: error}", True),
    ],
)
def test_wired_and_able_to_block_are_separate(read, step, can_block):
    asset = read({CI: workflow(step)}).assets(CI)["gate"]
    assert (asset["configured"], asset["canBlock"]) == ("wired", can_block)


@pytest.mark.parametrize(
    ("path", "is_reported"),
    [
        (".github/workflows/python/ci.yml", True),
        (".github/workflow/ci.yml", True),
        (".github/workflows/disabled/ci.yml", False),
        ("packages/pear/.github/workflows/ci.yml", False),
    ],
)
def test_a_workflow_where_github_never_looks(read, path, is_reported):
    reading = read({path: workflow()})
    assert reading.states(path) == {"gate": "present"}
    assert reading.findings("unwired-asset") == [(path, 1)] * is_reported


def test_a_template_is_no_asset(read):
    path = "templates/app/.github/workflows/ci.yml"
    assert read({path: workflow()}).states(path) == {}


def test_a_file_as_windows_saves_it(read):
    assert read({".forgejo/workflows/ci.yaml": "\ufeff" + workflow().replace("\n", "\r\n")}).verdict == "enforced"
