"""Which true gaps are handed off, and what the handoff says. Each case stands beside one that differs in its point."""

import pytest

import loopdiscovery
from tests.enforcement.repos import CI, PYTHON, before_commit, ci, package
from tests.transcripts import Edit, Say, claude_code, write_sessions

BASE = PYTHON | ci("ruff check .")


@pytest.fixture
def report(make_repo, editing):
    def call(rule, files):
        repo = make_repo(BASE | {"AGENTS.md": f"{rule}\n"} | files, commit=False)
        return loopdiscovery.discover(repo, **({"sessions_from": editing(*NOTES)} if "gen/a.py" in files else {}))

    return call


@pytest.fixture
def editing(tmp_path):
    """A session in which an agent edits these files."""
    return lambda *paths: write_sessions(tmp_path / "sessions", claude_code("s", [Say("Mend it"), *map(Edit, paths)]))


def actions(found):
    return [handoff.action for handoff in found.handoffs]


NOTES = {"CHANGELOG.md": "", "gen/a.py": "", "templates/PLAN.md": "", "CLAUDE.md": "@AGENTS.md\n"}
NOTES |= {".claude/settings.json": "{}"}
FENCE = "Use this form:\n\n```sh\npytest\n```"
PAIR = {"src/flags.txt": "", "docs/flags.md": ""}
TESTS = package(test="jest", **{"test:e2e": "playwright test e2e"})
TABLES = {"gen_tables.py": "open('tables.md', 'w')", "tables.md": "", "data/a.csv": ""}
NIGHTLY = ci("python gen_tables.py", on="{schedule: [{cron: '0 3 * * *'}]}", path=".github/workflows/night.yml")
REGENERATE = "After changing `data/`, run `python gen_tables.py`"


@pytest.mark.parametrize(
    ("left", "handed_off", "files"),
    [
        ("Never edit `CHANGELOG.md`.", "Never edit `gen/`.", NOTES),
        ("Never edit `gen/` as part of another change.", "Never edit `gen/`.", NOTES),
        ("Do not delete or rename files under `gen/`.", "Never edit `gen/`.", NOTES),
        (
            before_commit("make trim"),
            before_commit("pytest"),
            {"Makefile": "trim:\n\tgrep -l x *.md | xargs sed -i s/x//\n"},
        ),
        ("Never edit `templates/PLAN.md`.", "Never edit `gen/`.", NOTES),
        (
            "When adding a flag to `src/`, update `docs/flags.md`.",
            "When changing `src/`, update `docs/flags.md`.",
            PAIR,
        ),
        ("Run `npx changeset` before opening a PR.", "Run `npx changeset` for every PR.", package()),
        (before_commit("npm run test:e2e"), before_commit("npm test"), TESTS),
        (f"{REGENERATE}; CI enforces this.", f"{REGENERATE}.", TABLES),
        ("After changing `data/`, rebuild with `npx vite build`.", before_commit("npx vite build"), TABLES),
        ("Run targeted `pytest` commands before you commit.", before_commit("pytest"), {}),
        (f"Run the relevant checks before you commit. {FENCE}", f"Run the checks before you commit. {FENCE}", {}),
        (before_commit("git diff --check"), before_commit("pytest"), {}),
        (
            "When changing `src/`, update `docs/flags.md`, `CLAUDE.md` and `templates/PLAN.md`.",
            "When changing `src/`, update `docs/flags.md`.",
            PAIR | NOTES,
        ),
        ("Poll periodically with `pip-audit`.", "Run `pip-audit` periodically.", {}),
        (before_commit("php artisan make:class"), before_commit("php artisan test"), {}),
        ("Before you commit, run the `build` script.", before_commit("npm run build"), package(build="tsc")),
    ],
)
def test_a_gap_that_a_maintainer_would_leave_takes_no_slot(report, left, handed_off, files):
    assert not report(left, files).handoffs
    assert len(report(handed_off, files).handoffs) == 1


def test_a_schedule_that_regenerates_a_file_owns_it(report):
    (loop,) = (loop for loop in report(f"{REGENERATE}.", TABLES | NIGHTLY).loops if loop.commands)
    assert loop.decision == "needs-evidence"
    assert "night.yml" in loop.missing_proof[0]


@pytest.mark.parametrize(("script", "count"), [("os.environ['PEAR_API_KEY']", 0), ("assert True", 1)])
def test_tests_that_need_a_secret_are_not_sent_to_ci(report, script, count):
    assert len(report(before_commit("python live_test.py"), {"live_test.py": script}).handoffs) == count


@pytest.mark.parametrize(
    ("repo", "hook", "expected"),
    [
        ("https://github.com/astral-sh/ruff-pre-commit", "{id: ruff-format}", []),
        (
            "local",
            "{id: f, entry: ruff format, language: system}",
            ["Run it in CI, as `ruff format --check .`, or install the hook from a set-up task"],
        ),
    ],
)
def test_an_opt_in_hook_may_be_run_by_a_service(report, repo, hook, expected):
    files = {
        "Makefile": "lint:\n\truff format .\n\truff check .\n",
        "README.md": "Run `pre-commit install`.\n",
        ".pre-commit-config.yaml": f"repos:\n  - repo: {repo}\n    hooks:\n      - {hook}\n",
    }
    assert actions(report(before_commit("make lint"), files)) == expected


def test_a_check_is_not_added_to_an_image_build_nor_limited_to_dirty_files(report):
    (handoff,) = report(before_commit("vendor/bin/pint --dirty"), ci("docker build .")).handoffs
    assert handoff.proposed_owner.path == ".github/workflows/checks.yml"
    assert handoff.action == "Add `vendor/bin/pint --test` to a new workflow, checks.yml"


def test_paths_for_one_guard_share_a_slot(report):
    found = report("Never edit `gen/`.\n\nNever edit the generated `docs/flags.md`.", NOTES | PAIR)
    assert actions(found) == ["Deny edits to gen in .claude/settings.json, and likewise for the paths at AGENTS.md:3"]


@pytest.mark.parametrize(("step", "count"), [("semgrep scan --error || true", 0), ("mypy . || true", 1)])
def test_a_scanner_that_only_reports_is_listed_and_not_handed_off(report, step, count):
    found = report("", ci(step))
    assert [finding.rule for finding in found.findings] == ["gate-cannot-fail"]
    assert len(found.handoffs) == count


def test_a_list_of_commands_keeps_its_id_when_its_gap_is_closed(report):
    rule = "Run `ruff check .` and `pytest` before you commit."
    (before,), (after,) = report(rule, {}).duties, report(rule, ci("ruff check .", "pytest")).duties
    assert (before.enforcement, after.enforcement) == ("partial", "enforced")
    assert before.loop == after.loop


@pytest.mark.parametrize(
    ("job", "verdict"),
    [
        ("x: {uses: acme/shared/.github/workflows/library.yml@v1}", "unresolved"),
        ("x: {uses: acme/shared/.github/workflows/scorecard.yml@v1}", "unenforced"),
        ("test: {steps: [{uses: acme/orchard@v1}]}", "unresolved"),
        ("x: {steps: [{name: Run tests, uses: acme/orchard@v1}]}", "unresolved"),
        ("x: {steps: [{uses: acme/action-pytest@v1}]}", "unresolved"),
        ("x: {steps: [{name: Greet, uses: acme/orchard@v1}]}", "unenforced"),
        ("x: {steps: [{run: dotnet run --project tools/Pipeline}]}", "unresolved"),
        ("x: {steps: [{run: dotnet run --project samples/Shop}]}", "unenforced"),
        ("x: {steps: [{run: nix flake check --print-build-logs}]}", "unresolved"),
    ],
)
def test_code_from_elsewhere_may_run_the_tests(judge, job, verdict):
    assert judge(before_commit("pytest"), PYTHON | {CI: f"on: [pull_request]\njobs:\n  {job}\n"}).verdict == verdict


DETECT = """files=$(git diff --name-only "$BASE")
case "$1" in
  docs)
    pattern='^docs/'
    ;;
  code)
    pattern='{}'
    ;;
esac
if echo "$files" | grep -Eq "$pattern"; then
  echo "run=true" >> "$GITHUB_OUTPUT"
fi
"""


@pytest.mark.parametrize(
    ("pattern", "verdict"),
    [(r"^(tests/|setup\.py$)", "partial"), (r"^(tests|orchard)/.*\.py$", "enforced"), (r"^\w+/", "enforced")],
)
def test_a_script_that_skips_steps_is_a_path_filter(judge, pattern, verdict):
    steps = (
        "run: ./detect.sh code\n        id: changes",
        "run: pytest\n        if: steps.changes.outputs.run == 'true'",
    )
    files = PYTHON | ci(*steps) | {"detect.sh": DETECT.format(pattern)}
    found = judge("After changing `orchard/`, run `pytest`.", files)
    assert found.verdict == verdict
    assert verdict == "enforced" or found.loop["proposedOwner"] == {"kind": "gate", "path": "detect.sh", "line": 7}


def pre_commit(setting):
    hook = f"      - id: t\n        entry: mypy\n        language: system\n        {setting}\n"
    return {".pre-commit-config.yaml": f"repos:\n  - repo: local\n    hooks:\n{hook}"} | ci("pre-commit run -a")


def lefthook(setting):
    config = f"pre-commit:\n  commands:\n    t:\n      run: mypy\n      {setting}\n"
    return {"lefthook.yml": config} | package(prepare="lefthook install")


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        (pre_commit("files: ^tests/"), "partial"),
        (pre_commit("exclude: ^orchard/"), "partial"),
        (pre_commit(r"files: \.pyi?$"), "enforced"),
        (lefthook("glob: 'tests/*.py'"), "partial"),
        (lefthook("glob: '*.py'"), "enforced"),
    ],
)
def test_a_hook_must_run_for_the_files_that_the_duty_names(judge, files, verdict):
    assert judge("After changing `orchard/`, run `mypy`.", PYTHON | files).verdict == verdict


def test_what_serves_a_build_is_not_a_check_of_its_own(judge):
    files = package(build="node assets.mjs && vite build") | {"assets.mjs": ""} | ci("npx vite build")
    assert judge(before_commit("npm run build"), files).verdict == "enforced"


@pytest.mark.parametrize(("step", "verdict"), [("git diff --exit-code", "unresolved"), ("ls", "unenforced")])
def test_a_build_and_a_diff_may_guard_generated_files(judge, step, verdict):
    assert judge("Never edit `gen/`.", {"gen/a.rs": ""} | ci("cargo build", step)).verdict == verdict


@pytest.mark.parametrize(("task", "verdict"), [("verify-samples", "unresolved"), ("verify-links", "unenforced")])
def test_a_task_named_for_a_protected_folder_may_guard_it(judge, task, verdict):
    files = {"samples/a.txt": "", "Makefile": f"{task}:\n\torchard redo\n"} | ci(f"make {task}")
    assert judge("Never edit `samples/`.", files).verdict == verdict


@pytest.mark.parametrize(("project", "verdict"), [('<Exec Command="x" />', "unresolved"), ("", "unenforced")])
def test_a_project_file_may_check_what_it_generates(judge, project, verdict):
    files = {"lib/Api.cs": "// auto-generated", "lib/Lib.csproj": project} | ci("dotnet build")
    assert judge("Never edit `lib/Api.cs`.", files).verdict == verdict


def test_a_new_check_goes_to_the_workflow_that_sees_most_changes(report):
    charts = ci("helm lint chart", on="{pull_request: {paths: [chart/**]}}", path=".github/workflows/chart.yml")
    files = charts | ci("rubocop", on="{pull_request: {paths-ignore: [chart/**]}}")
    (handoff,) = report(before_commit("bundle exec erb_lint app"), files).handoffs
    assert handoff.proposed_owner.path == CI


def test_an_inline_program_holds_no_commands(report):
    fence = "```sh\nif ! pytest; then\nawk '\nseen && /x/ { check --all }\n'\nfi\n```"
    assert not report(f"Before you commit:\n\n{fence}", {}).duties


def test_images_and_broken_fixtures_are_not_reported_as_skipped(report):
    files = TABLES | {"gen_tables.py": "open('img/logo.png')", "img/logo.png": "\0\0\1"} | ci("python gen_tables.py")
    files |= package() | {"tests/fixtures/bad/package.json": "{", "web/package.json": "{"}
    found = report(f"{REGENERATE}. Use `npm run gone`.", files)
    assert [file.path for file in found.skipped] == ["web/package.json"]


@pytest.mark.parametrize(
    ("heading", "occasion"),
    [
        ("Updating dependencies", ""),
        ("PR checklist", ""),
        ("Before Committing", " before committing"),
    ],
)
def test_only_a_heading_that_is_a_clause_is_quoted_as_the_occasion(judge, heading, occasion):
    assert judge(f"## {heading}\n\n- Run `go mod tidy`", {}).loop["gap"].split("`", 2)[2].startswith(f"{occasion};")


@pytest.mark.parametrize(
    ("head", "settings", "count"),
    [("// @generated", "{}", 1), ("// Parses pears.", "{}", 0), ("// @generated", None, 0)],
)
def test_a_deny_rule_is_for_code_that_is_really_generated_and_settings_that_exist(
    make_repo, editing, head, settings, count
):
    files = {"CLAUDE.md": "`src/pears.rs` is generated; do not edit it.\n", "src/pears.rs": head}
    repo = make_repo(files | ({".claude/settings.json": settings} if settings else {}))
    assert len(loopdiscovery.discover(repo, sessions_from=editing("src/pears.rs")).handoffs) == count


@pytest.mark.parametrize(("command", "count"), [("Prune the trees.\n", 0), ("Water the trees.\n", 1)])
def test_a_stray_copy_of_a_command_that_works_takes_no_slot(make_repo, run, command, count):
    repo = make_repo({".claude/agents/prune.md": "Prune the trees.\n", ".claude/commands/prune.md": command})
    assert len(run("discover", repo, "--format", "json").json["handoffs"]) == count


def test_the_title_the_reason_and_the_fix_speak_of_one_fault(report):
    scripts = package(verify="eslint . && npm run types", types="tsc --noEmit")
    solution = {"tsconfig.json": '{"files": [], "references": [{"path": "app"}]}', "app/a.ts": ""}
    first = report(before_commit("npm run verify"), scripts | solution | ci("npm run types")).handoffs[0]
    assert first.title == "`tsc` reads no file in CI"
    assert "empty `files`" in first.gap
    assert first.action.startswith("Use `tsc --build`")


@pytest.mark.parametrize(("command", "count"), [("cargo doc --open", 0), ("cargo doc", 1)])
def test_a_command_that_opens_a_page_is_no_check(report, command, count):
    assert len(report(before_commit(command), {"Cargo.toml": "", "src/lib.rs": ""}).handoffs) == count


@pytest.mark.parametrize(
    ("subject", "beside", "count"), [("Fix a typo", (), 1), ("Regenerate", (), 0), ("Add a field", ("schema.txt",), 0)]
)
def test_a_guard_loses_its_slot_when_history_shows_no_hand_edits(make_repo, run, subject, beside, count):
    repo = make_repo(BASE | NOTES | {"AGENTS.md": "Never edit `gen/`.\n"})
    for text in ("a = 1", "a = 2"):
        repo.commit(subject, dict.fromkeys(("gen/a.py", *beside), text))
    assert len(loopdiscovery.discover(repo).handoffs) == 1
    assert len(run("discover", repo, "--include", "history", "--format", "json").json["handoffs"]) == count


@pytest.mark.parametrize(("command", "count"), [("cargo update", 0), ("cargo update --workspace", 1)])
def test_an_upgrade_of_everything_is_no_check(report, command, count):
    files = {"Cargo.toml": "", "Cargo.lock": "", "src/lib.rs": ""}
    assert len(report(f"Always run `{command}` to refresh the lock file before you commit.", files).handoffs) == count
