import pytest

GITLAB = ".gitlab-ci.yml"
CIRCLE = ".circleci/config.yml"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("unit: {script: [pytest | tee log]}", "enforced"),
        (".unit: {script: pytest}\nlint: {script: mypy}", "unenforced"),
        (".base: {script: pytest}\nunit: {extends: .base}", "enforced"),
        (".base: {script: pytest, allow_failure: true}\nunit: {extends: .base}", "unenforced"),
        ("default: {before_script: [pytest]}\nlint: {script: mypy}", "enforced"),
        (".base: {script: [pytest]}\nunit:\n  script:\n  - !reference [.base, script]", "enforced"),
        ("variables: {TOOL: pytest}\nunit: {script: $TOOL}", "enforced"),
        ("unit: {script: pytest, when: manual}", "unenforced"),
        ("unit: {script: pytest, rules: [when: manual]}", "enforced"),
        ("unit: {script: pytest, only: [tags]}", "unenforced"),
        ("unit: {script: pytest, only: [merge_requests]}", "enforced"),
        ("unit: {script: pytest, rules: [if: '$CI_COMMIT_TAG =~ /^v/']}", "unenforced"),
        ("unit: {script: pytest, rules: [{if: $SKIP, when: never}, if: $CI_MERGE_REQUEST_IID]}", "enforced"),
        (".on: {if: $CI_COMMIT_TAG}\nunit:\n  script: pytest\n  rules:\n  - if: !reference [.on, if]", "unenforced"),
        ("include: /ci/*.yml", "enforced"),
        ("include: {project: orchard/ci, file: python.yml}", "unresolved"),
        ("unit: {extends: .elsewhere}", "unresolved"),
        ("include: .gitlab-ci.yml\na: {extends: b}\nb: {extends: a, script: pytest}", "enforced"),
    ],
)
def test_gitlab(read, text, verdict):
    assert read({GITLAB: text, "ci/unit.yml": "unit: {script: pytest}"}).verdict == verdict


def test_a_gitlab_job_for_schedules_is_automation(read):
    reading = read({GITLAB: """unit: {script: pytest, rules: [if: '$CI_PIPELINE_SOURCE == "schedule"']}"""})
    assert (reading.states(GITLAB), reading.verdict) == ({"automation": "wired"}, "unenforced")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            CIRCLE,
            "commands: {go: {parameters: {tool: {}}, steps: [run: << parameters.tool >>]}}\n"
            "jobs: {unit: {steps: [checkout, go: {tool: TOOL}]}}\nworkflows: {all: {jobs: [unit]}}",
        ),
        (".buildkite/pipeline.yml", "steps: [wait, {group: all, steps: [command: TOOL]}]"),
        ("azure-pipelines.yml", "jobs: [steps: [task: UsePythonVersion@0, script: TOOL]]"),
        (".travis.yml", "language: python\nscript: [TOOL]"),
        ("bitbucket-pipelines.yml", "pipelines: {default: [parallel: [step: {script: [TOOL]}]]}"),
        (".woodpecker/unit.yaml", "steps: {unit: {image: python, commands: [TOOL]}}"),
        (".drone.yml", "---\nsteps: [{name: unit, commands: [TOOL]}]"),
        (".cirrus.yml", "unit_task: {test_script: TOOL}"),
    ],
)
def test_other_systems_yield_their_commands(read, path, text):
    assert read({path: text.replace("TOOL", "pytest")}).verdict == "enforced"
    assert read({path: text.replace("TOOL", "mypy")}).verdict == "unenforced"


@pytest.mark.parametrize(
    ("path", "text", "verdict"),
    [
        (CIRCLE, "workflows: {all: {jobs: [python/test]}}", "unresolved"),
        (CIRCLE, "jobs: [", "unresolved"),
        (".buildkite/pipeline.yml", "steps: [{command: pytest, soft_fail: true}]", "unenforced"),
        ("azure-pipelines.yml", "steps: [{script: pytest, continueOnError: true}]", "unenforced"),
        ("azure-pipelines.yml", "extends: {template: python.yml@shared}", "unresolved"),
        ("build/main.yml", "pool: {vmImage: ubuntu-latest}\nsteps: [script: pytest]", "enforced"),
        ("build/main.yml", "steps: [script: pytest]", "unenforced"),
        ("Jenkinsfile", "pipeline { steps {\n  sh 'pytest'\n} }", "enforced"),
        ("Jenkinsfile", "buildOrchard()", "unresolved"),
        ("cloudbuild.yaml", "steps: []", "unresolved"),
    ],
)
def test_what_is_lenient_or_unseen(read, path, text, verdict):
    assert read({path: text}).verdict == verdict


@pytest.mark.parametrize(
    ("path", "text", "state", "is_reported"),
    [
        (".github/dependabot.yml", "updates: [{package-ecosystem: pip, schedule: {interval: weekly}}]", "wired", False),
        ("dependabot.yml", "updates: [{package-ecosystem: pip, schedule: {interval: weekly}}]", "present", True),
        (".github/renovate.json5", "{extends: ['config:recommended']}", "wired", False),
        ("renovate.json", '{"enabled": false}', "present", False),
    ],
)
def test_update_bots(read, path, text, state, is_reported):
    reading = read({path: text})
    assert reading.states(path) == {"automation": state}
    assert reading.findings("unwired-asset") == [(path, 1)] * is_reported
