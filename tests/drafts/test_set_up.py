"""A new step has the project's own runtime and all that it needs, or is not drafted."""

import json

import pytest
import yaml

from tests.drafts.files import CI, duty, job, text, workflow
from tests.suites.files import written

NEW = ".github/workflows/checks.yml"


def manifest(**fields):
    return json.dumps({"scripts": {"lint": "eslint .", "types": "tsc", "build": "vite build"}, **fields})


def release(*steps):
    return {".github/workflows/release.yml": f"on: release\nenv:\n  V: '3.14'\njobs:\n{job(*steps)}"}


def node(**inputs):
    return {"uses": "actions/setup-node@v4", "with": {key.replace("_", "-"): one for key, one in inputs.items()}}


NPM = {"package.json": manifest(), "package-lock.json": "{}"}
SET_UPS = {
    "nothing pinned": ("npm run lint", NPM, ["npm ci"]),
    "version file": ("npm run lint", NPM | {".nvmrc": "24"}, [node(node_version_file=".nvmrc"), "npm ci"]),
    "engines": (
        "npm run lint",
        NPM | {"package.json": manifest(engines={"node": ">=24.1"})},
        [node(node_version="24"), "npm ci"],
    ),
    "yarn 1": ("yarn lint", {"package.json": manifest(), "yarn.lock": ""}, ["yarn install --frozen-lockfile"]),
    "yarn 4": (
        "yarn lint",
        {"package.json": manifest(packageManager="yarn@4.1.0"), "yarn.lock": ""},
        ["corepack enable", "yarn install --immutable"],
    ),
    "pnpm": (
        "pnpm lint",
        {"package.json": manifest(), "pnpm-lock.yaml": "lockfileVersion: '6.0'\n"},
        [{"uses": "pnpm/action-setup@v4", "with": {"version": "8"}}, "pnpm install --frozen-lockfile"],
    ),
    "another workflow": (
        "flake8",
        {"a.py": ""} | release("uses: actions/setup-python@v7\nwith:\n  python-version: ${{ env.V }}\n  cache: pip"),
        [{"uses": "actions/setup-python@v7", "with": {"python-version": "3.14"}}, "pip install flake8"],
    ),
    "plugins": (
        "flake8",
        {"a.py": "", "requirements-dev.txt": "flake8==7.1\nflake8-bugbear\nsphinx\n"},
        ["pip install flake8==7.1 flake8-bugbear"],
    ),
    "stubs": (
        "mypy .",
        {
            "a.py": "",
            "pyproject.toml": '[project]\nrequires-python = ">=3.13"\n[dependency-groups]\ndev = ["mypy", "types-six"]',
        },
        [{"uses": "actions/setup-python@v5", "with": {"python-version": "3.13"}}, "pip install -e . mypy types-six"],
    ),
    "ruby": (
        "bundle exec rubocop",
        {"a.rb": "", "Gemfile": "", ".ruby-version": "3.4.1\n"},
        [{"uses": "ruby/setup-ruby@v1", "with": {"ruby-version": "3.4.1", "bundler-cache": True}}],
    ),
}


@pytest.mark.parametrize(("command", "files", "steps"), SET_UPS.values(), ids=SET_UPS)
def test_a_new_job_sets_up_the_projects_own_versions(repo, apply, command, files, steps):
    built = repo(duty(command) | files)
    apply(built)
    made = yaml.safe_load(text(built, NEW))["jobs"]["checks"]["steps"]
    assert [step.get("run", step) for step in made[1:-1]] == steps


SIBLING = {
    "package.json": json.dumps({"workspaces": ["web", "core"], "devDependencies": {"typescript": "5"}}),
    "package-lock.json": "{}",
    "web/package.json": manifest(name="web", dependencies={"core": "*"}),
    "web/a.ts": "",
    "core/package.json": json.dumps({"name": "core", "main": "out/index.js"}),
}
EMBEDS = {"go.mod": "", "main.go": "package main\n\n//go:embed ui/out\nvar ui embed.FS\n"}
CLIENT = manifest(dependencies={"@prisma/client": "6", "typescript": "5"})
PRISMA = NPM | {"package.json": CLIENT, "a.ts": "", "db/schema.prisma": ""}


@pytest.mark.parametrize(
    ("command", "files", "cause", "cure"),
    [
        ("cd web && npm run types", SIBLING, "core/out/index.js to be built", {"core/out/index.js": ""}),
        ("go vet ./...", EMBEDS, "ui/out to be built", {"ui/out/a.html": ""}),
        ("npm run types", PRISMA, "prisma generate", NPM),
        (
            "go vet ./...",
            {"go.mod": "", "a.go": ""} | release("sudo apt-get install libpcap-dev", "go build ./..."),
            "libpcap-dev",
            release("go build ./..."),
        ),
    ],
)
def test_a_step_that_needs_an_earlier_one_is_not_drafted(repo, apply, refusal, command, files, cause, cure):
    assert cause in refusal(repo(duty(command) | files))
    assert apply(repo(duty(command) | files | cure))


def test_a_native_addon_is_not_compiled_in_a_new_job(repo, apply, refusal):
    files = duty("npm run types") | NPM | {"a.ts": ""}
    assert "binding.gyp to be built" in refusal(repo(files | {"binding.gyp": "{}"}))
    assert apply(repo(files | {"binding.gyp": "{}"} | workflow("npm ci", "npm run lint")))


def project(name):
    return written(f"{name}/test_a.py {name}/test_b.py {name}/test_c.py") | {
        f"{name}/uv.lock": 'name = "pytest"\n',
        f"{name}/pyproject.toml": '[dependency-groups]\ndev = ["pytest"]\n',
    }


@pytest.mark.parametrize(
    "doubt",
    [{"api/conftest.py": "from shop.core.db import engine\n"}, {"Makefile": "test:\n\tpytest . --ignore=api/\n"}],
)
def test_a_doubtful_suite_is_left_out_and_the_others_get_jobs_of_their_own(run, repo, doubt):
    built = repo(project("api") | project("core") | project("util") | doubt | workflow("ruff check"))
    assert "tests in api need more set-up" in run("discover", built, "--format", "json").json["handoffs"][0]["action"]
    added = run("explain", "1", built, "--format", "patch").out.splitlines()[5:]
    jobs = yaml.safe_load("\n".join(line[1:] for line in added))["jobs"].values()
    assert [one["steps"][-1]["working-directory"] for one in jobs] == ["core", "util"]


def test_a_suite_that_fails_does_not_hide_the_next(repo, apply):
    files = written("a_test.go b/b_test.go b/c_test.go c/d_test.go") | {"go.mod": "", "b/go.mod": "", "c/go.mod": ""}
    built = repo(files | workflow("go test ./..."))
    apply(built)
    steps = yaml.safe_load(text(built, CI))["jobs"]["ci"]["steps"]
    assert [step.get("if") for step in steps[-2:]] == [None, "${{ !cancelled() }}"]


def per_folder(*commands):
    steps = [{"run": command, "working-directory": "${{ matrix.dir }}"} for command in commands]
    made = {"strategy": {"matrix": {"dir": ["a", "b"]}}, "steps": [{"uses": "actions/checkout@v4"}, *steps]}
    return {CI: yaml.safe_dump({"on": "pull_request", "jobs": {"ci": made}}, sort_keys=False)}


def test_a_job_for_each_folder_runs_a_new_step_once(repo, apply):
    files = written("a/a_test.go b/b_test.go c/c_test.go c/d_test.go c/e_test.go")
    built = repo(files | {f"{name}/go.mod": "" for name in "abc"} | per_folder("go test ./..."))
    assert "if: strategy.job-index == 0" in map(str.strip, apply(built))


def test_a_job_for_each_folder_lacks_the_packages_of_the_others(repo, refusal):
    files = {f"{name}/{path}": own for name in "ab" for path, own in (NPM | {"a.ts": ""}).items()}
    built = repo(duty("cd b && npm run types") | files | per_folder("npm ci", "npm run lint"))
    assert "once for each folder" in refusal(built)


def test_the_projects_own_runner_is_called(repo, apply):
    files = {f"tests/unit/{name}.test.mjs": "import test from 'node:test'\ntest('it', () => {})\n" for name in "abcd"}
    files |= {"package.json": json.dumps({"scripts": {"test:unit": "node tools/unit.mjs"}}), "package-lock.json": "{}"}
    files |= {"tools/unit.mjs": "compile(join(root, '.test-dist'))\nstart(listed('tests/unit'))\n"}
    assert apply(repo(files | workflow("ruff check")))[-1].strip() == "- run: npm run test:unit"


@pytest.mark.parametrize(("task", "is_widened"), [("validate:export", False), ("test:export", False), ("test", True)])
def test_only_the_general_list_is_widened(run, repo, task, is_widened):
    files = written("lib/export.test.ts lib/b.test.ts lib/c.test.ts lib/d.test.ts lib/e.test.ts")
    files |= {"package.json": json.dumps({"scripts": {task: "bun test lib/export.test.ts"}})}
    built = repo(files | workflow(f"bun run {task}"))
    assert ("drop its list" in run("discover", built, "--format", "json").json["handoffs"][0]["action"]) is is_widened
    assert (run("explain", "1", built, "--format", "patch").status == 0) is is_widened


def test_a_job_that_releases_is_given_no_check(repo, apply):
    ships = {
        CI: f"on:\n  push:\n    branches: [main]\njobs:\n{job('npm ci', 'npm run build', name='build-and-release')}"
    }
    built = repo(duty("npm run lint") | NPM | ships)
    apply(built)
    assert text(built, CI) == ships[CI]
