"""A repeated command is kept, and nothing that only looks like repetition is."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.transcripts import BUILDERS, Edit, Run, Say, blocked, claude_code, codex, skill, write_sessions

COMMANDS = {"harbor": ["go vet ./...", "go test ./..."], "lantern": ["npm run typecheck", "npm test"]}
MIXED = [
    Run("wrap npm test", "error: unrecognized subcommand 'npm'", exit=2),
    Run("npm test"),
    Run("npm run lint", "2 errors", exit=1),
    Run("npm run lint:fix"),
    Run("npm run lint"),
    skill("changelog"),
    skill("commit", "<tool_use_error>Unknown skill: commit</tool_use_error>"),
    Edit("/home/ada/orchard/src/lamp.ts"),
    Run("NODE_OPTIONS=--max-old-space-size=8192 npm run typecheck"),
    blocked("npm publish"),
]


@pytest.fixture(params=COMMANDS)
def case(request, make_repo):
    return make_repo(fixture=request.param, commit=False), COMMANDS[request.param]


def test_commands_in_two_tasks_are_one_observed_loop(case, observe):
    repo, commands = case
    [loop] = observe(repo, commands, [Edit("README.md"), *reversed(commands)])
    assert sorted(loop["commands"]) == sorted(command.removesuffix(" ./...") for command in commands)
    assert (loop["episodeCount"], loop["confidence"], loop["isHandoff"]) == (2, "medium", True)
    assert len({evidence["episode"] for evidence in loop["evidence"] if evidence["role"] == "primary"}) == 2


LOOK_ALIKES = {
    "one task retried": lambda run: [[*run, Say("Try that again"), *run, Say("And once more please"), *run]],
    "a restart": lambda run: [claude_code(name, [Say("Add a night mode to it"), *run]) for name in "ab"],
    "a fork": lambda run: [claude_code("a", run), claude_code("b", [*run, *run], ids_of="a", day=3)],
    "a resumed copy": lambda run: [codex("a", run), codex("b", [*run, *run], forked_from="a", day=3)],
    "subagents": lambda run: [claude_code("a", run), *(claude_code(name, run, subagent_of="a") for name in "bc")],
    "the same file twice": lambda run: [claude_code("a", run)] * 2,
    "two hosts": lambda run: [claude_code("a", run), codex("b", run, day=3)],
    "a heredoc": lambda run: [[f"cat > notes.md <<'EOF'\n{run[0]}\n{run[1]}\nEOF"]] * 3,
    "a quoted message": lambda run: [[f"git commit -m 'Run {run[0]} && {run[1]}'"]] * 3,
    "a Hook block": lambda run: [[blocked(command) for command in run]] * 3,
    "looking around": lambda run: [["git status", "ls src", "rg TODO | head", "git diff"]] * 3,
}  # fmt: skip


@pytest.mark.parametrize("look_alike", LOOK_ALIKES)
def test_inflation_is_rejected(case, observe, look_alike):
    repo, commands = case
    assert observe(repo, *LOOK_ALIKES[look_alike](commands)) == []


def test_commits_only_support(case, observe):
    repo, commands = case
    for number in range(3):
        repo.commit(f"Run {' && '.join(commands)}", {"notes.txt": str(number)})
    assert observe(repo, commands, options=("--include", "history")) == []


def test_only_this_repositorys_sessions_count(case, observe, home):
    repo, commands = case
    folder = home / ".codex" / "sessions" / "2026" / "03" / "01"
    folder.mkdir(parents=True)

    def loops_after(*places):
        for place in places:
            day = len(list(folder.iterdir()))
            (folder / f"rollout-{day}.jsonl").write_text(codex(f"s{day}", commands, day=day, cwd=place))
        return observe(repo, options=("--include", "sessions"))

    assert loops_after(repo.path, "/srv/other", "/srv/other") == []
    assert [loop["episodeCount"] for loop in loops_after(repo.path)] == [2]


@pytest.mark.parametrize("host", BUILDERS)
def test_every_host_gives_the_loop(harbor, observe, host):
    [loop] = observe(harbor, *[COMMANDS["harbor"]] * 3, host=BUILDERS[host])
    assert (loop["host"], loop["signature"], loop["confidence"]) == (host, "go test + go vet", "high")


def test_duplicating_or_reordering_input_changes_nothing(lantern, run, sessions):
    texts = [claude_code(f"s{day}", MIXED[day:], day=day) for day in range(3)]

    def report(transcripts):
        return run("discover", lantern, "--all", "--format", "json", "--sessions-from", sessions(*transcripts)).out

    expected = report(texts)

    @settings(max_examples=8)
    @given(st.lists(st.sampled_from(texts), max_size=3).flatmap(lambda extra: st.permutations(texts + extra)))
    def check(transcripts):
        assert report(transcripts) == expected

    assert '"recurrence": "observed"' in expected
    check()


@pytest.mark.parametrize("form", ["json", "jsonl", "yaml"])
def test_printed_episodes_give_the_same_loops(lantern, run, sessions, tmp_path, form):
    folder, records = sessions(MIXED, MIXED, MIXED[1:]), tmp_path / f"episodes.{form}"
    records.write_text(run("episodes", lantern, "--sessions-from", folder, "--format", form).out)
    direct = run("discover", lantern, "--all", "--format", "json", "--sessions-from", folder).json
    assert sum(loop["recurrence"] == "observed" for loop in direct["loops"]) >= 5
    assert run("discover", lantern, "--all", "--format", "json", "--records", records).json["loops"] == direct["loops"]


def test_the_header_tells_supplied_episodes_from_sessions(lantern, run, sessions, tmp_path):
    folder, records = sessions(MIXED, MIXED), tmp_path / "episodes.json"
    records.write_text(run("episodes", lantern, "--sessions-from", folder, "--format", "json").out)
    assert "2 sessions, " in run("discover", lantern, "--sessions-from", folder).words
    words = run("discover", lantern, "--records", records).words
    assert "2 supplied episodes, " in words
    assert "2 sessions" not in words


@pytest.mark.parametrize("secret", ["quokkaword", "Zq7SENTINEL42xK"])
def test_private_text_reaches_no_output(lantern, run, tmp_path, secret):
    home = f"/home/{secret}/lantern"
    steps = [
        Run(f"wrap npm test --token {secret}", f"{secret}\nerror: unrecognized subcommand 'npm'", exit=2),
        Run(f"API_TOKEN={secret} {secret}=1 npm test -- {secret}", f"ok {secret}"),
        Run(f"make {secret}", f"make: *** No rule to make target '{secret}'.  Stop.", exit=2),
        Run(f"mytool {secret} --key={secret}", f"error: unknown command '{secret}'", exit=2),
        Run(f"uv run --token {secret} pytest", f"ModuleNotFoundError: No module named '{secret}'", exit=1),
        Run(f"{home}/{secret}.sh", f"bash: {home}/{secret}.sh: Permission denied", exit=126),
        Run(f"node scripts/{secret}.js && cd {secret}", f"bash: cd: {secret}: No such file or directory", exit=1),
        Run(f"ls {secret}/*.ts", f"zsh: no matches found: {secret}/*.ts", exit=1),
        Run(f'git commit -m "Drop `{secret}`"', f"zsh: command not found: {secret}"),
        Run(f"gh api repos/{secret} -H 'Authorization: {secret}'; docker login -p {secret}; git checkout {secret}"),
        Run(f"GOCACHE=/tmp/{secret} go test", f"open {home}/x: operation not permitted", exit=1),
        Edit(f"{home}/src/{secret}.ts"),
        skill(secret),
        blocked(f"echo {secret}", f"mail {secret}@example.com", hook=f"{home}/{secret}.sh"),
    ]
    texts = [
        claude_code(f"{secret}{day}", [Say(f"Rotate {secret} key {day}"), *steps], day=day, cwd=home, branch="main")
        for day in range(3)
    ]
    source = ("--sessions-from", write_sessions(tmp_path / "sessions", *texts))
    results = [
        run("discover", lantern, "--all", "--format", "json", *source),
        run("discover", lantern, "--all", *source),
        run("discover", lantern, "--all", "--format", "markdown", *source),
        run("explain", "1", lantern, *source),
        run("inventory", lantern, "--format", "json", *source),
        run("episodes", lantern, "--format", "json", *source),
    ]
    assert any("wrap npm test" in loop["title"] for loop in results[0].json["handoffs"])
    for result in results:
        assert result.status == 0
        assert secret.lower() not in (result.out + result.err).lower()


FIELDS = {
    "intent": "keep dates in UTC",
    "scope": "repository",
    "host": "codex",
    "trigger": "a local time is stored",
    "procedure": "convert at the edge",
    "output": "changed files",
    "validation": "review",
}


def corrections(tmp_path, *signatures, **more):
    signals = [{"kind": "correction", "signature": signature, **more} for signature in signatures]
    rows = [{"id": f"e{at}", "host": "codex", "signals": [signal]} for at, signal in enumerate(signals)]
    (tmp_path / "records.json").write_text(json.dumps(rows))
    return "--records", tmp_path / "records.json"


def test_two_equal_corrections_are_a_loop_of_high_confidence(harbor, observe, tmp_path):
    options = corrections(tmp_path, FIELDS, FIELDS, summary="Ask ada@example.com about /home/ada/dates")
    [loop] = observe(harbor, options=options)
    assert (loop["title"], loop["confidence"]) == ("Ask <email> about <path>", "high")
    assert (loop["decision"], loop["proposedOwner"]["path"]) == ("extend", "AGENTS.md")


@pytest.mark.parametrize("field", FIELDS)
def test_each_of_the_seven_fields_must_match_and_be_available(harbor, observe, tmp_path, field):
    assert observe(harbor, options=corrections(tmp_path, FIELDS, FIELDS | {field: "other"})) == []
    assert observe(harbor, options=corrections(tmp_path, *[FIELDS | {field: "unavailable"}] * 2)) == []
