"""`--include history` supports a loop, and never changes its class."""

import pytest

import loopdiscovery

COUPLED = "When you change `schema/trees.json`, also update `docs/trees.md`.\n"


@pytest.fixture
def discover(run):
    return lambda repo, *more: run("discover", repo, "--all", "--format", "json", "--include", "history", *more).json


def test_a_rename_is_followed_to_the_name_of_today(make_repo, discover):
    repo = make_repo({"AGENTS.md": "See `src/pear.py`.", "src/pear.py": "pear = 1\n", "src/apple.py": ""})
    renamed = repo.commit(
        "Ask Quince", {"src/pear.py": None, "src/pyrus.py": "pear = 1\n"}, date="2026-02-01T12:00:00Z"
    )
    repo.commit("Again", {"src/pyrus.py": None, "lib/perry.py": "pear = 1\n"}, date="2026-03-01T12:00:00Z")
    report = discover(repo)
    (loop,) = report["handoffs"]
    assert loop["since"] == f"{renamed[:7]} (2026-02-01) renamed src/pear.py to lib/perry.py"
    assert (loop["recurrence"], report["findings"][0]["suggestion"]) == ("entropy-only", "lib/perry.py")
    assert [(one["role"], one["commit"]) for one in loop["evidence"] if "commit" in one] == [("supporting", renamed)]
    assert not any(private in str(report) for private in ("Quince", "test@example"))


def test_a_deletion_is_proof_only_inside_the_window(make_repo, discover, run):
    repo = make_repo({"AGENTS.md": "See `pests/aphid.py`.", "pests/aphid.py": "aphid = 1\n"})
    deleted = repo.commit(files={"pests/aphid.py": None}, date="2026-02-01T12:00:00Z")
    repo.commit(date="2026-04-01T12:00:00Z")
    assert discover(repo)["handoffs"][0]["since"] == f"{deleted[:7]} (2026-02-01) deleted pests/aphid.py"
    assert discover(repo, "--since", "2026-03-01")["findings"] == []
    assert run("discover", repo, "--all", "--format", "json").json["findings"] == []


def test_a_rule_that_moved_to_another_guide_keeps_its_date(make_repo, discover):
    repo = make_repo({"schema/trees.json": "0", "docs/trees.md": "0"})
    added = repo.commit(files={"CLAUDE.md": COUPLED})
    repo.commit(files={"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": COUPLED}, date="2026-02-01T12:00:00Z")
    assert discover(repo)["loops"][0]["since"].startswith(f"{added[:7]} (2026-01-05) added this rule")


def test_a_coupled_duty_is_counted_from_its_own_commit(make_repo, discover, run):
    repo = make_repo({"schema/trees.json": "0", "docs/trees.md": "0"})
    repo.commit(files={"schema/trees.json": "before the rule"})
    added = repo.commit(files={"AGENTS.md": COUPLED})
    for number in range(1, 6):
        repo.commit(files={"schema/trees.json": str(number), "docs/trees.md": str(min(number, 3))})
    (loop,) = discover(repo)["loops"]
    (without,) = run("discover", repo, "--all", "--format", "json").json["loops"]
    assert loop["since"].startswith(f"{added[:7]} (2026-01-05) added this rule; kept in 3 of 5 commits")
    assert (loop["recurrence"], loop["episodeCount"]) == ("declared", None)
    assert loop["priorityScore"] > without["priorityScore"]


def test_a_shallow_clone_cannot_tell(make_repo, discover, tmp_path):
    repo = make_repo({"AGENTS.md": "Always run `ruff check .` before you commit."})
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    assert discover(tmp_path / "shallow")["loops"][0]["since"] == "the clone is shallow, so history cannot tell"


def test_a_repository_with_no_commit_has_no_history(make_repo, discover):
    (loop,) = discover(make_repo({"AGENTS.md": "See [it](gone.md)."}, commit=False))["loops"]
    assert loop["since"] == ""


def test_one_reorganisation_is_mended_in_every_mention(make_repo, run):
    guide = (
        "See `pests/aphid.py` and [aphid.py](pests/aphid.py).\n\nAll is in `pests/`.\n\nSearch `leaf_moth.py` first.\n"
    )
    files = {"pests/aphid.py": "aphid = 1\nlegs = 6\n", "pests/leaf_moth.py": "moth = 1\n"}
    repo = make_repo({"AGENTS.md": guide, **files})
    moved = {"bugs/greenfly.py": "aphid = 1\nlegs = 6\nwings = 4\n", "bugs/miner.py": "moth = 1\n"}
    repo.commit(files=dict.fromkeys(files) | moved)
    checked = run("check", repo, "--base", "HEAD~1", "--format", "json").json["findings"]
    assert {one["suggestion"] for one in checked} == {"bugs/greenfly.py", "bugs/", "bugs/miner.py"}
    repo.git("apply", stdin=loopdiscovery.explain(1, repo, include="history").draft.patch)
    assert (repo.path / "AGENTS.md").read_text() == (
        "See `bugs/greenfly.py` and [greenfly.py](bugs/greenfly.py).\n\nAll is in `bugs/`.\n\n"
        "Search `bugs/miner.py` first.\n"
    )


def test_an_entry_is_deleted_only_when_history_shows_that_nothing_took_its_place(make_repo):
    guide = "- `src/pear.py`: pears\n- `src/plum.py`: plums\n"
    repo = make_repo({"AGENTS.md": guide, "src/pear.py": "", "src/plum.py": "plum = 1\n"})
    repo.commit(files={"src/plum.py": None})
    without = loopdiscovery.explain(1, repo)
    assert (without.draft.patch, "--include history" in without.loop.action) == (None, True)
    assert "\n-- `src/plum.py`: plums\n" in loopdiscovery.explain(1, repo, include="history").draft.patch
    repo.commit(files={"lib/fruit/plum.rs": ""})
    assert loopdiscovery.explain(1, repo, include="history").draft.patch is None


def test_a_clone_without_old_trees_says_so(make_repo, run, tmp_path):
    repo = make_repo({"AGENTS.md": "Be kind.\n"})
    repo.commit(files={"AGENTS.md": "Be brief.\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    repo.git("clone", "-q", "--filter=tree:0", repo.path.as_uri(), str(tmp_path / "partial"))
    assert "history was not read" in run("discover", tmp_path / "partial", "--include", "history").err


def test_history_shows_that_a_lone_symbol_was_ours(make_repo, discover):
    text = "Toggle it with `frost_watch_on`.\n\nWrap it in `useDeferredValue`.\n"
    repo = make_repo({"AGENTS.md": text, "src/a.js": "const frost_watch_on = useDeferredValue(1)\n"})
    repo.commit(files={"src/a.js": "\n"})
    assert [(one["rule"], one["target"]) for one in discover(repo)["findings"]] == [("stale-symbol", "frost_watch_on")]


def test_an_old_namesake_is_no_guess_and_a_rust_module_is_its_mod_file(make_repo, discover):
    files = {"src/kit/rake.txt": "rake it\n", "src/old/kit/hoe.txt": "hoe it\n", "src/pear.rs": "fn pear() {}\n"}
    repo = make_repo(files | {"AGENTS.md": "See `src/kit/` and `src/pear.rs`."})
    repo.commit(files={"src/kit/rake.txt": None})
    repo.commit(files={"src/pear.rs": None, "src/pear/mod.rs": "mod ripe;\n", "src/pear/ripe.rs": "fn pear() {}\n"})
    found = {one["target"]: one["suggestion"] for one in discover(repo)["findings"]}
    assert found == {"src/kit/": "", "src/pear.rs": "src/pear/mod.rs"}


def test_a_folder_that_was_never_committed_and_that_the_code_fills(make_repo, discover):
    code = 'save("src/crates/")\nload("src/pestsheets")\n'
    repo = make_repo({"AGENTS.md": "See `src/crates/`, `src/pests/` and `src/a.py`.", "src/a.py": code})
    assert [one["target"] for one in discover(repo)["findings"]] == ["src/pests/"]


def test_a_folder_whose_files_come_and_go_is_only_empty(make_repo, discover):
    specs = [f"docs/queue/{number}.md" for number in range(5)]
    for batches, handoffs in (([[one] for one in specs], 0), ([specs], 1)):
        files = {"AGENTS.md": "Read `docs/queue/` first.", "docs/a.md": ""} | dict.fromkeys(specs, "to do\n")
        repo = make_repo(files)
        for batch in batches:
            repo.commit(files=dict.fromkeys(batch))
        assert len(discover(repo)["handoffs"]) == handoffs


def test_a_rule_that_was_laid_out_anew_keeps_its_date_and_a_reworded_one_is_not_called_added(make_repo, discover):
    repo = make_repo({"schema/trees.json": "0", "docs/trees.md": "0"})
    added = repo.commit(files={"AGENTS.md": COUPLED})
    repo.commit(files={"AGENTS.md": COUPLED.replace(" `", "  `")}, date="2026-02-01T12:00:00Z")
    assert discover(repo)["loops"][0]["since"].startswith(f"{added[:7]} (2026-01-05) added this rule")
    repo.commit(files={"AGENTS.md": COUPLED.rstrip(".\n") + " too.\n"}, date="2026-03-01T12:00:00Z")
    assert "(2026-03-01) gave this rule its present wording" in discover(repo)["loops"][0]["since"]
