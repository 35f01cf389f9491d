"""Files as people save them, and things that stand where a file should."""

import json
import os

import pytest
import yaml

from tests.bad_input.repos import SETTINGS, SOUND, STEPS, WITH_A_GAP, WORKFLOW
from tests.support import Repo

BINARY = b"\x00\x01\x02\xff" * 4
needs_posix = pytest.mark.skipif(os.name != "posix", reason="no FIFOs, and no such names")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_and_line_ends_change_nothing(discover, encoding):
    clean = discover(WITH_A_GAP)
    saved = discover({path: text.replace("\n", "\r\n").encode(encoding) for path, text in WITH_A_GAP.items()})
    assert clean["handoffs"]
    assert [saved[key] for key in ("duties", "findings", "skipped")] == [clean["duties"], clean["findings"], []]


def test_no_break_spaces_in_a_guide_are_spaces(discover):
    pasted = discover({"CLAUDE.md": SOUND["CLAUDE.md"].replace(" ", "\xa0")})
    assert [(duty["commands"], duty["enforcement"]) for duty in pasted["duties"]] == [(["make lint"], "enforced")]


@needs_posix
@pytest.mark.parametrize("path", SOUND)
def test_a_pipe_in_place_of_a_tracked_file_is_skipped(run, make_repo, path):
    repo = make_repo(SOUND, commit=False)
    repo.git("add", "-A")
    repo.write({path: None})
    os.mkfifo(repo.path / path)
    report = run("discover", repo, "--all", "--format", "json").json
    assert (report["skipped"], report["findings"]) == ([{"path": path, "reason": "not a regular file"}], [])


@pytest.mark.parametrize(
    ("unread", "files"),
    [
        ("tools/other.sh", {WORKFLOW: STEPS + "      - run: sh tools/other.sh\n"}),
        ("ci/Makefile", {WORKFLOW: STEPS + "      - run: make -C ci docs\n"}),
        (SETTINGS, {"CLAUDE.md": "Never edit `vendor/` by hand.\n", "vendor/a.c": ""}),
        (WORKFLOW, {"CLAUDE.md": "Run `make lint` every week.\n"}),
        ("setup.mjs", WITH_A_GAP | {".husky/pre-commit": "make lint\n"}),
    ],
)
def test_an_unread_file_that_may_close_a_gap_leaves_it_unresolved(discover, unread, files):
    read = discover({unread: "docs:\n\techo\n" if "Makefile" in unread else "", **SOUND, **files})
    assert [duty["enforcement"] for duty in read["duties"]] == ["unenforced"]
    report = discover(files | {unread: BINARY})
    assert ([duty["enforcement"] for duty in report["duties"]], report["findings"]) == (["unresolved"], [])


def test_symlinks_in_a_ring_or_out_of_the_root_are_not_followed(run, make_repo, tmp_path):
    (tmp_path / "outside.md").write_text("Always run `make secret` before committing.\n")
    links = {"AGENTS.md": tmp_path / "outside.md", "a": "b", "b": "a", ".claude/rules": "..", "docs/up": ".."}
    repo = make_repo(SOUND, symlinks=links, commit=False)
    for command in (["discover", "--all"], ["graph"], ["inventory"]):
        result = run(*command, repo, "--format", "json")
        assert "CLAUDE.md" in json.dumps(result.json) and "secret" not in result.out


@needs_posix
@pytest.mark.parametrize(
    "command",
    [
        "discover --all",
        *(f"discover --all --format {name}" for name in ("markdown", "yaml", "html")),
        *(f"graph --format {name}" for name in ("text", "mermaid", "dot", "graphml")),
        *(f"check --format {name}" for name in ("text", "github", "markdown", "sarif")),
        *(f"explain 1 --format {name}" for name in ("text", "markdown")),
        "inventory",
        "init",
    ],
)
def test_odd_names_and_words_stay_text(run, make_repo, command):
    odd = "[bold]\x1b[2J\udcff\n"
    files = {
        f".claude/rules/{odd}.md": "Always run `make lint` before committing. See [it](../../docs/\x1b[31m.md).\n",
        f".github/workflows/{odd}.yml": STEPS + '      - run: "make lint \\e[2J || true"\n',
        ".mcp.json": '{"mcpServers": {"\\ud800\\u001b[2J": {"command": "./\\ud800"}}}',
    }
    result = run(*command.split(), make_repo(WITH_A_GAP | files, commit=False))
    assert result.status in (0, 1) and result.out
    assert "\x1b" not in result.out + result.err


def _replaced(value, wrong):
    """Every copy of `value` that has `wrong` in one place."""
    yield wrong
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        for inner in _replaced(value[key], wrong):
            changed = value.copy()
            changed[key] = inner
            yield changed


@pytest.mark.parametrize("path", [WORKFLOW, SETTINGS, "package.json"])
@pytest.mark.parametrize("wrong", [[[None]], {"": 7}, "\ud800\0"], ids=["list", "mapping", "text"])
def test_a_value_of_the_wrong_type_loses_no_other_answer(run, make_repo, path, wrong):
    repo = make_repo(SOUND, commit=False)
    for content in _replaced(yaml.load(SOUND[path], yaml.BaseLoader), wrong):
        repo.write({path: json.dumps(content)})
        assert len(run("discover", repo, "--all", "--format", "json").json["duties"]) == 1


def test_an_unreadable_folder_is_skipped(run, tmp_path, monkeypatch):
    def refuse_docs(path, scandir=os.scandir):
        if os.path.basename(path) == "docs":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    Repo(tmp_path).write(SOUND)
    monkeypatch.setattr(os, "scandir", refuse_docs)  # a mode would not stop root
    report = run("discover", tmp_path, "--all", "--format", "json").json
    assert report["skipped"] == [{"path": "docs", "reason": "cannot be read: Permission denied"}]
    assert report["findings"] == []


def test_a_corrupt_index_is_named(run, make_repo):
    repo = make_repo(SOUND)
    repo.write({".git/index": BINARY * 9})
    result = run("discover", repo)
    assert (result.status, result.out) == (2, "") and "index" in result.err


def test_a_corrupt_object_is_skipped(run, make_repo):
    repo = make_repo(SOUND)
    name = repo.git("rev-parse", f"HEAD:{WORKFLOW}")
    stored = repo.path / ".git" / "objects" / name[:2] / name[2:]
    stored.chmod(0o644)
    stored.write_bytes(stored.read_bytes()[:-20])
    report = run("discover", repo, "--rev", "HEAD", "--all", "--format", "json").json
    assert ([file["path"] for file in report["skipped"]], report["findings"]) == ([WORKFLOW], [])


def test_a_missing_git_is_named(run, make_repo, monkeypatch):
    repo = make_repo(SOUND, commit=False)
    monkeypatch.setenv("PATH", "")
    result = run("discover", repo)
    assert result.status == 2 and "Install Git" in result.err
