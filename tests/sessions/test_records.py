import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.transcripts import Run, Say, claude_code, codex, write_sessions

FAILURE = Run("wrap bun run test", "error: unrecognized subcommand 'bun'", exit=2)
ONE = '{"id": "T-1", "host": "tracker"}\n'


@pytest.fixture
def source(tmp_path):
    texts = [build(f"s{day}", [FAILURE, "bun run test"], day=day) for build in (claude_code, codex) for day in range(3)]
    return "--sessions-from", write_sessions(tmp_path / "sessions", *texts)


@pytest.fixture
def supply(run, folder, tmp_path):
    def call(content, *options):
        (tmp_path / "given").write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("episodes", folder, "--records", tmp_path / "given", "--format", "json", *options)

    return call


@pytest.mark.parametrize("form", ["json", "jsonl", "yaml"])
def test_what_is_printed_reads_back_the_same_alone_or_pooled(run, supply, folder, source, form):
    original = run("episodes", folder, *source, "--format", "json").json
    printed = run("episodes", folder, *source, "--format", form).out
    assert [bool(episode["signals"]) for episode in original["episodes"]] == [True] * 6
    assert supply(printed).json == supply(printed, *source).json == original


def test_printed_episodes_fit_the_schema(run, folder, source):
    schema = run("schema", "episodes").json
    for line in run("episodes", folder, *source, "--format", "jsonl").out.splitlines():
        jsonschema.validate(json.loads(line), schema)
    assert schema["required"] == ["id", "host"]


def test_text_shows_each_episode(run, folder, source):
    words = run("episodes", folder, *source).words
    assert words.startswith("6 Task Episodes from 6 sessions, 1 Mar to 3 Mar")
    assert words.count("unrecognized subcommand") == 6


@pytest.mark.parametrize("form", ["text", "json"])
def test_no_private_text_is_printed(run, folder, tmp_path, form):
    steps = [Say("about SENTINEL"), Run("make test", "SENTINEL failed", exit=1)]
    text = claude_code("SENTINEL", steps, cwd="/home/SENTINEL/orchard", branch="SENTINEL")
    result = run("episodes", folder, "--sessions-from", write_sessions(tmp_path / "s", text), "--format", form)
    assert "make test" in result.out
    assert "sentinel" not in (result.out + result.err).lower()


@pytest.mark.parametrize(
    "content",
    [
        '{"id": 1, "host": "Tracker", "started": "2026-03-01"}\r\n\r\n{"id": "2", "host": "tracker"}',
        '[{"id": 1, "host": "tracker", "started": 1772323200}, {"id": 2, "host": "tracker"},] // by hand',
        "- {id: 1, host: tracker, started: 2026-03-01}\n- id: 2\n  host: tracker\n".encode("utf-16"),
        "---\nid: 1\nhost: tracker\nstarted: 2026/03/01\n---\nid: 2\nhost: tracker\nschema_version: 1\n",
    ],
)
def test_records_as_people_write_them(supply, content):
    episodes = supply(content).json["episodes"]
    assert [(each["id"], each["host"], each["started"]) for each in episodes] == [
        ("2", "tracker", None),
        ("1", "tracker", "2026-03-01T00:00:00Z"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ONE + '{"id": "T-2"}', "given:2: `host` is required"),
        (ONE + '{"id": "T-2", "host": "a"\n' + ONE, "given:2: not valid JSON"),
        (ONE + '{"id": "T-2", "host": "a", "sessions": -1}', "given:2: `sessions` must be a whole number"),
        ('[\n{"id": "a", "host": "a",\n"started": "soon"}]', "given:3: `[0].started` must be a date"),
        ("id: a\nhost: a\nsignals:\n  - signature: {}\n    kind: oops\n", "given:5: `signals[0].kind` must be one of"),
        ("episodes: []\nschemaVersion: 2\n", "given:2: `schemaVersion` is 2"),
        ("id: a\n  host: [", "given:2: not valid YAML"),
        (claude_code("a", ["make"]), "--sessions-from"),
        (b"\x00\x01\x02", "a binary file"),
    ],
)
def test_a_fault_names_its_file_line_and_field(supply, content, message):
    result = supply(content)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_misspelt_field_gets_a_notice(supply):
    assert "`singals` (`signals`?)" in supply('{"id": "a", "host": "a", "singals": []}').json["notices"][0]


def test_records_of_one_episode_merge_in_any_order(supply):
    rows = [json.dumps({"id": "a", "host": "a", "commands": [{"command": name}]}) + "\n" for name in ("make", "just")]
    report = supply("".join(rows)).json
    assert report == supply("".join(rows[::-1] * 2)).json
    assert (report["sessions"]["count"], len(report["episodes"][0]["commands"])) == (1, 2)


def test_host_may_be_one_that_only_the_records_know(supply):
    assert len(supply(ONE + '{"id": "T-2", "host": "codex"}', "--host", "tracker").json["episodes"]) == 1


NAMES = st.sampled_from(["episodes", "signals", "kind", "signature", "cost", "tokens", "started", "commands"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=5,
)


@given(NAMES, VALUES)
def test_any_value_is_read_or_refused_by_line(supply, name, value):
    result = supply(json.dumps({"id": "a", "host": "a", name: value}))
    assert result.status == 0 or "given:1: " in result.err


def test_records_give_the_same_loops_as_their_transcripts(run, folder, source, tmp_path):
    (tmp_path / "given").write_text(run("episodes", folder, *source, "--format", "jsonl").out)
    records = "--records", tmp_path / "given"
    read, supplied, pooled = (
        run("discover", folder, "--all", "--format", "json", *options).json["loops"]
        for options in (source, records, (*source, *records))
    )
    assert "observed" in {loop["recurrence"] for loop in read}
    assert read == supplied == pooled


def test_a_secret_in_a_supplied_command_is_not_shown(run, make_repo, tmp_path):
    token = "ghp_" + "a1" * 18
    rows = [{"id": name, "host": "codex", "commands": [{"command": f"make deploy TOKEN={token}"}]} for name in "abc"]
    (tmp_path / "records.json").write_text(json.dumps(rows))
    repo = make_repo({"AGENTS.md": "Be brief.\n"}, commit=False)
    for command in (["discover", "--all"], ["episodes"]):
        output = run(*command, repo, "--records", tmp_path / "records.json", "--format", "json").out
        assert ("make deploy" in output, token in output) == (True, False)


def test_a_host_without_sessions_gets_a_notice(run, make_repo):
    assert "--host narrows sessions" in run("discover", make_repo(commit=False), "--host", "codex").err
