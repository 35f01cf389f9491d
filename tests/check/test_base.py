import pytest

from tests.check.repos import BROKEN_LINK, DRIVER, HEALTHY, HOOK, SETTINGS, WORKFLOW, edited, messages, places

NO_LINT_STEP = edited(WORKFLOW, "      - run: make lint\n", "")


@pytest.fixture
def after(healthy, check):
    """The report on a change to the healthy repository."""

    def call(change, before=None):
        repo = healthy(before, commit=True)
        repo.write(change)
        return check(repo, "--base", "main")

    return call


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (NO_LINT_STEP, ("lost-enforcement", WORKFLOW, 7)),
        (edited(WORKFLOW, "make test", "make test || true"), ("lost-enforcement", WORKFLOW, 8)),
        (edited("Makefile", "\tpytest", "\t-pytest"), ("lost-enforcement", "Makefile", 5)),
        (edited("Makefile", "lint:", "style:") | edited(WORKFLOW, "lint", "style"), ("stale-command", "AGENTS.md", 5)),
        ({"docs/design.md": None, "docs/a/design.md": HEALTHY["docs/design.md"]}, ("broken-link", "AGENTS.md", 3)),
        ({".claude/settings.json": "{}"}, ("unwired-asset", HOOK, 1)),
        (NO_LINT_STEP | edited("AGENTS.md", "make lint", "ruff check ."), ("lost-enforcement", WORKFLOW, 7)),
    ],
)
def test_a_harmful_change_fails_at_its_place(after, change, place):
    assert places(after(change)) == [place]


@pytest.mark.parametrize(
    ("severity", "rules"),
    [
        ("", ["lost-enforcement"]),
        ('lost-enforcement = "off"', ["unenforced-duty"]),
        ('lost-enforcement = "note"', ["lost-enforcement", "unenforced-duty"]),
    ],
)
def test_one_lost_gate_is_one_finding_unless_that_would_hide_the_graver(after, severity, rules):
    report = after(NO_LINT_STEP, before={SETTINGS: f"[severity]\n{severity}\n"})
    assert [finding["rule"] for finding in report["findings"]] == rules


def test_a_hook_that_loses_its_execute_bit_fails(healthy, check):
    repo = healthy(commit=True)
    (repo.path / HOOK).chmod(0o644)
    [finding] = check(repo, "--base", "main")["findings"]
    assert (finding["rule"], finding["path"]) == ("unwired-asset", ".claude/settings.json")
    assert HOOK in finding["message"]


@pytest.mark.parametrize(
    ("change", "opening"),
    [
        (NO_LINT_STEP, f"this change removes `make lint` from {WORKFLOW}:7, and AGENTS.md:5 still requires it: "),
        ({WORKFLOW: None}, f"this change deletes {WORKFLOW}, and AGENTS.md:5 still requires `make lint`: "),
        (edited(WORKFLOW, "make lint", "make lint || true"), "after this change, `make lint` is no longer checked"),
    ],
)
def test_a_lost_check_is_called_removed_only_when_it_was(after, change, opening):
    assert messages(after(change), "lost-enforcement")[0].startswith(opening)


def test_a_duty_that_is_deleted_with_its_step_only_warns(after):
    report = after(NO_LINT_STEP | edited("AGENTS.md", "Always run `make lint` before committing.\n", ""))
    assert report["passed"] and places(report, "warning") == [("lost-check", WORKFLOW, 7)]


def test_a_deleted_workflow_fails_at_each_duty(after):
    assert places(after({WORKFLOW: None})) == [("lost-enforcement", "AGENTS.md", line) for line in (5, 7)]


@pytest.mark.parametrize(
    "change",
    [
        edited("AGENTS.md", "# Quince\n", "# Quince\n\nA planner.\n"),
        {WORKFLOW: None, ".github/workflows/checks.yml": HEALTHY[WORKFLOW]},
        edited(WORKFLOW, "make lint", "ruff check ."),
        {".claude/settings.json": "{}", HOOK: None},
    ],
)
def test_a_harmless_change_passes(after, change):
    assert after(change)["findings"] == []


@pytest.mark.parametrize(
    ("command", "path", "text", "left"),
    [
        ("make lint", "Makefile", HEALTHY["Makefile"], None),
        ("npm run lint", "package.json", '{"scripts": {"lint": "eslint ."}}', None),
        ("npm run lint", "package.json", '{"scripts": {"lint": "eslint ."}}', '{"scripts": {"lint": "eslint ."}},'),
        ("just lint", "justfile", "lint:\n    ruff check .\n", None),
        ("scripts/lint.sh", "scripts/lint.sh", "#!/bin/sh\nruff check .\n", None),
        ("python scripts/lint.py", "scripts/lint.py", "raise SystemExit(scan())\n", None),
    ],
)
def test_taking_away_the_file_behind_a_duty_fails(after, command, path, text, left):
    before = edited("AGENTS.md", "make lint", command) | edited(WORKFLOW, "make lint", command) | {path: text}
    report = after({path: left}, before)
    assert ("stale-command", "AGENTS.md", 5) in places(report)
    assert path in messages(report, "stale-command")[0]


def test_a_nested_guide_loses_the_makefile_of_the_root(after):
    report = after({"Makefile": None}, before={"web/AGENTS.md": "Always run `make lint` before committing.\n"})
    assert ("stale-command", "web/AGENTS.md", 1) in places(report)


@pytest.mark.parametrize("instead", [{"GNUmakefile": HEALTHY["Makefile"]}, {".gitignore": "/Makefile\n"}])
def test_a_makefile_that_is_renamed_or_now_generated_passes(after, instead):
    assert after({"Makefile": None} | instead)["passed"]


@pytest.mark.parametrize(("command", "lines"), [(HOOK, [5]), (f"sh {HOOK}", [])])
def test_a_duty_s_script_needs_its_execute_bit_unless_a_shell_runs_it(healthy, check, command, lines):
    repo = healthy(edited("AGENTS.md", "make lint", command), commit=True)
    (repo.path / HOOK).chmod(0o644)
    assert [line for rule, _, line in places(check(repo, "--base", "main")) if rule == "stale-command"] == lines


def test_a_new_duty_without_a_gate_is_only_a_warning(after):
    report = after({"AGENTS.md": HEALTHY["AGENTS.md"] + "\nAlways run `mypy .` before committing.\n"})
    assert report["passed"]
    assert places(report, "warning") == [("unenforced-duty", "AGENTS.md", 9)]


def test_a_check_that_may_have_moved_into_a_driver_is_only_a_warning(after):
    report = after(DRIVER)
    assert report["passed"]
    assert places(report, "warning") == [("lost-enforcement", WORKFLOW, 7)]


def test_an_old_driver_does_not_excuse_a_deleted_step(after):
    before = DRIVER | {WORKFLOW: DRIVER[WORKFLOW] + "      - run: make lint\n"}
    assert [rule for rule, _, _ in places(after(DRIVER, before))] == ["lost-enforcement"]


def test_an_old_finding_survives_moved_lines_and_a_renamed_file(after):
    moved = {"docs/design.md": None, "docs/a/layout.md": "\n\n" + BROKEN_LINK["docs/design.md"].replace("(", "(../")}
    report = after(moved | edited("AGENTS.md", "design.md", "a/layout.md"), BROKEN_LINK)
    assert (report["findings"], report["leftOut"]["inBase"]) == ([], 1)


def test_a_second_copy_of_an_old_finding_is_new(after):
    twice = {"docs/design.md": "[Again](plan.md)\n\n" + BROKEN_LINK["docs/design.md"]}
    assert places(after(twice, BROKEN_LINK)) == [("broken-link", "docs/design.md", 1)]


def test_what_the_base_gained_since_the_branch_is_not_lost(healthy, check):
    repo = healthy(NO_LINT_STEP, commit=True)
    start = repo.git("rev-parse", "HEAD")
    repo.commit("Add the step", {WORKFLOW: HEALTHY[WORKFLOW]})
    report = check(repo, "--base", "main", "--rev", start)
    assert (report["base"], report["findings"]) == (start, [])


def test_a_shallow_clone_gives_the_same_answer_and_names_the_remedy_for_a_base(healthy, check, run, tmp_path):
    repo = healthy(commit=True)
    repo.commit("Break a link", BROKEN_LINK)
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    assert check(tmp_path / "shallow")["findings"] == check(repo)["findings"] != []
    result = run("check", tmp_path / "shallow", "--base", "HEAD~1")
    assert result.status == 2
    assert "fetch-depth: 0" in result.err
    assert run("check", repo, "--base", "").status == 2


def test_every_way_of_weakening_the_check_is_reported(healthy, check, run):
    strict = (
        'severity = {weakened-contract = "error"}\n[[contracts.enforced]]\nduty = "make lint"\n'
        "[[contracts.size]]\nmax-bytes = 500\n"
    )
    lax = (
        'exclude = ["vendor/"]\nfail-on = "never"\nseverity = {weakened-contract = "off", stale-path = "note"}\n'
        '[[contracts.size]]\nmax-bytes = 900\n[[suppress]]\nrule = "stale-command"\nreason = "noise"\n'
    )
    repo = healthy({SETTINGS: strict}, commit=True)
    repo.write({SETTINGS: lax} | BROKEN_LINK)
    run("check", repo, "--write-baseline")
    report = check(repo, "--base", "main", "--fail-on", "error")
    assert not report["passed"]
    assert sorted(messages(report, "weakened-contract")) == [
        "this change adds 1 finding to the baseline, in docs/design.md",
        "this change adds a suppression of `stale-command`",
        "this change excludes `vendor/` from the check",
        "this change loosens the contract `size: every host`",
        "this change lowers `stale-path` from warning to note",
        "this change lowers `weakened-contract` from error to off",
        "this change moves `fail-on` from error to never",
        "this change removes the contract `enforced: make lint`",
    ]


def test_stricter_settings_and_a_contract_that_follows_its_file_are_not_weaker(after):
    settings = '[[contracts.reachable]]\npath = "docs/design.md"\n'
    change = {
        SETTINGS: 'fail-on = "note"\n' + settings.replace("design", "layout") + "max-depth = 1\n",
        "docs/design.md": None,
        "docs/layout.md": HEALTHY["docs/design.md"],
    }
    assert after(change | edited("AGENTS.md", "design.md", "layout.md"), {SETTINGS: settings})["findings"] == []


def test_a_change_that_mends_the_settings_passes(after):
    report = after({SETTINGS: "exclude = []\n"}, {SETTINGS: "exlude = []\n"})
    assert report["passed"]
    assert "its own cannot be used" in report["notices"][0]


@pytest.mark.parametrize(
    "change",
    [
        edited(WORKFLOW, "    runs-on", "    if: false\n    runs-on"),
        edited(WORKFLOW, "pull_request", "workflow_dispatch"),
    ],
)
def test_one_line_at_fault_is_one_finding(after, change):
    [message] = messages(after(change), "lost-enforcement")
    assert message.endswith("The check on `make test` is lost here too")


def test_a_workflow_that_no_longer_parses_fails(after):
    assert not after({WORKFLOW: HEALTHY[WORKFLOW] + "  more: [\n"})["passed"]


def test_an_untouched_release_job_is_not_blamed(after):
    release = {".github/workflows/release.yml": HEALTHY[WORKFLOW].replace("pull_request", "release")}
    assert places(after(NO_LINT_STEP, release)) == [("lost-enforcement", WORKFLOW, 7)]


def test_a_tool_that_joins_a_duty_and_not_its_gate_fails_at_its_line(after):
    report = after(edited("Makefile", "check .", "check .\n\tmypy ."), edited(WORKFLOW, "make lint", "ruff check ."))
    assert places(report) == [("lost-enforcement", "Makefile", 3)]


def test_the_same_command_for_a_new_package_is_a_new_duty(after):
    package = {"web/AGENTS.md": "Always run `make lint` before committing.\n", "web/Makefile": "lint:\n\teslint .\n"}
    assert after(package)["passed"]


def test_a_rule_that_one_host_stops_loading_is_a_warning(after):
    report = after({"CLAUDE.md": "Be brief.\n"})
    assert places(report, "warning") == [("unwired-asset", "AGENTS.md", 1)]


def test_a_partly_enforced_duty_fails_when_it_loses_another_part(after):
    before = edited("Makefile", "check .", "check .\n\tmypy .") | edited(WORKFLOW, "make lint", "ruff check .")
    report = after(NO_LINT_STEP, before)
    assert places(report) == [("lost-enforcement", WORKFLOW, 7)]
    assert messages(report, "lost-enforcement")[0].endswith("no step is seen to fail on `ruff check` now")


@pytest.mark.parametrize("step", ["make -n lint", "ruff --version", "ruff check --help"])
def test_a_step_that_only_talks_about_the_check_leaves_it_unenforced(after, step):
    [message] = messages(after(edited(WORKFLOW, "make lint", step)), "lost-enforcement")
    assert "still requires it: `make lint` runs `ruff check`, and CI never does" in message
