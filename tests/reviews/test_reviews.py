import json

import jsonschema
import pytest
import yaml

from tests.reviews.conftest import REWORDINGS
from tests.transcripts import Run, blocked, codex

CORRECTIONS = ["No, use pnpm instead of npm", "don't use npm, use pnpm", "I told you to use pnpm, not npm"]
DUTY = {"CLAUDE.md": "Always run `make lint` before committing.\n"}
HOOK = {"type": "command", "command": ".claude/hooks/guard.sh"}
GUARD = {
    ".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [HOOK]}]}}),
    ".claude/hooks/guard.sh": "#!/bin/sh\nexit 2\n",
}


def owner(loop):
    return loop["decision"], loop["proposedOwner"]["kind"], loop["proposedOwner"]["path"]


def test_a_stand_in_name_comes_with_the_option_that_replaces_it(desk):
    desk.ask("rotate the quince invoices", "please rotate quince invoices", "rotate the quince invoices again")
    [lead] = desk.report()["leads"]
    assert "--name" in desk.review("confirm", lead["id"]).words
    assert "--name" not in desk.review("confirm", lead["id"], "--name", "rotate").words


def test_a_confirmed_request_is_observed_and_gathers_later_tasks(desk):
    lead = desk.ask_for_the_changelog()
    assert "now an observed loop" in desk.review("confirm", lead).words
    desk.ask("update changelog with a small sentence", "rename the parser module")
    report = desk.report()
    (loop,) = report["handoffs"]
    assert (loop["id"], loop["recurrence"], loop["episodeCount"], report["leads"]) == (lead, "observed", 4, [])
    assert owner(loop) == ("create", "command", ".claude/commands/update-changelog.md")
    assert {each["provenance"] for each in loop["evidence"]} == {"person-reviewed"}
    assert "observed · person-reviewed" in desk.command("discover").words


def test_a_confirmed_correction_goes_to_the_rule(desk):
    desk.ask(*CORRECTIONS, then=())
    lead = desk.leads()[0]["id"]
    desk.review("confirm", "--by", "model", lead[:4])
    loop = desk.loop(lead)
    assert (owner(loop), loop["reviewedBy"]) == (("extend", "rule", "CLAUDE.md"), "model")
    assert "pnpm" not in desk.store.read_text()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (("--name", "Release notes"), ("create", "command", ".claude/commands/release-notes.md")),
        (("--kind", "procedure"), ("create", "skill", ".claude/skills/update-changelog/SKILL.md")),
        (("--owner", "Rule"), ("extend", "rule", "CLAUDE.md")),
        (("--owner", "gate"), ("create", "gate", ".github/workflows/checks.yml")),
        (("--owner", "./tools/log.sh"), ("create", "script", "tools/log.sh")),
    ],
)
def test_a_confirmation_can_be_amended(desk, options, expected):
    lead = desk.ask_for_the_changelog()
    desk.review("confirm", lead)
    desk.review("confirm", *options, lead)
    assert owner(desk.loop(lead)) == expected


def test_a_skill_that_exists_is_tried_first(desk):
    path = ".claude/skills/changelog/SKILL.md"
    desk.repo.write({path: "---\nname: changelog\ndescription: Add an entry\n---\nAdd one.\n"})
    desk.review("confirm", lead := desk.ask_for_the_changelog())
    assert owner(desk.loop(lead)) == ("try-existing", "skill", path)


def test_only_a_shared_name_makes_two_leads_one_loop(desk):
    desk.ask(*REWORDINGS, *["write changelog entry"] * 3)
    first, second = (lead["id"] for lead in desk.leads())
    desk.review("confirm", first)
    desk.review("confirm", second)
    assert [loop["episodeCount"] for loop in desk.report()["loops"]] == [3, 3]
    desk.review("confirm", "--name", "update-changelog", second)
    assert [(loop["id"], loop["episodeCount"]) for loop in desk.report()["loops"]] == [(first, 6)]


def test_tasks_of_another_host_do_not_add_to_the_count(desk):
    desk.ask(*REWORDINGS[:2])
    desk.ask(REWORDINGS[2], host=codex)
    desk.review("confirm", lead := desk.leads()[0]["id"])
    assert desk.loop(lead)["episodeCount"] == 2


@pytest.mark.parametrize("decision", ["confirm", "reject"])
def test_a_review_outlasts_the_sessions_that_it_saw(desk, decision):
    desk.review(decision, lead := desk.ask_for_the_changelog())
    desk.ask("update the changelog too", day=-9)
    assert desk.leads() == []
    for file in desk.folder.iterdir():
        file.unlink()
    desk.ask(*REWORDINGS, *CORRECTIONS)
    assert [each["kind"] for each in desk.leads()] == ["correction"]
    assert bool(desk.loop(lead)) is (decision == "confirm")


def test_list_and_undo(desk, run):
    assert "Nothing has been reviewed" in run("review", "list", desk.repo).out
    desk.review("reject", lead := desk.ask_for_the_changelog())
    assert f"{lead} lead rejected by a person" in run("review", "list", desk.repo).words
    assert run("review", "undo", "zzz", desk.repo).status == 2
    assert run("review", "undo", lead, desk.repo).status == 0
    assert [each["id"] for each in desk.leads()] == [lead]


def test_a_loop_is_skipped_with_files_alone_and_each_commit_has_its_own_reviews(desk):
    before = desk.repo.commit(files=DUTY)
    (loop,) = desk.report()["handoffs"]
    assert desk.command("review", "skip", "--reason", " ", "1").status == 2
    assert "takes skip, not confirm" in desk.command("review", "confirm", "1").err
    desk.review("skip", "--reason", "The linter is going away", "1")
    skipped = desk.loop(loop["id"])
    assert (skipped["decision"], skipped["gap"]) == ("skip", "skipped by a person: The linter is going away")
    after = desk.repo.commit()
    desk.store.unlink()
    assert [len(desk.report("--rev", rev)["handoffs"]) for rev in (before, after)] == [1, 0]


def test_a_confirmed_lead_can_be_skipped(desk):
    desk.review("confirm", lead := desk.ask_for_the_changelog())
    desk.review("skip", "--reason", "Releases write it", lead)
    assert (desk.loop(lead)["decision"], desk.report()["handoffs"]) == ("skip", [])


@pytest.mark.parametrize(("decision", "handoffs"), [("false-positive", 1), ("reject", 0)])
def test_only_a_false_positive_block_is_a_repair(desk, decision, handoffs):
    desk.repo.write(GUARD, executable=[".claude/hooks/guard.sh"])
    for _ in range(2):
        desk.add(blocked("make test"))
    assert desk.report()["handoffs"] == []
    (block,) = desk.review("export").json["items"]
    desk.review(decision, block["id"])
    assert [owner(loop) for loop in desk.report()["handoffs"]] == [
        ("repair", "hook", ".claude/settings.json")
    ] * handoffs
    assert desk.review("export").json["items"] == []
    desk.add(blocked("make test"))
    assert [item["id"] for item in desk.review("export").json["items"]] == [block["id"]]


def test_a_false_positive_that_no_file_explains_says_so(desk):
    desk.add(blocked("make test"))
    block = desk.review("export").json["items"][0]["id"]
    assert "gives no handoff" in desk.review("false-positive", block).words


def test_a_named_pattern_becomes_a_candidate(desk):
    for _ in range(2):
        desk.add(Run("make lint"), Run("make test"))
    (loop,) = desk.report()["loops"]
    assert "`pattern` is required" in desk.command("review", "confirm", loop["id"]).err
    desk.review("confirm", "--pattern", "successful-procedure-not-reused", loop["id"])
    desk.review("confirm", "--pattern", "local-gain-without-transfer", desk.ask_for_the_changelog())
    named = {one["patternId"]: len(one["sourceEpisodes"]) for one in desk.report()["candidates"]}
    assert named == {"successful-procedure-not-reused": 2, "local-gain-without-transfer": 3}


def test_a_packet_is_answered_by_a_model(desk, run):
    desk.ask(*REWORDINGS, "update changelog", *CORRECTIONS)
    packet = desk.review("export").json
    request, correction = packet["items"]
    file = desk.answer(
        {"id": request["id"], "decision": "confirm", "name": "log", "episodes": request["episodes"][:3]},
        {"id": correction["id"], "decision": "reject"},
    )
    answer = json.loads(file.read_text())
    file.write_text(f"\ufeff```yaml\n{yaml.safe_dump(answer)}```\n", newline="\r\n")
    desk.review("apply", file)
    loop = desk.loop(request["id"])
    assert (loop["episodeCount"], {each["provenance"] for each in loop["evidence"]}) == (3, {"ai-reviewed"})
    assert desk.review("export").json["items"] == []
    documents = {"packet": packet, "decisions": answer, "reviews": yaml.safe_load(desk.store.read_text())}
    for name, document in documents.items():
        jsonschema.validate(document, run("schema", name).json)


def test_one_bad_decision_refuses_them_all(desk):
    desk.ask(*REWORDINGS, *CORRECTIONS)
    other, good = (lead["id"] for lead in desk.leads())
    faults = {
        "no such item": {"id": "f00000"},
        "no episode `invented`": {"episodes": ["invented"]},
        "decided twice": {"id": good},
        "not false-positive": {"decision": "false-positive"},
        "must be a path from the root": {"owner": "../elsewhere.md"},
        "quotes a prompt": {"name": CORRECTIONS[2]},
        "seems to hold an access token": {"reason": "ghp_" + "a1" * 15},
        "only a confirmed lead takes": {"decision": "reject", "name": "x"},
        "must be one of repeated-rediscovery": {"pattern": "made-up"},
        "not a known field (`name`?)": {"nmae": "x"},
    }
    for message, fault in faults.items():
        file = desk.answer({"id": good, "decision": "confirm"}, {"id": other, "decision": "confirm"} | fault)
        result = desk.command("review", "apply", file)
        assert (result.status, message in result.err, desk.store.parent.exists()) == (2, True, False), result.err


def test_a_packet_is_stale_once_its_evidence_changes(desk):
    file = desk.answer({"id": desk.ask_for_the_changelog(), "decision": "confirm"})
    desk.ask("update the changelog again")
    result = desk.command("review", "apply", file)
    assert (result.status, "stale" in result.err, desk.store.exists()) == (2, True, False)


def test_the_reviewers_own_session_leaves_a_packet_fresh(desk):
    file = desk.answer({"id": desk.ask_for_the_changelog(), "decision": "confirm"})
    desk.ask("answer the review packet")
    assert "confirmed by a model" in desk.review("apply", file).words


def test_a_packet_is_bounded(desk):
    desk.ask(*[f"mend{n}x part{n}x" for n in range(23)] * 3, then=())
    packet = desk.review("export").json
    assert (len(packet["items"]), packet["omitted"]) == (20, 3)


def test_a_bare_repository_is_read_and_never_written(desk, run, tmp_path):
    desk.repo.commit(files=DUTY)
    desk.repo.git("clone", "-q", "--bare", ".", str(tmp_path / "bare"))
    assert len(run("review", "export", tmp_path / "bare").json["items"]) == 1
    result = run("review", "skip", "1", tmp_path / "bare", "--reason", "no")
    assert (result.status, "bare repository" in result.err) == (2, True)


def test_private_text_reaches_no_output(desk, run):
    word, secrets = "quokkaword", ["ada@example.com", "/home/ada", "intranet.example", "ghp_" + "Zq7x" * 9, "hunter22"]
    desk.ask(*[f"rotate {word} keys for {secrets[0]} in {secrets[1]}/x at https://{secrets[2]}/a"] * 3)
    desk.ask(*[f"deploy the preview with {secrets[3]}. The password is {secrets[4]}"] * 3)
    lead = desk.leads()[0]["id"]

    def outputs(*options):
        commands = [("discover", "--all"), ("explain", lead), ("review", "export")]
        results = [
            desk.command(*words, "--format", form, *options)
            for words in commands
            for form in ("text", "json", "markdown")
        ]
        assert {result.status for result in results} == {0}
        return "".join(result.out + result.err for result in results)

    shown = outputs("--excerpts")
    assert word in shown
    assert not [secret for secret in secrets if secret.lower() in shown.lower()]
    plain = outputs() + desk.review("confirm", "--excerpts", lead).out
    plain += outputs() + desk.store.read_text() + run("review", "list", desk.repo).out
    assert not [text for text in (word, "rotate", "preview", *secrets) if text.lower() in plain.lower()]


def test_a_personal_file_does_not_reach_the_committed_store(desk):
    desk.repo.write(
        {".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": "Always run `make test` before committing.\n"}
    )
    (loop,) = desk.report("--include", "local")["loops"]
    assert "make test" in loop["gap"]
    desk.review("skip", "--include", "local", "--reason", "Mine alone", loop["id"])
    assert "make test" not in desk.store.read_text()
