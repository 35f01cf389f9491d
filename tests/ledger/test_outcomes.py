import pytest

from tests.ledger.tasks import CHANGE, CLEAN, FAILING, REFUSED, counts, states
from tests.transcripts import Edit, Run, claude_code, codex, write_sessions


@pytest.fixture
def declared(bench):
    bench.before(*[FAILING] * 10, *[CLEAN] * 2).declare()
    return bench


def observed(bench, *source):
    assets = bench.run("inventory", bench.repo, "--format", "json", *source).json["assets"]
    return {asset["path"] for asset in assets if asset["observed"] == "outcome-supported"}


def test_a_failure_that_stops_is_borne_out_and_no_longer_handed_off(declared):
    loop = declared.loop("wrap")
    assert loop["coverage"]["observed"] == "exercised"
    before = declared.file.read_bytes()
    result = declared.after(*[CLEAN] * 10).evaluate()
    assert (result["outcome"], result["shouldStop"]) == ("outcome-supported", False)
    assert counts(result["primary"]) == ((10, 12), (0, 10))
    assert result["primary"]["difference"]["high"] < 0
    assert set(states(result).values()) == {"held"}
    assert declared.file.read_bytes() == before
    report = declared.discover()
    assert declared.loop("wrap")["coverage"]["observed"] == "outcome-supported"
    assert loop["id"] not in [one["id"] for one in report["handoffs"]]
    assert observed(declared, *declared.source) == {"CLAUDE.md"}
    assert observed(declared) == set()


def test_too_few_later_tasks_is_pending_however_bad_they_look(bench):
    result = bench.before(*[CLEAN] * 12).after(*[FAILING] * 9).declare()
    assert (result["outcome"], result["shouldStop"], result["primary"]["difference"]) == ("pending", False, None)
    assert "9 tasks, and needs 10" in result["reason"]


def test_too_small_a_baseline_is_pending(bench):
    result = bench.before(*[FAILING] * 5).after(*[CLEAN] * 12).declare()
    assert (result["outcome"], result["reason"]) == ("pending", "the baseline has 5 tasks, and needs 10")


def test_a_past_commit_that_caused_the_loop_regresses_and_shows_the_revert_rule(bench):
    commit = bench.repo.commit(date=f"{CHANGE}T00:00:00Z")
    result = bench.before(*[CLEAN] * 11, FAILING).after(*[FAILING] * 10, CLEAN).declare(at=commit[:7])
    assert (result["outcome"], result["entry"]["commit"]) == ("regressing", commit)
    assert counts(result["primary"]) == ((1, 12), (10, 11))
    assert f"Act now Revert {commit[:7]}" in bench.ledger("evaluate").words


@pytest.mark.parametrize(("failing", "outcome"), [(9, "unchanged"), (7, "unchanged"), (4, "improving")])
def test_a_small_move_is_no_claim(declared, failing, outcome):
    assert declared.after(*[FAILING] * failing, *[CLEAN] * (11 - failing)).evaluate()["outcome"] == outcome
    assert observed(declared, *declared.source) == set()


def test_a_relapse_undoes_the_claim(declared):
    assert declared.after(*[CLEAN] * 10, *[FAILING] * 9).evaluate()["outcome"] != "outcome-supported"


@pytest.mark.parametrize(
    ("later", "guardrail"),
    [
        ([*CLEAN, Run("python app.py", "bash: python: command not found", exit=127)], "failures"),
        ([Edit("src/app.ts"), Run("git status")], "checks-run"),
        ([*CLEAN, *[Run("ls")] * 8], "tool-calls"),
        ([Edit("src/app.ts"), Run("bun run test", "1 failed", exit=1)], "failing-checks"),
    ],
)
def test_a_worse_guardrail_forbids_the_claim(declared, later, guardrail):
    result = declared.after(*[later] * 10).evaluate()
    assert (result["outcome"], states(result)[guardrail], result["shouldStop"]) == ("improving", "worse", True)
    assert f"`{guardrail}` got worse" in result["reason"]


def test_an_unmeasurable_guardrail_forbids_the_claim(bench):
    result = bench.before(*[FAILING] * 12).after(*[CLEAN] * 10).declare("--guardrail", "feedback:correction_rate")
    assert (result["outcome"], states(result)) == ("improving", {"feedback:correction_rate": "unmeasurable"})
    assert not result["shouldStop"]


def test_another_hosts_tasks_are_not_compared(declared):
    result = declared.after(*[CLEAN] * 12, host=codex).evaluate()
    assert (result["outcome"], counts(result["primary"])[1]) == ("pending", (0, 0))


def test_other_work_is_not_comparable(declared):
    result = declared.after(*[[Edit("docs/guide.md"), Run("bun run test")]] * 12).evaluate()
    assert result["outcome"] == "pending"
    assert "`edits in src/` went from 100% of tasks to 0%" in result["reason"]


def test_a_task_under_way_at_the_change_is_in_neither_window(bench):
    write_sessions(bench.before(FAILING, FAILING).folder, claude_code("across", [REFUSED, *CLEAN], day=50))
    result = bench.after(CLEAN).declare(at=f"{CHANGE}T09:00:15Z")
    assert (counts(result["primary"]), result["straddling"]) == (((2, 2), (0, 1)), 1)


def test_it_evaluates_after_the_loop_and_its_transcripts_are_gone(declared):
    declared.repo.write({"CLAUDE.md": "# Orchard\n"})
    result = declared.prune().after(*[CLEAN] * 10).evaluate()
    assert result["entry"]["loop"] not in [loop["id"] for loop in declared.discover()["loops"]]
    assert (result["outcome"], result["primary"]["isBaselineStored"]) == ("outcome-supported", True)
    assert counts(result["primary"]) == ((10, 12), (0, 10))
    declared.file.write_text(declared.file.read_text().replace("normalisationVersion: 1", "normalisationVersion: 99"))
    assert declared.evaluate()["outcome"] == "pending"


def test_a_window_that_has_slid_for_years_needs_stronger_evidence(declared):
    write_sessions(declared.prune().folder, *(claude_code(f"s{day}", CLEAN, day=day) for day in range(900, 910)))
    assert declared.evaluate()["outcome"] == "improving"


def test_a_matcher_that_matches_nothing_any_more_is_not_a_success(declared):
    digest = declared.entries[0]["primaryMetric"]["matcher"]["signals"][0]
    declared.file.write_text(declared.file.read_text().replace(digest, "a00000000000"))
    assert declared.after(*[FAILING] * 10).evaluate()["outcome"] == "unchanged"


def test_since_cannot_pick_the_good_days(declared):
    result = declared.after(*[FAILING] * 10, *[CLEAN] * 10).evaluate("--since", "2026-05-01")
    assert (result["outcome"], counts(result["primary"])[1]) == ("improving", (0, 10))


def test_without_sessions_it_is_pending_and_says_what_to_add(declared):
    declared.after(*[CLEAN] * 10).source = ()
    assert "--include sessions" in declared.evaluate()["reason"]


def test_the_next_change_ends_one_window_and_begins_the_next(bench):
    first = bench.before(*[CLEAN] * 10).after(*[FAILING] * 10).declare()
    bench.after(*[CLEAN] * 10).ledger("close", first["entry"]["id"])
    second = bench.declare(at="2026-05-01")
    assert (second["outcome"], counts(second["primary"])) == ("outcome-supported", ((10, 10), (0, 10)))
    assert counts(bench.evaluate("--id", first["entry"]["id"])["primary"]) == ((0, 10), (10, 10))


def test_a_reverted_change_supports_nothing(declared):
    declared.after(*[CLEAN] * 10).ledger("close", declared.entries[0]["loop"], options=("--as", "reverted"))
    assert observed(declared, *declared.source) == set()
    closed = declared.entries[0]["closed"]
    assert (closed["resolution"], closed["after"]) == ("reverted", {"hits": 0, "tasks": 10})
