"""Patterns that fire with no review, each with what must not set it off."""

import pytest

from tests.patterns.cases import BY_HAND, DUTY, GATED, PLAIN, RELEASE, RUNS_LINT, SKILL, SKIPS_LINT, WORKS_AROUND
from tests.transcripts import Edit, Run, Tool, blocked, codex, skill

HISTORY = ("--include", "history")
ROUTED, APPLIED = "present-but-not-routed", "routed-but-not-applied"
STALE, COPIES = "stale-or-conflicting-asset", "cross-asset-duplication-or-contradiction"
UPDATED = "asset-updated-not-reexercised"


def test_an_error_that_each_task_works_around_is_rediscovered(discover, make_repo):
    report = discover(make_repo(PLAIN, commit=False), *[WORKS_AROUND] * 3)
    (found,) = report["candidates"]
    assert (found["patternId"], found["claimType"], found["brokenStage"]) == (
        "repeated-rediscovery",
        "opportunity",
        "generalize",
    )
    assert (found["provenance"], found["confidence"], found["recommendedOwner"]) == (
        "deterministic-derived",
        "high",
        "Rule",
    )
    assert (len(found["sourceEpisodes"]), found["currentCost"]["episodeCount"]) == (3, 3)
    assert found["taskFingerprint"] == {"family": "unavailable", "repoArea": "repository"}
    assert found["loop"] == report["handoffs"][0]["id"]


@pytest.mark.parametrize(
    "tasks",
    [
        [[Tool("Read", {"file_path": "app.py"}), Edit("app.py"), Edit("app.py")]] * 3,
        [WORKS_AROUND * 3, ["ls"]],
        [WORKS_AROUND[:1]] * 3,
        [[blocked("git push --force"), "git push"]] * 3,
        [[Run("pytest", "FAILED test_a.py", exit=1)], [Run("mypy .", "error: bad type", exit=1)]],
    ],
    ids=["reads and edits", "retries of one task", "never got past", "blocks", "unrelated failed checks"],
)
def test_ordinary_work_is_no_candidate(discover, make_repo, tasks):
    assert discover(make_repo(PLAIN, commit=False), *tasks)["candidates"] == []


def test_one_causal_chain_is_one_loop_with_both_its_candidates(discover, make_repo):
    repo = make_repo({"CLAUDE.md": "# Orchard\n\nTests: `pytest`\n"}, commit=False)
    report = discover(repo, WORKS_AROUND, WORKS_AROUND)
    assert {one["patternId"] for one in report["candidates"]} == {STALE, "repeated-rediscovery"}
    assert {one["loop"] for one in report["candidates"]} == {loop["id"] for loop in report["handoffs"]}
    assert len(report["handoffs"]) == 1


def test_a_skill_whose_commands_are_run_by_hand_is_not_routed(discover, make_repo):
    report = discover(make_repo(RELEASE), *[BY_HAND] * 4, options=HISTORY)
    (found,) = report.of(ROUTED)
    assert (found["asset"]["ref"], found["brokenStage"], found["confidence"]) == (SKILL, "route", "medium")
    loop = report.loop_of(found)
    assert (loop["recurrence"], loop["decision"], loop["proposedOwner"]["path"]) == ("observed", "try-existing", SKILL)
    assert [handoff["id"] for handoff in report["handoffs"]] == [loop["id"]]
    assert report["coverage"]["routing"] == "candidate-found"


@pytest.mark.parametrize(
    ("files", "task"),
    [
        ({}, [skill("release"), *BY_HAND]),
        ({}, [Edit(SKILL), *BY_HAND]),
        ({}, ["make notes"]),
        ({"CLAUDE.md": "Releases use `make notes` and `make publish`.\n"}, BY_HAND),
        (
            {".claude/skills/hotfix/SKILL.md": RELEASE[SKILL].replace("release", "hotfix")},
            BY_HAND,
        ),
    ],
    ids=["invoked", "being written", "a part of it", "a Rule gives the commands", "so does another Skill"],
)
def test_a_skill_is_not_blamed_for_other_uses_of_its_commands(discover, make_repo, files, task):
    report = discover(make_repo(RELEASE | files, commit=False), task, task)
    assert (report.of(ROUTED), report["coverage"]["routing"]) == ([], "checked-clean")


def test_routing_is_not_judged_under_a_host_that_hides_invocations(discover, make_repo):
    files = RELEASE | {".agents/skills/release/SKILL.md": RELEASE[SKILL]}
    report = discover(make_repo(files, commit=False), BY_HAND, BY_HAND, host=codex)
    assert (report.of(ROUTED), report["coverage"]["routing"]) == ([], "not-evaluable-missing-invocation-events")


@pytest.mark.parametrize(("files", "task", "pattern"), [(RELEASE, BY_HAND, ROUTED), (DUTY, SKIPS_LINT, APPLIED)])
def test_guidance_is_not_held_against_tasks_that_came_before_it(discover, make_repo, files, task, pattern):
    repo = make_repo({"app.py": "pass\n"})
    repo.commit("Guide", files, date="2026-04-01T00:00:00Z")
    assert discover(repo, task, task, options=HISTORY).of(pattern) == []
    (undated,) = discover(repo, task, task).of(pattern)
    assert undated["confidence"] == "low"
    assert "--include history" in undated["candidateCauses"][-1]


def test_a_duty_that_tasks_skip_is_not_applied(discover, make_repo):
    repo = make_repo(DUTY)
    report = discover(repo, RUNS_LINT, *[SKIPS_LINT] * 3, options=HISTORY)
    (found,) = report.of(APPLIED)
    assert found["observedBehavior"] == "3 of 4 tasks that set off CLAUDE.md:3 did not run `make lint`"
    assert (found["confidence"], found["asset"]["requiredStepRefs"]) == ("medium", ["CLAUDE.md:3"])
    assert report["coverage"]["application"] == "candidate-found"
    (declared,) = discover(repo)["loops"]
    assert found["loop"] == declared["id"]
    assert report.loop_of(found)["priorityScore"] > declared["priorityScore"]


@pytest.mark.parametrize("command", ["make lint", "ruff check app.py", "make check", "make Unknown_9"])
def test_any_command_that_may_do_the_duty_counts_as_doing_it(discover, make_repo, command):
    task = [Edit("app.py"), command, "git commit -m x"]
    report = discover(make_repo(DUTY, commit=False), task, task)
    assert (report.of(APPLIED), report["coverage"]["application"]) == ([], "checked-clean")


def test_a_git_hook_does_the_duty_out_of_sight(discover, make_repo):
    hook = {".husky/pre-commit": "make lint\n", "package.json": '{"scripts": {"prepare": "husky"}}'}
    assert discover(make_repo(DUTY | hook, commit=False), SKIPS_LINT, SKIPS_LINT).of(APPLIED) == []


def test_a_duty_whose_trigger_never_fired_was_not_checked(discover, make_repo):
    report = discover(make_repo(DUTY, commit=False), [Edit("app.py")], [Edit("app.py")])
    assert (report.of(APPLIED), report["coverage"]["application"]) == ([], "not-evaluable-missing-application-events")


@pytest.mark.parametrize(("exposes", "count"), [(["calls"], 1), ([], 0)])
def test_an_omission_is_inferred_only_where_every_call_is_recorded(discover, make_repo, exposes, count):
    task = {"host": "claude-code", "edited": ["app.py"], "committed": True, "exposes": exposes}
    report = discover(make_repo(DUTY, commit=False), records=[task | {"id": "a"}, task | {"id": "b"}])
    assert len(report.of(APPLIED)) == count


def test_a_dead_reference_is_stale_and_an_old_file_is_not(discover, make_repo):
    repo = make_repo({"CLAUDE.md": "See [the guide](guide.md).\n", "guide.md": "# Guide\n"})
    report = discover(repo, options=HISTORY)
    assert (report["candidates"], report["coverage"]["freshness"]) == ([], "checked-clean")
    repo.commit("Remove", {"guide.md": None})
    report = discover(repo)
    (found,) = report.of(STALE)
    assert (found["claimType"], found["sourceEpisodes"], found["evidenceRefs"]) == ("readiness", [], ["CLAUDE.md:1"])
    assert found["asset"]["currentTruthRefs"] == [f"finding:{report['findings'][0]['id']}"]
    assert report["coverage"]["freshness"] == "candidate-found"


@pytest.mark.parametrize(("name", "count"), [("release", 1), ("hotfix", 0)])
def test_copies_overlap_only_when_they_answer_the_same_task(discover, make_repo, name, count):
    copy = {f".agents/skills/{name}/SKILL.md": RELEASE[SKILL].replace("release", name)}
    assert len(discover(make_repo(RELEASE | copy, commit=False)).of(COPIES)) == count


def test_a_mandatory_duty_with_no_gate_has_the_wrong_owner(discover, make_repo):
    (found,) = discover(make_repo(DUTY, commit=False)).of("wrong-durable-owner")
    assert (found["asset"]["kind"], found["recommendedOwner"], found["confidence"]) == ("Rule", "Gate", "medium")


@pytest.mark.parametrize(
    "files",
    [
        GATED,
        {
            "CLAUDE.md": "# Orchard\n",
            SKILL: "---\nname: release\ndescription: x\n---\nRun `make lint` before committing.\n",
        },
        {
            "CLAUDE.md": "After changing `app.py`, you must run `make css`.\n",
            "Makefile": "css:\n\ttailwindcss -o dist/site.css\n",
            ".gitignore": "dist/\n",
        },
    ],
    ids=["gated", "a tip in a Skill", "a local build"],
)
def test_what_is_enforced_or_optional_has_the_right_owner(discover, make_repo, files):
    assert discover(make_repo(DUTY | files, commit=False)).of("wrong-durable-owner") == []


@pytest.mark.parametrize(
    ("later", "code"),
    [
        ([["ls"], ["ls"]], "candidate-found"),
        ([], "pending-no-later-window"),
        ([[skill("release")]], "comparable-result-observed"),
    ],
)
def test_an_updated_skill_is_judged_by_the_tasks_since(discover, make_repo, later, code):
    repo = make_repo(RELEASE)
    commit = repo.commit("Reword", {SKILL: RELEASE[SKILL] + "Tag it.\n"}, date="2026-03-02T20:00:00Z")
    report = discover(repo, [skill("release")], [skill("release")], *later, options=HISTORY)
    assert (report["coverage"]["evolution"], report["coverage"]["effectiveness"]) == (code, "pending-no-later-window")
    references = [found["asset"]["updateEvidenceRefs"] for found in report.of(UPDATED)]
    assert references == ([[f"commit:{commit[:7]}"]] if code == "candidate-found" else [])


def test_a_missing_skill_outranks_a_gap_in_ci_only_once_it_has_a_real_cost(discover, make_repo):
    calls_it = [skill("commit", "Unknown skill: commit"), *RUNS_LINT]
    repo = make_repo(DUTY, commit=False)
    for tasks, order in ((3, ["gate", "skill"]), (20, ["skill", "gate"])):
        handoffs = discover(repo, *[calls_it] * tasks, *[RUNS_LINT] * 3)["handoffs"]
        assert [handoff["proposedOwner"]["kind"] for handoff in handoffs] == order
