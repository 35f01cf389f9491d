"""Consoles that lack characters, streams that fail, Ctrl-C, and bugs."""

import io
import os
import subprocess
import sys

import pytest

from tests.bad_input.repos import SOUND, WITH_A_GAP
from tests.support import PROJECT


@pytest.fixture
def printed(run, make_repo, monkeypatch):
    """The bytes that a command sends to a file on Windows, where text gets a legacy encoding and CRLF."""
    repo = make_repo(WITH_A_GAP | {"docs/梨.md": "[Up](design.md)\n"}, commit=False)

    def call(command, encoding):
        stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="\r\n")
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stream)
            assert run(*command.split(), repo).status == 0
        return stream.buffer.getvalue()

    return call


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_text_falls_back_on_plain_signs(printed, encoding):
    text = printed("discover", encoding).decode(encoding)
    assert "->" in text and "\\" not in text
    assert "→" in printed("discover", "utf-8").decode()


@pytest.mark.parametrize(
    "command",
    ["graph --format mermaid", "graph --format graphml", "explain 1 --format patch", "discover --format html"],
)
def test_a_redirected_document_is_the_same_everywhere(printed, command):
    document = printed(command, "ascii")
    assert document == printed(command, "utf-8") and b"\r" not in document


def process(*args, before="", **options):
    script = f"{before}\nfrom loopdiscovery.__main__ import run\nraise SystemExit(run())"
    return subprocess.run([sys.executable, "-c", script, *args], cwd=PROJECT, stderr=subprocess.PIPE, **options)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        done = process("skill", stdout=full)
    assert done.returncode == 2
    assert done.stderr == b"loopdiscovery: cannot write to standard output: No space left on device\n"


def test_a_reader_that_has_left_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = process("skill", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_no_standard_output_is_no_error():
    done = process("skill", before="import sys; sys.stdout = None")
    assert (done.returncode, done.stderr) == (0, b"")


def test_ctrl_c_during_the_first_import_is_quiet():
    before = (
        "import sys\n"
        "def interrupt(event, args):\n"
        "    if event == 'import' and args[0] == 'loopdiscovery.cli': raise KeyboardInterrupt\n"
        "sys.addaudithook(interrupt)"
    )
    done = process("--version", before=before)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only there")
def test_ctrl_c_while_workers_start_neither_hangs_nor_is_lost(make_repo):
    before = (
        "import os, signal, loopdiscovery.assets.docgraph.build as docs, loopdiscovery.repo.workers as workers\n"
        "docs.WORTH_SHARING, docs._DOCS_IN_A_BATCH, workers.spare_workers = 0, 1, lambda: 2\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGINT))"
    )
    done = process("graph", make_repo(SOUND | {"other.md": ""}, commit=False), before=before, timeout=120)
    assert (done.returncode, done.stderr) == (130, b"")


def test_ctrl_c_inside_another_exception_is_quiet(run, monkeypatch):
    def fail(*args, **options):
        raise ImportError from KeyboardInterrupt()

    monkeypatch.setattr("loopdiscovery.actions.opening.analysed", fail)
    result = run("discover")
    assert (result.status, result.err) == (130, "")


def test_a_bug_says_so_and_shows_its_traceback_on_request(run, make_repo, monkeypatch):
    repo = make_repo(SOUND, commit=False)
    monkeypatch.setattr("loopdiscovery.actions.opening.analysed", lambda *args, **options: [][0])
    with pytest.raises(IndexError):
        run("discover", repo)
    monkeypatch.delenv("LOOPDISCOVERY_TRACEBACK")
    result = run("discover", repo)
    assert result.status == 2
    assert "this is a bug" in result.err and "IndexError" in result.err and "LOOPDISCOVERY_TRACEBACK=1" in result.err
