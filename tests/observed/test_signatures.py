"""What one task's calls become in its episode."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from loopdiscovery.sources.sessions.signatures.known_errors import CUES, KNOWN_ERRORS
from loopdiscovery.sources.sessions.signatures.outputs import telling_lines
from loopdiscovery.sources.sessions.signatures.skim import plain_commands, without_heredocs
from loopdiscovery.syntax.redaction import redact
from loopdiscovery.syntax.shell import simple_commands
from tests.transcripts import CWD, Edit, Run, Tool, blocked, claude_code, codex, skill

FILES = {"scripts/seed.py": "", "scripts/sync.sh": "", "web/package.json": "{}", "docs/setup.md": "Set up."}
FILES["README.md"] = "Test with `--cov`, `-foo` and `--runInBand`."

TEMPLATES = {
    "timeout 60 go test ./internal/... -run TestFits 2>&1 | tail -5": ["go test"],
    "cd src && npm run lint -- --quiet; npm test": ["npm run lint", "npm test"],
    "uv run pytest -k slow tests/test_a.py": ["uv run pytest"],
    "npx prettier --write src/lamp.ts": ["npx prettier --write"],
    "ruff check --fix . && ruff format --check .": ["ruff check --fix", "ruff format --check"],
    "make -j4 lint test V=1": ["make lint", "make test"],
    "./gradlew build": ["./gradlew build"],
    "python3 scripts/seed.py --rows 5": ["python scripts/seed.py"],
    f"{CWD}/scripts/sync.sh prod": ["./scripts/sync.sh prod"],
    "bash -lc 'cargo clippy --all-targets'": ["cargo clippy"],
    "wrap npm test": ["npm test"],
    "env - A=1 npm test; node --run lint": ["npm test", "node --run lint"],
    "gh pr view 12 --json title": ["gh pr view"],
    "docker compose up -d db": ["docker compose up"],
    "python3 /tmp/try.py; go test --help; grep -rn 'go test' .": [],
}

ERRORS = [
    ("pytest", "zsh:1: command not found: pytest", "command not found: pytest"),
    ("pytest", "/bin/bash: line 1: pytest: command not found", "command not found: pytest"),
    ("npm run lint", "sh: 1: eslint: not found", "command not found: eslint"),
    ("rg todo", "rg : The term 'rg' is not recognized as the name of a cmdlet", "command not found: rg"),
    ("make test", "'make' is not recognized as an internal or external command,", "command not found: make"),
    ("uv run mypy", "error: Failed to spawn: `mypy`", "command not found: mypy"),
    ("npm run verify", 'npm error Missing script: "verify"', "missing script: verify"),
    ("pnpm verify", ' ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "verify" not found', "missing script: verify"),
    ("make verify", "make: *** No rule to make target `verify'.  Stop.", "missing script: verify"),
    ("just verify", "error: Justfile does not contain recipe `verify`.", "missing script: verify"),
    ("./gradlew lint", "Task 'lint' not found in root project 'app'.", "missing script: lint"),
    ("cargo audit", "error: no such command: `audit`", "unrecognized subcommand audit"),
    ("docker compose up", "docker: 'compose' is not a docker command.", "unrecognized subcommand compose"),
    ("pytest --cov", "pytest: error: unrecognized arguments: --cov", "unknown option --cov"),
    ("cat -A src/lamp.ts", "cat: illegal option -- A", "unknown option -A"),
    ("go test -foo", "flag provided but not defined: -foo", "unknown option -foo"),
    ("npx vitest --runInBand", "CACError: Unknown option `--runInBand`", "unknown option --runInBand"),
    ("python3 scripts/seed.py", "ModuleNotFoundError: No module named 'yaml'", "missing module: yaml"),
    ("cd web", "(eval):cd:1: no such file or directory: web", "no such folder: web"),
    ("./scripts/sync.sh", "bash: ./scripts/sync.sh: Permission denied", "permission denied: scripts/sync.sh"),
    ("grep -r a --include=*.go", "(eval):1: no matches found: --include=*.go", "no matches found: <glob>"),
    ("go build", "open /x/go-build/a: operation not permitted", "operation not permitted"),
    ("cargo test", "error: could not find `Cargo.toml` in `/x` or any parent", "no project file in this folder"),
    ("npm test", "\x1b[31mError: DATABASE_URL is not set\x1b[0m", "DATABASE_URL is not set"),
    ("pip install x", "error: externally-managed-environment", "externally-managed-environment"),
    ("npm start", "Error: listen EADDRINUSE: address already in use :::3000", "address already in use"),
]

ORDINARY = [
    Run("npm test", "FAIL src/lamp.test.ts\n1 failed", exit=1),
    Run("cat build.log", "zsh: command not found: pytest\nerror: unknown option '--cov'"),
    Run("grep -rn 'not found' logs; npm test", "logs/a.txt:3: open x: operation not permitted"),
    Run("gh pr view 1 | tail", "make: *** No rule to make target 'verify'.  Stop."),
    Run("npm test", "Error: DATABASE_URL is not set\n3 passed"),
    Run("git fetch", "fatal: Could not read from remote repository.", exit=128),
    Run("ls old", "ls: old: No such file or directory", exit=1),
    Tool("Edit", {"file_path": "src/lamp.ts"}, "<tool_use_error>String to replace not found in file.</tool_use_error>"),
]


@pytest.fixture
def episodes(lantern, run, sessions):
    lantern.write(FILES)

    def read(*tasks):
        return run("episodes", lantern, "--sessions-from", sessions(*tasks), "--format", "json").json["episodes"]

    return read


def triggers(episode, kind="failure"):
    return [signal["signature"]["trigger"] for signal in episode["signals"] if signal["kind"] == kind]


def test_a_template_is_the_program_with_its_subcommand_or_script(episodes):
    found = episodes(*([text] for text in TEMPLATES))
    assert (
        dict(zip(TEMPLATES, ([use["command"] for use in one["commands"]] for one in found), strict=True)) == TEMPLATES
    )


def test_errors_of_many_shells_and_tools_are_normalised(episodes):
    found = episodes(*([Run(command, output, exit=1)] for command, output, _ in ERRORS))
    assert [triggers(episode) for episode in found] == [[trigger] for *_, trigger in ERRORS]


def test_ordinary_failures_and_printed_text_are_no_signal(episodes):
    assert [episode["signals"] for episode in episodes(*([step] for step in ORDINARY))] == [[]] * len(ORDINARY)


def test_a_pipe_does_not_hide_a_failure(episodes):
    [episode] = episodes([Run("pytest | tail", "zsh: command not found: pytest"), Run("npm test | tail", "2 failed")])
    assert triggers(episode) == ["command not found: pytest"]
    assert [use["passed"] for use in episode["commands"]] == [False, False]


def test_a_fix_counts_only_with_no_edit_between(episodes):
    failed, mended = Run("npm run lint | tail", "3 errors"), ["npm run lint:fix", "npm run lint"]
    between = [[], ["cat src/lamp.ts"], [Edit("src/lamp.ts")], ["sed -i s/a/b/ src/lamp.ts"]]
    found = episodes(*([failed, *steps, *mended] for steps in between))
    assert [triggers(episode, "failure-and-fix") for episode in found] == [["npm run lint fails"]] * 2 + [[]] * 2


def test_a_signal_costs_its_own_steps_and_says_how_the_task_got_past_it(episodes):
    failure = Run("pytest", "bash: pytest: command not found", exit=127)
    [episode] = episodes(["ls", failure, failure, "uv run pytest", "ls"])
    [signal] = episode["signals"]
    assert (signal["count"], signal["workedAround"], signal["remedy"]) == (2, True, "uv run pytest")
    assert (signal["cost"]["toolCalls"], signal["cost"]["tokens"], episode["cost"]["toolCalls"]) == (2, 200, 5)
    assert (signal["provenance"], signal["evidenceRefs"]) == ("deterministic-derived", ["call:2", "call:3"])


def test_an_episode_keeps_only_what_the_repository_has(episodes):
    edits = [Edit(f"{CWD}/src/lamp.ts"), Edit(f"{CWD}/src/gone.ts"), Edit("/home/ada/other/package.json")]
    steps = [skill("changelog"), skill("mine"), "sed -n 1,9p docs/setup.md", "cd web && npm test", "git commit -m x"]
    [episode] = episodes([*edits, *steps])
    assert (episode["edited"], episode["skills"]) == (["src/lamp.ts"], ["changelog"])
    assert (episode["guidesRead"], episode["committed"]) == (["docs/setup.md"], True)
    assert episode["commands"][0]["scope"] == "web"


def test_a_refused_call_is_a_block_and_did_not_happen(episodes):
    refused = Run("git commit -m x", "2 errors\nhusky - pre-commit script failed (code 1)", exit=1)
    [episode] = episodes([blocked("npm publish"), refused])
    assert [signal["kind"] for signal in episode["signals"]] == ["block", "block"]
    assert ([use["command"] for use in episode["commands"]], episode["committed"]) == (["git commit"], False)


def test_every_known_error_holds_a_cue():
    patterns = [pattern for error in KNOWN_ERRORS for pattern in error.patterns]
    assert [each for each in patterns if not any(cue in re.sub(r"\\(?=\W)", "", each) for cue in CUES)] == []


@given(st.lists(st.sampled_from([line for _, line, _ in ERRORS] + ["1 failed", "İ", "Usage: x"]) | st.text()))
def test_condensing_an_output_twice_changes_nothing(lines):
    kept = telling_lines("\n".join(lines))
    assert set(telling_lines(kept).split("\n")) == set(kept.split("\n"))


PIECES = ["go", "./a.sh", "-n", "a=1", "'a b'", '"a|b"', "''", "2>&1", "|", "&&", ";", "||", "for", "$x", "2", "*.go"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: " ".join(["make", *pieces])))
@example("cd web && npm test -- -t 'a b' 2>&1 | tail -5; ls")
def test_the_quick_reading_of_plain_commands_agrees_with_the_parser(text):
    assert plain_commands(text) in (None, simple_commands(text))
    assert plain_commands("make a 2>&1 | tail")


@given(st.text("ab \n'<-", max_size=40))
def test_a_heredoc_is_emptied_whatever_it_holds(body):
    assert without_heredocs(f"cat <<'EOF'\n{body}\nEOF\nmake") == "cat <<'EOF'\nEOF\nmake"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("run --api-key abc123 now", "run --api-key <secret> now"),
        ("DB_PASSWORD='a b' in C:\\Users\\ada\\x", "DB_PASSWORD=<secret> in <path>"),
        ("see https://ada:pw@host/x and ghp_0123456789abcdefgh", "see <url> and <secret>"),
        ("session 0b6f3c1e-1111-4222-8333-444455556666", "session <id>"),
        ("run make lint in src/home/app.py", "run make lint in src/home/app.py"),
    ],
)
def test_redaction(text, shown):
    assert redact(text) == shown


def test_a_patch_edits_every_file_that_it_names(episodes):
    patch = Edit("src/lamp.ts\n*** Update File: package.json")
    [episode] = episodes(codex("p", [patch]))
    assert episode["edited"] == ["package.json", "src/lamp.ts"]


def test_windows_paths_lead_to_the_same_files(episodes):
    steps = [Edit("C:\\code\\lantern\\src\\lamp.ts"), "cd /c/code/lantern/web && npm test"]
    [episode] = episodes(claude_code("w", steps, cwd="C:\\code\\lantern"))
    assert (episode["edited"], episode["commands"][0]["scope"]) == (["src/lamp.ts"], "web")


def test_odd_shell_text_is_read_without_an_error(episodes):
    odd = [
        "",
        "cd",
        "export",
        "X=1",
        "npm run",
        "go run",
        "wrap proxy",
        "bash -c",
        "'' x",
        "yarn workspace",
        "./",
        "if (",
    ]
    found = episodes([Run(text, "bash: x: command not found", exit=1) for text in odd], ["make " + "a" * 300_000])
    assert len(found) == 2
