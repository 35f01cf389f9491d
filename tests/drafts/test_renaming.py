"""A new name is written only where its sentence stays true."""

import pytest

from tests.drafts.files import workflow

CODE = "def ripen():\n    return 'pears and quinces'\n"


@pytest.fixture
def moved(make_repo):
    def build(guide, new, others=None):
        built = make_repo({"AGENTS.md": guide + "\n", "src/pear.py": CODE, "src/apple.py": ""} | (others or {}))
        built.commit("Move", {"src/pear.py": None, new: CODE})
        return built

    return build


@pytest.mark.parametrize(
    ("guide", "new", "others"),
    [
        ("See `src/fruit.py` and `src/pear.py`.", "src/fruit.py", {}),
        ("See `src/fruit.py` and\n`src/pear.py`.", "src/fruit.py", {}),
        ("| Path | Scope |\n|---|---|\n| `src/pear.py` | `pear` |", "src/fruit.py", {}),
        ("Run `python src/pear.py`.", "src/pear/ripen.py", {"src/pear/other.py": ""}),
        ("`src/pear.py` compiles `src/quince.c`.", "src/fruit.py", {}),
        ("See `src/pear.py`.", "src/old_pear.py", {"src/pear/other.py": ""}),
    ],
)
def test_a_mention_that_would_mislead_is_left_open(moved, refusal, guide, new, others):
    assert "needs rewording" in refusal(moved(guide, new, others), include="history")


def test_a_dead_name_in_another_sentence_is_no_obstacle(run, moved):
    built = moved("See `src/pear.py`. See `src/quince.c`.", "src/fruit.py")
    assert "+See `src/fruit.py`." in run("explain", "1", built, "--include", "history", "--format", "patch").out


def test_a_table_that_was_in_line_stays_so(moved, apply):
    built = moved("| Path          | Use |\n| :------------ | --- |\n| `src/pear.py` | Eat |", "src/fruit/pear.py")
    assert apply(built, include="history") == [
        "| Path                | Use |",
        "| :------------------ | --- |",
        "| `src/fruit/pear.py` | Eat |",
    ]


def test_a_remark_beside_a_tree_keeps_its_column(moved, apply):
    built = moved("```\nsrc/\n├── apple.py    # Apples\n└── pear.py     # Pears\n```", "src/fruit.py")
    assert apply(built, include="history") == ["└── fruit.py    # Pears"]


def test_a_row_that_stays_true_is_mended(moved, apply):
    built = moved("| Path | Scope |\n|---|---|\n| `src/pear.py` | `pear` |", "src/fruit/pear.py")
    assert apply(built, include="history") == ["| `src/fruit/pear.py` | `pear` |"]


def test_a_link_to_a_file_that_became_a_folder_keeps_a_label(repo, apply):
    built = repo({"AGENTS.md": "See [pear.py](src/pear.py).\n", "src/pear/__init__.py": "", "src/pear/ripen.py": ""})
    assert apply(built) == ["See [pear](src/pear)."]


@pytest.mark.parametrize(("script", "status"), [("grep('Last modified')", 2), ("print(1)", 0)])
def test_a_guide_whose_date_a_gate_checks_is_left(run, moved, script, status):
    others = {"dates.py": script} | workflow("python dates.py")
    built = moved("Last modified: 2026-01-01\n\nSee `src/pear.py`.", "src/fruit.py", others)
    assert run("explain", "1", built, "--include", "history", "--format", "patch").status == status


def test_a_guide_in_the_wrong_case_is_seen(run, repo):
    (asset,) = run("inventory", repo({".claude/claude.md": "Be kind.\n"}), "--format", "json").json["assets"]
    assert "ignore case" in asset["reason"]


def test_a_file_that_became_a_folder_is_named_by_the_folder(moved, run):
    built = moved("Set the flag in `src/pear.py`.", "src/pear/ripen.py", {"src/pear/other.py": ""})
    assert (
        "+Set the flag in `src/pear/`." in run("explain", "1", built, "--include", "history", "--format", "patch").out
    )


def test_a_folder_that_stood_beside_a_deleted_file_is_not_its_heir(run, make_repo):
    built = make_repo({"AGENTS.md": "Set the flag in `src/pear.nix`.\n", "src/pear.nix": CODE, "src/pear/a.py": ""})
    built.commit("Drop", {"src/pear.nix": None})
    (finding,) = run("discover", built, "--include", "history", "--all", "--format", "json").json["findings"]
    assert not finding["suggestion"]


@pytest.mark.parametrize(("kept", "status"), [(6, 2), (9, 0)])
def test_a_file_that_was_rewritten_under_another_name_is_left_open(run, make_repo, kept, status):
    old, new = ([f"{name}_{number} = {number}\n" for number in range(10)] for name in ("pear", "fruit"))
    built = make_repo({"AGENTS.md": "See `src/pear.py`.\n", "src/pear.py": "".join(old), "src/apple.py": ""})
    built.commit("Move", {"src/pear.py": None, "src/fruit.py": "".join(old[:kept] + new[kept:])})
    assert run("explain", "1", built, "--include", "history", "--format", "patch").status == status


def test_one_of_a_group_is_not_renamed_while_the_others_stay_dead(moved, refusal):
    guide = "- `src/pear.py` is the old way, before `v2`\n- `src/quince.py` is the way since `v2`"
    assert "needs rewording" in refusal(moved(guide, "src/fruit.py"), include="history")
