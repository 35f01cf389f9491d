import pytest

from tests.gates.workflows import CI, workflow
from tests.suites.files import package, written
from tests.suites.test_runners import CRATES, RAKEFILE
from tests.suites.test_unrun_tests import WORKSPACE

PYTHON = written("tests/test_a.py lib/test_b.py lib/test_c.py lib/test_d.py")
CASES = {
    "list": ("|\n  pytest \\\n    tests \\\n    -q", PYTHON, ["lib \\"]),
    "testpaths": (
        "pytest",
        PYTHON | {"pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'},
        ['testpaths = ["tests", "lib"]'],
    ),
    "script": (
        "bun run test",
        written("src/a.test.ts lib/b.test.ts lib/c.test.ts lib/d.test.ts")
        | {"package.json": package("a", test="bun test ./src")},
        ['"test": "bun test ./src ./lib"'],
    ),
    "filter": ("pnpm --filter a test", WORKSPACE, ["- run: pnpm --filter a --filter b --filter c test"]),
    "go": (
        "go test -race",
        written("a_test.go pkg/b_test.go pkg/c_test.go pkg/d_test.go") | {"go.mod": ""},
        ["- run: go test -race ./..."],
    ),
    "cargo": (
        "cargo test",
        CRATES | written("src/lib.rs crates/a/src/lib.rs crates/b/src/lib.rs crates/b/src/c.rs"),
        ["- run: cargo test --workspace"],
    ),
    "rake": (
        "rake",
        written("test/a_test.rb spec/b_spec.rb spec/c_spec.rb spec/d_spec.rb") | {"Rakefile": RAKEFILE},
        ["task default: [:test, :spec]"],
    ),
    "step": (
        "go test ./...",
        written("a_test.go inner/b_test.go inner/c_test.go inner/d_test.go") | {"go.mod": "", "inner/go.mod": ""},
        ["- run: go test ./...", "working-directory: inner"],
    ),
}


@pytest.mark.parametrize(("command", "files", "added"), CASES.values(), ids=CASES)
def test_the_patch_mends_the_place_that_leaves_tests_out(repo, apply, command, files, added):
    lines = apply(repo({CI: workflow(f"run: {command}"), **files}))
    assert [line.strip() for line in lines] == added


def test_no_command_is_added_that_would_start_tests_that_need_a_secret(repo, refusal):
    live = {"apps/b/paid.test.ts": "test('it', () => buy(process.env.SHOP_API_KEY))\n", "apps/c/x.test.ts": ""}
    assert "SHOP_API_KEY" in refusal(repo({CI: workflow("run: pnpm --filter a test"), **WORKSPACE, **live}))


def test_projects_that_no_job_suits_share_one_new_workflow(repo, apply):
    files = written("a/x_test.go a/y_test.go b/x_test.go") | {"a/go.mod": "", "b/go.mod": ""}
    lines = [line.strip() for line in apply(repo({CI: workflow("run: ruff check"), **files}))]
    assert [line for line in lines if "working" in line] == ["working-directory: a", "working-directory: b"]


@pytest.mark.parametrize(
    ("table", "command"),
    [("dependency-groups", "uv run pytest"), ("project.optional-dependencies", "uv run --extra dev pytest")],
)
def test_uv_is_asked_for_the_extra_that_brings_pytest(repo, apply, table, command):
    files = written("api/test_a.py api/test_b.py api/test_c.py") | {
        "api/uv.lock": 'name = "pytest"\n',
        "api/pyproject.toml": f'[{table}]\ndev = ["pytest>=8"]\n',
    }
    assert any(line.endswith(f"run: {command}") for line in apply(repo({CI: workflow("run: ruff check"), **files})))


def test_no_patch_mends_only_the_lesser_of_two_lists(repo, refusal):
    many = " ".join(f"a/test_{number}.py" for number in range(12))
    files = written(f"{many} b/test_x.py b/test_y.py")
    assert "names a few files" in refusal(
        repo({CI: workflow("run: pytest a/test_0.py", "run: pytest b/test_x.py"), **files})
    )


def test_no_patch_runs_only_a_small_part_of_the_tests(repo, refusal):
    files = written("a/test_w.py a/test_x.py a/test_y.py b/test_z.py") | {
        "a/pyproject.toml": "",
        "b/pyproject.toml": "",
    }
    ready = {"b/uv.lock": 'name = "pytest"\n', "b/pyproject.toml": '[dependency-groups]\ndev = ["pytest"]\n'}
    assert "no draft" in refusal(repo({CI: workflow("run: ruff check"), **files, **ready}))
