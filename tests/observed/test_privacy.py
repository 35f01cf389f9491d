"""A word that only the transcripts have is shown when a loop is about it, and not otherwise."""

import pytest

from loopdiscovery.syntax.redaction import redact, secret_kind
from tests.transcripts import Edit, Run, blocked, claude_code, skill

WORDS = ["zyx", "quokka", "quokka7", "blue-quokka", "quokka_2b", "quokka.dev"]
SECRETS = ["sk-quokka", "ab12c-de34f", "password1", "xkqzvbnmw", "Zq7SENTINEL42xK"]


def as_a_name(word):
    """The places where a word can be what a loop is about."""
    return [
        Run(word, f"zsh: command not found: {word}", exit=127),
        Run(f"{word} build --fast", f"{word}: unknown option --fast", exit=2),
        Run(f"GOCACHE=/tmp/go {word} deploy"),
        Run(f"{word} npm test", "error: unrecognized subcommand 'npm'", exit=2),
        Run("npm test"),
        Run(f"mise exec {word}; bun exec {word}"),
        Run("npm run lint", "2 errors", exit=1),
        Run(f"{word} fix"),
        Run("npm run lint"),
        Run(f"npm test --{word}", f"error: unknown option '--{word}'", exit=2),
        blocked(f"{word} publish"),
        skill(word, f"Unknown skill: {word}"),
    ]


def as_a_value(word):
    return [
        Run(f"TOKEN={word} GOCACHE={word} npm test -- {word}", word),
        Run(f"git {word}", f"git: '{word}' is not a git command", exit=1),
        Run(f"git checkout {word}; docker {word}; gh {word} list; npm run {word}; make {word}"),
        Run(f"npm {word}/../package.json", f"error: unknown command '{word}/../package.json'", exit=1),
        Run(f"./{word}/run.sh", f"bash: ./{word}/run.sh: No such file or directory", exit=127),
        Edit(f"{word}/README.md"),
        skill(word),
    ]


@pytest.fixture
def printed(lantern, run, sessions):
    def call(*tasks):
        source = ("--sessions-from", sessions(*tasks), "--format", "json")
        results = [run("discover", lantern, "--all", *source), run("episodes", lantern, *source)]
        assert results[1].json["episodes"]
        return "".join(result.out + result.err for result in results).lower()

    return call


def test_a_name_in_one_task_is_hidden_however_often_it_is_there(printed):
    retried = [
        claude_code(f"{word}{attempt}", as_a_name(word) * 2, day=day, branch=word)
        for day, word in enumerate(WORDS)
        for attempt in range(2)
    ]
    output = printed(*retried)
    assert "command not found: <name-" in output
    assert [word for word in WORDS if word in output] == []


def test_a_name_in_independent_tasks_is_shown(printed):
    output = printed(as_a_name("quokka"), as_a_name("quokka"))
    for loop in ("command not found: quokka", "quokka npm test", "unknown option --quokka", "unknown skill: quokka"):
        assert loop in output


def test_a_name_like_a_secret_is_hidden_even_if_it_recurs(printed):
    output = printed(*(as_a_name(word) for word in SECRETS * 2))
    assert [word for word in SECRETS if word.lower() in output] == []


def test_a_value_is_hidden_even_if_it_recurs(printed):
    words = WORDS + SECRETS
    tasks = [
        claude_code(f"{word}{day}", as_a_value(word), day=day, branch=word, cwd=f"/home/{word}/lantern")
        for day, word in enumerate(words * 2)
    ]
    output = printed(*tasks)
    assert [word for word in words if word.lower() in output] == []


def test_secrets_without_digits_or_punctuation_are_recognised():
    assert [redact(f"use {text}") for text in ("AKIA" + "Q" * 16, "BEARER quokkaquokka")] == [
        "use <secret>",
        "use BEARER <secret>",
    ]
    assert secret_kind("use ASIA" + "Q" * 16) == "an access token"
