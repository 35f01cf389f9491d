"""What holds for every command and format: it writes nothing, leaks nothing, and a repository's text stays text."""

import json
import os
import random
import re
import subprocess
import unicodedata

import pytest

from loopdiscovery.cli import COMMANDS
from loopdiscovery.syntax.redaction import redact, secret_kind
from tests.core.test_read_only import contents
from tests.pulls.invented import pull, saved
from tests.transcripts import Run, Say, claude_code, write_sessions

READERS = {
    "discover --all": "text json yaml markdown html",
    "explain 1": "text json markdown",
    "inventory": "text markdown",
    "episodes": "text yaml",
    "review export": "text markdown",
    "ledger declare --dry-run 1": "text markdown",
}
FILES_ONLY = {
    "gates": "text markdown",
    "graph --all": "text mermaid dot graphml",
    "check": "text github sarif markdown",
    "init": "",
}
OTHERS = {"fleet", "rules", "pulls", "feedback", "memory", "skill", "schema", "completion"}
HOSTILE = [
    "\x1b[31m",
    "\x07",
    "\x9b2J",
    "\u202e",
    "\u200f",
    "\u2066",
    "\u061c",
    " ::error::x ",
    "##[error]",
    "<script>alert(1)</script>",
]
SECRETS = ["ghp_{}Aa1" + "x9" * 12, "AKIA{}12345678", "password is {}9!", "Bearer {}1234567"]
PLACES = ["/home/{}/a", "/c/Users/{}/a", "/var/home/{}/a", "C:\\Users\\Ann {}\\a", "~/{}/a", "{}@example.invalid"]


def outputs(run, repo, scope):
    for commands, options in ((READERS, scope), (FILES_ONLY, ())):
        for command, formats in commands.items():
            for name in formats.split() or [None]:
                result = run(*command.split(), repo, *options, *(["--format", name] if name else []))
                assert result.status in (0, 1), result.err
                yield f"{command} {name}", result.out + result.err


def test_no_command_is_left_out():
    assert {command.split()[0] for command in (*READERS, *FILES_ONLY)} | OTHERS == set(COMMANDS)


@pytest.mark.parametrize("seed", [1, 2])
def test_every_command_writes_nothing_leaks_nothing_and_keeps_text_as_text(
    run, make_repo, home, tmp_path, monkeypatch, seed
):
    dice = random.Random(seed)
    monkeypatch.setenv("COLUMNS", str(dice.randint(30, 60)))
    word = "".join(dice.choices("BCDFGHJKLMNPQRSTVWXZ", k=8))

    def hostile():
        return "".join(dice.sample(HOSTILE, 4))

    def private():
        return f"{dice.choice(SECRETS)} {dice.choice(PLACES)}".format(word, word)

    rule = f"Always run `make lint {hostile()}` {'word ' * dice.randint(0, 9)}{' ::x' * 20} before you commit."
    job = {"name": hostile(), "steps": [{"run": "make lint"}]}
    files = {
        "AGENTS.md": f"{rule}\n\nSee [a](<gone{hostile().replace('<', '').replace('>', '')}.md>).\n",
        "Makefile": f"lint:\n\truff check {hostile()} || true\n",
        f".claude/skills/a{HOSTILE[3]}/SKILL.md": f"---\nname: '{HOSTILE[4]}'\n---\n",
        ".github/workflows/ci.yml": json.dumps({"on": "push", "jobs": {"a": job}}),
    }
    repo = make_repo(files)
    steps = [
        [
            Say(f"Regenerate the lamp tables with {private()}"),
            Run(f"lamp --from '{private()}'", f"error: {private()}", 1),
            Run("make lint"),
        ]
        for _ in range(4)
    ]
    sessions = write_sessions(
        tmp_path / "logs", *(claude_code(f"s{n}", each, day=2 * n) for n, each in enumerate(steps))
    )
    pulls = saved(tmp_path / "pulls", [pull(n, f"Please avoid `{private()}` {hostile()}") for n in range(1, 5)])
    signature = {
        "intent": "deploy",
        "trigger": "a tag",
        "procedure": private(),
        "output": "a release",
        "validation": "it runs",
    }
    signal = {"kind": "correction", "summary": private() + hostile(), "signature": signature}
    (tmp_path / "records.json").write_text(
        json.dumps([{"id": f"r{n}", "host": "desk", "signals": [signal]} for n in range(3)])
    )
    scope = ("--include", "history,feedback,memory,local", "--sessions-from", sessions, "--pulls-from", pulls)

    before = contents(tmp_path), contents(home)
    shown = dict(outputs(run, repo, scope))
    shown["records"] = run("discover", repo, "--all", "--excerpts", "--records", tmp_path / "records.json").out
    shown["excerpts"] = run("review", "export", repo, "--excerpts", *scope).out
    assert (contents(tmp_path), contents(home)) == before

    assert "lamp tables" in shown["excerpts"]
    assert [name for name, text in shown.items() if word.lower() in text.lower()] == []
    shown["discover --all html"] = re.sub(r"(?s)<script>.*?</script>", "", page := shown["discover --all html"])
    obeyed = {
        name: {sign for sign in text if sign not in "\n\t" and unicodedata.category(sign) in ("Cc", "Cf")}
        for name, text in shown.items()
    }
    assert {name: signs for name, signs in obeyed.items() if signs} == {}
    in_a_log = "".join(text for name, text in shown.items() if name.endswith("text"))
    assert not re.search(r"(?m)^\s*::|##\[", in_a_log)
    assert "<script>alert" not in page


@pytest.mark.parametrize("shape", [*SECRETS, *PLACES])
def test_what_is_recognised_is_redacted(shape):
    text = f"Use {shape.format('QZXWVKPB')} now"
    assert (bool(secret_kind(text)), "QZXWVKPB" in redact(text), redact(text).endswith(" now")) == (
        shape in SECRETS,
        False,
        True,
    )


def test_check_repeats_no_credential(run, make_repo):
    token = "ghp_" + "Invented0123456789" * 2
    repo = make_repo({"AGENTS.md": f"See [a](docs/a-long-name-for-a-page-that-is-gone.md?token={token}).\n"})
    for name in ("text", "json", "sarif"):
        result = run("check", repo, "--format", name)
        assert (result.status, "Invented" in result.out, "gone.md" in result.out) == (1, False, True)


def test_a_sparse_index_is_read_whole_and_left_alone(run, make_repo):
    repo = make_repo({"AGENTS.md": "[b](src/b.md) [c](src/c.md)\n", "docs/a.md": "a", "src/b.md": "b"})
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "docs")
    repo.write({"docs/a.md": "more"})
    repo.git("add", "docs")
    before = contents(repo.path)
    assert [one["target"] for one in run("check", repo, "--format", "json").json["findings"]] == ["src/c.md"]
    assert contents(repo.path) == before


def test_the_user_s_git_settings_change_no_answer(run, make_repo, home):
    repo = make_repo({"AGENTS.md": "See `src/ä.py`.\n", "src/ä.py": "x = 1\n" * 9, "src/b.py": ""})
    repo.commit("Müve", {"src/ä.py": None, "src/ö.py": "x = 1\n" * 9})
    command = ("discover", repo, "--all", "--include", "history", "--format", "json")
    plain = run(*command).out
    (home / ".gitconfig").write_text(
        "[i18n]\nlogOutputEncoding = UTF-16\n[color]\nui = always\n"
        "[log]\ndate = relative\nshowRoot = false\nfollow = true\ndecorate = full\n"
        "[diff]\nrenames = copies\norderFile = absent\nnoprefix = true\n[core]\nabbrev = 5\n[format]\npretty = fuller\n"
    )
    assert (run(*command).out, "src/\\u00f6.py" in plain) == (plain, True)


def test_git_s_errors_and_an_ambiguous_date_come_with_a_remedy(run, make_repo):
    repo = make_repo({"a": ""})
    assert "is ambiguous. Write the year first" in run("discover", repo, "--since", "01/02/2026").err
    (repo.path / ".git/index").write_bytes(b"damaged" * 9)
    assert "move .git/index away" in run("discover", repo).err


def test_the_advice_for_a_merge_conflict_keeps_both_sides(run, make_repo):
    repo = make_repo({f"p{n}/AGENTS.md": f"See [x](gone{n}.md).\n" for n in range(3)})
    ids = [loop["id"] for loop in run("discover", repo, "--all", "--format", "json").json["loops"]]
    for branch, loop in zip((["-B", "main"], ["-b", "other"], ["main"]), ids, strict=True):
        repo.git("checkout", *branch)
        run("ledger", "declare", loop, repo)
        repo.commit()
    subprocess.run(
        ["git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "merge", "other"],
        cwd=repo,
        capture_output=True,
    )
    repo.git(*re.search("`git (.*?)`", run("ledger", "list", repo).err)[1].split())
    file = repo.path / ".loopdiscovery/ledger.yaml"
    file.write_text(re.sub(r"(?m)^[<|=>]{7}.*\n", "", file.read_text()))
    assert sorted(
        one["loop"] for one in run("ledger", "list", repo, "--format", "json").json["interventions"]
    ) == sorted(ids)


def test_newer_feedback_is_no_damage_and_a_killed_writer_s_copy_goes_with_the_store(run, make_repo, monkeypatch):
    monkeypatch.chdir(repo := make_repo())
    run("feedback", "record", "--task-id", "a", "--event", "task_started")
    store = repo.path / ".loopdiscovery/local/events.jsonl"
    store.write_text(newer := store.read_text().replace('"schema_version":1', '"schema_version":2'))
    doctor = run("feedback", "doctor")
    run("feedback", "delete", "--damaged")
    assert (doctor.status, "newer loopdiscovery" in doctor.out, store.read_text()) == (0, True, newer)
    store.with_name(".events.jsonl.0123abcd.tmp").write_text(newer)
    run("feedback", "delete")
    assert os.listdir(store.parent) == [".gitignore"]


def test_output_to_a_descriptor_adds_to_what_the_shell_opened(run, make_repo, tmp_path):
    with open(tmp_path / "log", "a") as log:
        print("earlier", file=log, flush=True)
        run("check", make_repo(), "--format", "json", "--output", f"/dev/fd/{log.fileno()}")
    assert (tmp_path / "log").read_text().startswith("earlier\n{")


def test_a_guide_that_could_not_be_read_is_not_called_sound(run, make_repo):
    assert "but AGENTS.md could not be" in run("discover", make_repo({"AGENTS.md": "Run\0 it.\n"})).out
