"""Globs, trees, recipes, filters, runners, symbols, versions and size, each beside its true twin."""

import json

import pytest


def test_a_glob_that_matches_nothing(drift_in):
    files = {"AGENTS.md": "See `src/*_pump.py`, `src/trees/*r.py` and `src/soil/*.csv`.", "src/water/hand_pump.py": ""}
    assert drift_in(files) == [("stale-path", "src/*_pump.py", "src/water/*_pump.py")]


def test_a_tree_that_is_only_indented(drift_in):
    tree = "```\nsrc/\n  trees/\n    pear.py\n    apple.py\n  soil/\n    loam.py\n  pests/\n    moth.py\n```"
    assert drift_in({"AGENTS.md": tree}) == [("stale-path", "src/pests/", "")]


def test_a_task_whose_recipe_names_what_is_gone(report_on):
    recipes = "roots:\n\tpytest src/roots src/trees\nleaves:\n\tpytest src/trees --junitxml src/leaves\n"
    findings = report_on({"AGENTS.md": "Use `make roots` and `make leaves`.", "Makefile": recipes}).findings
    (found,) = (one for one in findings if one.rule == "stale-path")
    assert found.message == "`make roots` fails: Makefile:2 names `src/roots`, which does not exist"


def test_a_filter_that_names_no_package(report_on):
    files = {
        "AGENTS.md": "\n".join(f"- `pnpm --filter {name} storybook`" for name in ("web", "site", "<package>", "./x")),
        "pnpm-workspace.yaml": "packages: [packages/*]\n",
        "packages/web/package.json": '{"name": "@orchard/site", "scripts": {"storybook": "storybook dev"}}',
    }
    (found,) = report_on(files).findings
    assert (found.line, found.severity, found.suggestion) == (1, "warning", "pnpm --filter @orchard/site storybook")


def test_a_runner_that_the_project_has_left(drift_in):
    files = {"AGENTS.md": "Use `just lint`, `just fly` and `poetry run pear`.", "uv.lock": "", "pyproject.toml": ""}
    assert drift_in(files) == [
        ("contradiction", "just lint", "make lint"),
        ("contradiction", "poetry run pear", "uv run pear"),
    ]
    assert drift_in(files | {"justfile": "lint:\n  true\nfly:\n  true\n", "poetry.lock": ""}) == []


def test_a_symbol_counts_only_beside_those_that_the_code_has(drift_in):
    text = """\
- `PearGrader`: grades pears
- `AppleGrader`: grades apples
- `PlumGrader`: grades plums

Never call `grade_in_bulk` or `grade_by_eye`. Use the tools `TodoWrite` and `WebFetch`.
"""
    code = "class PearGrader: ...\nclass AppleGrader: ...\ndef grade_by_eye(): ...\n"
    assert drift_in({"AGENTS.md": text, "src/trees/pear.py": code}) == [("stale-symbol", "PlumGrader", "")]


def test_a_version_that_the_manifests_no_longer_allow(report_on):
    text = """\
- Node.js 18+ and React 17, with Go 1.25.
- Since Go 1.18 there are generics. One job deliberately installs Node 16.
- We moved from Vue 2 to Vue 3. Take the next 3 steps.
"""
    manifest = {"engines": {"node": ">=22"}, "dependencies": {"react": "^19.1.0", "vue": "3", "next": "15"}}
    report = report_on({"AGENTS.md": text, "package.json": json.dumps(manifest), "go.mod": "module a\n\ngo 1.24\n"})
    found = [(one.target, one.suggestion) for one in report.findings if one.rule == "stale-version"]
    assert found == [("Node.js 18", "Node.js 22"), ("React 17", "React 19")]
    title = "AGENTS.md says Node.js 18, but the project is on 22 (and 1 more old version)"
    assert title in [loop.title for loop in report.handoffs]


def test_a_floor_that_heads_a_sentence_is_its_condition(drift_in):
    text = "- Go 1.22+: do not copy loop variables.\n- Go 1.21+ is required for the build.\n- Language: Go 1.20+\n"
    found = drift_in({"AGENTS.md": text, "go.mod": "module a\n\ngo 1.24\n"})
    assert [target for _, target, _ in found] == ["Go 1.21", "Go 1.20"]


def test_versions_from_composer_bundler_and_a_toolchain_pin(drift_in):
    files = {
        "AGENTS.md": "- pear/press (PRESS) - v12\n- a/b - v4\n- Rails 7.x\n\nRust: stable 1.97.0\n## Rails 6",
        "composer.json": '{"require": {"pear/press": "^13.0", "a/b": "^4.1"}}',
        "Gemfile.lock": "GEM\n  specs:\n    rails (8.1.2)\n",
        "rust-toolchain.toml": '[toolchain]\nchannel = "1.98.0"\n',
    }
    assert sorted(new for _, _, new in drift_in(files)) == ["Rails 8", "pear/press (PRESS) - v13", "stable 1.98.0"]


def test_what_only_looks_like_a_dead_path(drift_in):
    text = """\
- Pests are no longer registered in `src/trees/pests.py`.
- `internal`: docs/planning, tests, fixtures, and other upkeep.
- Link to `orchard.dev/web/src/views/<view>.html`.
- See `src/trees/step01..stepNN.py` and `src/trees/plum.py`.
"""
    assert drift_in({"AGENTS.md": text, "notes/planning/a.md": ""}) == [("stale-path", "src/trees/plum.py", "")]


def test_a_file_that_became_a_folder_is_not_its_namesake_elsewhere(drift_in):
    files = {"AGENTS.md": "- `list.ts`: a list\n- `grid.ts`: a grid\n- `map.ts`: a map\n", "tools/map.ts": ""}
    assert drift_in(files) == []
    assert drift_in(files | {"map.ts": "", "packages/web/src/views/map.ts": ""}) == []
    assert drift_in(files | {"packages/web/src/views/map/index.tsx": ""}) == [("stale-path", "map.ts", "map/")]


def test_a_copy_has_not_drifted_by_what_was_appended_to_the_original(report_on):
    shared = [f"- Water row {number} at dusk." for number in range(8)]
    for at, is_a_handoff in ((8, False), (4, True)):
        original = [*shared[:at], "## Pests", "- Never spray in bloom.", *shared[at:]]
        report = report_on({"AGENTS.md": "\n".join(original), "GEMINI.md": "\n".join(shared)})
        assert "says “Never spray in bloom.”" in report.findings[0].message
        assert any("has drifted" in loop.title for loop in report.handoffs) is is_a_handoff


def test_a_subagent_that_its_own_host_skips_though_another_loads_it(report_on):
    files = {
        ".claude/agents/pruner.md": "---\nrole: Pruner\n---\nPrune.\n",
        ".claude/agents/picker.md": "---\nname: picker\ndescription: Picks.\n---\nPick.\n",
        ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nWater.\n",
    }
    report = report_on(files)
    assert [(one.path, one.severity) for one in report.findings] == [(".claude/agents/pruner.md", "warning")]
    assert "Give it `name` and `description`" in [loop.action for loop in report.handoffs]


def test_a_guide_is_cut_only_by_a_host_that_the_project_uses(drift_in):
    guide = {"AGENTS.md": "Water the trees at dusk.\n\n" * 1400}
    assert drift_in(guide | {"CLAUDE.md": "@AGENTS.md\n"}) == []
    assert drift_in(guide) == [("truncated-guide", "Codex", "")]
    assert drift_in(guide | {".codex/config.toml": ""}) == [("truncated-guide", "Codex", "")]
    assert drift_in(guide | {".codex/config.toml": "project_doc_max_bytes = 65536\n"}) == []


def test_a_link_from_the_root_may_be_served_from_public(drift_in):
    files = {"AGENTS.md": "![a](/shots/a.png) ![b](/shots/b.png)", "public/shots/a.png": ""}
    assert drift_in(files) == [("broken-link", "/shots/b.png", "")]


def test_a_rule_about_a_part_of_a_file_protects_no_file(report_on):
    report = report_on({"AGENTS.md": "Don't change the licence in `src/soil/loam.py`.\n\nDon't edit files in `docs/`."})
    assert [duty.line for duty in report.duties] == [3]


def test_a_target_framework_that_the_project_has_left(drift_in):
    project = {"src/Press/Press.csproj": "<Project><TargetFrameworks>net48;net8.0</TargetFrameworks></Project>"}
    assert drift_in(project | {"AGENTS.md": "`Press` targets net48 and net6.0."}) == [
        ("stale-version", "net6.0", "net8.0")
    ]
    assert drift_in(project | {"AGENTS.md": "`Press` targets net48 and net8.0, so net9.0 can use it."}) == []


def test_a_framework_by_its_everyday_name(drift_in):
    manifest = {"composer.json": json.dumps({"require": {"php": ">=8.3", "symfony/framework-bundle": "7.1.*"}})}
    assert drift_in(manifest | {"AGENTS.md": "- Backend: PHP 8.3/Symfony 6\n"}) == [
        ("stale-version", "Symfony 6", "Symfony 7")
    ]
    assert drift_in(manifest | {"AGENTS.md": "- Backend: PHP 8.3/Symfony 7\n"}) == []
    assert drift_in(manifest | {"AGENTS.md": "- Mark it with `#[AsCommand]` (Symfony 5.3+).\n"}) == []


@pytest.mark.parametrize(
    ("ours", "anothers", "name"),
    [
        ("Call `Grader.weigh_all()`.", "Call `Model.weigh_all()`.", "weigh_all"),
        ("Take `soil_paths` from `trees.pear`.", "Take `soil_paths` from `garden.tools`.", "soil_paths"),
        ("`grade_pear_twice()` beats `sort_by_eye`.", "`grade_plum_twice()` beats `sort_by_eye`.", "grade_pear_twice"),
        ("See the `harvest_logs` table.", "See the `harvest_logs` topic.", "harvest_logs"),
    ],
)
def test_a_lone_symbol_that_is_placed_in_our_code(drift_in, ours, anothers, name):
    code = {"src/trees/pear.py": "class Grader:\n    def grade_pear(self): ...\nclass Model(Base): ...\n"}
    code["db/schema.rb"] = 'create_table "pears"\n'
    assert drift_in(code | {"AGENTS.md": ours}) == [("stale-symbol", name, "")]
    assert drift_in(code | {"AGENTS.md": anothers}) == []
