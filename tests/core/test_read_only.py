"""Analysis changes nothing, runs nothing but Git, and stays inside the repository."""

import json
import os
import subprocess
import sys

from loopdiscovery.repo.history import History
from loopdiscovery.repo.opening import open_snapshot
from tests.support import PROJECT

COMMANDS = [
    ["discover", "--all"],
    ["discover", "--include", "history", "--rev", "HEAD"],
    ["explain", "1", "--include", "history"],
    ["discover", "--sessions-ref", "HEAD"],
    ["inventory"],
    ["graph"],
]
SIGNATURE = "-----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----"
AUDITED = """
import json, sys
from loopdiscovery.cli import main

seen = []
WATCHED = ("open", "os.listdir", "os.scandir", "subprocess.Popen", "os.exec", "os.system", "socket.connect")
sys.addaudithook(lambda event, args: event in WATCHED and seen.append((event, str(args[0]))))
statuses = [main(command) for command in json.loads(sys.argv[1])]
print(json.dumps({"statuses": statuses, "seen": seen}), file=sys.stderr)
"""


def contents(folder):
    paths = [folder, *folder.rglob("*")]
    return {path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}


def test_every_file_is_the_same_after_every_command(run, make_repo, home):
    repo = make_repo(fixture="orchard")
    os.utime(repo.path / "Makefile", (0, 0))  # tempts Git to refresh its index
    before = contents(repo.path), contents(home)
    for command in COMMANDS:
        assert run(*command, repo).status == 0
    assert (contents(repo.path), contents(home)) == before


def test_only_git_is_run_and_nothing_under_home_is_read(make_repo, home):
    repo = make_repo(fixture="orchard")
    (home / ".claude/projects").mkdir(parents=True)
    (home / ".claude/CLAUDE.md").write_text("Always run `make private` before you commit.\n")
    command = [sys.executable, "-c", AUDITED, json.dumps(COMMANDS)]
    done = subprocess.run(command, cwd=repo, env=os.environ | {"PYTHONPATH": str(PROJECT)}, capture_output=True)
    audit = json.loads(done.stderr.splitlines()[-1])
    assert set(audit["statuses"]) == {0}
    assert {what for event, what in audit["seen"] if event not in ("open", "os.listdir", "os.scandir")} == {"git"}
    assert any(what.endswith("AGENTS.md") for _, what in audit["seen"])
    assert [what for _, what in audit["seen"] if what.startswith(str(home))] == []


def test_git_starts_no_program_from_the_repository_s_configuration(run, make_repo, tmp_path):
    repo = make_repo({".gitattributes": "* filter=trap diff=trap\n"}, fixture="orchard")
    repo.commit("Move a guide", {"docs/design.md": None, "docs/plan.md": "# Design\n"})
    signed = repo.git("cat-file", "commit", "HEAD").replace("\n\n", f"\ngpgsig {SIGNATURE}\n\n", 1)
    (tmp_path / "signed").write_text(signed)
    repo.git("update-ref", "HEAD", repo.git("hash-object", "-t", "commit", "-w", str(tmp_path / "signed")).strip())
    repo.git("config", "log.showSignature", "true")
    trap = tmp_path / "trap.sh"
    trap.write_text(f"#!/bin/sh\ntouch {tmp_path}/sprung\n")
    trap.chmod(0o755)
    keys = "core.fsmonitor core.pager filter.trap.clean filter.trap.smudge diff.trap.textconv diff.external gpg.program"
    for key in keys.split():
        repo.git("config", key, str(trap))
    os.utime(repo.path / "Makefile", (0, 0))
    for command in COMMANDS:
        assert run(*command, repo).status == 0
    assert not (tmp_path / "sprung").exists()
    for unguarded in ("status", "log"):
        repo.git(unguarded)
        (tmp_path / "sprung").unlink()  # it is there


def test_history_is_the_named_repository_s_inside_another_s_git_hook(make_repo, monkeypatch):
    repo, other = make_repo(fixture="orchard"), make_repo({"a": "b"})
    with open_snapshot(repo) as snapshot:
        expected = list(History(snapshot).by_id)
        for name, path in (("DIR", ".git"), ("COMMON_DIR", ".git"), ("WORK_TREE", ""), ("INDEX_FILE", ".git/index")):
            monkeypatch.setenv(f"GIT_{name}", str(other.path / path))
        assert list(History(snapshot).by_id) == expected != []
