"""Names that only look dead, and dead ones that stand in comments, versions and branches."""

import pytest

CODE = {"src/pear.py": "", "lib/plum.py": "", "docs/pruning.md": "# Pruning\n"}
LATER = "2026-02-01T12:00:00Z"


@pytest.fixture
def after(make_repo, run):
    """What is found, and the titles of the handoffs, once a later commit has made these changes."""

    def report(files, changes=None):
        repo = make_repo(CODE | files)
        repo.commit(files=changes or {"src/fig.py": ""}, date=LATER)
        found = run("discover", repo, "--all", "--format", "json", "--include", "history").json
        titles = [loop["title"] for loop in found["handoffs"]]
        return [(one["target"], one["suggestion"]) for one in found["findings"]], titles

    return report


def test_a_path_in_a_project_given_by_its_address(drift_in):
    assert not drift_in({"AGENTS.md": "It is in the https://example.org/a/b project, in its `src/soil/clay.py`.\n"})
    assert drift_in({"AGENTS.md": "We use https://example.org/a/b, set up in `src/soil/clay.py`.\n"})


def test_a_folder_that_a_script_fills(after):
    guide = {"AGENTS.md": "See `src/`, `lib/` and `Crates/`.\n"}
    assert after(guide)[0] == [("Crates/", "")]
    assert not after(guide | {"pack.sh": 'cp a "$ROOT/Crates/"\n'})[0]


@pytest.mark.parametrize(("held", "count"), [(".gitignore", 0), ("rake.py", 1)])
def test_a_folder_that_git_only_kept_open(after, held, count):
    files = {"AGENTS.md": "See `src/`, `lib/` and `Crates/`.\n", f"Crates/{held}": "*.box\n"}
    assert len(after(files, {f"Crates/{held}": None})[0]) == count


def test_a_comment_does_not_write_the_doc_that_it_names(after):
    guide = {"AGENTS.md": "See `SEEDS.md`, `SOIL.md` and `THE_PLAN.md`.\n", "SEEDS.md": "", "SOIL.md": ""}
    assert after(guide | {"a.py": "# See THE_PLAN.md.\n"})[0] == [("THE_PLAN.md", "")]
    assert not after(guide | {"a.py": 'open("THE_PLAN.md", "w")\n'})[0]


def test_a_list_with_no_real_path_shows_patterns(after):
    text = "- Trees: `src/tree.py`\n- Tools: `lib/tool.py`\n- Pages: `docs/page.md`\n"
    assert not after({"AGENTS.md": text})[1]
    assert after({"AGENTS.md": text + "- Pears: `src/pear.py`\n"})[1]


@pytest.mark.parametrize(("opening", "handoffs"), [("- ", 0), ("- Read ", 1)])
def test_one_folder_of_a_listing_takes_no_slot(after, opening, handoffs):
    files = {"AGENTS.md": f"{opening}`docs/`, `shed/` and `lib/` for the code.\n", "shed/rake.py": "a = 1\n"}
    found, titles = after(files, {"shed/rake.py": None})
    assert (found, len(titles)) == ([("shed/", "")], handoffs)


@pytest.mark.parametrize(("home", "meant"), [("src/main/java", ""), ("core/test/java", "core/test/java")])
def test_tests_do_not_move_to_the_product(after, home, meant):
    files = {"AGENTS.md": "Tests are in `src/test/java`.\n", "src/test/java/Rake.java": "class Rake {}\n"}
    moved = {"src/test/java/Rake.java": None, f"{home}/Rake.java": "class Rake {}\n"}
    assert after(files, moved)[0] == [("src/test/java", meant)]


@pytest.mark.parametrize(("link", "handoffs"), [("See [it](../AGENTS.md).\n\n", 0), ("", 1)])
def test_a_broken_import_beside_a_sound_link(report_on, link, handoffs):
    files = {"AGENTS.md": "Water.\n", ".github/copilot-instructions.md": f"{link}Include @AGENTS.md always.\n"}
    assert len(report_on(files).handoffs) == handoffs


def test_versions_lose_their_marks_and_keep_their_series(make_repo, run):
    manifest = '{"dependencies": {"vitest": "^4.0.0", "vite": "^8.0.0", "vue-router": "^4.5.0"}}'
    repo = make_repo({"AGENTS.md": "- **Vitest**: 3.2\n- **Vite 7.x**\n- Vue Router 3\n", "package.json": manifest})
    assert "says Vitest 3.2, but" in run("discover", repo).out
    assert (
        "+- **Vitest**: 4.0\n+- **Vite 8.x**\n+- Vue Router 4\n" in run("explain", "1", repo, "--format", "patch").out
    )


def test_an_old_nightly(drift_in):
    pin = {"rust-toolchain.toml": '[toolchain]\nchannel = "nightly-2026-06-09"\n'}
    files = pin | {"AGENTS.md": "The toolchain is nightly-2025-07-11.\n"}
    assert drift_in(files) == [("stale-version", "nightly-2025-07-11", "nightly-2026-06-09")]
    assert not drift_in(files | {"miri.sh": "cargo +nightly-2025-07-11 miri test\n"})


def test_an_old_major_version_of_a_go_module(after):
    old, new = (f"module farm\n\nrequire (\n\texample.org/a/{one}.0.0\n)\n" for one in ("hoe v1", "hoe/v2 v2"))
    guide = {"AGENTS.md": "We dig with `example.org/a/hoe`.\n"}
    assert after(guide | {"go.mod": old}, {"go.mod": new})[0] == [("example.org/a/hoe", "example.org/a/hoe/v2")]
    assert not after(guide | {"go.mod": new})[0]


def test_a_path_in_a_comment_must_have_existed(after):
    guide = {"AGENTS.md": "```python\n# src/quince.py\nimport os\n```\n"}
    assert after(guide | {"src/quince.py": "a = 1\n"}, {"src/quince.py": None}) == ([("src/quince.py", "")], [])
    assert not after(guide)[0]


@pytest.mark.parametrize(("name", "count"), [("test_pears_4", 1), ("test_pears_ripen", 0), ("test_anything", 0)])
def test_a_test_that_its_file_lacks(drift_in, name, count):
    files = {"AGENTS.md": f"`pytest tests/test_a.py::{name}`\n", "tests/test_a.py": "def test_pears_ripen(): ...\n"}
    assert len(drift_in(files)) == count


def test_a_script_that_the_root_lacks(drift_in):
    files = {"packages/web/package.json": '{"scripts": {"storybook": "true", "build": "true"}}'}
    listed = "\n\n- `npm run build`\n- `npm run storybook`\n"
    assert drift_in(files | {"AGENTS.md": "## Run from the repo root" + listed})
    assert not drift_in(files | {"AGENTS.md": "## Run" + listed})


def test_a_skill_in_another_hosts_folder(drift_in):
    skill = {".agents/skills/graft/SKILL.md": "---\nname: graft\ndescription: Graft.\n---\n", ".gitignore": ".claude/"}
    files = skill | {"AGENTS.md": "Follow `.claude/skills/graft`.\n"}
    assert drift_in(files) == [("stale-path", ".claude/skills/graft", ".agents/skills/graft")]
    assert not drift_in(files | {"setup.sh": "ln -s ../.agents/skills .claude/skills\n"})


def test_a_name_with_its_words_out_of_order(after):
    code = {"src/pear.py": "ripe_pear_count = 1\n"}
    guide = {"AGENTS.md": "Set `pear_ripe_count`.\n\n```\nripe_pear_count = 2\n```\n"}
    assert after(guide | code)[0] == [("pear_ripe_count", "ripe_pear_count")]
    assert not after(guide)[0]


@pytest.mark.parametrize(("branches", "count"), [([], 1), (["master"], 0)])
def test_a_default_branch_that_was_renamed(make_repo, run, branches, count):
    repo = make_repo(CODE | {"AGENTS.md": "All PRs target `master`.\n"})
    for name in ("main", *branches):
        repo.git("update-ref", f"refs/remotes/origin/{name}", "HEAD")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    assert len(run("discover", repo, "--all", "--format", "json", "--include", "history").json["findings"]) == count
