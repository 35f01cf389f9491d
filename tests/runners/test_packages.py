import json

import pytest


def package(name, scripts, **more):
    return json.dumps({"name": name, "scripts": scripts, **more}, indent=2)


ROOT = {"pretest": "tsc", "test": "vitest", "lint:js": "eslint .", "lint:css": "stylelint", "lint": "run-s lint:*"}
FILES = {
    "package.json": package("root", ROOT, workspaces=["packages/*"]),
    "packages/app/package.json": package(
        "@o/app", {"build": "vite build", "check": "knip"}, dependencies={"@o/ui": "*"}
    ),
    "packages/ui/package.json": package("@o/ui", {"build": "tsup"}),
    "examples/demo/package.json": package("demo", {"build": "webpack"}),
    "turbo.json": '{"tasks": {"check": {"dependsOn": ["^build"]}}}',
    "nx.json": "{}",
    "pnpm-lock.yaml": "",
}
APP, UI = "packages/app: vite build", "packages/ui: tsup"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npm test -- --run", ["tsc", "vitest --run"]),
        ("npm run test --silent --ignore-scripts", ["vitest"]),
        ("npm run lint", ["eslint .", "stylelint"]),
        ("npm run gone --if-present", []),
        ("npm run build -ws", [APP, UI]),
        ("npm run build -w packages/ui", [UI]),
        ("npm --prefix examples/demo run build", ["examples/demo: webpack"]),
        ("npm ci", ["npm ci"]),
        ("pnpm lint:js --fix", ["eslint . --fix"]),
        ("pnpm prettier -c .", ["prettier -c ."]),
        ("pnpm -r build", [APP, UI]),
        ("pnpm --filter app... run build", [APP, UI]),
        ("pnpm -F '!@o/app' build", [UI]),
        ("pnpm -F ui exec tsc", ["packages/ui: tsc"]),
        ("pnpm run '/^lint:/'", ["eslint .", "stylelint"]),
        ("yarn workspace @o/ui build", [UI]),
        ("yarn workspaces foreach -A run check", ["packages/app: knip"]),
        ("bun test", ["bun test"]),
        ("bun run --filter '*' build", [APP, UI]),
        ("node --run test", ["vitest"]),
        ("concurrently -n a,b 'npm:lint:c*' 'tsc -b'", ["stylelint", "tsc -b"]),
        ("npx turbo run check", [UI, "packages/app: knip"]),
        ("turbo build --filter=@o/ui", [UI]),
        ("nx run-many -t build check --exclude @o/ui", [APP, "packages/app: knip"]),
        ("nx run-many -t e2e", ["?nx run-many -t e2e"]),
        ("lerna run build --scope @o/ui", [UI]),
    ],
)
def test_scripts(project, command, expected):
    assert project(FILES).runs(command) == expected


def test_modern_yarn_runs_no_pre_script(project):
    assert project(FILES).runs("yarn test") == ["tsc", "vitest"]
    assert project({".yarnrc.yml": ""}).runs("yarn test") == ["vitest"]


@pytest.mark.parametrize(
    "command", ["npm run lnt", "pnpm run lnt", "yarn lint:ts", "pnpm -F ui check", "bun run typecheck"]
)
def test_missing_scripts(project, command):
    assert len(project(FILES).missing(command)) == 1


@pytest.mark.parametrize(
    "command",
    ["yarn eslint", "pnpm install", "npm run <name>", "npm run", "npm start", "cd new && npm run x", "pnpm -F x y"],
)
def test_what_may_work_is_not_missing(project, command):
    assert project(FILES).missing(command) == ()


def test_a_broken_manifest_is_unknown(project):
    repo = project({"package.json": '{"scripts": {'})
    assert (repo.runs("npm run a"), repo.missing("npm run a")) == (["?npm run a"], ())


def test_targets_are_invoked_with_the_projects_manager(project):
    target = next(each for each in project(FILES).expander.targets() if each.name == "check")
    assert (target.command, target.cwd, target.line) == ("pnpm run check", "packages/app", 5)
