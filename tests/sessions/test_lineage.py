import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.transcripts import TOKENS, Run, Say, claude_code, codex, jsonl, opencode, pi

WORK = [Say("Add a login page"), Run("make lint")]
MORE = [*WORK, Say("Now test it"), Run("make test")]


def folded(gathered):
    """How many sessions each task has, oldest first."""
    return [task.sessions for task in gathered.tasks]


def subjects(task):
    return [call.subject for call in task.calls]


def plan(name, origin, day):
    text = f"Implement the following plan:\n{name}\nread the full transcript at: /p/{origin}.jsonl"
    return claude_code(name, [Say(text), "make"], day=day)


def test_unrelated_sessions_are_independent(gather):
    assert folded(gather(claude_code("a", ["make"]), claude_code("b", ["make"]))) == [1, 1]


def test_a_growing_copy_is_the_same_session(gather):
    whole = claude_code("a", MORE)
    unanswered = "".join(whole.splitlines(keepends=True)[:-1])
    assert gather(claude_code("a", WORK), unanswered, whole) == gather(whole)


@pytest.mark.parametrize(
    "transcripts",
    [
        (claude_code("a", WORK), claude_code("b", MORE, ids_of="a", day=9, branch="other")),
        (codex("a", WORK), codex("b", MORE, forked_from="a", day=9)),
    ],
)
def test_a_fork_adds_only_its_own_steps(gather, transcripts):
    gathered = gather(*transcripts)
    (task,) = gathered.tasks
    assert (gathered.window.count, subjects(task), task.tokens) == (2, ["make lint", "make test"], 2 * TOKENS)
    assert [(prompt.text, prompt.next_call) for prompt in task.prompts] == [("Add a login page", 0), ("Now test it", 1)]


def test_forks_of_a_lost_session_are_one_task(gather):
    assert folded(gather(pi("a", ["make"], forked_from="x"), pi("b", ["make"], forked_from="x", day=5))) == [2]


def test_a_resumed_file_joins_the_session_that_it_opens_with(gather):
    first = claude_code("a", [Say("Think about logins")])
    assert folded(gather(first, first + claude_code("b", MORE, day=3))) == [2]


def test_counted_call_ids_relate_nothing(gather):
    texts = [re.sub(r"toolu_\w+", "call_0", claude_code(name, ["make", "make"])) for name in "ab"]
    assert [subjects(task) for task in gather(*texts).tasks] == [["make", "make"]] * 2


@pytest.mark.parametrize("build", [claude_code, codex, opencode])
def test_subagents_fold_into_their_parent_by_time(gather, build):
    child = build("kid", [Say("Look around"), "make docs"], subagent_of="a", day=5 / 86400)
    gathered = gather(child, build("a", MORE))
    (task,) = gathered.tasks
    assert (gathered.window.count, subjects(task)) == (1, ["make lint", "make docs", "make test"])
    assert [prompt.text for prompt in task.prompts] == ["Add a login page", "Now test it"]


def test_a_subagent_copied_into_its_parent_counts_once(gather):
    child = claude_code("kid", ["make docs"], subagent_of="a")
    copies = jsonl({"type": "progress", "data": {"message": json.loads(row)}} for row in child.splitlines())
    for transcripts in ([claude_code("a", WORK) + copies], [claude_code("a", WORK) + copies, child]):
        assert subjects(gather(*transcripts).tasks[0]) == ["make lint", "make docs"]


def test_a_subagent_without_its_parent_is_no_task(gather):
    gathered = gather(claude_code("a", WORK), claude_code("kid", ["make lint"], subagent_of="lost", day=4))
    assert folded(gathered) == [1]
    assert "1 subagent" in gathered.notices[0]


def test_a_plan_joins_the_session_that_it_names(gather):
    assert folded(gather(claude_code("a", WORK), plan("b", "a", 3), plan("c", "b", 6))) == [3]


def test_a_redacted_name_joins_nothing(gather):
    assert folded(gather(plan("b", "REDACTED", 0), plan("c", "REDACTED", 0))) == [1, 1]


@pytest.mark.parametrize(
    ("branch", "days", "expected"),
    [
        ("login", (0, 0.5, 1), [3]),
        ("login", (0, 0.9, 1.1, 2), [2, 2]),  # windows do not chain
        ("login", (0, 0.5, 7), [2, 1]),
        ("develop", (0, 0.5, 7.1), [1, 1, 1]),  # too long-lived for a topic
        ("main", (0, 0.5), [1, 1]),
        ("HEAD", (0, 0.5), [1, 1]),
        (None, (0, 0.5), [1, 1]),
    ],
)
def test_topic_branches(gather, branch, days, expected):
    assert folded(gather(*(claude_code(f"s{day}", ["make"], branch=branch, day=day) for day in days))) == expected


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (claude_code("b", WORK, day=0.9), [2]),
        (claude_code("b", WORK, day=1.1), [1, 1]),
        (claude_code("b", WORK, branch="other"), [1, 1]),
        (claude_code("b", [Say("Add a login page, in blue")]), [1, 1]),
    ],
)
def test_retries(gather, second, expected):
    assert folded(gather(claude_code("a", WORK), second)) == expected


def test_long_prompts_are_compared_whole(gather):
    assert folded(gather(*(claude_code(name, [Say("x" * 9000 + name + "x" * 9000)]) for name in "ab"))) == [1, 1]


def test_since_keeps_a_tasks_id(gather):
    transcripts = claude_code("a", WORK), plan("b", "a", 3), claude_code("c", ["make"], day=1)
    narrowed = gather(*transcripts, since="2026-03-03")
    assert ([task.id for task in narrowed.tasks], narrowed.window.count) == ([gather(*transcripts).tasks[0].id], 1)


POOL = [
    claude_code("a", WORK),
    claude_code("a", MORE),
    claude_code("b", MORE, ids_of="a"),
    claude_code("kid", ["make docs"], subagent_of="a"),
    claude_code("c", WORK, day=0.5),
    plan("d", "c", 2),
    *(codex(name, ["make"], branch="login", day=day) for name, day in (("e", 0), ("f", 0), ("g", 1.5))),
]


@given(st.lists(st.sampled_from(POOL), min_size=1, max_size=10))
def test_duplicating_or_reordering_changes_nothing(gather, transcripts):
    assert gather(*transcripts) == gather(*sorted(set(transcripts)))
