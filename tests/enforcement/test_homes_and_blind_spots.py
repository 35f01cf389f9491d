import json

import pytest

import loopdiscovery
from tests.enforcement.repos import CI, ci, package

LINTED = package(lint="eslint .") | {"eslint.config.js": "", "package-lock.json": "{}", "src/trees.ts": ""}
OTHER = ".github/workflows/other.yml"


@pytest.fixture
def handoffs(make_repo):
    return lambda files: loopdiscovery.discover(make_repo({"AGENTS.md": "# Orchard\n"} | files, commit=False)).handoffs


@pytest.fixture
def titles(handoffs):
    return lambda files: [str(handoff.title) for handoff in handoffs(files)]


def sharded(workflow):
    return {
        path: text.replace("    steps:", "    strategy: {matrix: {shard: [1, 2]}}\n    steps:")
        for path, text in workflow.items()
    }


@pytest.mark.parametrize(
    ("workflow", "is_home"),
    [
        (ci("npm ci", "tsc"), True),
        (ci("npm ci", "tsc", on="[push]"), True),
        (ci("npm ci", "tsc", on="{push: {branches: [main]}}"), False),
        (sharded(ci("npm ci", "tsc")), False),
    ],
)
def test_a_new_check_joins_a_job_that_runs_once_for_each_pull_request(run, make_repo, workflow, is_home):
    repo = make_repo(LINTED | workflow | ci("npm ci", "vitest run", path=OTHER))
    assert f"+++ b/{CI if is_home else OTHER}" in run("explain", "1", repo, "--format", "patch").out


@pytest.mark.parametrize(
    ("commands", "is_run"),
    [
        ('["eslint"]', True),
        ("(files) => `eslint ${files.map((file) => `'${file}'`).join(' ')}`", True),
        ('["prettier --check"]', False),
    ],
)
def test_lint_staged_is_read_from_javascript(titles, commands, is_run):
    hook = package(lint="eslint .", prepare="husky") | {".husky/pre-commit": "npx lint-staged\n"}
    config = {"lint-staged.config.mjs": f'export default {{\n  "*.ts": {commands},\n}};\n'}
    assert titles(LINTED | hook | config | ci("vitest run")) == ([] if is_run else ["`eslint` never runs in CI"])


@pytest.mark.parametrize(("output", "count"), [("cards.zip", 0), ("cards.json", 1)])
def test_a_generator_of_archives_cannot_be_held_by_a_diff(handoffs, output, count):
    rule = "After changing the cards, run `node scripts/generate-cards.mjs` and commit the result.\n"
    files = {"AGENTS.md": rule, "scripts/generate-cards.mjs": f"writeFileSync('{output}', cards)\n", output: ""}
    assert len(handoffs(files | ci("vitest run"))) == count


def bundled(build, **more):
    manifest = {"scripts": {"build": build}, "devDependencies": {"typescript": "5"}}
    files = {"package.json": json.dumps(manifest), "tsconfig.json": '{"include": ["src"]}', "src/server/a.ts": ""}
    return files | {f"src/client/view{n}.tsx": "" for n in range(9)} | ci("npm ci", "npm run build") | more


SERVER = {"tsconfig.server.json": '{"include": ["src/server"]}'}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (bundled("vite build"), ["`tsc` never runs in CI"]),
        (bundled("vite build && tsc -p tsconfig.server.json") | SERVER, ["`tsc` never runs in CI for src/client"]),
        (bundled("vite build && tsc -p tsconfig.server.json") | SERVER | {"src/server/page.tsx": ""}, []),
        (bundled("tsc && vite build"), []),
        (bundled("tsup --dts"), []),
        (bundled("vite build") | {"vite.config.ts": "import checker from 'vite-plugin-checker'"}, []),
        (bundled("vite build") | {"src/App.vue": ""}, []),
    ],
)
def test_a_bundler_checks_no_types(titles, files, expected):
    assert titles(files) == expected


@pytest.mark.parametrize(("paths", "count"), [("apps/web/**", 1), ("apps/web/**, packages/**", 0)])
def test_a_path_filter_has_to_admit_the_packages_that_are_imported(titles, paths, count):
    web = {"name": "web", "scripts": {"typecheck": "tsc"}, "dependencies": {"shared": "*"}}
    files = {
        "package.json": '{"workspaces": ["apps/*", "packages/*"]}',
        "apps/web/package.json": json.dumps(web),
        "apps/web/tsconfig.json": "{}",
        "packages/shared/package.json": '{"name": "shared"}',
        **{f"{folder}/src/a{n}.ts": "" for folder in ("apps/web", "packages/shared") for n in range(4)},
    }
    workflow = ci("npm run typecheck -w web", on=f"{{pull_request: {{paths: [{paths}]}}}}")
    assert titles(files | workflow) == ["CI skips `tsc` for some changes, such as those to packages/shared"] * count


@pytest.mark.parametrize(
    ("fence", "more", "count"),
    [("", (), 1), ("ignore", (), 0), ("", ("cargo test --doc",), 0), ("", ("cargo test",), 0)],
)
def test_nextest_runs_no_doctests(titles, fence, more, count):
    library = f"/// ```{fence}\n/// assert!(true);\n/// ```\npub fn a() {{}}\n" * 5
    files = {"Cargo.toml": '[package]\nname = "orchard"\n', "src/lib.rs": library}
    assert titles(files | ci("cargo nextest run", *more)) == ["5 doctests never run in CI"] * count


@pytest.mark.parametrize(("black", "count"), [("black --check . || echo no", 1), ("black --check .", 0)])
def test_steps_that_are_silenced_alike_share_a_handoff(titles, black, count):
    files = {"a.py": ""} | ci(black, "pylint src --exit-zero || echo no")
    assert titles(files) == ["ci.yml passes when `black` or `pylint` fails"] * count


@pytest.mark.parametrize(("script", "count"), [("tests/runner.sh", 1), ("ci/runner.sh", 0)])
def test_a_runner_among_the_tests_is_not_taken_to_lint(titles, script, count):
    assert titles(LINTED | ci("vitest run", script)) == ["`eslint` never runs in CI"] * count
