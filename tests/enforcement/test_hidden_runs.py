"""A verdict is withheld for a reason, and only for one."""

import pytest

from tests.enforcement.repos import PYTHON, before_commit, ci

DIFF = "make gen && { if git status --porcelain | grep '??'; then exit 1; else git diff --exit-code; fi }"
GENERATOR = {"Makefile": "gen:\n\tbuf generate\n", "pears.proto": ""}
CRATE = {"Cargo.toml": "", "devtool/Cargo.toml": "", "devtool/src/main.rs": "fn main() {}"}


def pom(plugin):
    spotless = f"<plugin><artifactId>spotless-maven-plugin</artifactId>{plugin}</plugin>"
    return {"pom.xml": f"<project><build><plugins>{spotless}</plugins></build></project>"}


def test_a_brace_may_follow_fi_without_a_semicolon(judge):
    assert judge(before_commit("make gen"), GENERATOR | ci(DIFF)).verdict == "enforced"


@pytest.mark.parametrize(("step", "verdict"), [("make gen && ((", "unresolved"), ("make docs && ((", "unenforced")])
def test_shell_that_cannot_be_parsed_is_searched_for_the_command(judge, step, verdict):
    assert judge(before_commit("make gen"), GENERATOR | ci(step)).verdict == verdict


@pytest.mark.parametrize("command", ["make lint", "./scripts/lint.sh", "python scripts/lint.py"])
def test_a_command_whose_file_is_missing_is_not_enforced_by_being_named_in_ci(judge, command):
    assert judge(before_commit(command), ci(command)).verdict == "unresolved"


@pytest.mark.parametrize(
    ("task", "verdict"), [("rubocop", "unenforced"), ("settings:check", "unresolved"), ("ci", "unresolved")]
)
def test_a_rake_task_casts_doubt_only_when_its_name_is_near(judge, task, verdict):
    assert judge(before_commit("rake settings:generate"), {"Rakefile": ""} | ci(f"rake {task}")).verdict == verdict


@pytest.mark.parametrize(("task", "verdict"), [("build-$OS", "unenforced"), ("$TASK", "unresolved")])
def test_the_fixed_part_of_a_task_name_counts(judge, task, verdict):
    assert judge(before_commit("make gen"), GENERATOR | ci(f"make {task}")).verdict == verdict


def test_a_maven_goal_runs_no_other_tool(judge):
    assert judge(before_commit("buf generate"), ci("mvn pmd:check")).verdict == "unenforced"


@pytest.mark.parametrize(
    ("plugin", "step", "verdict"),
    [
        ("<goal>check</goal>", "mvn verify", "enforced"),
        ("<phase>compile</phase><goal>check</goal>", "mvn test", "enforced"),
        ("<goal>check</goal>", "mvn test", "unresolved"),
        ("<goal>check</goal>", "mvn verify -Dspotless.check.skip", "unresolved"),
        ("", "mvn verify", "unresolved"),
    ],
)
def test_a_maven_plugin_is_run_by_the_phase_that_it_is_bound_to(judge, plugin, step, verdict):
    assert judge(before_commit("mvn spotless:apply"), pom(plugin) | ci(step)).verdict == verdict


@pytest.mark.parametrize(("step", "verdict"), [("check fmt", "enforced"), ("check licenses", "unenforced")])
def test_check_before_a_subcommand_makes_its_twin(judge, step, verdict):
    files = CRATE | ci(f"cargo run -p devtool -- {step}")
    assert judge(before_commit("cargo run -p devtool -- fmt"), files).verdict == verdict


@pytest.mark.parametrize(("what", "verdict"), [("generated-code", "enforced"), ("licenses", "unenforced")])
def test_an_own_tool_may_compare_what_was_generated(judge, what, verdict):
    makefile = f"gen:\n\tbuf generate\nfresh: gen\n\tcargo run -p devtool -- check {what}\n"
    assert judge(before_commit("make gen"), CRATE | {"Makefile": makefile} | ci("make fresh")).verdict == verdict


def test_a_script_keeps_its_own_account_of_its_diffs(judge):
    script = "diff a b\nfailed=$?\necho done\nexit $((failed))\n"
    files = {"scripts/check-versions.sh": script, "Makefile": "lint:\n\tsh scripts/check-versions.sh\n"}
    assert judge(before_commit("make lint"), files | ci("make lint")).verdict == "enforced"


def test_a_build_script_does_not_hide_a_missing_type_checker(judge):
    files = PYTHON | {"scripts/build.py": "import subprocess\n"} | ci("python scripts/build.py")
    assert judge(before_commit("mypy orchard"), files).verdict == "unenforced"


def test_cargo_at_a_root_without_a_manifest_means_the_project_below(judge):
    files = {"core/Cargo.toml": "", "core/lib.rs": "", "ports/lib.rs": ""} | ci("cd core && cargo test")
    assert judge(before_commit("cargo test"), files).verdict == "enforced"
    assert judge(before_commit("cargo test"), files | {"Cargo.toml": ""}).verdict == "partial"


@pytest.mark.parametrize(("step", "verdict"), [("uses: acme/shared/danger@v2", "unresolved"), ("pytest", "unenforced")])
def test_danger_may_ask_for_a_changelog_entry(judge, step, verdict):
    assert judge("Every pull request needs a changelog entry.", PYTHON | ci(step)).verdict == verdict


@pytest.mark.parametrize(
    ("task", "step", "verdict"),
    [("typecheck", "typecheck", "enforced"), ("typecheck", "tests", "unresolved"), ("format", "format", "unresolved")],
)
def test_a_check_that_cannot_be_followed_is_enforced_by_the_same_command(judge, task, step, verdict):
    files = {"bin/orchard": '#!/bin/sh\nexec "$ORCHARD_RUBY" "$@"\n'} | ci(f"./bin/orchard {step}")
    assert judge(before_commit(f"./bin/orchard {task}"), files).verdict == verdict


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ('parser.add_argument("--update")', "enforced"),
        ('sys.exit("the table is out of date")', "unresolved"),
        ("write_table()", "unresolved"),
        ('Path("docs/table.md").write_text(table)', "unenforced"),
    ],
)
def test_a_generator_may_check_unless_it_is_told_to_write(judge, code, verdict):
    files = {"tools/generate_table.py": code, "docs/table.md": ""} | ci("python tools/generate_table.py")
    assert judge(before_commit("python tools/generate_table.py --update"), files).verdict == verdict


@pytest.mark.parametrize(("then", "verdict"), [("git diff --exit-code", "unresolved"), ("ls", "unenforced")])
def test_a_container_before_a_diff_may_guard_generated_files(judge, then, verdict):
    files = {"gen/pears.pb.go": ""} | ci("docker run acme/protobuf", then)
    assert judge("Never edit `gen/`.", files).verdict == verdict


def test_a_ban_is_enforced_by_the_script_that_it_names(judge):
    files = {"gen/table.py": "", "tools/generate_table.py": ""}
    rule = "Never edit `gen/`; regenerate with `tools/generate_table.py`."
    assert judge(rule, files | ci("python tools/generate_table.py", "git diff --exit-code")).verdict == "enforced"
    assert judge(rule, files | ci("pytest")).verdict == "unenforced"


@pytest.mark.parametrize(("script", "verdict"), [("check_imports", "partial"), ("lint", "unresolved")])
def test_a_script_with_its_own_job_does_not_widen_a_narrow_linter(judge, script, verdict):
    code = {f"tools/{script}.py": 'import subprocess\nsubprocess.run(["ruff", "check", name])'}
    files = PYTHON | code | ci("ruff check orchard", f"python tools/{script}.py")
    assert judge(before_commit("ruff check orchard tools"), files).verdict == verdict


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ('assert made == kept, "pears.py is stale: run `make gen`"', "unresolved"),
        ("# When pears.py is stale, run `make gen`", "unenforced"),
        ('assert made == kept, "the lock is stale: run `make lock`"', "unenforced"),
    ],
)
def test_a_test_that_tells_how_to_regenerate_may_hold_the_generator(judge, line, verdict):
    files = GENERATOR | PYTHON | {"tests/test_fresh.py": f"def test_fresh():\n    {line}\n"} | ci("pytest")
    assert judge(before_commit("make gen"), files).verdict == verdict


@pytest.mark.parametrize(("ignored", "verdict"), [("api.ts\n", "enforced"), ("", "unenforced")])
def test_ci_need_not_compare_what_git_ignores(judge, ignored, verdict):
    command = "npx openapi-typescript api.yaml -o api.ts"
    files = {".gitignore": ignored, "api.yaml": "", "api.ts": ""} | ci(command)
    assert judge(before_commit(command), files).verdict == verdict


@pytest.mark.parametrize(("step", "verdict"), [("standard", "unresolved"), ("", "unresolved"), ("test", "unenforced")])
def test_a_tools_own_task_for_a_runner_may_run_it(judge, step, verdict):
    files = {"Rakefile": 'require "standard/rake"\ntask default: %i[test standard]\n', "pear.rb": ""}
    assert judge(before_commit("bundle exec standardrb"), files | ci(f"bundle exec rake {step}")).verdict == verdict


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("sandpit run -- make lint", "enforced"),
        ("sandpit exec make lint", "enforced"),
        ("nix-shell --run 'make lint'", "enforced"),
        ("npx --prefix web ruff check", "enforced"),
        ("sandpit run -- make docs", "unenforced"),
        ("again 3 ruff check", "unresolved"),
        ("sandpit add ruff", "unenforced"),
    ],
)
def test_an_unknown_program_launches_the_known_one_that_it_is_handed(judge, step, verdict):
    files = PYTHON | {"Makefile": "lint:\n\truff check\ndocs:\n\tmkdocs build\n"}
    assert judge(before_commit("ruff check"), files | ci(step)).verdict == verdict


@pytest.mark.parametrize(
    ("step", "path", "settings", "verdict"),
    [
        ("cargo make tidy", "Makefile.toml", '[tasks.tidy]\ncommand = "cargo"\nargs = ["clippy"]\n', "unresolved"),
        ("cargo make tidy", "Makefile.toml", '[tasks.tidy]\ncommand = "cargo"\nargs = ["sort"]\n', "unenforced"),
        ("sandpit run tidy", "sandpit.json", '{"tidy": "cargo clippy"}', "unresolved"),
        ("sandpit login", "sandpit.json", '{"tidy": "cargo clippy"}', "unenforced"),
    ],
)
def test_a_runner_that_is_not_followed_may_run_what_its_settings_name(judge, step, path, settings, verdict):
    assert judge(before_commit("cargo clippy"), CRATE | {path: settings} | ci(step)).verdict == verdict


@pytest.mark.parametrize(("task", "verdict"), [("lint_code", "unresolved"), ("typecheck", "unenforced")])
def test_a_package_of_tasks_runs_the_module_of_its_subcommand_on_the_others(judge, task, verdict):
    files = {
        "package.json": '{"workspaces": ["tasks", "web"], "scripts": {"do": "yarn workspace tasks start"}}',
        "yarn.lock": "",
        "tasks/package.json": '{"name": "tasks", "scripts": {"start": "tsx main.ts"}}',
        "tasks/main.ts": 'import "./lint_code";\nimport "./typecheck";\n',
        "tasks/lint_code.ts": 'import { spawn } from "child_process";\nspawn("biome", ["check"]);\n',
        "tasks/typecheck.ts": 'import { spawn } from "child_process";\nspawn("tsc");\n',
        "web/package.json": '{"name": "web", "scripts": {"lint": "biome check"}}',
        "web/pears.ts": "",
    }
    assert judge(before_commit("cd web && yarn lint"), files | ci(f"yarn do {task}")).verdict == verdict


@pytest.mark.parametrize(("name", "verdict"), [("generate-types.js", "enforced"), ("types.js", "partial")])
def test_a_generator_that_another_starts_is_not_its_output(judge, name, verdict):
    files = {
        "scripts/gen.py": f'run("scripts/{name}", "api/pears.json")\n',
        f"scripts/{name}": "// Generated by a script\n",
        "api/pears.json": '{"note": "generated by a script"}',
    }
    step = "python scripts/gen.py && git diff --exit-code api"
    assert judge(before_commit("python scripts/gen.py"), files | ci(step)).verdict == verdict


@pytest.mark.parametrize(("shell", "verdict"), [("micromamba-shell {0}", "enforced"), ("python", "unenforced")])
def test_a_shell_that_only_prepares_an_environment_is_read(judge, shell, verdict):
    step = f"run: ruff check\n        shell: {shell}"
    assert judge(before_commit("ruff check"), PYTHON | ci(step)).verdict == verdict


def test_a_compiler_that_has_no_settings_where_the_guide_lies_means_some_package(judge):
    packages = {f"{name}/{file}": "{}" for name in ("web", "api") for file in ("tsconfig.json", "pears.ts")}
    assert judge(before_commit("tsc --noEmit"), packages | ci("cd web && tsc")).verdict == "enforced"
    whole = packages | {"tsconfig.json": "{}"}
    assert judge(before_commit("tsc --noEmit"), whole | ci("cd web && tsc")).verdict == "partial"


@pytest.mark.parametrize(
    ("line", "step", "verdict"),
    [
        ("RUN --mount=type=cache,target=/x \\\n  make lint", "docker compose build", "unresolved"),
        ("RUN ruff check .", "docker build .", "unresolved"),
        ("RUN pip install ruff", "docker build .", "unenforced"),
        ("RUN ruff check .", "docker pull pears", "unenforced"),
    ],
)
def test_an_image_that_ci_builds_may_run_the_check(judge, line, step, verdict):
    files = PYTHON | {"Makefile": "lint:\n\truff check\n", "docker/Dockerfile": f"FROM python\n{line}\n"}
    assert judge(before_commit("ruff check"), files | ci(step)).verdict == verdict


@pytest.mark.parametrize(
    ("plugin", "verdict"), [("vite-plugin-eslint", "unresolved"), ("vite-plugin-svg", "unenforced")]
)
def test_a_bundler_may_load_the_linter(judge, plugin, verdict):
    files = {"package.json": f'{{"devDependencies": {{"{plugin}": "1"}}}}', "pears.js": ""}
    assert judge(before_commit("npx eslint ."), files | ci("npx vite build")).verdict == verdict


@pytest.mark.parametrize(("step", "verdict"), [("npx tauri build", "unresolved"), ("npx vite build", "unenforced")])
def test_a_packager_may_compile_the_crate(judge, step, verdict):
    assert judge(before_commit("cargo check"), CRATE | ci(step)).verdict == verdict


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("run: .cache/sieve run\n        name: Lint", "unresolved"),
        ("run: .cache/sieve run\n        name: Check the licences", "unenforced"),
        ("run: .cache/sieve run && flake8\n        name: Lint", "unenforced"),
        ("run: sieve lint", "unenforced"),
        ("uses: pears/sieve@v1\n        with:\n          mypy-settings: a.ini", "unresolved"),
    ],
)
def test_a_step_that_is_named_for_checks_and_shows_none_may_run_any(judge, step, verdict):
    assert judge(before_commit("mypy ."), PYTHON | ci("pytest", step)).verdict == verdict


@pytest.mark.parametrize(("script", "verdict"), [("build.fsx", "unresolved"), ("notes.fsx", "unenforced")])
def test_a_build_in_f_sharp_may_run_any_check(judge, script, verdict):
    assert judge(before_commit("dotnet format"), {"a.cs": ""} | ci(f"dotnet fsi {script}")).verdict == verdict
