"""Names, files and hosts that only resemble those that a finding is about."""

import pytest

LINTER = "linters:\n  settings:\n    forbidigo:\n      forbid:\n        - pattern: '^os\\.(Open|ReadFile)$'\n"
HUSKY = {
    "package.json": '{"devDependencies": {"husky": "^9.0.0"}, "packageManager": "yarn@3.8.5"}',
    ".yarnrc.yml": "plugins:\n  - path: dedupe.cjs\n",
    ".husky/pre-push": "npx eslint .\n",
}


@pytest.mark.parametrize(("name", "count"), [("os.ReadFile", 1), ("box.FS.ReadFile", 0), ("ReadFile", 0)])
def test_a_ban_is_matched_against_the_whole_name(drift_in, name, count):
    found = drift_in({".golangci.yml": LINTER, "AGENTS.md": f"Prefer `{name}`.\n"})
    assert [rule for rule, *_ in found].count("contradiction") == count


@pytest.mark.parametrize(("beside", "count"), [("notes.md", 0), ("load.py", 1)])
def test_a_guide_among_a_packages_data_is_for_its_users(drift_in, beside, count):
    home = "src/trees/_resources"
    files = {"src/trees/__init__.py": "", f"{home}/AGENTS.md": "See [more](more.md).\n", f"{home}/{beside}": ""}
    assert len(drift_in(files)) == count


@pytest.mark.parametrize(("own", "count"), [(".devin/wiki.json", 0), (".devin/rules/style.md", 1)])
def test_a_smaller_host_needs_a_file_of_its_own(drift_in, own, count):
    found = drift_in({"AGENTS.md": "Water the trees.\n" * 1000, own: "{}\n"})
    assert [target for _, target, _ in found].count("Windsurf") == count


@pytest.mark.parametrize(("words", "count"), [("not the default", 0), ("and in", 1)])
def test_a_place_that_is_not_used_may_be_missing(drift_in, words, count):
    assert len(drift_in({"AGENTS.md": f"Code is in `src/trees/`, {words} `src/trees/plum.py`.\n"})) == count


def test_the_pattern_of_an_import_is_no_path(drift_in):
    assert not drift_in({"AGENTS.md": 'The rule matches `"../views/…"`.\n'})


@pytest.mark.parametrize(("readme", "count"), [("If you set up Husky, it lints too.", 0), ("Husky lints.", 1)])
def test_a_hook_that_is_left_to_each_person_is_no_fault(drift_in, readme, count):
    assert len(drift_in(HUSKY | {"README.md": readme})) == count


def test_a_plugin_does_not_make_yarn_run_prepare(run, make_repo):
    assert '"postinstall": "husky"' in run("discover", make_repo(HUSKY)).out


@pytest.mark.parametrize(("name", "expected"), [("tools", ["lib/shed/tools/"]), ("seeds", [])])
def test_a_shortened_folder_is_followed_when_its_top_is_gone(run, make_repo, name, expected):
    code = "def dig():\n    return 'a hole'\n"
    built = make_repo({"AGENTS.md": f"See `src/{name}/`.\n", "src/shed/tools/spade.py": code, "tests/tools/a.py": ""})
    built.commit("Move", {"src/shed/tools/spade.py": None, "lib/shed/tools/spade.py": code})
    findings = run("discover", built, "--include", "history", "--all", "--format", "json").json["findings"]
    assert [one["suggestion"] for one in findings] == expected


@pytest.mark.parametrize(("whose", "count"), [("the Garden SDK's", 0), ("the library's", 1)])
def test_a_type_of_a_named_library_is_not_ours(drift_in, whose, count):
    assert len(drift_in({"AGENTS.md": f"`src/trees/pear.py` reads {whose} `BranchHandlerExtra`.\n"})) == count
