import os
import subprocess
import sys

import jsonschema
import pytest
import yaml

from tests.ledger.tasks import CHANGE, CLEAN, FAILING, counts
from tests.support import PROJECT
from tests.transcripts import Say

DUTIES = "Always run `bun run lint` before committing.\n\nNever edit `web/page.ts` by hand.\n"


@pytest.fixture
def declared(bench):
    bench.before([Say("Mend the zebra invoice"), *FAILING], FAILING, CLEAN).declare()
    return bench


def python(script, *words):
    command = [sys.executable, "-c", script, *map(os.fspath, words)]
    return subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True)


def test_the_loop_fills_in_the_entry_and_no_private_text_does(declared):
    (entry,), loop = declared.entries, declared.loop("wrap")
    assert (entry["loop"], entry["intervention"], entry["host"]) == (loop["id"], loop["action"], "claude-code")
    assert entry["owner"] == loop["proposedOwner"]
    assert entry["primaryMetric"]["baseline"] == [{"hits": 2, "tasks": 3, "kind": "edits in src/"}]
    assert [one["name"] for one in entry["guardrails"]] == ["failures", "checks-run", "tool-calls"]
    assert "CLAUDE.md" in entry["stopOrRevert"]
    assert not [word for word in ("zebra", "/home/ada") if word in declared.file.read_text()]


def test_each_part_can_be_overridden(bench):
    choices = {
        "--intervention": "Add a script",
        "--owner": "script:./bin/test:3",
        "--baseline-from": "2026-03-02",
        "--baseline-to": "2026-03-04",
        "--metric": "runs:bun run test",
        "--direction": "fall",
        "--guardrail": "tokens,blocks",
        "--stop-or-revert": "Delete it",
    }
    result = bench.before(*[FAILING] * 5).declare(*(word for pair in choices.items() for word in pair))
    entry = bench.entries[0]
    assert (entry["intervention"], entry["stopOrRevert"]) == ("Add a script", "Delete it")
    assert entry["owner"] == {"kind": "script", "path": "bin/test", "line": 3}
    assert (result["primary"]["direction"], counts(result["primary"])[0]) == ("fall", (2, 2))
    assert [one["name"] for one in entry["guardrails"]] == ["tokens", "blocks"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--at", "deadbee"), "neither a commit"),
        (("--at", "0001-01-01"), "neither a commit"),
        (("--metric", "failure"), "Did you mean `failures`?"),
        (("--metric", "tokens", "--guardrail", "tokens"), "other than the primary"),
        (("--owner", "../CLAUDE.md"), "from the repository's root"),
        (("--owner", "src/app.ts"), "Give its kind"),
        (("--at", CHANGE, "--baseline-to", "2026-06-01"), "no later than the change"),
    ],
)
def test_a_bad_choice_is_refused_and_nothing_is_written(bench, options, message):
    result = bench.before(FAILING, FAILING).ledger("declare", "1", options=options)
    assert (result.status, bench.file.exists()) == (2, False)
    assert message in result.err


def test_a_dry_run_writes_nothing(bench):
    assert counts(bench.before(FAILING, FAILING).declare("--dry-run")["primary"])[0] == (2, 2)
    assert not bench.file.parent.exists()


def test_a_loop_has_one_open_entry_until_it_is_closed(declared):
    first = declared.entries[0]["id"]
    assert first in declared.ledger("declare", "1").err
    assert "abandoned" in declared.ledger("close", first, options=("--as", "abandoned", "--reason", "a slip")).out
    assert "already closed" in declared.ledger("close", first).err
    assert "No open entry" in declared.ledger("evaluate").out
    assert declared.declare()["entry"]["id"] != first
    assert "a slip" in declared.ledger("list").out
    assert "no entry" in declared.ledger("close", "zzz").err


def test_a_pending_entry_is_an_unvalidated_intervention_until_it_is_closed(declared):
    def patterns():
        return [candidate["patternId"] for candidate in declared.discover()["candidates"]]

    assert "unvalidated-intervention" in patterns()
    assert declared.discover()["coverage"]["effectiveness"] == "pending-no-later-window"
    declared.ledger("close", declared.entries[0]["id"])
    assert "unvalidated-intervention" not in patterns()


def test_a_result_earns_its_reason_code(bench):
    bench.before(*[FAILING] * 10).after(*[FAILING] * 10).declare()
    assert bench.discover()["coverage"]["effectiveness"] == "comparable-result-observed"


def test_the_file_and_the_outputs_fit_their_schemas(declared, run):
    jsonschema.validate(yaml.safe_load(declared.file.read_text()), run("schema", "ledger-file").json)
    jsonschema.validate(declared.ledger("list", options=("--format", "json")).json, run("schema", "ledger-file").json)
    jsonschema.validate(declared.ledger("evaluate", options=("--format", "json")).json, run("schema", "ledger").json)


@pytest.mark.parametrize("action", ["list", "evaluate"])
def test_a_persons_words_stay_words(bench, action):
    bench.before(FAILING, FAILING).declare("--intervention", "<b>[red]x\x1b[2J")
    assert "<b>[red]x\\x1b[2J" in bench.ledger(action).out
    assert "\\<b\\>\\[red\\]" in bench.ledger(action, options=("--format", "markdown")).out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("schemaVersion: 1", "schemaVersion: 2", "Upgrade loopdiscovery"),
        ("interventions:\n", "interventions:\n<<<<<<< HEAD\n", "merge conflict"),
        ("stopOrRevert:", "stopOrRevrt:", "(`stopOrRevert`?)"),
        ("hits: 2", "hits: 20", "must not be more than `tasks`"),
        ("changedAt: '2026", "changedAt: 'soon", "`changedAt` must be a time"),
        ("direction: fall", "direction: down", "one of fall, rise"),
        ("rivals: 1", "rivals: 0", "1 or more"),
    ],
)
def test_a_broken_file_is_named_and_never_overwritten(declared, old, new, message):
    name, broken = declared.entries[0]["id"], declared.file.read_text().replace(old, new, 1)
    declared.file.write_text(broken)
    for words in (("declare", "1"), ("evaluate",), ("list",), ("close", name)):
        result = declared.ledger(*words)
        assert (result.status, declared.file.read_text()) == (2, broken)
        assert "ledger.yaml:" in result.err and message in result.err
    report = declared.discover()
    assert report["handoffs"] and report["skipped"][0]["path"] == ".loopdiscovery/ledger.yaml"


def test_a_metric_from_a_later_release_is_pending(declared):
    declared.file.write_text(declared.file.read_text().replace("name: recurrence", "name: happiness"))
    assert "no metric `happiness`" in declared.evaluate()["reason"]


def test_a_valid_hand_edit_survives_the_next_write(declared):
    text = declared.file.read_text().replace("interventions:\n", "interventions:\n# Agreed on Monday\n")
    declared.file.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert declared.ledger("close", declared.entries[0]["id"]).status == 0
    assert b"# Agreed on Monday\r\n" in declared.file.read_bytes()


def test_writers_at_once_and_one_killed_before_its_rename_lose_nothing(bench):
    bench.repo.write({"CLAUDE.md": DUTIES})
    loops = [loop["id"] for loop in bench.discover()["loops"]]
    command = "import sys; from loopdiscovery.cli import main; sys.exit(main(sys.argv[1:]))"
    writers = [python(command, "ledger", "declare", loop, bench.repo, "--format", "json") for loop in loops]
    assert [writer.communicate() and writer.returncode for writer in writers] == [0, 0]
    assert sorted(entry["loop"] for entry in bench.entries) == sorted(loops)
    before = bench.file.read_bytes()
    killed = python(
        "import os; os.replace = lambda *_: os._exit(9)\n" + command, "ledger", "close", loops[0], bench.repo
    )
    killed.communicate()
    assert (killed.returncode, bench.file.read_bytes()) == (9, before)
    assert bench.ledger("close", loops[0]).status == 0


def test_discover_without_a_ledger_does_not_load_its_code(bench):
    script = "import sys, loopdiscovery; loopdiscovery.discover(sys.argv[1]); print(*sys.modules)"
    loaded = python(script, bench.repo).communicate()[0].split()
    assert "loopdiscovery.api" in loaded
    assert not {"loopdiscovery.stores.ledger", "loopdiscovery.actions.ledger.evaluation"} & set(loaded)


def test_an_entry_closed_without_its_tasks_can_still_be_given_its_result(bench):
    name = bench.before(*[FAILING] * 20).after(*[CLEAN] * 20).declare()["entry"]["id"]
    bench.run("ledger", "close", name, bench.repo, "--reason", "it stays")
    first = bench.entries[0]["closed"]
    assert bench.ledger("close", name).status == 0
    [second] = (entry["closed"] for entry in bench.entries)
    assert (first["outcome"], second["outcome"]) == ("pending", "outcome-supported")
    assert (second["at"], second["reason"]) == (first["at"], "it stays")
    assert "already closed" in bench.ledger("close", name).err


def test_evaluate_takes_an_id_as_close_does(declared, monkeypatch):
    monkeypatch.chdir(declared.repo.path)
    name = declared.entries[0]["id"]
    assert name in declared.run("ledger", "evaluate", name).out
    assert "no entry" in declared.run("ledger", "evaluate", "0123456789").err
