"""Forked workers change no result, start only where that is safe, and never outlive a run."""

import gc
import os
import signal
import subprocess
import sys
import threading

import pytest

from loopdiscovery.repo import workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers start only on Linux")

INTERRUPTED = """
import os, signal, sys
from loopdiscovery.__main__ import run
from loopdiscovery.sources.sessions import gather
from loopdiscovery.repo import workers

def read_forever(*_):
    os.write(1, b"%d\\n" % os.getpid())
    signal.alarm(30)  # a lost Ctrl-C must fail the test, not hang it
    signal.pause()

signal.signal(signal.SIGINT, signal.default_int_handler)
gather.WORTH_SHARING, gather.read_session, workers.spare_workers = -1, read_forever, lambda: 2
sys.exit(run())
"""


def test_results_larger_than_a_pipe_arrive_whole_and_in_order(monkeypatch):
    monkeypatch.setattr(workers, "spare_workers", lambda: 2)
    texts = ["a" * 3_000_000, "", "not UTF-8: \udc80", "b"]
    found = workers.results_of(lambda at: (texts[at], os.getpid()), tuple[str, int], [1, 5, 3, 2], worth_sharing=0)
    assert [text for text, _ in found] == texts
    assert [pid == os.getpid() for _, pid in found] == [False, False, True, False]


def test_nothing_forks_beside_a_thread():
    counts = []
    thread = threading.Thread(target=lambda: counts.append(workers.spare_workers()))
    thread.start()
    thread.join()
    assert counts == [0]


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_nothing_forks_on_other_systems(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    assert workers.spare_workers() == 0


def test_a_failed_run_leaves_the_collector_on(run, folder):
    assert run("episodes", folder, "--sessions-from", folder / "absent").status == 2
    assert gc.isenabled()


@pytest.mark.parametrize("send", ["kill", "killpg"])
def test_ctrl_c_leaves_no_traceback_and_no_worker(folder, send):
    for name in ("a.jsonl", "b.jsonl"):
        (folder / name).touch()
    command = [sys.executable, "-c", INTERRUPTED, "episodes", folder, "--sessions-from", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        children = [int(process.stdout.readline()) for _ in range(2)]
        getattr(os, send)(process.pid, signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")
    assert [pid for pid in children if os.path.exists(f"/proc/{pid}")] == []


def test_ctrl_c_inside_a_finaliser_is_not_lost():
    script = """
import signal, sys, time
from loopdiscovery import __main__, cli

class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def main():
    Doomed()
    for _ in range(500):
        time.sleep(0.01)

signal.signal(signal.SIGINT, signal.default_int_handler)
cli.main = main
sys.exit(__main__.run())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
