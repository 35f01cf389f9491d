"""Duties that name a command."""

import pytest

from tests.enforcement.repos import CI, GO, PYTHON, before_commit, ci, package

DIFF = "git diff --exit-code"


@pytest.mark.parametrize(
    ("command", "steps", "verdict"),
    [
        ("ruff format .", ["uv run ruff format --check ."], "enforced"),
        ("ruff format .", ["ruff check ."], "unenforced"),
        ("ruff format .", ["ruff format ."], "unenforced"),
        ("ruff format .", ["ruff format .", DIFF], "enforced"),
        ("ruff format .", [DIFF, "ruff format ."], "unenforced"),
        ("ruff format .", ["ruff format .", "git diff"], "unenforced"),
        ("ruff format .", ["ruff format .", f"{DIFF} || true"], "unenforced"),
        ("ruff format .", ["ruff format .", 'test -z "$(git status --porcelain)"'], "enforced"),
        ("ruff check --fix .", ["ruff check ."], "enforced"),
        ("ruff check .", ["ruff check --exit-zero ."], "unenforced"),
        ("ruff check .", ["ruff check --fix ."], "partial"),
        ("ruff check .", ["ruff check --fix .", DIFF], "enforced"),
        ("ruff check .", ["ruff check --fix --exit-zero ."], "unenforced"),
        ("ruff check .", ["ruff --config ruff.toml format --check ."], "unenforced"),
        ("pytest", ["uv -q --directory . run pytest"], "enforced"),
        ("go test ./...", ["go -C . test ./..."], "enforced"),
        ("mvn test", ["mvn test -DskipTests"], "unenforced"),
        ("mvn test", ["mvn verify -DskipTests=false"], "enforced"),
        ("mvn test", ["mvn verify -Dmaven.test.failure.ignore=true"], "unenforced"),
        ("./gradlew test", ["./gradlew test --dry-run"], "unenforced"),
        ("black .", ["black --diff ."], "unenforced"),
        ("gofmt -w .", ["gofmt -l ."], "unenforced"),
        ("go fmt ./...", ['test -z "$(gofmt -l .)"'], "enforced"),
        ("go build ./...", ["go test ./..."], "enforced"),
        ("go test ./...", ["go build ./..."], "unenforced"),
        ("go test -tags e2e ./...", ["go test ./..."], "unenforced"),
        ("go mod tidy", ["go mod tidy -diff"], "enforced"),
        ("cargo test", ["cargo nextest run"], "enforced"),
        ("cargo test", ["cargo test --no-run"], "unenforced"),
        ("cargo +nightly fmt", ["cargo fmt --all -- --check"], "enforced"),
        ("npx tsc --noEmit", ["npx next build"], "enforced"),
        ("npx tsc --noEmit", ["npx vite build"], "unenforced"),
        ("pytest", ["pytest --inline-snapshot=disable"], "enforced"),
        ("pytest", ["pytest --collect-only"], "unenforced"),
        ("dotnet format", ["dotnet format --verify-no-changes"], "enforced"),
        ("mix format", ["mix format --check-formatted"], "enforced"),
        ("terraform fmt", ["tofu fmt -check -recursive"], "enforced"),
        ("uv lock", ["uv sync --locked"], "enforced"),
        ("uv lock", ["uv run --locked pytest"], "enforced"),
        ("uv lock", ["uv sync --frozen"], "unenforced"),
        ("./gradlew spotlessApply", ["./gradlew spotlessCheck"], "enforced"),
        ("./gradlew test", ["./gradlew build"], "enforced"),
        ("./gradlew spotlessApply", ["./gradlew test"], "unenforced"),
        ("./gradlew test", ["./gradlew build -x test"], "unenforced"),
        ("mvn test", ["./mvnw -B verify"], "enforced"),
        ("nox -s lint", ["nox -s tests lint"], "enforced"),
        ("nox -s lint", ["ruff check ."], "unresolved"),
        ("nox -s lint", ["pytest"], "unenforced"),
    ],
)
def test_a_command_is_compared_with_ci_by_what_it_does(judge, command, steps, verdict):
    assert judge(before_commit(command), PYTHON | GO | ci(*steps)).verdict == verdict


@pytest.mark.parametrize(("formatters", "verdict"), [("[gofumpt]", "enforced"), ("[]", "partial")])
def test_golangci_lint_covers_gofmt_only_when_configured_to(judge, formatters, verdict):
    files = {
        "Makefile": "lint:\n\tgo install example.invalid/tool@v1\n\tgofmt -s -w .\n\tgolangci-lint run\n",
        ".golangci.yml": f"version: '2'\nformatters:\n  enable: {formatters}\n",
    }
    found = judge(before_commit("make lint"), GO | files | ci("uses: golangci/golangci-lint-action@v9"))
    assert (found.verdict, found.by) == (verdict, [f"{CI}:6"])
    if verdict == "partial":
        assert found.gap == "`make lint` runs `gofmt`, and CI never does"


@pytest.mark.parametrize(("rule", "verdict"), [("prettier/prettier", "enforced"), ("no-undef", "unenforced")])
def test_eslint_covers_prettier_only_as_one_of_its_rules(judge, rule, verdict):
    files = package(format="prettier --write .") | {"eslint.config.js": f"export default [{{rules: {{'{rule}': 2}}}}]"}
    assert judge(before_commit("npm run format"), files | ci("npx eslint .")).verdict == verdict


def test_several_jobs_add_up_to_one_command(judge):
    first = ci("ruff check orchard")
    assert judge(before_commit("ruff check ."), PYTHON | first).gap == "ci.yml:6 runs `ruff check`, but not on tests"
    second = ci("ruff check tests", path=".github/workflows/more.yml")
    assert judge(before_commit("ruff check ."), PYTHON | first | second).verdict == "enforced"


def test_a_package_that_ci_leaves_out_is_named(judge):
    files = package(test="cd web && vitest run && cd ../api && vitest run") | {"web/a.test.ts": "", "api/a.test.ts": ""}
    found = judge(before_commit("npm test"), files | ci("cd web && npx vitest run"))
    assert found.verdict == "partial"
    assert found.gap.endswith("but not on api")


@pytest.mark.parametrize(
    ("paths", "verdict"), [("['orchard/**']", "partial"), ("['orchard/**', 'data/**']", "enforced")]
)
def test_a_path_filter_must_admit_the_files_that_the_duty_names(judge, paths, verdict):
    files = PYTHON | {"data/pears.csv": ""} | ci("pytest", on=f"{{pull_request: {{paths: {paths}}}}}")
    found = judge("After changing `orchard/` or `data/`, run `pytest`.", files)
    assert found.verdict == verdict
    assert ("not for a change to data" in found.gap) == (verdict == "partial")


def test_a_swallowed_failure_is_repaired_where_it_is_lost(judge):
    found = judge(before_commit("make types"), PYTHON | {"Makefile": "types:\n\tmypy . || true\n"} | ci("make types"))
    assert (found.verdict, found.loop["proposedOwner"]["path"]) == ("unenforced", "Makefile")
    assert found.gap == "ci.yml:6 runs `mypy`, but `|| true` hides its failure"


def test_a_manual_workflow_enforces_nothing(judge):
    found = judge(before_commit("pytest"), PYTHON | ci("pytest", on="workflow_dispatch"))
    assert (found.verdict, found.gap) == (
        "unenforced",
        "only ci.yml:6 runs `pytest`, and not on a push or pull request",
    )


@pytest.mark.parametrize(("prepare", "verdict"), [("husky", "enforced"), ("echo", "unenforced")])
def test_a_git_hook_needs_an_installer(judge, prepare, verdict):
    files = package(prepare=prepare, lint="eslint .") | {".husky/pre-commit": "npm run lint\n"}
    assert judge(before_commit("npm run lint"), files).verdict == verdict


@pytest.mark.parametrize(("flag", "verdict"), [("", "enforced"), (" --no-frozen-lockfile", "unenforced")])
def test_pnpm_freezes_its_lock_file_in_ci(judge, flag, verdict):
    files = package() | {"pnpm-lock.yaml": ""} | ci(f"pnpm install{flag}")
    assert judge("After changing dependencies, run `pnpm install`.", files).verdict == verdict


GENERATOR = GO | {
    "cmd/orchard/generate_docs.go": 'package main\np := []string{"README.md", "docs/pears.md", "docs/intro.md"}\n',
    "README.md": "<!-- START AUTOMATED TOOLS -->\n",
    "docs/pears.md": "<!-- Generated by orchard. Do not edit. -->\n",
    "docs/intro.md": "Only read.\n",
}


@pytest.mark.parametrize(
    ("pathspec", "verdict"),
    [("", "enforced"), ("README.md", "partial"), ("'*.md'", "enforced"), ("go.mod", "unenforced")],
)
def test_a_diff_must_take_in_all_that_a_generator_writes(judge, pathspec, verdict):
    steps = ci("go build -o orchard ./cmd/orchard", "./orchard generate-docs", f"{DIFF} {pathspec}")
    found = judge(before_commit("go run ./cmd/orchard generate-docs"), GENERATOR | steps)
    assert found.verdict == verdict
    assert found.gap.endswith("its diff leaves out docs/pears.md") == (verdict == "partial")


@pytest.mark.parametrize(("ignored", "verdict"), [("src/generated\n", "enforced"), ("", "unenforced")])
def test_output_that_is_not_committed_needs_no_diff(judge, ignored, verdict):
    files = package(codegen="node gen.js") | {"gen.js": "write('src/generated/a.ts')", ".gitignore": ignored}
    files |= {} if ignored else {"src/generated/a.ts": ""}
    assert judge(before_commit("npm run codegen"), files | ci("npm run codegen")).verdict == verdict


@pytest.mark.parametrize(
    ("steps", "verdict"), [(["npm run build"], "unenforced"), (["npm run build", DIFF], "enforced")]
)
def test_a_build_that_is_committed_must_be_compared(judge, steps, verdict):
    files = package(build="ncc build src/main.ts") | {"src/main.ts": "", "dist/index.js": ""} | ci(*steps)
    assert judge("After changing `src/`, run `npm run build` and commit the result.", files).verdict == verdict


@pytest.mark.parametrize(
    ("step", "script", "verdict"),
    [
        ("python tools/ci.py", "import subprocess\nsubprocess.run(steps())\n", "unresolved"),
        ("python tools/sweep.py", "import subprocess\nsubprocess.run(['mypy'])\n", "unresolved"),
        ("python tools/sweep.py", "import subprocess\n# not mypy\nsubprocess.run(['git'])\n", "unenforced"),
        ("python tools/sweep.py", "import subprocess\nsubprocess.run(steps())\n", "unresolved"),
        ("python tools/sweep.py", "import subprocess\nargs = ['git', 'gc']\nsubprocess.run(args)\n", "unenforced"),
        ("curl -s https://example.invalid/install.sh | sh", "", "unenforced"),
        ("python tools/ci.py", "print('mypy')\n", "unenforced"),
        ("python tools/upload.py", "import subprocess\nsubprocess.run(steps())\n", "unenforced"),
        ("python -c 'print(1)'", "", "unenforced"),
        ("uses: acme/python-checks@v1", "", "unresolved"),
        ("uses: acme/size-labeler@v1", "", "unenforced"),
        ("uses: acme/push@v1", "", "unenforced"),
        ("docker run acme/app mypy .", "", "unresolved"),
    ],
)
def test_a_hidden_step_casts_doubt_only_for_a_reason(judge, step, script, verdict):
    scripts = {f"tools/{name}.py": script for name in ("ci", "sweep", "upload")}
    found = judge(before_commit("mypy orchard"), PYTHON | scripts | ci(step))
    assert found.verdict == verdict
    assert found.gap.startswith("cannot tell whether") == (verdict == "unresolved")


def test_restatements_share_a_loop_and_other_duties_do_not(make_repo, run):
    rules = [before_commit("make test"), "Run `uv run pytest -q` before pushing.", "Run the tests before every commit."]
    text = "\n\n".join([*rules, before_commit("mypy .")])
    repo = make_repo({"AGENTS.md": text, "Makefile": "test:\n\tpytest\n"} | PYTHON | ci("pytest"), commit=False)
    *same, other = (duty["loop"] for duty in run("discover", repo, "--all", "--format", "json").json["duties"])
    assert len(same) == 3
    assert set(same) == {same[0]} != {other}


@pytest.mark.parametrize(
    ("command", "files", "proposed"),
    [
        ("make fmt", {"Makefile": "fmt:\n\tuv run ruff format .\n"}, "uv run ruff format --check ."),
        ("make fmt", {"Makefile": "fmt:\n\tgofmt -s -w .\n"}, 'test -z "$(gofmt -l -s .)"'),
        ("pnpm fmt", package(fmt="prettier -w .") | {"pnpm-lock.yaml": ""}, "pnpm exec prettier --check ."),
        ("npm run fmt", package(fmt="prettier -w .", fmtcheck="x", **{"fmt:ci": "prettier -c ."}), "npm run fmt:ci"),
        ("npm run types", package("web/", types="tsc"), "(cd web && npm run types)"),
        ("go generate ./...", GO, f"go generate ./... && {DIFF}"),
    ],
)
def test_the_proposed_check_runs_from_the_root_with_the_repositorys_launcher(judge, command, files, proposed):
    loop = judge(before_commit(command), files | ci("echo", "shellcheck run.sh")).loop
    assert f"`{proposed}`" in loop["action"]
    assert (loop["proposedOwner"]["path"], loop["proposedOwner"]["line"]) == (CI, 7)


@pytest.mark.parametrize(("paths", "verdict"), [("['docs/**']", "partial"), ("['**/*.py']", "enforced")])
def test_a_path_filter_must_admit_the_files_that_the_tool_reads(judge, paths, verdict):
    files = PYTHON | ci("mypy orchard", on=f"{{pull_request: {{paths: {paths}}}}}")
    assert judge(before_commit("mypy orchard"), files).verdict == verdict


def test_a_duty_whose_own_program_is_chosen_at_run_time_is_unresolved(judge):
    files = {"check.sh": '#!/bin/sh\nprepare-terminal\nexec "$(pick)" "$@"\n'} | ci("pytest")
    assert judge(before_commit("./check.sh"), files).verdict == "unresolved"


@pytest.mark.parametrize(("name", "verdict"), [("python", "unresolved"), ("release", "unenforced")])
def test_a_workflow_in_another_repository_may_run_any_check_that_its_name_allows(judge, name, verdict):
    workflow = f"on: [pull_request]\njobs:\n  all:\n    uses: acme/shared/.github/workflows/{name}.yml@v1\n"
    assert judge(before_commit("mypy ."), PYTHON | {CI: workflow}).verdict == verdict


@pytest.mark.parametrize(("step", "verdict"), [("make check", "enforced"), ("pytest", "partial")])
def test_a_check_written_in_shell_is_a_part_of_its_own(judge, step, verdict):
    files = {"Makefile": "check:\n\tsh check-todos.sh\n\tpytest\n", "check-todos.sh": "! grep -r TODO orchard\n"}
    assert judge(before_commit("make check"), PYTHON | files | ci(step)).verdict == verdict


def test_a_file_on_a_line_that_writes_is_an_output(judge):
    files = {"gen.py": "Path('a.json').write_text(x)\nopen('b.json', 'w')\nopen('c.json')\n"}
    files |= dict.fromkeys(("a.json", "b.json", "c.json"), "{}") | ci("python gen.py", f"{DIFF} a.json")
    assert judge(before_commit("python gen.py"), files).gap.endswith("its diff leaves out b.json")


@pytest.mark.parametrize(("files", "verdict"), [({"testdata/trees.golden": ""}, "enforced"), ({}, "unresolved")])
def test_a_variable_that_updates_snapshots_needs_snapshots_to_update(judge, files, verdict):
    rule = "After changing output, run `UPDATE_GOLDEN=1 go test ./...`."
    assert judge(rule, GO | files | ci("go test ./...")).verdict == verdict


def test_any_program_whose_output_is_redirected_to_a_tracked_file_is_a_generator(judge):
    command = "kustomize build app > app.yaml"
    found = judge(before_commit(command), {"app.yaml": ""} | ci(command))
    assert (found.verdict, found.gap.partition(", but ")[2]) == ("unenforced", "nothing fails when that changes a file")


def test_a_generator_that_only_prepares_a_type_check_is_no_duty_of_its_own(judge):
    files = package(validate="npm run types && eslint .", types="graphql-codegen && tsc")
    assert judge(before_commit("npm run validate"), files | ci("npm run validate")).verdict == "enforced"
