"""Recording, summarising and erasing, and a store that loses nothing."""

import codecs
import json
import os
import stat
import subprocess
import sys

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.stores.feedback.journal import Journal
from loopdiscovery.stores.feedback.reading import parse_lines
from tests.feedback.events import STORE, line, started, stored, task
from tests.support import PROJECT

START = f"record --task-id {task(1)} --event task_started"
VERDICT = f"record --task-id {task(1)} --event verdict_recorded --verdict Partly --inference-insufficient"
WRITER = """
import os, sys, uuid
from loopdiscovery.cli import failures, main
def record(*options):
    task = str(uuid.uuid4())
    status = main(["feedback", "record", "--task-id", task, "--event", "task_started", *options])
    print(task, flush=True) if status == 0 else sys.exit(status)
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and limits")


def writer(script):
    environment = os.environ | {"PYTHONPATH": str(PROJECT), "PYTHONDONTWRITEBYTECODE": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", WRITER + script], env=environment, text=True, **pipes)


def test_the_documented_command_lines(feedback, tmp_path):
    for command in (
        "--help",
        f"record --task-id {task(1)} --event task_started --cause unknown",
        f"record --task-id {task(1)} --event validation_passed --cause api_contract --validation-scope integration",
        f"record --task-id {task(2)} --event verdict_recorded --cause unknown "
        "--verdict Partly --inference-insufficient",
        "doctor",
        "summarize",
        f"export --output {tmp_path}/feedback-aggregate.json",
    ):
        assert feedback(command).status == 0, command
    exported = json.loads((tmp_path / "feedback-aggregate.json").read_text())
    assert (exported["outcomes"], exported["tasks_without_start"]) == ({"worked": 1}, 1)


@pytest.mark.parametrize(
    ("events", "outcome", "first_pass"),
    [
        (["validation_passed"], "worked", 1),
        (["validation_failed", "validation_passed", "material_blocker"], "wrong", 0),
        (["release_closed", "work_reopened", "material_blocker"], "blocked", 0),
        (["validation_passed", "gate_false_positive"], "partly", 0),
        (["tool_succeeded", "handoff_completed"], "unknown", 0),
    ],
)
def test_the_strongest_evidence_decides(feedback, repo, events, outcome, first_pass):
    repo.write({STORE: started(1, *events)})
    summary = feedback("summarize").json
    assert summary["outcomes"] == {outcome: 1}
    expected = {"numerator": first_pass, "denominator": 1, "insufficient_evidence": int(outcome == "unknown")}
    assert summary["rates"]["first_pass_verified_rate"] == expected


def test_rates_count_tasks_started_in_a_window(feedback, repo):
    april = started(2, "question_asked", "question_asked", at="2026-04-01T00:00:00Z")
    late_retry = line(1, "tool_failed", at="2026-04-02T00:00:00Z", attempt_count=2)
    repo.write({STORE: started(1, "validation_passed") + april + late_retry + line(3, "user_correction")})
    march = feedback("summarize --until 2026-04-01").json
    assert (march["task_denominator"], march["rework_rate"], march["correction_rate"]) == (1, 1, 0)
    assert feedback("summarize --since 2026-04-01").json["questions_per_task"] == 2
    assert feedback("summarize --since 2027-01-01").json["rework_rate"] is None
    assert "rework rate 0.50 1 / 2" in feedback("summarize --format text").words


def test_events_and_exports_fit_their_schemas(feedback, run, store):
    empty = feedback("export").json
    for command in (START, VERDICT, *[f"record --task-id {task(1)} --event user_override --cause scope"] * 2):
        feedback(command)
    for event in stored(store):
        jsonschema.validate(event, run("schema", "feedback-event").json)
    schema = run("schema", "feedback").json
    for exported in (empty, feedback("export").json):
        jsonschema.validate(exported, schema)
        assert exported.keys() == schema["properties"].keys()


def test_a_verdict_is_a_last_resort(feedback):
    feedback(START)
    assert feedback(VERDICT.removesuffix("--inference-insufficient")).status == 2
    assert feedback(f"{START} --verdict Worked").status == 2
    assert feedback(VERDICT).status == 0
    assert feedback("summarize").json["manual_verdicts"] == {"partly": 1}
    feedback(f"record --task-id {task(1)} --event validation_passed")
    assert "can be inferred" in feedback(VERDICT).err
    summary = feedback("summarize").json
    assert (summary["manual_verdicts"], summary["inferred_outcomes"]) == ({}, {"worked": 1})


def test_an_append_reads_only_the_end_but_a_verdict_finds_an_old_task(feedback, repo, store, monkeypatch):
    repo.write({STORE: "\ufeff" + started(1, "validation_failed") + line(2, "tool_failed") * 10_000})
    assert feedback(VERDICT).status == 2
    lengths, read = [], Journal.read
    monkeypatch.setattr(Journal, "read", lambda self, at, length: lengths.append(length) or read(self, at, length))
    assert feedback(f"record --task-id {task(1)} --event tool_failed").status == 0
    assert 0 < sum(lengths) < 2000


@pytest.mark.parametrize("option", ["--event", "--cause", "--validation-scope", "--attempt-count"])
def test_text_is_refused_and_not_repeated(feedback, store, option):
    result = feedback(f"{START} {option} pat@example.com")
    assert (result.status, "pat@" in result.err, store.parent.exists()) == (2, False, False)


def test_an_export_holds_counts_only_and_sharing_needs_both_flags(feedback, repo, store):
    repo.write({STORE: started(1, "user_correction")})
    assert feedback("export --for-central-aggregation --output out.json").status == 2
    assert not (repo.path / "out.json").exists()
    assert feedback("export --central-aggregation-opt-in").json["central_aggregation_opt_in"] is False
    shared = feedback("export --for-central-aggregation --central-aggregation-opt-in")
    assert (shared.json["central_aggregation_opt_in"], task(1) in shared.out, "2026" in shared.out) == (
        True,
        False,
        False,
    )
    assert (feedback(f"export --output {STORE}").status, len(stored(store))) == (2, 2)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (line(1, "tool_failed", quince="x"), "not on the allowlist"),
        (line(1, "tool_failed", "quince@example.com"), "cause is not in the vocabulary, and seems to hold an e-mail"),
        (line(1, "tool_failed", task_id="quince"), "task_id is not a version 4 UUID"),
        (line(1, "tool_failed", at="2026-03-01T10:00:00"), "occurred_at is not a time with a zone"),
        (line(1, "tool_failed", schema_version=0), "schema_version"),
        (line(1, "tool_failed", verdict="Worked"), "must come together"),
        ('{"quince": ', "is torn"),
        ("[" * 5000, "JSON"),
    ],
    ids=lambda value: value[-20:],
)
def test_doctor_names_a_damaged_line_without_printing_it(feedback, repo, damage, message):
    repo.write({STORE: started(1, "validation_passed") + damage})
    result = feedback("doctor")
    assert (result.status, "line 3: " in result.out, message in result.out) == (1, True, True)
    assert "quince" not in result.out + feedback("doctor --format json").out
    summary = feedback("summarize")
    assert (summary.json["outcomes"], "1 damaged line" in summary.err) == ({"worked": 1}, True)


@pytest.mark.parametrize("before", ["", started(2)], ids=["alone", "after events"])
def test_a_torn_last_line_does_not_swallow_the_next_event(feedback, repo, before):
    repo.write({STORE: before + line(3, "task_started")[:60]})
    assert feedback(START).status == 0
    assert feedback("summarize").json["task_denominator"] == 1 + bool(before)
    assert [fault["line"] for fault in feedback("doctor --format json").json["faults"]] == [1 + bool(before)]
    feedback("delete --damaged")
    assert (feedback("doctor").status, feedback("summarize").json["task_denominator"]) == (0, 1 + bool(before))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_store_opens_as_editors_save_it(feedback, repo, encoding):
    text = started(1, "user_correction") + "\n" + started(2).rstrip()
    elsewhere = ".selective-intelligence/feedback/events.jsonl"
    repo.write({STORE: text, elsewhere: text.replace("\n", "\r\n").encode(encoding)})
    assert feedback(f"summarize --store {elsewhere}").json == feedback("summarize").json
    assert feedback(f"{START} --store {elsewhere}").status == (2 if encoding == "utf-16" else 0)
    assert feedback(f"doctor --store {elsewhere}").status == 0


def test_delete_takes_a_task_old_tasks_or_everything(feedback, repo, store):
    still_active = started(2, at="2025-01-01T00:00:00Z") + line(2, "tool_failed")
    repo.write({STORE: started(1, "tool_failed") + still_active + started(3, at="2025-01-01T00:00:00Z")})
    feedback(f"delete --task-id {task(1)} --before 2026-01-01")
    assert [event["task_id"] for event in stored(store)] == [task(2)] * 2
    assert (feedback("delete").status, store.exists(), feedback("delete").status) == (0, False, 0)


@pytest.mark.parametrize("action", [START, "delete", "delete --damaged"])
def test_another_file_is_left_alone(feedback, repo, action):
    assert "something other than feedback events" in feedback(f"{action} --store README.md").err
    assert repo.git("status", "--porcelain") == ""
    assert (repo.path / "README.md").stat().st_mode & 0o044 or os.name != "posix"


@posix_only
def test_only_a_write_creates_the_store_and_it_is_private(feedback, repo, store):
    assert [feedback(action).status for action in ("doctor", "summarize", "export", "delete", "disable")] == [0] * 5
    assert not store.parent.parent.exists()
    for action in ("enable", START, f"delete --task-id {task(1)}"):
        feedback(action)
        assert repo.git("status", "--porcelain") == ""
        assert {stat.S_IMODE(path.stat().st_mode) for path in store.parent.iterdir()} == {0o600}
    assert stat.S_IMODE(store.parent.stat().st_mode) == 0o700


@pytest.mark.parametrize("link", [".loopdiscovery", ".loopdiscovery/local", STORE])
def test_a_symlinked_store_is_refused(feedback, repo, tmp_path, link):
    repo.write({}, symlinks={link: tmp_path / "elsewhere"})
    assert all("is a symlink" in feedback(action).err for action in (START, "summarize", "enable", "delete"))
    assert not (tmp_path / "elsewhere").exists()


@posix_only
def test_a_full_disk_is_an_error_and_leaves_no_half_line(feedback, store):
    feedback(START)
    before = store.read_bytes()
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({len(before) + 50},) * 2)"
    process = writer(f"{limit}; record()")
    assert process.communicate()[1] == f"loopdiscovery: cannot write the feedback store {store}: File too large.\n"
    assert (process.returncode, store.read_bytes()) == (2, before)


@posix_only
def test_a_read_only_folder_is_an_error(repo):
    (repo.path / "sealed").mkdir(mode=0o555)
    # Root may write anywhere, so the writer gives that up once it has loaded its code.
    process = writer("record('--store', 'first.jsonl'); os.getuid() or os.setuid(65534); record('--store', 'sealed/e')")
    assert process.communicate()[1] == "loopdiscovery: cannot write the feedback store sealed/e: Permission denied.\n"


def test_eight_writers_some_killed_and_a_rewrite_lose_no_acknowledged_event(feedback, store):
    writers = [writer(f"for _ in range({count}): record('--store', {STORE!r})") for count in [10] * 6 + [300] * 2]
    output = []
    for process in writers[6:]:
        output += [process.stdout.readline(), process.stdout.readline()]
        feedback(f"record --task-id {task(1)} --event tool_failed")
        assert feedback(f"delete --task-id {task(1)}").out == "Deleted 1 line.\n"
        process.kill()
    for process in writers:
        with process:
            output += process.stdout.readlines()
    acknowledged = {text.strip() for text in output if len(text) == 37}
    assert len(acknowledged) >= 62
    assert acknowledged <= {event["task_id"] for event in stored(store)}


@given(st.binary() | st.text().map(lambda text: line(1, "tool_failed", text).encode()), st.integers(0, 300))
def test_any_line_is_an_event_a_fault_or_blank(noise, cut):
    lines = [noise, line(1, "task_started").encode()[:cut], codecs.BOM_UTF8, line(2, "task_started").encode()]
    log = parse_lines(lines)
    assert sorted([*log.events, *log.faults]) == [number for number, text in enumerate(lines, 1) if text.strip()]
    assert log.events[4].task_id == task(2)
