import pytest

SKILL = "---\nname: knead\ndescription: Use when making dough.\n---\nKnead it.\n"
NOTE = "Weigh the flour.\n"


def headed(fields):
    return f"---\n{fields}\n---\n{NOTE}"


# The outcome is `wired`, `present`, or `dead`: present, and certain enough for a finding.
@pytest.mark.parametrize(
    ("path", "text", "outcome", "because"),
    [
        (".claude/CLAUDE.md", NOTE, "wired", "every task"),
        ("bakery/CLAUDE.md", NOTE, "wired", "work in bakery"),
        ("CLAUDE.md", "\n", "present", "empty"),
        ("claude.md", NOTE, "present", "CLAUDE.md"),
        (".claude/rules/a/b.md", headed("globs: *.ts\nalwaysApply: false"), "wired", "every task"),
        (".claude/rules/b.mdc", NOTE, "dead", "only `.md`"),
        (".claude/rules/b.md", headed("paths: src/**/*.{py,pyi}, docs/**"), "wired", "src/**/*.{py,pyi}"),
        (".claude/rules/b.md", headed("paths: '*.py'"), "present", "no file matches"),
        (".claude/rules/b.md", headed("paths: '**/*.go'"), "wired", "*.go"),
        (".claude/rules/b.md", headed("paths: 'src/[a.py'"), "dead", "unclosed"),
        (".claude/skills/knead/SKILL.md", NOTE, "wired", "description"),
        (".claude/skills/knead/SKILL.md", "\ufeff" + SKILL.replace("\n", "\r\n"), "wired", "description"),
        (".claude/skills/knead/SKILL.md", headed("disable-model-invocation: true"), "wired", "by name"),
        (".claude/skills/knead/skill.md", SKILL, "dead", "capitals"),
        (".claude/skills/knead.md", SKILL, "dead", "NAME/SKILL.md"),
        (".claude/skills/bread/knead/SKILL.md", SKILL, "present", "not confirmed"),
        (".claude/skills/synced/SKILL.md", SKILL, "present", "synced"),
        (".claude/skill/knead/SKILL.md", SKILL, "dead", ".claude/skills"),
        ("bakery/.claude/commands/bake.md", NOTE, "present", "started in bakery"),
        (".claude/agents/a.md", headed("name: a\ndescription: Use when: dough is slack"), "wired", "subagent"),
        (".claude/agents/a.md", headed('name: a\ndescription: "Unclosed'), "dead", "YAML"),
        (".claude/agents/a.md", headed("name: a"), "dead", "`description`"),
        (".claude/agents/a.md", headed("name: 'x:a'\ndescription: b"), "dead", "`:`"),
        (".claude/agents/notes/a.md", NOTE, "present", "`name`"),
        (".codex/skills/knead/SKILL.md", headed("description: Use when making dough."), "wired", "Codex"),
        (".claude/AGENTS.md", NOTE, "wired", "Claude Code"),
        ("bakery/.cursor/skills/knead/SKILL.md", SKILL, "wired", "Cursor"),
        (".kilo/skills/knead/SKILL.md", SKILL, "wired", "Kilo"),
        (".roo/skills-code/knead/SKILL.md", SKILL, "wired", "Roo"),
        (".roo/rules/a.mdc", NOTE, "wired", "Roo"),
        (".gemini/agents/a.md", headed("name: a\ndescription: b\ntools: [read_file]"), "wired", "subagent"),
        (".gemini/agents/a.md", headed("name: Head Baker\ndescription: b"), "dead", "small letters"),
        (".gemini/agents/a.md", headed("name: a\ndescription: b\ntools: Read, Grep"), "dead", "`tools`"),
        (".gemini/agents/a.md", headed("name: a\ndescription: b\ncolor: red"), "dead", "`color`"),
        (".gemini/agents/a.md", headed("name: a\ndescription: b\noven: hot"), "present", "`oven`"),
        (".codex/skills/knead/SKILL.md", headed("name: knead"), "dead", "`description`"),
        (".codex/agents/a.toml", 'name="a"\ndescription="b"\ndeveloper_instructions="c"', "wired", "subagent"),
        (".codex/agents/a.toml", 'name="a"\ndescription="b"', "dead", "developer_instructions"),
        (".cursor/rules/a.mdc", headed("globs: *.py,*.pyi"), "wired", "*.pyi"),
        (".cursor/rules/a.mdc", NOTE, "present", "names it"),
        (".cursor/a.mdc", NOTE, "dead", ".cursor/rules/a.mdc"),
        (".cursor/rules/a.md", NOTE, "dead", ".mdc"),
        (".cursor/skills/bread/knead/SKILL.md", SKILL, "wired", "Cursor"),
        (".github/instructions/a.instructions.md", headed("applyTo: '**'"), "wired", "every task"),
        (".github/instructions/a.instructions.md", NOTE, "present", "applyTo"),
        (".github/instructions/a.md", headed("applyTo: '**'"), "dead", ".instructions.md"),
        (".github/skills/a/SKILL.md", headed("name: a/b"), "present", "VS Code"),
        (".github/agents/a.md", headed("user-invocable: false\ndisable-model-invocation: true"), "present", "nobody"),
        (".gemini/commands/git/a.toml", 'prompt = "Bake"', "wired", "command"),
        (".gemini/commands/a.md", NOTE, "dead", ".toml"),
        (".gemini/skills/bread/knead/SKILL.md", SKILL, "dead", "one folder"),
        (".gemini/agents/_a.md", SKILL, "present", "`_`"),
        (".opencode/skills/knead/SKILL.md", NOTE, "present", "`name`"),
        (".opencode/agents/a.md", headed("disable: true"), "present", "disable"),
        (".windsurf/rules/a.md", headed("trigger: glob\nglobs: '*.py'"), "wired", "*.py"),
        (".clinerules", NOTE, "wired", "Cline"),
        (".clinerules/a.md", headed("paths: []"), "present", "never"),
        (".roo/rules-code/a.md", NOTE, "wired", "mode"),
        (".kiro/steering/a.md", headed("inclusion: manual"), "present", "names it"),
        (".roo/rules-code/a.xml", "<steps/>", "wired", "mode"),
        (".continue/rules/a.md", headed("globs: '*.py'"), "wired", "*.py"),
        (".continue/rules/a.md", headed("alwaysApply: false"), "present", "names it"),
        (".augment/rules/a.md", headed("type: agent_requested\ndescription: Bread"), "wired", "description"),
        (".junie/guidelines.md", NOTE, "wired", "Junie"),
        (".kilocode/workflows/a.md", NOTE, "wired", "command"),
        (".agents/rules/a.mdc", NOTE, "present", "No host"),
        ("packages/oven/.cursor/rules/a.md", NOTE, "dead", ".mdc"),
        (".qoder/rules/a.md", NOTE, "wired", "Qoder"),
        (".qwen/skills/a/SKILL.md", headed("name: two words"), "dead", "space"),
    ],
)
def test_a_file_is_judged_by_the_host_whose_folder_it_is_in(take, path, text, outcome, because):
    taken = take({path: text, "src/oven.py": ""})
    assert taken.one(path)["configured"] == outcome.replace("dead", "present")
    assert because in taken.one(path)["reason"]
    assert bool(taken.findings) == (outcome == "dead")


@pytest.mark.parametrize(
    ("others", "host", "state"),
    [
        ({}, "claude-code", "wired"),
        ({"CLAUDE.md": "See [the rules](AGENTS.md) or `@AGENTS.md`."}, "claude-code", "present"),
        ({"CLAUDE.md": "@AGENTS.md"}, "claude-code", "wired"),
        ({}, "codex", "wired"),
        ({"AGENTS.override.md": NOTE}, "codex", "present"),
        ({}, "gemini", "present"),
        ({".gemini/settings.json": {"context": {"fileName": ["AGENTS.md"]}}}, "gemini", "wired"),
    ],
)
def test_agents_md_is_wired_for_the_best_host_and_judged_for_each(take, others, host, state):
    asset = take({"AGENTS.md": NOTE, **others}).one("AGENTS.md")
    assert (asset["configured"], asset["hosts"][host]) == ("wired", state)


@pytest.mark.parametrize(
    ("path", "others"),
    [
        ("a/CLAUDE.md", {".claude/settings.json": {"claudeMdExcludes": ["**/a/CLAUDE.md"]}}),
        (".claude/skills/knead/SKILL.md", {".claude/settings.json": {"skillOverrides": {"knead": "off"}}}),
        (".claude/commands/knead.md", {".claude/skills/knead/SKILL.md": SKILL}),
        (".claude/agents/b.md", {".claude/agents/a.md": SKILL}),
        (".gemini/skills/knead/SKILL.md", {".agents/skills/knead/SKILL.md": SKILL}),
        (".roorules", {".roo/rules/a.md": NOTE}),
    ],
)
def test_another_file_can_hide_an_asset_without_a_finding(take, path, others):
    hidden = take({path: SKILL, **others})
    assert (hidden.one(path)["configured"], hidden.findings) == ("present", [])
    assert take({path: SKILL}).one(path)["configured"] == "wired"


def test_a_finding_suggests_the_move_that_mends_it(take):
    assert take({".claude/skills/knead.md": SKILL, ".cursor/rules/a.md": NOTE}).findings == [
        (".claude/skills/knead.md", ".claude/skills/knead/SKILL.md"),
        (".cursor/rules/a.md", ".cursor/rules/a.mdc"),
    ]


def test_a_misplaced_rule_that_a_guide_names_is_no_finding(take):
    assert take({".cursor/rules/dough.md": NOTE, "AGENTS.md": "Read .cursor/rules/dough.md first."}).findings == []
    included = {".gemini/commands/dough.md": NOTE, ".gemini/commands/a.toml": 'prompt = "!{cat dough.md}"'}
    assert take(included).findings == []


def test_a_file_and_its_symlinks_are_one_asset(take):
    links = {"CLAUDE.md": "AGENTS.md", ".claude/skills": "../.agents/skills", ".agents/skills/loop": "."}
    taken = take({"AGENTS.md": NOTE, ".agents/skills/knead/SKILL.md": SKILL}, symlinks=links)
    assert [asset["path"] for asset in taken.assets] == [".agents/skills/knead/SKILL.md", "AGENTS.md"]
    assert taken.one(".claude/skills/knead/SKILL.md")["hosts"]["claude-code"] == "wired"


def test_a_symlink_is_dead_only_when_its_target_would_be_tracked(take):
    links = {".claude/skills/gone": "../../lib/gone", ".claude/skills/built": "../../out/built"}
    assert take({".gitignore": "out/\n"}, symlinks=links).findings == [(".claude/skills/gone", "")]


def test_what_is_for_others_is_neither_wired_nor_dead_nor_a_guide(take):
    files = ["tests/fixtures/a/CLAUDE.md", "tests/a/.cursor/rules/a.md", "templates/AGENTS.md", "skills/knead/SKILL.md"]
    files += ["commands/bake.md", "plugins/oven/agents/a.md"]
    manifests = {".claude-plugin/plugin.json": {}, "plugins/oven/.claude-plugin/plugin.json": {}}
    taken = take({**dict.fromkeys(files, NOTE), **manifests, "tests/AGENTS.md": NOTE})
    assert {taken.one(path)["configured"] for path in files} == {"present"}
    assert (taken.findings, list(taken.guides)) == ([], ["tests/AGENTS.md"])


def test_a_plugin_that_the_project_enables_is_wired(take):
    taken = take(
        {
            ".claude/settings.json": {
                "enabledPlugins": {"oven@home": True},
                "extraKnownMarketplaces": {"home": {"source": {"source": "directory", "path": "."}}},
            },
            ".claude-plugin/marketplace.json": {"plugins": [{"name": n, "source": f"./{n}"} for n in ("oven", "hob")]},
            "oven/.claude-plugin/plugin.json": {"commands": ["./extra"]},
            **dict.fromkeys(["oven/extra/a.md", "oven/commands/b.md", "hob/commands/c.md"], NOTE),
        }
    )
    assert {asset["name"]: asset["configured"] for asset in taken.assets} == {
        "a": "wired",
        "b": "present",
        "c": "present",
    }


def test_imports_are_guides_for_four_hops(take):
    guides = take({"CLAUDE.md": "@1.md", **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 7)}}).guides
    assert [path for path, guide in guides.items() if "claude-code" in guide.always_for] == [
        *(f"{n}.md" for n in range(1, 5)),
        "CLAUDE.md",
    ]
    assert str(guides["2.md"].imported_by) == "1.md:1"


@pytest.mark.parametrize(
    ("opening", "source"),
    [
        ("<!-- Generated by tools/join.py from docs/rules.md -->", "docs/rules.md"),
        ("> This file is auto-generated.", ""),
        ("Do not edit files that are generated by protoc.", None),
    ],
)
def test_a_generated_guide_names_its_source(take, opening, source):
    taken = take({"AGENTS.md": f"{opening}\n\n{NOTE}", "docs/rules.md": NOTE, "tools/join.py": ""})
    assert taken.guides["AGENTS.md"].generated_from == source
