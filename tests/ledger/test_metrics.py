import json
import uuid

import pytest

from tests.ledger.tasks import CLEAN, FAILING, counts, states
from tests.transcripts import Edit, Run, Say, moment, skill

EDIT = Edit("src/app.ts")


def summary(result):
    return result["primary"]["name"], result["primary"]["direction"], counts(result["primary"]), result["outcome"]


def record_feedback(bench, days, *events):
    store = bench.repo.path / ".loopdiscovery" / "local" / "events.jsonl"
    store.parent.mkdir(parents=True, exist_ok=True)
    fixed = {"schema_version": 1, "validation_scope": "none", "attempt_count": 1, "source": "system"}
    with store.open("a") as file:
        for day in days:
            task = {"task_id": str(uuid.uuid4()), "occurred_at": moment(day).isoformat(), "cause": "scope"}
            for event in ("task_started", *events):
                print(json.dumps(fixed | task | {"event_id": str(uuid.uuid4()), "event": event}), file=file)


def test_a_duty_declared_from_files_alone_rises_among_the_tasks_that_owe_it(bench):
    bench.repo.write({"CLAUDE.md": "Always run `bun run lint` before committing.\n"})
    source, bench.source = bench.source, ()
    assert bench.declare(loop=bench.loop("lint")["id"])["outcome"] == "not-in-place"
    bench.source = source
    bench.before(*[CLEAN] * 11, [Run("ls")]).after(*[[*CLEAN, Run("bun lint")]] * 10)
    assert summary(bench.evaluate()) == ("adherence", "rise", ((0, 11), (10, 10)), "outcome-supported")


def test_edits_to_a_protected_path_should_fall(bench):
    bench.repo.write({"CLAUDE.md": "Never edit `web/page.ts` by hand.\n"})
    bench.before(*[[*CLEAN, Edit("web/page.ts")]] * 10).after(*[CLEAN] * 10)
    result = bench.declare(loop=bench.loop("web/page.ts")["id"])
    assert summary(result) == ("protected-edits", "fall", ((10, 10), (0, 10)), "outcome-supported")


def test_a_skills_use_should_rise(bench):
    bench.repo.write({".claude/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidy the code\n---\nTidy.\n"})
    used = [*CLEAN, skill("tidy")]
    bench.before(*[used] * 10).after(*[CLEAN] * 10)
    assert summary(bench.declare(loop=bench.loop("tidy")["id"])) == ("uses", "rise", ((10, 10), (0, 10)), "regressing")


def test_steps_run_by_hand_should_fall(bench):
    bench.repo.write({"CLAUDE.md": "# Orchard\n"})
    bench.before(*[[*CLEAN, Run("bun run lint")]] * 10).after(*[[EDIT, Run("make check")]] * 10)
    result = bench.declare(loop=bench.loop("one by one")["id"])
    assert summary(result) == ("runs", "fall", ((10, 10), (0, 10)), "outcome-supported")


def test_a_confirmed_correction_is_counted_while_its_baseline_can_be_read(bench):
    openings = [Say(f"Rework part{letter} {letter}thing") for letter in "abcdefghij"]
    correction = Say("No, never use default exports, always write named exports")
    bench.before(*[[opening, *CLEAN, correction, EDIT] for opening in openings])
    lead = next(one for one in bench.discover()["leads"] if one["kind"] == "correction")["id"]
    assert bench.run("review", "confirm", lead, bench.repo, *bench.source, "--name", "named exports").status == 0
    result = bench.after(*[CLEAN] * 19, [Say("Mend the login"), *CLEAN, correction, EDIT]).declare(loop=lead)
    assert summary(result) == ("recurrence", "fall", ((10, 10), (1, 20)), "outcome-supported")
    assert bench.loop("named exports")["coverage"]["observed"] == "outcome-supported"
    assert bench.prune().after(*[CLEAN] * 10).evaluate()["outcome"] == "pending"


def test_a_supplied_signature_is_stored_as_a_digest_and_transcripts_do_not_disprove_it(bench):
    fields = ("intent", "trigger", "procedure", "output", "validation")
    signal = {"kind": "correction", "summary": "Wrong port", "signature": dict.fromkeys(fields, "ask Ada privately")}

    def records(days, *signals):
        return [
            {"id": f"t{day}", "host": "claude-code", "started": moment(day).isoformat(), "signals": signals}
            for day in days
        ]

    bench.supply(records(range(12), signal))
    bench.declare()
    assert "Ada" not in bench.file.read_text()
    result = bench.after(*[CLEAN] * 10).evaluate("--sessions-from", bench.folder)
    assert (result["outcome"], counts(result["primary"])[1]) == ("pending", (0, 0))
    bench.supply(records(range(51, 61)))
    assert bench.evaluate()["outcome"] == "outcome-supported"


@pytest.mark.parametrize(("later", "outcome"), [(("validation_passed",), "outcome-supported"), ((), "improving")])
def test_a_feedback_rate_is_a_metric_and_silence_is_no_success(bench, later, outcome):
    bench.source = ("--include", "feedback")
    record_feedback(bench, range(12), "user_correction", "validation_passed")
    record_feedback(bench, range(51, 61), *later)
    result = bench.declare("--owner", "CLAUDE.md", loop=bench.loop("feedback cause")["id"])
    assert summary(result) == ("feedback:cause:scope", "fall", ((12, 12), (0, 10)), outcome)
    assert bench.loop("feedback cause")["coverage"]["observed"] == "unobserved"  # no episode was read
    bench.source = ()
    assert "--include feedback" in bench.evaluate()["reason"]


def test_a_feedback_rate_is_a_guardrail(bench):
    record_feedback(bench, range(12), "validation_passed")
    record_feedback(bench, range(51, 61), "user_correction")
    result = bench.before(*[FAILING] * 12).after(*[CLEAN] * 10).declare("--include", "feedback")
    assert (result["outcome"], states(result)["feedback:correction_rate"]) == ("improving", "worse")


def test_a_loop_that_no_task_shows_gets_no_credit_for_an_unrelated_gain(bench):
    bench.repo.write({"AGENTS.md": "See [the plan](docs/plan.md).\n"})
    link = bench.before(*[FAILING] * 20).after(*[CLEAN] * 20).loop("plan.md")["id"]
    assert bench.declare("--dry-run", "--metric", "failures", loop=link)["outcome"] == "outcome-supported"
    result = bench.declare(loop=link)
    assert (result["outcome"], "docs/plan.md" in result["reason"]) == ("not-in-place", True)
    assert bench.loop("plan.md")["coverage"]["observed"] != "outcome-supported"
    assert "should" not in bench.ledger("list").out


def test_an_unverified_claim_is_measured_by_false_completions(bench):
    record_feedback(bench, [1], "unverified_claim")
    bench.source = ("--include", "feedback")
    result = bench.declare("--owner", "CLAUDE.md", loop=bench.loop("unverified_claim")["id"])
    assert result["primary"]["name"] == "feedback:false_completion_rate"
