"""Where a patch is not surely right there is none, and no handoff rests on a run that was misread."""

import json

import pytest

from tests.enforcement.repos import CI, GO, before_commit, ci

RUST = {"Cargo.toml": "[package]\nname = 'orchard'\n", "src/lib.rs": ""}
SOURCES = {f"src/{name}.ts": "" for name in ("ash", "elm", "oak")}


@pytest.fixture
def patch(run, make_repo):
    def of(files):
        result = run("explain", "1", make_repo({"AGENTS.md": "# Orchard\n"} | files), "--format", "patch")
        return " ".join((result.out + result.err).split())

    return of


@pytest.fixture
def report(run, make_repo):
    return lambda files: " ".join(run("discover", make_repo({"AGENTS.md": "# Orchard\n"} | files)).out.split())


def node(scripts, *dependencies):
    manifest = {"scripts": scripts, "devDependencies": dict.fromkeys(dependencies, "1")}
    return {"package.json": json.dumps(manifest, indent=1), "package-lock.json": "{}"} | SOURCES


def test_gofmt_gets_a_path_and_stays_out_of_the_benchmarks(patch):
    benchmark = ci("go vet ./...", path=".github/workflows/benchmark.yml")
    text = patch({"AGENTS.md": before_commit("gofmt")} | GO | benchmark | ci("go test ./..."))
    assert "gofmt -l .)" in text
    assert "benchmark" not in text


@pytest.mark.parametrize("tool", ["oxfmt", "left-pad"])
def test_the_tool_must_be_a_dependency(patch, tool):
    files = node({"format:check": "oxfmt --check ."}, tool, "vitest") | ci("npm ci", "npx vitest run")
    assert ("+++" in patch(files | {"AGENTS.md": before_commit("npm run format:check")})) is (tool == "oxfmt")


@pytest.mark.parametrize("toolchain", ["", "+nightly "])
def test_another_toolchain_is_not_assumed(patch, toolchain):
    files = {"AGENTS.md": before_commit(f"cargo {toolchain}fmt --check")} | RUST | ci("cargo test")
    assert ("+++" in patch(files)) is (not toolchain)


@pytest.mark.parametrize("arguments", ["", " check ."])
def test_a_wrapper_needs_its_arguments(patch, arguments):
    script = {"bin/ruff": '#!/bin/sh\nruff check "$@"\n', "trees.py": ""}
    files = {"AGENTS.md": before_commit(f"./bin/ruff{arguments}")} | script | ci("pip install ruff", "pytest")
    assert ("needs arguments" in patch(files)) is (not arguments)


@pytest.mark.parametrize(
    ("condition", "said"), [("", "job-index == 0"), ("\n        if: matrix.task == 'vet'", "matrix")]
)
def test_a_matrix_of_tasks(patch, condition, said):
    text = ci(f"run: go mod download{condition}", "go ${{ matrix.task }} ./...", "go build ./...")[CI]
    text = text.replace("    steps:", "    strategy: {matrix: {task: [vet, test]}}\n    steps:")
    out = patch({"AGENTS.md": before_commit("gofmt"), CI: text} | GO)
    assert said in out
    assert ("+++" in out) is (not condition)


@pytest.mark.parametrize(("paths", "has_patch"), [("tests/core/**", False), ("tests/**", True)])
def test_added_tests_must_start_the_job(patch, paths, has_patch):
    names = ("core/test_a", "core/test_b", "core/test_c", "jobs/test_d", "jobs/test_e", "jobs/test_f")
    tests = {f"tests/{name}.py": "def test_it():\n    assert 1\n" for name in names}
    out = patch(tests | ci("pytest tests/core", on=f"{{pull_request: {{paths: ['{paths}']}}}}"))
    assert ("+++" in out, "the filter at" in out) == (has_patch, not has_patch)


@pytest.mark.parametrize("code", ["fs.writeFileSync(lock, text)", "console.log(1)"])
def test_a_diff_leaves_out_what_an_earlier_step_writes(patch, code):
    files = node({"lint": "eslint . --fix"}, "eslint") | {"prepare.js": code}
    out = patch(files | ci("node prepare.js", "npm ci", "npm run lint"))
    assert "git diff --exit-code" in out
    assert ("'*.ts'" in out) is ("write" in code)


@pytest.mark.parametrize("arguments", ["-version", "."])
def test_asking_for_the_version_formats_nothing(report, arguments):
    assert ("swiftformat" in report({"a.swift": ""} | ci(f"swiftformat {arguments}"))) is (arguments == ".")


@pytest.mark.parametrize("name", ["orchard-core", "other"])
def test_a_crate_is_found_by_its_name(report, name):
    files = {"Cargo.toml": "[workspace]\nmembers = ['crates/*']\n", "AGENTS.md": before_commit("cargo clippy")}
    for folder, crate in (("core", name), ("cli", "cli")):
        files |= {f"crates/{folder}/Cargo.toml": f"[package]\nname = '{crate}'\n", f"crates/{folder}/src/lib.rs": ""}
    assert ("crates/core" in report(files | ci("cargo clippy -p orchard-core -p cli"))) is (name == "other")


@pytest.mark.parametrize("entry", ["src/ash.ts", "dist/ash.js"])
def test_imported_sources_are_checked_with_their_importer(report, entry):
    files = {"package.json": json.dumps({"workspaces": ["app", "client"]}), "package-lock.json": "{}"}
    for name, more in (("app", {"dependencies": {"client": "*"}}), ("client", {"main": entry})):
        manifest = json.dumps({"name": name, "scripts": {"typecheck": "tsc --noEmit"}} | more)
        files |= {f"{name}/package.json": manifest, f"{name}/tsconfig.json": "{}"}
        files |= {f"{name}/{path}": "" for path in SOURCES}
    assert ("1 of 2" in report(files | ci("npm ci", "cd app && npm run typecheck"))) is ("dist" in entry)


@pytest.mark.parametrize("fix", ["", " --fix"])
def test_a_generator_may_tidy_up_as_best_it_can(report, fix):
    files = {"Makefile": f"stubs:\n\tpython stub_generator.py\n\truff check{fix} || true\n", "stub_generator.py": ""}
    files |= {"AGENTS.md": before_commit("make stubs")} | ci("make stubs", "git diff --exit-code")
    assert ("`ruff check` fails" in report(files)) is (not fix)


@pytest.mark.parametrize(
    ("path", "use", "is_output"),
    [("poetry.lock", "Path", False), ("api.txt", "read_text", False), ("api.txt", "Path", True)],
)
def test_what_a_generator_reads_is_not_its_output(report, path, use, is_output):
    files = {"generate.py": f"one = {use}('{path}')\nopen('out.txt', 'w')\n", path: "# @generated\n", "out.txt": ""}
    files |= {"AGENTS.md": before_commit("python generate.py")}
    assert (path in report(files | ci("python generate.py", "git diff --exit-code out.txt"))) is is_output


@pytest.mark.parametrize("flag", ["", " --upgrade"])
def test_a_lock_check_takes_no_newer_releases(patch, flag):
    files = {
        "AGENTS.md": "Run `just upgrade` after changing any dependency in `pyproject.toml`.\n",
        "justfile": f"upgrade:\n    uv lock{flag}\n",
        "uv.lock": "version = 1\n",
        "pyproject.toml": "[project]\nname = 'orchard'\n",
    }
    out = patch(files | ci("ruff check"))
    assert "run: uv lock --check" in out
    assert "--upgrade" not in out


@pytest.mark.parametrize("verb", ["list", "diff", "write"])
def test_gci_rewrites_only_when_told_to(report, verb):
    assert ("lets `gci` rewrite" in report(GO | ci(f"gci {verb} ."))) is (verb == "write")


@pytest.mark.parametrize(("flag", "has_patch"), [("-run TestOne", False), ("-run=TestOne", False), ("-race", True)])
def test_no_paths_go_to_a_step_that_picks_tests_by_name(patch, flag, has_patch):
    names = ("core/a", "core/b", "core/c", "jobs/d", "jobs/e", "jobs/f")
    tests = {f"{name}_test.go": "func TestOne(t *testing.T) {}\n" for name in names}
    out = patch(GO | tests | ci(f"go test ./core {flag}"))
    assert ("+++" in out, "step of their own" in out) == (has_patch, not has_patch)


@pytest.mark.parametrize("comment", ["This file was automatically generated. DO NOT EDIT.", "Checks generated code."])
def test_a_generated_workflow_is_left_alone(patch, comment):
    text = f"# {comment}\n{ci('go test ./...')[CI]}"
    assert (f"+++ b/{CI}" in patch({"AGENTS.md": before_commit("gofmt"), CI: text} | GO)) is ("EDIT" not in comment)


@pytest.mark.parametrize("first", ["uses: actions/checkout@v4", "git -C /orchard pull"])
def test_no_step_goes_to_a_job_without_a_checkout(patch, first):
    other = ci("uses: actions/checkout@v4", path=".github/workflows/label.yml")
    out = patch({"AGENTS.md": before_commit("gofmt")} | GO | other | ci(first, "go test ./..."))
    assert (f"+++ b/{CI}" in out) is ("checkout" in first)


@pytest.mark.parametrize("excluded", ["press", "other"])
def test_a_folder_that_the_root_excludes_is_left_out_on_purpose(report, excluded):
    files = {f"press/core/m{number}.py": "" for number in range(30)} | {"cli/a.py": ""}
    files |= {"press/core/Makefile": "lint:\n\truff check .\n"}
    files |= {
        ".ruff.toml": f"extend-exclude = ['{excluded}']\n",
        "press/core/pyproject.toml": "[tool.ruff.lint]\nselect = ['E']\n",
    }
    assert ("never runs in CI" in report(files | ci("cd cli && ruff check"))) is (excluded == "other")
