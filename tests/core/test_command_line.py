"""Help, completion and interruption."""

import subprocess

import pytest

import loopdiscovery
from loopdiscovery.cli import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(run, command):
    result = run(command, "--help")
    assert result.status == 0
    assert f"  loopdiscovery {command}" in result.out.partition("example")[2]


def test_the_version(run):
    assert run("--version").out == f"loopdiscovery {loopdiscovery.__version__}\n"


def test_bash_completes_commands_and_their_choices(run):
    def completions(*words):
        typed = f"COMP_WORDS=(loopdiscovery {' '.join(words)}); COMP_CWORD={len(words)}"
        script = f'{run("completion", "bash").out}\n{typed}; _shtab_loopdiscovery; echo "${{COMPREPLY[@]}}"'
        return subprocess.run(["bash"], input=script, capture_output=True, text=True).stdout.split()

    assert completions("disc") == ["discover"]
    assert completions("inventory", "--format", "ma") == ["markdown"]


def test_ctrl_c_leaves_no_traceback_and_no_partial_file(run, make_repo, tmp_path, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    repo, folder = make_repo(fixture="orchard"), tmp_path / "out"
    folder.mkdir()
    (folder / "graph.mmd").write_text("before")
    monkeypatch.setattr("os.fsync", interrupt)
    result = run("graph", repo, "--output", folder / "graph.mmd")
    assert (result.status, result.err) == (130, "")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"graph.mmd": "before"}


def test_an_unknown_option_shows_the_options_of_its_command(run):
    result = run("check", "--report=check.sarif")
    assert result.status == 2
    assert "--also FORMAT=FILE" in result.err
