"""Missing paths that only the paths and words around them give away."""

import pytest

SKILL = "---\nname: graft\ndescription: Graft a tree\n---\n"
TREE = """```
{top}/
├── docs/
├── scripts/
│   └── water.sh
└── src/
    ├── soil/
    │   └── loam.py
{dead}    └── trees/
```"""


def targets(found):
    return [target for _, target, _ in found]


@pytest.mark.parametrize(
    ("text", "stale"),
    [
        ("- `pear.py`: pears\n- `apple.py`: apples\n- `plum.py`: plums", "plum.py"),
        ("Pears are in `pear.py`, and plums in `wild_plum.py`.", "wild_plum.py"),
        ("| Folder | Holds |\n|---|---|\n| `docs/` | prose |\n| `charts/` | charts |", "charts/"),
        ("For examples see `src/trees/pear.py`, `src/trees/apple.py` and `src/trees/plum.py`.", "src/trees/plum.py"),
        ("`src/trees/plum.py` - Legacy plums, for older clients.", "src/trees/plum.py"),
        ("Update `src/trees/names.yml` for new trees.", "src/trees/names.yml"),
        ("The tables are written by a job from `src/trees/names.yml`.", "src/trees/names.yml"),
        ("`src/trees/index.py` is generated, so leave it alone.", "src/trees/index.py"),
        ("If an icon doesn't exist in `src/trees/icons/`, draw it.", "src/trees/icons/"),
        ("Parse in `src/trees/plum.py`, and check if any name is blank.", "src/trees/plum.py"),
        ("Run `pytest src/trees/test_late_frost_damage.py`.", "src/trees/test_late_frost_damage.py"),
        (TREE.format(top="orchard", dead="    ├── pests/\n"), "src/pests/"),
    ],
)
def test_a_path_is_given_away_by_its_setting(drift_in, text, stale):
    assert targets(drift_in({"AGENTS.md": text})) == [stale]


@pytest.mark.parametrize(
    "text",
    [
        "Settings are in `plum.py`.",
        "- `pear.py`: pears\n- `plum.json`: the user's plums",
        "- `pear.py`\n- `wild_plum.py`\n- `wild_fig.py`",
        "A tree may be `pear.py` or `tree.py`.",
        "- `pear.py` is one\n- Names are like this: `snake_case.py`",
        "Each package has `views/` and `stores/`.",
        "The legacy `src/trees/plum.py` took a list.",
        "`src/tables/index.py` is generated.",
        "Read the notes in `src/notes/`, if any.",
        "Upload it as `src/soil/{name}.png`.",
        "The site is in `apps/old/web/`.",
        "Run `pytest src/trees/test_plum.py`.",
        TREE.format(top="orchard", dead=""),
    ],
)
def test_look_alikes_are_left_alone(drift_in, text):
    assert drift_in({"AGENTS.md": text, "packages/app/src/views/list.ts": ""}) == []


def test_a_skills_list_is_ours_even_if_its_other_paths_are_not(drift_in):
    others = "".join(f"Open `shop/{name}.py`.\n\n" for name in ("till", "shelf", "door", "sign"))
    text = SKILL + others + "- `trees/pear.py`\n- `trees/apple.py`\n- `trees/plum.py`\n"
    assert targets(drift_in({".claude/skills/graft/SKILL.md": text})) == ["trees/plum.py"]


@pytest.mark.parametrize(("dead", "handoffs"), [(["pests"], 0), (["pests", "tools", "sheds"], 1)])
def test_a_tree_is_handed_off_once_it_misleads(report_on, dead, handoffs):
    tree = TREE.format(top=".", dead="".join(f"    ├── {name}/\n" for name in dead))
    report = report_on({"AGENTS.md": tree})
    assert (len(report.findings), len(report.handoffs)) == (len(dead), handoffs)


@pytest.mark.parametrize(
    ("written", "suggestion"),
    [("src/loam.py", "src/soil/loam.py"), ("src/soil/kinds/loam.py", "src/soil/loam.py"), ("src/trees/loam.py", "")],
)
def test_a_namesake_is_suggested_only_on_the_same_branch(drift_in, written, suggestion):
    found = drift_in({"AGENTS.md": f"See `{written}`.\n\nOr [this]({written})."})
    assert [each for _, _, each in found] == [suggestion, suggestion]


def test_a_module_that_became_a_folder_and_a_folder_that_moved_are_followed(drift_in):
    files = {"AGENTS.md": "See `src/soil.py`.\n\nAnd `crates/core/pump/`.", "engine/crates/pump/lib.rs": ""}
    assert drift_in(files | {"src/trees/young/soil.py": ""}) == [
        ("stale-path", "src/soil.py", "src/soil/"),
        ("stale-path", "crates/core/pump/", "engine/crates/pump/"),
    ]


@pytest.mark.parametrize(("second", "causes"), [("src/trees/fig.py", 1), ("src/soil/clay.py", 2)])
def test_dead_paths_are_one_loop_for_each_cause_and_one_handoff_for_all(report_on, second, causes):
    files = {".claude/commands/a.md": "Read `src/trees/plum.py`.", ".claude/commands/b.md": f"Read `{second}`."}
    report = report_on(files)
    assert len(report.loops) == causes
    assert [loop.title for loop in report.handoffs] == [
        "a.md and 1 other guide name 2 paths that are not there, such as `src/trees/plum.py`"
    ]


def test_misnamed_rules_of_several_packages_are_one_handoff(report_on):
    (loop,) = report_on({f"packages/{name}/.cursor/rules/{name}.md": "Be brief." for name in ("web", "app")}).handoffs
    assert loop.title == "2 Rules in packages never load"


def test_a_rule_in_xml_is_not_read_as_prose(report_on):
    text = "<example>\n\nAlways run `make site` before every commit. See `src/trees/plum.py`.\n\n</example>"
    assert not report_on({".roo/rules-code/steps.xml": text}).loops


def test_pages_with_a_site_id_link_by_route(drift_in):
    page = "---\nid: frost\n---\n[a](./thaw) [b](./made-by-the-build.md) [c](parts/note.md)"
    files = {"AGENTS.md": "[a](docs/frost.md)", "docs/frost.md": page, "docs/thaw.md": "---\nid: thaw\n---\n"}
    assert drift_in(files | {"docs/parts/note.md": "[a](../thaw) [b](../Pruning)"}) == [
        ("broken-link", "../Pruning", "../Pruning.md")
    ]
