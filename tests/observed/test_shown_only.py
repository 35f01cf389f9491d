"""A card names only the way out, the count and the line that the tasks show."""

import json

import pytest

from tests.transcripts import Run, blocked

NO_GO = Run("go build ./...", "/bin/bash: line 1: go: command not found", exit=127)
BAN = "fence: curl/wget blocked. Use the fetch tool."
CURL = "curl -s localhost:3000/health"


@pytest.fixture
def mill(make_repo):
    return make_repo({"CLAUDE.md": "# Mill\n\n```sh\ngo build ./...\n```\n", "go.mod": "module mill\n"}, commit=False)


def titled(loops, start):
    return [loop for loop in loops if loop["title"].startswith(start)]


def test_a_way_out_needs_two_tasks(mill, observe):
    past = [NO_GO, "PATH=/home/ada/sdk:$PATH go build ./..."]
    [once] = titled(observe(mill, past, [NO_GO], [NO_GO]), "Agents fail")
    [twice] = titled(observe(mill, past, past, [NO_GO]), "Agents fail")
    assert ("PATH=…" in once["action"], "PATH=…" in twice["action"]) == (False, True)


def test_a_system_path_is_named_and_the_guides_line_is_kept(mill, observe, run, sessions):
    tasks = [NO_GO, "/usr/local/go/bin/go build ./..."], [NO_GO, 'export PATH="/usr/local/go/bin:$PATH" && go vet']
    [loop] = titled(observe(mill, *tasks), "Agents fail")
    assert loop["action"] == "Say in CLAUDE.md that `go` is not on PATH, and to run it as `/usr/local/go/bin/go`"
    patch = run("explain", loop["id"], mill, "--sessions-from", sessions(*tasks), "--format", "patch").out
    assert "run it as `/usr/local/go/bin/go`" in patch
    assert "-go build" not in patch


@pytest.mark.parametrize("folder", ["/home/quokka/go/bin", "/usr/home/quokka/bin", "/opt/quokka/bin"])
def test_a_path_that_may_name_someone_stays_hidden(mill, observe, run, sessions, folder):
    tasks = [[NO_GO, f"{folder}/go build ./..."], [NO_GO, f"PATH={folder}:$PATH go build ./..."]] * 2
    assert "quokka" not in json.dumps(observe(mill, *tasks))
    assert "quokka" not in run("episodes", mill, "--sessions-from", sessions(*tasks)).out


def test_a_script_counts_only_with_the_argument_that_the_guide_gives(make_repo, observe):
    guide = "Always run `scripts/suite.sh wheels` before committing.\n"
    repo = make_repo({"CLAUDE.md": guide, "scripts/suite.sh": "#!/bin/sh\npytest\n"}, commit=False)
    loops = observe(repo, *[["scripts/suite.sh wheels"]] * 2, *[["./scripts/suite.sh sails"]] * 3)
    assert [loop["episodeCount"] for loop in loops if "wheels" in str(loop["commands"])] == [2]


def test_an_error_in_a_box_is_read_and_another_hosts_line_is_named(mill, observe):
    mill.write({"GEMINI.md": "# Mill\n\n```sh\ngrind info wheat\n```\n"})
    boxed = Run("grind info wheat", "╭─ Error ─╮\n│ No such command 'info'.   │\n╰─────────╯", exit=2)
    [loop] = titled(observe(mill, *[[boxed]] * 3), "Agents fail")
    assert loop["action"] == "Say in CLAUDE.md that `grind` has no `info`, and correct GEMINI.md:4"
    row = Run("grind info wheat", "│ No such command 'info'. │ 3 │")
    assert titled(observe(mill, *[[row]] * 3), "Agents fail") == []


@pytest.mark.parametrize("refused", [Run(f"go vet && {CURL}", BAN), blocked(CURL, BAN)])
def test_a_ban_is_a_loop_only_where_a_guide_gives_the_command(mill, observe, refused):
    assert titled(observe(mill, *[[refused]] * 3), "A Hook") == []
    mill.write({"CLAUDE.md": f"# Mill\n\n```sh\n{CURL}\n```\n"})
    [loop] = titled(observe(mill, *[[refused]] * 3), "A Hook")
    assert (loop["title"], loop["isHandoff"]) == ("A Hook keeps blocking `curl`", True)
    for other in (Run("tail -1 guard.log", BAN), blocked(CURL, "that address is not allowed")):
        assert titled(observe(mill, *[[other]] * 3), "A Hook") == []


def test_waiting_for_ci_wants_a_script_and_a_look_does_not(mill, observe, run, sessions):
    tasks = [["sleep 30 && gh run list --limit 1", "gh run list", "gh run watch 7"]] * 3
    [loop] = titled(observe(mill, *tasks), "Agents wait")
    assert (loop["isHandoff"], loop["proposedOwner"]["path"]) == (True, "scripts/wait-for-ci.sh")
    patch = run("explain", loop["id"], mill, "--sessions-from", sessions(*tasks), "--format", "patch").out
    assert 'gh run watch "$run" --exit-status' in patch
    assert titled(observe(mill, *[["gh run list", "gh run view 7"]] * 3), "Agents wait") == []
