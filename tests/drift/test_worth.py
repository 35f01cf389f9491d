GUIDE = "Keep pears cool.\nWater the trees.\nPrune in winter.\n\n```{}\nsrc\n```\n"
CI = {".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n    - run: ruff check\n"}


def test_a_fence_label_is_no_drift(report_on):
    report = report_on({"AGENTS.md": GUIDE.format("txt"), "CLAUDE.md": GUIDE.format("")})
    assert [finding.rule for finding in report.findings] == ["duplicate-asset"]
    assert not report.handoffs


def test_the_last_of_several_commands_takes_no_slot(report_on):
    assert not report_on({"AGENTS.md": "Run `npm run build`, `npm run typecheck`, or `make serve`.\n"}).handoffs
    assert report_on({"AGENTS.md": "Run `make serve`.\n"}).handoffs


def test_one_lost_task_is_one_loop_wherever_it_is_named(report_on):
    text = "Run `npm run pack:all`.\n"
    report = report_on({"AGENTS.md": text, "packages/web/AGENTS.md": text})
    assert (len(report.findings), len(report.handoffs)) == (2, 1)


def test_npm_needs_run_before_a_script(drift_in):
    found = drift_in({"AGENTS.md": "Use `npm typecheck` or `npm run build`.\n"})
    assert found == [("stale-command", "npm typecheck", "npm run typecheck")]


def test_a_path_that_shows_a_style_of_link_is_not_stale(drift_in):
    assert not drift_in({"src/trees/AGENTS.md": "Use relative paths (`../guide.md` not `/guide.md`).\n"})
    assert drift_in({"src/trees/AGENTS.md": "Read `../guide.md` first.\n"})


def test_a_folder_named_for_a_kind_of_thing_stands_for_any(drift_in):
    assert not drift_in({"AGENTS.md": "Evals are in `src/trees/test_provider/evals/`.\n"})
    assert drift_in({"AGENTS.md": "Evals are in `src/trees/test_quince/evals/`.\n"})


def test_a_retired_folder_is_not_held_to_today(drift_in):
    text = "See [the plan](gone.md).\n"
    assert not drift_in({"legacy/AGENTS.md": text})
    assert drift_in({"src/AGENTS.md": text})


def test_cursor_addresses_and_examples_of_its_syntax_are_not_broken(drift_in):
    text = "See [it](mdc:https:/example.org/a).\n\nExample: [pears](rules/pears.md)\n\nRead [this](gone.md).\n"
    assert [target for _, target, _ in drift_in({"AGENTS.md": text})] == ["gone.md"]


def test_a_type_in_a_package_is_no_path(drift_in):
    text = "See `src/trees/Planter`, `src/trees/planter` and `src/trees/Dockerfile`.\n"
    assert [target for _, target, _ in drift_in({"AGENTS.md": text})] == ["src/trees/Dockerfile", "src/trees/planter"]


def test_a_template_may_hold_a_fence_without_a_language(drift_in):
    template = "```markdown\n# Plan\n\n```\n- [one](step-1.md)\n```\n\nDone.\n```\n\nSee [it](lost.md).\n"
    assert [target for _, target, _ in drift_in({"AGENTS.md": template})] == ["lost.md"]


def test_a_guide_among_a_site_s_pages_shows_routes(drift_in):
    guide = {"site/AGENTS.md": '<img src="/images/shot.png">\n\nSee [it](lost.md).\n'}
    assert len(drift_in(guide)) == 2
    assert [target for _, target, _ in drift_in(guide | {"site/mint.json": "{}"})] == ["lost.md"]


def test_a_duty_about_files_that_are_not_here_takes_no_slot(report_on):
    guide = {"AGENTS.md": "Whenever you change `SEEDS.md`, you must update `docs/Pruning.md`.\n"}
    assert [loop.decision for loop in report_on(guide | {"SEEDS.md": ""}).handoffs] == ["create"]
    assert "create" not in [loop.decision for loop in report_on(guide).loops]


def test_browser_tests_are_not_sent_to_ci_unasked(report_on):
    assert not report_on({"AGENTS.md": "Always run `npx playwright test` before you commit.\n"}).handoffs
    assert report_on({"AGENTS.md": "Always run `npx vitest run` before you commit.\n"}).handoffs


def test_an_audit_of_the_change_is_offered_only_to_a_git_hook(report_on):
    files = {"AGENTS.md": "Audit before pushing:\n\n```bash\ngit diff origin/main... | grep -E '^\\+.*noqa'\n```\n"}
    files |= CI
    title = "The audit at AGENTS.md:1 runs only when an agent remembers it"
    assert title not in [loop.title for loop in report_on(files).handoffs]
    hook = {
        ".pre-commit-config.yaml": "repos:\n- repo: local\n  hooks:\n  - {id: a, entry: ruff check, language: system}\n"
    }
    assert title in [loop.title for loop in report_on(files | hook).handoffs]


def test_an_uncalled_script_takes_a_slot_when_a_rule_asks_for_its_subject(report_on):
    files = {
        "package.json": '{"scripts": {"visual-check": "node scripts/check-looks.mjs"}}',
        "scripts/check-looks.mjs": "process.exit(1)\n",
    }
    for subject, decisions in (("visual", ["try-existing"]), ("schema", [])):
        report = report_on(files | CI | {"AGENTS.md": f"For {subject} changes, verify the result in a browser.\n"})
        assert [loop.decision for loop in report.handoffs] == decisions


def test_workflows_kept_in_reserve_are_not_misplaced(drift_in):
    (workflow,) = CI.values()
    files = CI | {".github/workflows/small/nightly.yml": workflow}
    assert [rule for rule, _, _ in drift_in(files)] == ["unwired-asset"]
    assert drift_in(files | {".github/workflows/small/ci.yml": workflow}) == []


def test_a_pointer_at_code_is_not_made_into_an_import(report_on):
    assert not report_on({".claude/rules/a.md": "Grade as in @src/trees/pear.py\n"}).handoffs
    assert report_on({".claude/rules/a.md": "Prune as in @docs/Pruning.md\n"}).handoffs


def test_a_bare_name_in_a_paragraph_about_another_place(drift_in):
    text = "Pears are in `pear.py`. Notes are kept {}. See `wild_plum.py` for more."
    assert drift_in({"AGENTS.md": text.format("at hand")})
    assert not drift_in({"AGENTS.md": text.format("at home (NOT in this repo)")})


def test_a_guide_that_an_import_misses_is_a_handoff_of_its_own(report_on):
    guide = {"AGENTS.md": "Plums are in `src/trees/wild_plum.py`.\n"}
    first, second = report_on(guide | {".claude/CLAUDE.md": "@AGENTS.md\n"}).handoffs
    assert first.title == ".claude/CLAUDE.md does not load AGENTS.md, which it means to import"
    assert "wild_plum" in second.title
    assert len(report_on(guide | {".claude/CLAUDE.md": "@../AGENTS.md\n"}).handoffs) == 1


def test_the_oldest_python_that_poetry_allows_is_no_old_version(drift_in):
    files = {"pyproject.toml": '[tool.poetry.dependencies]\npython = ">=3.10,<3.14"\n', ".python-version": "3.11\n"}
    assert not drift_in(files | {"AGENTS.md": "We use Python 3.10.\n"})
    assert drift_in(files | {"AGENTS.md": "We use Python 3.9.\n"})


def test_a_bare_skill_file_is_a_kind_of_file(drift_in):
    text = "Read `src/trees/pear.py`, `src/trees/apple.py` and `{}` first.\n"
    assert not drift_in({"AGENTS.md": text.format("SKILL.md")})
    assert drift_in({"AGENTS.md": text.format("src/trees/SKILL.md")})


def test_a_described_toolchain_one_release_behind_takes_no_slot(report_on):
    module = {"go.mod": "module orchard\n\ngo 1.24.0\n"}
    assert not report_on(module | {"AGENTS.md": "**Stack:** Go 1.23, net/http.\n"}).handoffs
    assert report_on(module | {"AGENTS.md": "**Stack:** Go 1.21, net/http.\n"}).handoffs
    assert report_on(module | {"AGENTS.md": "Install Go 1.23.\n"}).handoffs
