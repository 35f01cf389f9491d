import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

import loopdiscovery
from loopdiscovery.sources.sessions import grouping
from loopdiscovery.sources.sessions.asks import asks_in
from loopdiscovery.sources.sessions.session import Prompt
from loopdiscovery.sources.sessions.task import Task
from tests.reviews.conftest import REWORDINGS
from tests.transcripts import Run, Say, claude_code, write_sessions


def test_a_reworded_request_is_an_uncertain_lead_and_no_loop(desk):
    desk.ask(*REWORDINGS)
    report = desk.report()
    (lead,) = report["leads"]
    assert (lead["kind"], lead["count"], lead["uncertain"], lead["paths"]) == ("request", 3, True, ["CHANGELOG.md"])
    assert "terms" not in lead
    assert not report["loops"]
    assert desk.leads("--excerpts")[0]["terms"] == ["update", "changelog"]
    assert "leads" not in desk.command("discover", "--format", "json").json
    screen = desk.command("discover").words
    assert "a request typed in 3 tasks" in screen
    assert f"Lead loopdiscovery explain {lead['id']} " in screen
    assert screen.endswith(" --excerpts")
    assert "changelog" not in screen.lower()
    for form in ("text", "markdown"):
        assert lead["id"] in desk.command("discover", "--all", "--format", form).out


def test_two_wordings_of_a_request_are_one_lead_and_another_request_is_not(desk):
    desk.ask(*(f"address the feedback {n}" for n in range(4)))
    desk.ask(*(f"address reviewer feedback and flaky pipelines {n}" for n in range(3)))
    desk.ask(*(f"address the deprecation warnings {n}" for n in range(3)))
    assert [lead["count"] for lead in desk.leads()] == [7, 3]


def test_a_request_that_takes_work_comes_before_a_commoner_one_that_takes_none(desk):
    desk.ask(*(f"commit and push {n}" for n in range(5)), then=["git commit -m x", "git push"])
    desk.ask(*REWORDINGS)
    assert [lead["count"] for lead in desk.leads()] == [3, 5]


def test_the_api_returns_frozen_leads(desk):
    assert desk.leads() == []
    desk.ask(*REWORDINGS)
    (lead,) = loopdiscovery.discover(desk.repo, sessions_from=desk.folder, excerpts=True).leads
    assert isinstance(lead, loopdiscovery.Lead)
    assert lead.terms == ("update", "changelog")
    with pytest.raises(dataclasses.FrozenInstanceError):
        lead.count = 9


def test_repeats_within_a_task_and_forks_do_not_count(desk):
    steps = [Say(text) for text in REWORDINGS]
    desk.add(*steps)
    write_sessions(
        desk.folder, claude_code("a", [*steps, "make"], day=8), claude_code("b", [*steps, "make"], day=9, ids_of="a")
    )
    assert desk.leads() == []


def test_what_only_looks_alike_is_no_lead(desk):
    alike = [
        "ok, thanks, looks good to me",
        "yes please go ahead and keep going until done",
        "Implement the following plan:\n\n# Plan\n\nUpdate the parser tables",
        "/review security issues",
        "You are a careful release assistant. Report every broken build.",
        "Summarise the finished chores.\n\n" + "Use this layout for each. " * 60,
    ]
    topical = ["Rename Pear Press", "Document Pear Press", "Benchmark Pear Press"]
    one_word = ["update the parser", "update the icons", "update the licence"]
    for own in zip(topical, one_word, strict=True):
        desk.add(*map(Say, [*alike, *own]))
    assert desk.leads() == []


@pytest.mark.parametrize(
    ("prompts", "kind"),
    [
        (["No, use pnpm instead of npm", "don't use npm, use pnpm", "I told you to use pnpm, not npm"], "correction"),
        (["Fix login. Then update the changelog.", "Add a flag. Update the changelog too", REWORDINGS[0]], "request"),
        (["请更新变更日志", "更新变更日志吧", "更新变更日志"], "request"),
    ],
)
def test_kinds_of_lead(desk, prompts, kind):
    desk.ask(*prompts)
    assert [(lead["kind"], lead["count"]) for lead in desk.leads()] == [(kind, 3)]


def test_sentences_that_always_come_together_are_one_lead(desk):
    desk.ask(*["Review the staged changes. List security risks first."] * 3)
    (lead,) = desk.leads()
    desk.review("reject", lead["id"])
    assert desk.leads() == []


def test_an_id_survives_later_sessions_and_does_not_come_from_the_words(desk):
    first = desk.ask_for_the_changelog()
    desk.ask("update changelog with a small sentence", "rename the parser module")
    assert [(lead["id"], lead["count"]) for lead in desk.leads()] == [(first, 4)]
    for file in desk.folder.iterdir():
        file.unlink()
    assert desk.ask_for_the_changelog() != first


@pytest.mark.parametrize("other_tasks", [0, 9])
def test_a_lead_supports_a_procedure_unless_every_task_runs_it(desk, other_tasks):
    checks = (Run("make lint"), Run("make test"))
    desk.ask("run the full checks", "please run full checks again", "run all the checks", then=checks)
    for _ in range(other_tasks):
        desk.add(*checks)
    report = desk.report()
    (lead,), (loop,) = report["leads"], report["loops"]
    assert lead["supports"] == (None if other_tasks else loop["id"])
    roles = [each["role"] for each in loop["evidence"] if lead["id"] in each["note"]]
    assert roles == ([] if other_tasks else ["supporting"])
    assert loop["episodeCount"] == 3 + other_tasks


def test_explain_says_how_to_settle_a_lead(desk):
    lead = desk.ask_for_the_changelog()
    assert f"review confirm {lead}" in desk.command("explain", lead).words
    assert "update, changelog" in desk.command("explain", "--excerpts", lead).words
    loop = desk.command("explain", "--format", "json", lead).json["loop"]
    assert (loop["recurrence"], loop["decision"]) == ("uncertain", "needs-evidence")


def asks_of(texts):
    return asks_in(
        Task(id=f"t{at}", host="h", prompts=(Prompt(text=text, at=at + 1),)) for at, text in enumerate(texts)
    )


WORDS = st.sampled_from(["update", "changelog", "commit", "parser", "lint", "release", "notes"])


@given(st.lists(st.lists(WORDS, min_size=2, max_size=5).map(" ".join), max_size=90), st.integers(0, 90))
def test_later_asks_never_regroup_earlier_ones(texts, cut):
    asks = asks_of(texts)
    earlier = {ask.id for ask in asks[:cut]}
    then, now = (
        [[ask.id for ask in group if ask.id in earlier] for group in grouping.group_asks(some)]
        for some in (asks[:cut], asks)
    )
    assert then == [group for group in now if group]


@given(st.text())
def test_any_prompt_gives_only_asks_of_two_terms(text):
    assert all(len(ask.spellings) >= 2 for ask in asks_of([text]))


def test_comparisons_grow_with_the_prompts_and_not_with_their_square(monkeypatch):
    compared, cosine = [], grouping.cosine
    monkeypatch.setattr(grouping, "cosine", lambda *pair: compared.append(1) or cosine(*pair))
    groups = grouping.group_asks(asks_of(f"mend widget a{n}x b{n}x c{n}x d{n}x" for n in range(600)))
    assert len(groups) == 600
    assert len(compared) < 20 * 600
