import tomllib

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery import LoopDiscoveryError
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.repo.settings.validation import settings_from
from loopdiscovery.syntax.node import Node
from tests.check.repos import BROKEN_LINK, DRIVER, HEALTHY, SETTINGS, WORKFLOW, edited, messages, places
from tests.support import PROJECT

KNOWN_GATE = f'[[gates]]\nduty = "make lint"\npath = "{WORKFLOW}"\nstep = "node tools/ci.js"\n'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("\nexlude = []", ":2: `exlude` is not a known field (`exclude`?)"),
        ("[[contracts.size]]\nmax_bytes = 9", ":2: `contracts.size[0].max_bytes` is not a known field (`max-bytes`?)"),
        (
            '[severity]\nbroken-links = "off"',
            ":2: `severity.broken-links` must be one of broken-link, ",
        ),
        ('fail-on = "warn"', "warning, error, never, not `warn`"),
        (
            '[[contracts.wired]]\npath = "a"\nhosts = ["claude"]',
            ":1: `claude` is not a host. Did you mean `claude-code`?",
        ),
        ('[[suppress]]\nrule = "stale-path"', ":1: `suppress[0].reason` is required"),
        ('[[suppress]]\nrule = "stale-path"\nreason = " "', ":3: `suppress[0].reason` is empty"),
        ('[[suppress]]\nrule = "broken-contract"\nreason = "no"', "cannot be suppressed"),
        ("[[contracts.size]]", "needs `max-bytes` or `max-lines`"),
        ("[[contracts.size]]\nmax-lines = -1", ":2: `contracts.size[0].max-lines` must be a whole number"),
        ('[[contracts.reachable]]\npath = "../x.md"', "below the repository's root"),
        ("version = 2\nnovelty = 1", "Upgrade"),
        ("version = 1\nexclude = [\n", ":2: not valid TOML"),
        ("\n<<<<<<< ours\n", ":2: an unresolved merge conflict"),
        ("\0", "a binary file"),
    ],
)
def test_bad_settings_name_the_line_and_the_remedy(run, tmp_path, text, complaint):
    (tmp_path / SETTINGS).write_text(text)
    result = run("check", tmp_path)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith(f"loopdiscovery: {SETTINGS}:")
    assert complaint in result.err


KEYS = st.sampled_from(["contracts", "size", "wired", "path", "suppress", "rule", "severity", "max-bytes", "expires"])
NODES = st.recursive(
    st.text(max_size=4).map(Node), lambda inner: (st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner)).map(Node)
)


@given(NODES)
def test_any_table_gives_settings_or_an_error_with_a_place(node):
    try:
        assert isinstance(settings_from(SETTINGS, node, Settings), Settings)
    except LoopDiscoveryError as error:
        assert str(error).startswith(f"{SETTINGS}:1: ")


def test_settings_are_read_from_pyproject_and_from_the_revision(healthy, check, run):
    table = '\ufeff[tool.loopdiscovery.severity]\r\nbroken-link = "note"\r\n'
    repo = healthy(BROKEN_LINK | {"pyproject.toml": table}, commit=True)
    repo.write({SETTINGS: ""})
    assert "both here and in" in run("check", repo).err
    assert places(check(repo, "--rev", "HEAD"), "note") == [("broken-link", "docs/design.md", 5)]
    assert not check(repo, "--rev", "HEAD", "--fail-on", "note")["passed"]


def test_excludes_hold_in_every_command(healthy, run):
    old = {
        "old/AGENTS.md": "Always run `mypy .` before committing. See [this](gone.md).\n",
        "docs/old.md": "[a](b.md)\n",
    }
    repo = healthy(old | {"docs/design.md": "[Before](old.md)\n"})
    commands = (["check"], ["discover", "--all"], ["inventory"], ["graph"])

    def mention_it():
        outputs = (run(*command, repo, "--format", "json").out for command in commands)
        return ["old/" in output or "old.md" in output for output in outputs]

    assert all(mention_it())
    repo.write({SETTINGS: 'exclude = ["old/", "old.md"]'})
    assert not any(mention_it())


def test_an_extra_location_holds_assets_whose_links_are_followed(healthy, check, run):
    repo = healthy({"playbooks/ship/SKILL.md": "# Ship\n\n[Steps](steps.md)\n"})
    assert check(repo)["passed"]
    repo.write({SETTINGS: '[[assets]]\nkind = "skill"\npath = "./playbooks/"\nhosts = "codex"\n'})
    [skill] = [one for one in run("inventory", repo, "--format", "json").json["assets"] if one["kind"] == "skill"]
    assert (skill["name"], skill["hosts"]) == ("ship", {"codex": "wired"})
    assert places(check(repo)) == [("broken-link", "playbooks/ship/SKILL.md", 3)]
    repo.write({"playbooks/ship/SKILL.md": None})
    assert places(check(repo)) == [("stale-setting", SETTINGS, 1)]


def test_a_missed_duty_is_judged_at_its_quote(healthy, check, run):
    duty = '[[duties]]\ncommand = "mypy ."\npath = "AGENTS.md"\nquote = "types are our friends"\n'
    repo = healthy({"AGENTS.md": HEALTHY["AGENTS.md"] + "\nTypes are\nour friends.\n", SETTINGS: duty})
    [handoff] = run("discover", repo, "--format", "json").json["handoffs"]
    assert (handoff["commands"], handoff["currentOwner"]["line"]) == (["mypy ."], 9)
    repo.write({"AGENTS.md": HEALTHY["AGENTS.md"]})
    assert places(check(repo)) == [("stale-setting", SETTINGS, 1)]


def test_a_named_gate_settles_an_unresolved_duty_while_its_step_can_fail(healthy, check, run):
    def lint():
        return run("discover", repo, "--all", "--format", "json").json["duties"][0]["enforcement"]

    repo = healthy(DRIVER)
    assert lint() == "unresolved"
    repo.write({SETTINGS: KNOWN_GATE})
    assert (lint(), check(repo)["findings"]) == ("enforced", [])
    repo.write({WORKFLOW: DRIVER[WORKFLOW].replace("ci.js", "ci.js || true")})
    assert lint() != "enforced"
    assert places(check(repo)) == [("stale-setting", SETTINGS, 1)]


def test_a_named_gate_cannot_overrule_the_files(healthy, check):
    repo = healthy(edited(WORKFLOW, "make lint", "mypy .") | {SETTINGS: KNOWN_GATE.replace("node tools/ci.js", "mypy")})
    assert "`gates` is for steps that cannot be followed" in messages(check(repo), "stale-setting")[0]


def test_the_manual_s_examples_are_valid_for_the_reader_and_the_schema(run, tmp_path):
    fences = (PROJECT / "docs/settings.md").read_text().split("```toml\n")[1:]
    text = "\n".join(fence.partition("```")[0] for fence in fences)
    (tmp_path / SETTINGS).write_text(text)
    assert run("inventory", tmp_path).status == 0
    validator = jsonschema.Draft202012Validator(run("schema", "settings").json)
    validator.validate(tomllib.loads(text))
    assert not validator.is_valid({"exlude": []})
