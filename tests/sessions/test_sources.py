import hashlib
import json
import sys

import pytest
import zstandard

from tests.support import Repo
from tests.transcripts import BUILDERS, CWD, Edit, claude_code, codex, gemini, opencode, write_sessions

BRANCH = "entire/checkpoints/v1"
HOMES = {
    "claude-code": ("CLAUDE_CONFIG_DIR", ".claude", "projects/slug/{}.jsonl"),
    "codex": ("CODEX_HOME", ".codex", "sessions/2026/03/01/rollout-{}.jsonl"),
    "copilot": ("COPILOT_HOME", ".copilot", "session-state/{}/events.jsonl"),
    "pi": ("PI_CODING_AGENT_DIR", ".pi/agent", "sessions/slug/{}.jsonl"),
}


# Only the names of tasks that the repository has are printed.
TASKS = "a b c foreign hashed marked named old one ours own removed spare theirs two vendored"
MAKEFILE = {"Makefile": "".join(f"{task}:\n\tpytest\n" for task in TASKS.split())}


@pytest.fixture
def episodes(run, folder):
    Repo(folder).write(MAKEFILE)
    return lambda *args: run("episodes", *args, "--format", "json").json


def commands(report):
    return sorted(use["command"] for episode in report["episodes"] for use in episode["commands"])


def checkpoint(place, session, text, **metadata):
    return {f"{place}/0/full.jsonl": text, f"{place}/0/metadata.json": json.dumps({"session_id": session, **metadata})}


def with_checkpoints(make_repo, files, ref=f"refs/heads/{BRANCH}"):
    repo = make_repo(files | MAKEFILE)
    repo.git("update-ref", ref, "HEAD")
    return repo


@pytest.mark.parametrize("is_moved", [False, True])
@pytest.mark.parametrize("host", HOMES)
def test_a_hosts_folder_gives_only_this_repositorys_sessions(episodes, folder, home, monkeypatch, host, is_moved):
    variable, default, name = HOMES[host]
    if is_moved:
        monkeypatch.setenv(variable, str(home / "moved"))
    Repo(home / ("moved" if is_moved else default)).write(
        {
            name.format("a"): BUILDERS[host]("a", ["make ours"], cwd=folder / "src"),
            name.format("b"): BUILDERS[host]("b", ["make theirs"], cwd=f"{folder}-old"),
            name.format("c"): '{"some": "log"}\n',
        }
    )
    report = episodes(folder)
    assert (commands(report), report["skipped"]) == (["make ours"], [])


def test_worktrees_belong_and_nested_repositories_do_not(episodes, make_repo, home, tmp_path):
    repo = make_repo(MAKEFILE)
    repo.git("worktree", "add", "-q", str(tmp_path / "spare"))
    repo.git("init", "-q", "vendor/lib")
    repo.git("remote", "add", "origin", "git@example.invalid:ada/orchard.git")
    write_sessions(
        home / ".codex/sessions",
        codex("a", ["make spare"], cwd=tmp_path / "spare"),
        codex("b", ["make vendored"], cwd=repo.path / "vendor/lib"),
        codex("c", ["make removed"], cwd=tmp_path / "gone", remote="https://example.invalid/ada/orchard"),
        codex("d", ["make foreign"], cwd=tmp_path / "gone", remote="https://example.invalid/ada/other"),
    )
    assert commands(episodes(repo)) == ["make removed", "make spare"]


def test_archived_and_compressed_rollouts(episodes, folder, home):
    text = codex("a", ["make old"], cwd=folder)
    Repo(home / ".codex").write({"archived_sessions/a.jsonl.zst": zstandard.compress(text.encode())})
    assert commands(episodes(folder)) == ["make old"]


def test_gemini_projects_by_marker_and_by_hash(episodes, folder, home):
    Repo(home / ".gemini/tmp").write(
        {
            "orchard/.project_root": f"{folder}\n",
            "orchard/chats/session-a.json": gemini("a", ["make marked"]),
            f"{hashlib.sha256(bytes(folder)).hexdigest()}/chats/session-b.json": gemini("b", ["make hashed"]),
            "other/chats/session-c.json": gemini("c", ["make theirs"]),
        }
    )
    assert commands(episodes(folder)) == ["make hashed", "make marked"]


def test_opencode_files(episodes, folder, home):
    export = json.loads(opencode("a", ["make ours"], cwd=folder))
    files = {"session/p/a.json": export["info"]}
    for message in export["messages"]:
        key = message["info"]["id"]
        files |= {f"message/a/{key}.json": message["info"], f"part/{key}/1.json": message["parts"][0]}
    Repo(home / ".local/share/opencode/storage").write({path: json.dumps(v, indent=1) for path, v in files.items()})
    assert commands(episodes(folder)) == ["make ours"]


@pytest.mark.parametrize(
    "ref", [f"refs/heads/{BRANCH}", f"refs/remotes/origin/{BRANCH}", "refs/entire/checkpoints/a/b"]
)
def test_checkpoints_give_the_largest_readable_copy(episodes, make_repo, ref):
    first, *rest = codex("a", ["make one", "make two"]).splitlines()
    files = checkpoint("aa/1", "a", codex("a", ["make one"])) | checkpoint("aa/2", "a", first)
    files |= {"aa/2/0/full.jsonl.001": "\n".join(rest), "aa/2/0/transcript.jsonl": "{}"}
    report = episodes(with_checkpoints(make_repo, files | checkpoint("aa/3", "a", "x" * 9999), ref))
    assert (commands(report), report["sessions"]["count"], report["skipped"]) == (["make one", "make two"], 1, [])


def test_a_missing_blob_is_listed_and_the_rest_is_read(episodes, make_repo):
    files = checkpoint("aa/1", "a", codex("a", ["make one"])) | checkpoint("bb/1", "b", codex("b", ["make two"]))
    repo = with_checkpoints(make_repo, files)
    blob = repo.git("rev-parse", "HEAD:aa/1/0/full.jsonl")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    report = episodes(repo, "--sessions-ref", BRANCH)
    assert (commands(report), report["skipped"][0]["reason"]) == (["make two"], "not in this clone")


@pytest.mark.parametrize(("default", "expected"), [("main", [2]), ("next", [1, 1])])
def test_a_checkpoints_branch_is_a_topic_unless_it_is_the_default(episodes, make_repo, default, expected):
    files = {}
    for name in "ab":
        files |= checkpoint(f"aa/{name}", name, opencode(name, ["make"]), branch="next")
    repo = with_checkpoints(make_repo, files, f"refs/remotes/origin/{default}")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/origin/{default}")
    assert [episode["sessions"] for episode in episodes(repo, "--sessions-ref", "HEAD")["episodes"]] == expected


def test_host_and_since_narrow(episodes, folder, tmp_path):
    texts = claude_code("a", ["make a"]), codex("b", ["make b"]), codex("c", ["make c"], day=9)
    source = "--sessions-from", write_sessions(tmp_path / "s", *texts)
    assert commands(episodes(folder, *source, "--host", "codex")) == ["make b", "make c"]
    report = episodes(folder, *source, "--since", "2026-03-05")
    assert report["sessions"] == {"count": 1, "from": "2026-03-10T09:00:00Z", "to": "2026-03-10T09:00:12Z"}
    assert "3 from before --since" in episodes(folder, *source, "--since", "2027-01-01")["notices"][0]


def test_a_named_source_opens_no_hosts_folder(episodes, folder, home, tmp_path):
    write_sessions(home / ".codex/sessions", codex("a", ["make own"], cwd=folder))
    source = write_sessions(tmp_path / "s", codex("b", ["make named"]))
    assert commands(episodes(folder, "--sessions-from", source, "--sessions-from", source / "t0.jsonl")) == [
        "make named"
    ]


def test_finding_nothing_says_where_and_why(run, folder, home):
    write_sessions(home / ".claude/projects/slug", claude_code("a", ["make"]))
    result = run("episodes", folder)
    assert result.status == 0
    assert all(words in result.err for words in ("~/.claude/projects", "1 of other repositories", "~/.codex/sessions"))
    assert str(home) not in result.out + result.err


def test_a_file_that_is_no_transcript_is_skipped_without_its_id(episodes, folder, tmp_path):
    Repo(tmp_path / "s").write({"0a5b1fd3-cd69-467a-a7c7-6ca116a4ada7.jsonl": "words", "empty.jsonl": ""})
    assert episodes(folder, "--sessions-from", tmp_path / "s")["skipped"] == [
        {"path": "--sessions-from: *.jsonl", "reason": "not a transcript of a known host"}
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sessions-from", "nowhere"], "nowhere: no such file"),
        (["--sessions-ref", "nothing"], "nothing: no such branch"),
        (["--host", "claude"], "Choose from claude-code, codex"),
    ],
)
def test_a_wrong_source_is_an_error(run, make_repo, options, message):
    result = run("episodes", make_repo(commit=False), *options)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_progress_shows_only_on_a_terminal(run, folder, tmp_path, monkeypatch):
    command = "episodes", folder, "--sessions-from", write_sessions(tmp_path / "s", codex("a", ["make"]), "")
    assert run(*command).err == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = run(*command).err
    assert "Reading transcripts 1/2" in shown
    assert shown.endswith(" \r")


@pytest.mark.parametrize("do_workers_die", [False, True])
def test_more_processes_give_the_same_answer(episodes, make_repo, monkeypatch, do_workers_die):
    files = {f"{host}.jsonl": build(host, ["make one", "make two"]) for host, build in BUILDERS.items()}
    repo = make_repo(files | {"other.json": "{}"})
    alone = episodes(repo, "--sessions-ref", "HEAD")
    monkeypatch.setattr("loopdiscovery.sources.sessions.gather.WORTH_SHARING", 0)
    monkeypatch.setattr("loopdiscovery.sources.sessions.signals.WORTH_SHARING", 0)
    if do_workers_die:
        monkeypatch.setattr("msgspec.msgpack.encode", None)
    assert episodes(repo, "--sessions-ref", "HEAD") == alone
    assert (len(alone["episodes"]), len(alone["skipped"])) == (6, 1)


def test_a_partial_clone_fetches_nothing(episodes, make_repo, tmp_path):
    files = checkpoint("aa/1", "a", codex("a", ["make one"] * 20)) | checkpoint("bb/1", "b", codex("b", ["make two"]))
    repo = with_checkpoints(make_repo, files)
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--bare", "--filter=blob:limit=5k", repo.path.as_uri(), str(tmp_path / "partial"))
    report = episodes(tmp_path / "partial")
    assert (commands(report), report["skipped"][0]["reason"]) == (["make two"], "not in this clone")


def test_a_subfolder_keeps_the_episodes_that_worked_in_it(episodes, make_repo, tmp_path):
    repo = make_repo(MAKEFILE | {"api/app.py": "", "ui/app.js": ""})
    texts = (
        claude_code("a", [Edit(f"{CWD}/api/app.py"), "make a"]),
        claude_code("b", [Edit(f"{CWD}/ui/app.js"), "make b"]),
    )
    assert commands(episodes(repo.path / "ui", "--sessions-from", write_sessions(tmp_path / "s", *texts))) == ["make b"]
