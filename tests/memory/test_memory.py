"""The `memory` command: a note's life, and a store that loses nothing."""

import os
import shlex
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.syntax.similarity import TfIdf, cosine, terms
from tests.support import PROJECT

HABITS = ["Rebuild the tables after editing data", "After a data edit, tables get rebuilt", "Rebuild tables from data"]
WRITER = """
import sys
from loopdiscovery.cli import main
for number in range(int(sys.argv[2])):
    assert main(["memory", "add", "fact", f"note {sys.argv[1]}x{number}"]) == 0
"""


@pytest.fixture
def repo(make_repo, monkeypatch):
    repo = make_repo({"README.md": "# Orchard\n"})
    monkeypatch.chdir(repo)
    return repo


@pytest.fixture
def store(repo):
    return repo.path / ".loopdiscovery/local/memory.db"


@pytest.fixture
def memory(run, repo):
    return lambda line: run("memory", *shlex.split(line))


def listed(memory, options=""):
    return {entry["id"]: entry for entry in memory(f"list {options} --format json").json["entries"]}


def execute(store, statement, *values):
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute(statement, values)


def writer(name, count):
    command = [sys.executable, "-c", WRITER, str(name), str(count)]
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(PROJECT)}, stdout=subprocess.PIPE, text=True)


def test_the_documented_command_lines(memory):
    for line in (
        'add pattern "User always asks for examples when learning" inferred "learning,style,examples"',
        'similar "<content>" 0.10',
        'add anti-pattern "Avoid inferring code.database - ask explicitly" inferred "code.database,caution"',
        'add pattern "User always asks for examples when learning new concepts" inferred "learning,style,examples"',
        "update 3 confidence sure",
        "supersede 1 3",
    ):
        assert memory(line).status == 0, line
    assert {number: entry["confidence"] for number, entry in listed(memory).items()} == {2: "uncertain", 3: "sure"}


def test_positional_and_named_forms_store_the_same(memory):
    memory('add pattern "Asks for examples when learning" inferred "learning,style,examples"')
    memory('add --tags "Learning, style,examples" --type Pattern "Asks for examples when learning"')
    memory('add anti-pattern "Ask about the database" inferred "code.database,caution"')
    first, second, third = ((e["type"], e["source"], e["confidence"], e["tags"]) for e in listed(memory).values())
    assert first == second == ("pattern", "inferred", "uncertain", ["learning", "style", "examples"])
    assert third[0] == "anti-pattern"


def test_three_similar_entries_suggest_a_pattern_and_do_not_create_it(memory):
    outputs = [memory(f'add procedure "{habit}" user data').out for habit in HABITS]
    assert ["PATTERN_SUGGESTED" in output for output in outputs] == [False, False, True]
    found = memory('similar "rebuild the tables" 0.10').out
    assert found.startswith("SIMILAR_ENTRIES: 3")
    assert listed(memory, "pattern") == {}
    memory(found.partition("Suggests: ")[2])
    assert [(e["source"], e["confidence"]) for e in listed(memory, "pattern").values()] == [("inferred", "uncertain")]
    assert "PATTERN_SUGGESTED" not in memory('similar "rebuild the tables"').out


@pytest.mark.parametrize(
    "third", ['preference "{}" user data', 'procedure "{}" user garden', 'procedure "All of this is as it was"']
)
def test_another_type_other_tags_or_only_stop_words_make_no_pattern(memory, third):
    memory(f'add procedure "{HABITS[0]}" user data')
    memory(f'add procedure "{HABITS[1]}" user data')
    assert "PATTERN_SUGGESTED" not in memory("add " + third.format(HABITS[2])).out


@pytest.mark.parametrize(
    ("stored", "query"),
    [
        ("提交之前先运行测试", "运行测试"),
        ("Запускай тесты перед коммитом", "ТЕСТЫ"),
        ("कमिट से पहले परीक्षण चलाएँ", "परीक्षण"),
        ("Vérifier le café", "cafe\u0301"),
    ],
)
def test_text_in_any_script(memory, stored, query):
    memory('add fact "Pears ripen late"')
    memory(f'add fact "{stored}"')
    assert [m["entry"]["content"] for m in memory(f'similar "{query}" --format json').json["matches"]] == [stored]


def test_confirming_makes_a_pattern_sure_and_denying_supersedes_it(memory):
    memory('add pattern "Prefers tabs"')
    memory('add preference "Prefers spaces"')
    memory("update 1 confidence sure")
    assert listed(memory)[1]["confidence"] == "sure"
    memory("supersede 1 2")
    assert list(listed(memory)) == [2]
    assert listed(memory, "--all")[1]["supersededBy"] == 2
    assert [memory(line).status for line in ("supersede 2 1", "supersede 2 2", "update 1 --tags x")] == [2, 2, 2]
    assert "Use entry 2" in memory('correct 1 "Prefers nothing"').err


def test_sixty_days_unused_decays_a_pattern(memory, store):
    for line in ('pattern "Prunes early"', 'pattern "Waters late"', 'pattern "Grafts twice"', 'fact "Pears are green"'):
        memory(f"add {line}")
    for entry_id, days in {1: 60, 2: 59, 3: 90, 4: 400}.items():
        used_at = (datetime.now(UTC) - timedelta(days=days)).isoformat()
        execute(store, "UPDATE entries SET used_at = ? WHERE id = ?", used_at, entry_id)
    memory("similar grafts")
    assert memory("decay").out.startswith("DECAYED: 1\n1  pattern")
    assert list(listed(memory)) == [2, 3, 4]
    memory("update 1 --confidence sure")
    assert 1 in listed(memory)


def test_the_third_correction_with_one_tag_suggests_an_anti_pattern(memory):
    for tag in ("code.database", "code.database", "code.style", "code.database"):
        memory(f'add fact "A guess" inferred {tag}')
    outputs = [memory(f'correct {entry_id} "The truth" "it was a guess"').out for entry_id in range(1, 5)]
    assert ["ANTI_PATTERN" in output for output in outputs] == [False, False, False, True]
    assert "ANTI_PATTERN_DETECTED: tag 'code.database' has 3 corrections" in outputs[3]
    assert {entry["type"] for entry in listed(memory).values()} == {"correction"}


@pytest.mark.parametrize(
    "secret",
    ["ghp_" + "a1" * 18, "AKIA" + "X" * 16, "the password is hunter22", "API_KEY=abcdefgh", "postgres://me:pw@db/x"],
)
def test_secret_like_content_is_refused_and_not_repeated(memory, secret):
    memory('add fact "The API key is kept in the vault; set TOKEN=$CI_TOKEN"')
    for line in ('add fact "{}"', 'add fact ok user "{}"', 'update 1 content "{}"', 'correct 1 ok "{}"'):
        result = memory(line.format(secret))
        assert (result.status, secret in result.err) == (2, False)
    assert [entry["status"] for entry in listed(memory, "--all").values()] == ["active"]


def test_forget_erases_the_text_and_export_holds_the_rest(memory, run, store):
    memory('add fact "quince-marker"')
    memory('add fact "Pears ripen late"')
    memory("forget 1")
    assert b"quince-marker" not in store.read_bytes()
    exported = memory("export").json
    jsonschema.validate(exported, run("schema", "memory").json)
    assert [entry["id"] for entry in exported["entries"]] == [2]
    assert memory(f"export --output {store}").status == 2


def test_the_store_is_private_and_only_add_creates_it(memory, repo, store, home):
    assert [memory(line).status for line in ("list", "similar pears", "decay", "export", "forget 1")] == [0, 0, 0, 0, 2]
    memory("add fact mine --user")
    assert (home / ".local/share/loopdiscovery/memory.db").exists()
    assert not store.parent.parent.exists()
    memory("add fact ours")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (store.parent, store)] == [0o700, 0o600]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda store: execute(store, "PRAGMA user_version = 2"), "format version 2"),
        (lambda store: execute(store, "PRAGMA application_id = 7"), "another program's database"),
        (lambda store: execute(store, "UPDATE entries SET used_at = 'lately'"), "entry 1 is damaged"),
        (lambda store: store.write_text("notes " * 100), "not a database"),
        (lambda store: store.symlink_to(store.rename(store.with_name("real.db"))), "is a symlink"),
    ],
)
def test_a_store_that_cannot_be_used_is_named_and_left_alone(memory, store, damage, message):
    memory("add fact first")
    damage(store)
    before = store.read_bytes()
    result = memory("add fact second")
    assert (result.status, message in result.err, str(store) in result.err) == (2, True, True)
    assert store.read_bytes() == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and limits")
@pytest.mark.parametrize(
    "obstacle",
    ["resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))", "os.chmod('.', 0o555); os.getuid() or os.setuid(65534)"],
    ids=["full disk", "read-only folder"],
)
def test_a_write_that_cannot_be_made_is_an_error_and_loses_nothing(memory, repo, obstacle):
    add = "main(['memory', 'add', 'fact', 'Pears ripen late', '--store', 'notes.db'])"
    imports = "import os, resource; from loopdiscovery.cli import failures, main"  # while the code can still be read
    script = f"{imports}; {add}; {obstacle}; raise SystemExit({add})"
    environment = os.environ | {"PYTHONPATH": str(PROJECT), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    repo.path.chmod(0o755)
    assert (done.returncode, done.stderr.startswith("loopdiscovery: cannot use the memory store notes.db")) == (2, True)
    assert list(listed(memory, "--store notes.db")) == [1]


def test_eight_writers_some_killed_lose_no_acknowledged_entry(memory):
    finishing, doomed = [writer(name, 5) for name in range(6)], [writer(name, 40) for name in (6, 7)]
    acknowledged = []
    for process in doomed:
        acknowledged.append(process.stdout.readline())
        process.kill()
    for process in finishing + doomed:
        with process:
            acknowledged += process.stdout.readlines()
    assert [process.returncode for process in finishing] == [0] * 6
    notes = {line.split("  ")[-1].strip() for line in acknowledged if line[0].isdigit()}
    assert len(notes) >= 32
    assert notes <= {entry["content"] for entry in listed(memory).values()}


@given(st.text(), st.text())
def test_similarity_is_symmetric_and_between_0_and_1(one, other):
    weights = TfIdf([terms(one), terms(other)])
    first, second = weights.vector(terms(one)), weights.vector(terms(other))
    assert cosine(first, second) == pytest.approx(cosine(second, first))
    assert 0 <= cosine(first, second) <= cosine(first, first) + 1e-9 <= 1 + 2e-9
