"""No transcript or record gives a traceback, a hang, or the loss of the files beside it."""

import json
import os

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import validate

from tests.transcripts import BUILDERS, Edit, Run, Say, claude_code, write_sessions

GOOD = claude_code("good", ["make test"])
STEPS = [Say("Mend it"), Run("make lint", "zsh: command not found: make", exit=127), Edit("a.py"), Run("make test")]
ODD = [
    None,
    True,
    -1,
    1e308,
    10**30,
    -(10**30),
    float("nan"),
    "",
    "\0",
    "\ud800",
    "/",
    "9" * 5000,
    [],
    [[]],
    [None],
    {},
]
ODD += ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "{", "[1]", {"type": "text"}, [{"type": []}]]
FUZZ = settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)


@pytest.fixture
def read(run, folder, tmp_path):
    """What `episodes` says of some transcripts beside a good one."""

    def call(*transcripts):
        source = write_sessions(tmp_path / "sessions", GOOD, *transcripts)
        return run("episodes", folder, "--sessions-from", source, "--format", "json").json

    return call


def slots(value):
    """Every place in a JSON value, as its holder and its key."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


def spoil(value, data):
    for holder, key in data.draw(st.lists(st.sampled_from(slots(value)), min_size=1, max_size=8)):
        holder[key] = data.draw(st.sampled_from(ODD))


@pytest.mark.parametrize("host", BUILDERS)
@FUZZ
@given(data=st.data())
def test_any_value_in_any_field_of_a_transcript(run, folder, tmp_path, host, data):
    text = BUILDERS[host]("odd", STEPS)
    rows = [json.loads(text)] if text.startswith("{\n") else [json.loads(line) for line in text.splitlines()]
    spoil(rows, data)
    (tmp_path / "odd.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert run("episodes", folder, "--sessions-from", tmp_path / "odd.jsonl", "--format", "json").status == 0


def test_any_value_in_any_field_of_a_record(read, run, folder, tmp_path):
    listing = json.dumps(read(claude_code("a", STEPS), claude_code("b", STEPS, day=2)))

    @FUZZ
    @given(st.data())
    def check(data):
        spoil(records := json.loads(listing), data)
        (tmp_path / "odd.json").write_text(json.dumps(records))
        result = run("discover", folder, "--records", tmp_path / "odd.json")
        assert result.status == 0 or "odd.json:" in result.err

    check()


def test_a_list_of_episodes_fits_its_schema(read, run):
    validate(read(claude_code("a", STEPS)), run("schema", "episode-list").json)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (bytes(range(256)) * 50, "not a transcript of a known host"),
        (b'{"a":' * 100_000, "not a transcript of a known host"),
        (b"[" * 100_000 + b"]" * 100_000, "not a transcript of a known host"),
        (zstandard.compress(GOOD.encode() + b"a" * (24 << 20)), "it unpacks to more than 500 times its size"),
    ],
    ids=["binary", "open objects", "nested lists", "bomb"],
)
def test_a_file_that_is_no_transcript_is_skipped(read, content, reason):
    report = read(content)
    assert (len(report["episodes"]), [each["reason"] for each in report["skipped"]]) == (1, [reason])


@pytest.mark.parametrize("row", ['{"type":"user","x":' + "[" * 50_000 + "]" * 50_000 + "}", "a" * 700_000], ids=len)
def test_a_row_past_a_limit_costs_only_itself(read, monkeypatch, row):
    monkeypatch.setattr("loopdiscovery.sources.sessions.finding.lines.MAX_ROW", 300_000)
    first, rest = claude_code("b", ["make build"], day=2).split("\n", 1)
    report = read(f"{first}\n{row}\n{rest}")
    assert report["episodes"][1]["commands"][0]["command"] == "make build"
    if len(row) > 300_000:  # how deep a row may nest depends on the version of Python
        assert "1 transcript row" in report["notices"][0]


def test_a_half_written_transcript_is_named_and_gives_what_it_has(read):
    report = read(claude_code("b", ["make build", "make lint"], day=2)[:-500], GOOD + '{"type": "novel"}')
    assert [use["command"] for use in report["episodes"][1]["commands"]] == ["make build"]
    assert [each["path"] for each in report["skipped"]] == ["--sessions-from: t1.jsonl"]


@pytest.mark.skipif(os.name == "nt", reason="needs FIFOs and symlinks")
def test_pipes_and_symlink_cycles_in_a_folder_are_passed_over(read, tmp_path):
    (inner := tmp_path / "sessions/inner").mkdir(parents=True)
    os.mkfifo(inner / "pipe.jsonl")
    (inner / "self.jsonl").symlink_to("self.jsonl")
    (inner / "up").symlink_to("..")
    assert read()["sessions"]["count"] == 1


def test_launchers_within_launchers_have_an_end(read):
    report = read(claude_code("b", ["bun exec " * 3000 + "x", Edit("/a" * 100_000), "make build"], day=2))
    assert report["episodes"][1]["commands"][-1]["command"] == "make build"


@pytest.mark.parametrize("spelling", ["100.0", '"100"'])
def test_a_count_may_be_spelled_otherwise(read, spelling):
    text = claude_code("b", ["make build"], day=2).replace('"output_tokens": 100', f'"output_tokens": {spelling}')
    assert read(text)["episodes"][1]["cost"]["tokens"] == 100
