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
        ("- `pear.py`: pears\n- `plum.py`: plums", "plum.py"),
        ("| Folder | Holds |\n|---|---|\n| `docs/` | prose |\n| `charts/` | charts |", "charts/"),
        ("For examples see `src/trees/pear.py`, `src/trees/apple.py` and `src/trees/plum.py`.", "src/trees/plum.py"),
        ("`src/trees/plum.py` - Legacy plums, for older clients.", "src/trees/plum.py"),
        ("Update `src/trees/names.yml` for new trees.", "src/trees/names.yml"),
        ("The tables are written by a job from `src/trees/names.yml`.", "src/trees/names.yml"),
        ("`src/trees/index.py` is generated, so leave it alone.", "src/trees/index.py"),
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
        "- `pear.py`\n- `plum.py`\n- `fig.py`",
        "- `pear.py` is one\n- Names are like this: `snake_case.py`",
        "Each package has `views/` and `stores/`.",
        "The legacy `src/trees/plum.py` took a list.",
        "`src/tables/index.py` is generated.",
        "Run `pytest src/trees/test_plum.py`.",
        TREE.format(top="orchard", dead=""),
    ],
)
def test_look_alikes_are_left_alone(drift_in, text):
    assert drift_in({"AGENTS.md": text, "packages/app/src/views/list.ts": ""}) == []


def test_a_skills_list_shows_where_its_paths_start(drift_in):
    text = SKILL + "- `trees/pear.py`\n- `trees/plum.py`\n"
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


def test_pages_with_a_site_id_link_by_route(drift_in):
    page = "---\nid: frost\n---\n[a](./thaw) [b](./made-by-the-build.md) [c](parts/note.md)"
    files = {"AGENTS.md": "[a](docs/frost.md)", "docs/frost.md": page, "docs/thaw.md": "---\nid: thaw\n---\n"}
    assert drift_in(files | {"docs/parts/note.md": "[a](../thaw) [b](../Pruning)"}) == [
        ("broken-link", "../Pruning", "../Pruning.md")
    ]
