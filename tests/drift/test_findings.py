"""Each detector, with the look-alikes that it must leave alone."""

import pytest

SKILL = "---\nname: graft\ndescription: Graft a tree\n---\n"
STEPS = "Cut the scion.\nSplit the stock.\nBind them.\nSeal the wound.\nWait a season.\n"


def test_dead_paths_are_found_with_what_to_write_instead(drift_in):
    text = """\
Plums are in `src/trees/plum.py`.

Soil is in `src/loam.py`.

Read `docs/pruning.md` first.

The rules live in src/soil/clay.py and nowhere else.

Create a picker in `src/pickers/`.

The layout:

```
src/
├── trees/
│   └── pear.py
├── soil/
└── pests/
```
"""
    assert drift_in({"AGENTS.md": text}) == [
        ("stale-path", "src/trees/plum.py", ""),
        ("stale-path", "src/loam.py", "src/soil/loam.py"),
        ("stale-path", "docs/pruning.md", "docs/Pruning.md"),
        ("stale-path", "src/soil/clay.py", ""),
        ("stale-path", "src/pickers/", ""),
        ("stale-path", "src/pests/", ""),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "See `src/trees/<name>.py`, `src/trees/*.py`, `src/.../pear.py`, `src/trees/foo.py` and `src/trees/pear`.",
        "See `src/tables/pears.csv`, `views/list.ts`, `acme/orchard`, `/api/a`, `docs/fix-typo` and `../site/a.ts`.",
        "Create `src/trees/plum.py`.\n\nThen open `src/trees/plum.py`.",
        "One module for each tree, e.g. `src/trees/plum.py`.",
        "`src/trees/plum.py` was removed.",
        "Read `docs/notes.md` if it exists.",
        "In your project, open `src/main.py`.",
        "It is mounted at `/src/config.yaml`. Check out a tag that still contains `src/trees/plum.py`.",
        "See [the docs](mdc:https:/example.invalid/docs) and [`src/trees/plum.py`](src/trees/pear.py).",
        "```sh\npytest src/trees/plum.py > docs/result.txt\n```",
        "```\nsrc/\n├── models/\n└── routes/\n```",
        "Build with `npm run build`, not `npm run compile`.",
        "Add a target `make site` when you need one.",
        "Run `npm run storybook`, `make <target>`, `yarn outdated` and `make lint`. Please make sure of it.",
        "```sh\ngit clone https://example.invalid/other\ncd other\nmake install\n```",
    ],
)
def test_most_missing_names_are_fine(drift_in, text):
    assert drift_in({"AGENTS.md": text}) == []


def test_a_base_that_the_page_never_states_is_learnt_from_its_other_paths(drift_in):
    text = "Views: `src/views/list.ts`, `src/views/grid.ts` and `src/views/map.ts`."
    assert drift_in({"AGENTS.md": text}) == [("stale-path", "src/views/map.ts", "")]


def test_dead_commands(drift_in):
    text = "Use `make test`.\n\n```sh\n$ npm run deploy\n$ ./scripts/feed.sh --all\n$ ./scripts/water.sh\n```\n"
    assert drift_in({"AGENTS.md": text}) == [
        ("stale-command", "make test", "make tests"),
        ("stale-command", "npm run deploy", ""),
        ("stale-command", "./scripts/feed.sh", ""),
    ]


def test_a_runner_whose_tasks_cannot_be_listed_is_unknown(drift_in):
    assert drift_in({"AGENTS.md": "Use `make site`.", "Makefile": "include $(SHARED)/rules.mk\nlint:\n\ttrue\n"}) == []


def test_a_skill_must_show_that_it_is_about_this_project(drift_in):
    path = ".claude/skills/graft/SKILL.md"
    assert drift_in({path: SKILL + "Run `npm run build`, then `npm run e2e`."}) == []
    assert drift_in({path: SKILL + "Edit `src/trees/pear.py`, then `npm run e2e`."}) == [
        ("stale-command", "npm run e2e", "")
    ]


def test_only_current_docs_that_agents_reach_are_judged(report_on):
    dead = "See [it](gone.md)."
    names = ("docs/care.md", "CHANGELOG.md", "docs/adr/0001-soil.md", "docs/2025-03-01-rework.md")
    files = dict.fromkeys((*names, "docs/unreached.md"), dead)
    files["AGENTS.md"] = " ".join(f"[doc]({name})" for name in names)
    files[".claude/skills/graft/SKILL.md"] = SKILL + dead
    files["skills-lock.json"] = '{"skills": {"graft": {"source": "acme/skills"}}}'
    assert [(one.rule, one.path) for one in report_on(files).findings] == [("broken-link", "docs/care.md")]


def test_paths_in_settings(drift_in):
    files = {
        "agents.toml": '[[skills]]\nsource = "path:skills/graft"\n[[skills]]\nsource = "acme/skills"\n',
        "opencode.json": '{"instructions": ["docs/care.md", "docs/*.md", "https://example.invalid/a.md"]}',
        ".claude/rules/pests.md": '---\npaths: ["src/pests/**", "src/trees/**", "**/*.rs"]\n---\nBe kind.\n',
    }
    assert [target for _, target, _ in drift_in(files)] == ["src/pests/**", "skills/graft", "docs/care.md"]


@pytest.mark.parametrize(
    ("copy", "rules"),
    [(STEPS, ["duplicate-asset"]), (STEPS.replace("a season", "a week"), ["contradiction"]), ("Be brief.\n", [])],
)
def test_copies(drift_in, copy, rules):
    assert [rule for rule, *_ in drift_in({"AGENTS.md": STEPS, "GEMINI.md": copy})] == rules
    skills = {".agents/skills/graft/SKILL.md": SKILL + STEPS, ".claude/skills/graft/SKILL.md": SKILL + copy}
    assert [rule for rule, *_ in drift_in(skills)] == rules


def test_a_symlink_is_no_copy(drift_in):
    assert drift_in({"AGENTS.md": STEPS}, symlinks={"CLAUDE.md": "AGENTS.md"}) == []


def test_the_lock_file_settles_the_package_manager(drift_in):
    files = {"AGENTS.md": "Run `npm install`. Users run `npm install orchard`. Run `npm i -g x`.", "pnpm-lock.yaml": ""}
    assert drift_in(files) == [("contradiction", "npm install", "pnpm install")]
    assert drift_in(files | {"package-lock.json": "{}"}) == []
    assert drift_in(files | {"AGENTS.md": "Never run `npm install`."}) == []


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("time.Sleep", {".golangci.yml": "linters: {settings: {forbidigo: {forbid: [{pattern: '^time\\.Sleep$'}]}}}"}),
        ("time.sleep", {"ruff.toml": '[lint.flake8-tidy-imports.banned-api]\n"time.sleep".msg = "Poll."\n'}),
        ("std::thread::sleep", {"clippy.toml": 'disallowed-methods = ["std::thread::sleep"]\n'}),
    ],
)
def test_advice_that_the_linter_bans(drift_in, name, settings):
    assert drift_in(settings | {"AGENTS.md": f"Use `{name}` to wait."}) == [("contradiction", name, "")]
    assert drift_in(settings | {"AGENTS.md": f"Use `poll` instead of `{name}`. Never use `{name}`."}) == []
