import tomllib

import pytest

from tests.check.repos import HEALTHY, HOOK, SETTINGS, WORKFLOW, edited, messages

LINT = 'enforced]]\nduty = "make lint"'
DESIGN = 'reachable]]\npath = "docs/design.md"\nmax-depth = 1'


@pytest.mark.parametrize(
    ("contract", "change", "problem"),
    [
        (LINT, edited(WORKFLOW, "make lint", "make lint || true"), f"at {WORKFLOW}:7"),
        (
            LINT,
            edited("AGENTS.md", "make lint", "make lints"),
            "no instruction asks for it. Did you mean `make lints`?",
        ),
        (
            'wired]]\npath = "AGENTS.md"\nhosts = ["claude-code"]',
            {"CLAUDE.md": "Be brief.\n"},
            "claude-code does not load AGENTS.md",
        ),
        (f'wired]]\npath = "{WORKFLOW}"', {WORKFLOW: None}, "does not exist"),
        (DESIGN, edited("AGENTS.md", "(docs/design.md)", ""), "nothing that agents load leads to"),
        (DESIGN, edited("AGENTS.md", "design.md", "index.md") | {"docs/index.md": "[a](design.md)"}, "is 2 steps from"),
        (DESIGN, {"docs/design.md": None}, "does not exist"),
        (
            "size]]\nmax-lines = 7",
            edited("AGENTS.md", "# Quince", "# Quince\n"),
            "8 lines on every task, and the limit is 7",
        ),
        ('size]]\nhost = "codex"\nmax-bytes = 500', {"AGENTS.md": None}, "nothing is loaded"),
    ],
)
def test_a_contract_holds_until_its_promise_is_broken(healthy, check, contract, change, problem):
    repo = healthy({SETTINGS: f"[[contracts.{contract}"})
    assert [one["holds"] for one in check(repo)["contracts"]] == [True]
    repo.write(change)
    report = check(repo)
    assert not report["passed"]
    assert problem in messages(report, "broken-contract")[0]


def test_one_command_of_a_checklist_is_judged_alone(healthy, check):
    checklist = "## Before committing\n\n```sh\nmake lint\nmypy .\n```\n"
    settings = f'[[contracts.{LINT}\n[[contracts.enforced]]\nduty = "mypy ."'
    report = check(healthy({"AGENTS.md": checklist, SETTINGS: settings}))
    assert [one["holds"] for one in report["contracts"]] == [True, False]


@pytest.mark.parametrize("file", ["docs/graph.mmd", "docs/graph.json"])
def test_a_graph_contract_agrees_with_the_graph_command(healthy, check, run, file):
    repo = healthy({SETTINGS: f'[[contracts.graph]]\npath = "{file}"'})
    assert not check(repo)["passed"]
    run("graph", repo, "--output", repo.path / file)
    assert check(repo.path / "docs")["passed"]
    repo.write({"docs/more.md": "[Design](design.md)\n"})
    assert f"Run `loopdiscovery graph --output {file}`" in messages(check(repo), "broken-contract")[0]


def test_init_pins_what_holds_and_then_only_what_is_new(healthy, check, run):
    repo = healthy(edited(WORKFLOW, "      - run: make test\n", "") | {SETTINGS: ""})
    repo.write({SETTINGS: (pinned := run("init", repo).out)})
    report = check(repo)
    titles = [one["title"] for one in report["contracts"]]
    assert report["passed"]
    assert {"enforced: make lint", "reachable: docs/design.md", "wired: AGENTS.md", "size: every host"} < set(titles)
    assert "make test" not in pinned
    repo.write({WORKFLOW: HEALTHY[WORKFLOW]})
    added = {"enforced": [{"duty": "make test"}], "gated": [{"tool": "pytest"}]}
    assert tomllib.loads(run("init", repo).out) == {"contracts": added}
    repo.write({".claude/settings.json": "{}", HOOK: None})
    assert not check(repo)["passed"]
