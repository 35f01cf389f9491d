"""However a repository is stored, it gives the same answer."""

import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.repo.path_index import PathIndex
from loopdiscovery.repo.paths import is_within
from tests.support import Repo

PATHS = st.lists(st.sampled_from(["a", "ab", "b"]), max_size=3).map("/".join)
RULE = "# Orchard\n\nAlways run `mypy orchard` before you commit.\n"


def rules(run, *args):
    return [asset["path"] for asset in run("inventory", *args, "--format", "json").json["assets"]]


def answer(run, *args):
    report = run("discover", *args, "--all", "--format", "json").json
    return report["loops"], report["duties"], report["findings"], report["skipped"]


def test_the_working_tree_is_what_git_tracks_or_would(run, make_repo):
    repo = make_repo({"AGENTS.md": RULE, "old/AGENTS.md": RULE, ".gitignore": "build/\n"})
    repo.write({"new/AGENTS.md": RULE, "build/AGENTS.md": RULE, "old/AGENTS.md": None})
    assert rules(run, repo) == ["AGENTS.md", "new/AGENTS.md"]
    assert rules(run, repo, "--rev", "HEAD") == ["AGENTS.md", "old/AGENTS.md"]


@pytest.mark.parametrize(
    "copy",
    [
        ("clone", "--bare", "."),
        ("clone", "--depth=1", "--no-local", "."),
        ("clone", "--sparse", "."),
        ("-c", "index.version=4", "clone", "."),
        ("-c", "core.autocrlf=true", "clone", "."),
        ("worktree", "add", "--detach"),
    ],
    ids=["bare", "shallow", "sparse", "index-v4", "crlf", "linked-worktree"],
)
def test_every_kind_of_clone_agrees(run, make_repo, tmp_path, copy):
    repo = make_repo(fixture="orchard")
    repo.git(*copy, str(tmp_path / "copy"))
    assert answer(run, repo)[0]
    assert answer(run, tmp_path / "copy") == answer(run, repo)


def test_sha256_and_no_commits_yet(run, make_repo):
    repo = make_repo({"AGENTS.md": RULE}, commit=False)
    assert rules(run, repo) == ["AGENTS.md"]
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "-q", "--object-format=sha256")
    assert len(repo.commit()) == 64
    assert rules(run, repo, "--rev", "HEAD") == ["AGENTS.md"]


def test_a_partial_clone_names_what_it_lacks_and_fetches_nothing(run, make_repo, tmp_path):
    repo = make_repo({"AGENTS.md": RULE, "big/AGENTS.md": RULE + "x" * 5000})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--bare", "--no-local", "--filter=blob:limit=1k", ".", str(tmp_path / "copy"))
    packs = sorted(os.listdir(tmp_path / "copy/objects/pack"))
    _, duties, _, skipped = answer(run, tmp_path / "copy")
    assert skipped == [{"path": "big/AGENTS.md", "reason": "its content is not in this clone"}]
    assert [duty["path"] for duty in duties] == ["AGENTS.md"]
    assert sorted(os.listdir(tmp_path / "copy/objects/pack")) == packs


def test_a_plain_folder_is_read_with_a_notice(run, tmp_path):
    Repo(tmp_path).write({"AGENTS.md": RULE, "out/AGENTS.md": RULE, ".gitignore": "out\n"})
    assert rules(run, tmp_path) == ["AGENTS.md"]
    assert "plain folder" in run("discover", tmp_path).err


def test_a_subfolder_narrows_the_results(run, make_repo):
    ci = {".github/workflows/ci.yml": "on: pull_request\njobs:\n  ci:\n    steps:\n      - run: pytest\n"}
    repo = make_repo({"AGENTS.md": RULE, "wéb/AGENTS.md": "Always run `eslint .` before you commit.\n"} | ci)
    assert rules(run, repo.path / "wéb") == ["wéb/AGENTS.md"]
    assert [loop["commands"] for loop in answer(run, repo.path / "wéb")[0]] == [["eslint ."]]
    repo.write({"docs/plan.md": "# Plan\n"})
    assert "no rule or fault is about docs/ itself" in run("discover", repo.path / "docs").words


def test_a_submodule_is_not_entered(run, make_repo):
    library, repo = make_repo({"AGENTS.md": RULE}), make_repo({"AGENTS.md": "See [its notes](lib/NOTES.md).\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "lib")
    assert rules(run, repo) == ["AGENTS.md"]
    assert answer(run, repo)[2] == []


def test_symlinks_are_followed_only_inside_the_root(run, make_repo, tmp_path):
    (tmp_path / "secret.md").write_text(RULE)
    links = {"AGENTS.md": str(tmp_path / "secret.md"), "CLAUDE.md": "../../secret.md", "a": "b", "b": "a", "c": "."}
    repo = make_repo({"GEMINI.md": "Be brief.\n"}, symlinks=links)
    (repo.path / "GEMINI.md").unlink()
    (repo.path / "GEMINI.md").symlink_to(tmp_path / "secret.md")
    assert answer(run, repo)[1] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(run, make_repo, encoding):
    text = RULE.replace("Orchard", "Verger d'été")
    saved = make_repo({"AGENTS.md": text.replace("\n", "\r\n").encode(encoding)}, commit=False)
    assert answer(run, saved) == answer(run, make_repo({"AGENTS.md": text}, commit=False))


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("docs/AGENTS.md", b"\0\1\2", "a binary file"),
        ("docs/AGENTS.md", "# Verger\nd'été".encode("cp1252"), "not saved as UTF-8: line 2 has the byte 0xe9"),
        ("docs/AGENTS.md", RULE.encode("utf-16-le"), "not saved as UTF-8"),
        ("docs/AGENTS.md", b"x" * (4 * 2**20 + 1), "larger than 4 MiB"),
        (".github/workflows/ci.yml", "on: [push\njobs:", "not valid YAML"),
        (".claude/settings.json", '{"hooks": ', "not valid JSON"),
    ],
    ids=["binary", "cp1252", "unmarked", "huge", "yaml", "json"],
)
def test_a_bad_file_is_named_and_the_rest_still_comes(run, make_repo, path, content, reason):
    _, duties, _, skipped = answer(run, make_repo({"AGENTS.md": RULE, path: content}, commit=False))
    assert [(file["path"], reason in file["reason"]) for file in skipped] == [(path, True)]
    assert len(duties) == 1


def test_a_fifo_is_not_opened(run, make_repo):
    repo = make_repo({"AGENTS.md": RULE})
    (repo.path / "AGENTS.md").unlink()
    os.mkfifo(repo.path / "AGENTS.md")
    assert answer(run, repo)[3] == [{"path": "AGENTS.md", "reason": "not a regular file"}]


def test_bad_input_exits_2_with_the_cause_and_the_remedy(run, make_repo, monkeypatch):
    repo = make_repo({"AGENTS.md": RULE})
    for args, cause, remedy in [
        (("discover", repo.path / "nowhere"), "nowhere does not exist", "Give the folder"),
        (("discover", repo.path / "AGENTS.md"), "is a file", "Give the folder"),
        (("discover", repo, "--rev", "v9"), "has no commit 'v9'", "fetch"),
        (("discover", repo, "--include", "histroy"), "cannot include `histroy`", "history"),
        (("discover", repo, "--since", "soon"), "`soon` is not a date", "30d"),
        (("explain", "9", repo), "no handoff 9", "--all"),
        (("discovr",), "not a command", "Did you mean `discover`"),
    ]:
        result = run(*args)
        assert (result.status, result.out, cause in result.err, remedy in result.err) == (2, "", True, True), args
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    refused = run("discover", repo)
    assert refused.status == 2
    assert "git config --global --add safe.directory" in refused.err


@given(st.lists(st.lists(PATHS, max_size=3), max_size=8), st.lists(PATHS, max_size=3))
def test_the_path_index_finds_what_comparing_every_pair_would(covered, asked):
    def is_near(paths):
        return any(is_within(ours, theirs) or is_within(theirs, ours) for ours in asked for theirs in paths)

    assert PathIndex(enumerate(covered)).near(asked) == [item for item, paths in enumerate(covered) if is_near(paths)]


@pytest.mark.parametrize("name", ["agents.md", "Claude.md"])
def test_a_guide_in_other_letter_case_is_read_and_not_called_wired(run, make_repo, name):
    repo = make_repo({name: RULE}, commit=False)
    assert [(duty["path"], duty["enforcement"]) for duty in answer(run, repo)[1]] == [(name, "unenforced")]
    (asset,) = run("inventory", repo, "--format", "json").json["assets"]
    assert (asset["configured"], "ignore case" in asset["reason"]) == ("present", True)
    assert [loop["coverage"]["configured"] for loop in answer(run, repo)[0]] == ["present"]


def test_a_bare_repository_is_named_after_its_project(run, make_repo, tmp_path):
    repo, bare = make_repo({"package.json": '{"name": "@orchard/root"}'}), tmp_path / "mirrors/repo"
    repo.git("clone", "--bare", ".", str(bare))

    def name(folder):
        return run("inventory", folder, "--format", "json").json["repository"]["name"]

    repo.git("-C", str(bare), "config", "remote.origin.url", "https://a:b@example.invalid/team/pears.git/?c=d")
    assert name(bare) == "pears"
    repo.git("-C", str(bare), "remote", "remove", "origin")
    assert name(bare) == "orchard"
    bare = bare.parent.rename(tmp_path / "team+figs") / "repo"
    assert name(bare) == "figs"
    assert name(bare.rename(tmp_path / "plums.git")) == "plums"
