"""Past a limit, a file is skipped with its reason or a chain ends as unknown. The rest of the answer still comes."""

import json
from importlib import import_module

import pytest

from tests.bad_input.repos import GUIDE, SETTINGS, STEPS, WORKFLOW, hook_settings
from tests.support import PROJECT

ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
TOO_MUCH = {
    "size": ("docs/design.md", lambda: "word\n" * 900_000, "larger than 4 MiB"),
    "line": ("docs/design.md", lambda: "# A\n" + " " * 600_000, "line 2: longer than"),
    "brackets": ("docs/design.md", lambda: ("[" * 999 + "\n") * 4000, "Markdown marks"),
    "items": ("CLAUDE.md", lambda: "- a\n" * 1_000_000, "Markdown marks"),
    "duties": ("CLAUDE.md", lambda: f"Always run `make x`.{' ' * 400}\n" * 1000, "duties were not read"),
    "makefile": ("Makefile", lambda: "A += x\n" * 500_000, "longer than 1,000,000"),
    "aliases": (WORKFLOW, lambda: ALIASES, "aliases repeat"),
    "long alias": (WORKFLOW, lambda: f"a: &a {'x' * 200_000}\nb: [{'*a,' * 99}]", "aliases repeat"),
    "jobs": (WORKFLOW, lambda: STEPS + "".join(f"  j{n}: {{needs: j{n + 1}}}\n" for n in range(1001)), "1,000 jobs"),
    "nesting": ("package.json", lambda: "[" * 5000, "nested more than"),
    "values": ("package.json", lambda: f"[{'1,' * 1_500_000}1]", "1,000,000 values"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_file_past_a_limit_is_skipped_and_blamed_for_nothing(discover, case):
    path, content, reason = TOO_MUCH[case]
    report = discover({path: content()})
    assert [(file["path"], reason in file["reason"]) for file in report["skipped"]] == [(path, True)]
    assert report["findings"] == []


@pytest.mark.parametrize(
    "files",
    [
        lambda: {"package.json": json.dumps({"notes": "a " * 400_000, "scripts": {"lint": "ruff check ."}})},
        lambda: {"docs/design.md": f"# Roots\n\n![](data:image/png;base64,{'A' * 900_000})\n"},
        lambda: {"CLAUDE.md": f"{GUIDE}\n{'> - ' * 1500}deep\n"},
        lambda: {".gitignore": f"{'*a' * 25}b\n[z-a]\n\\\n", "CLAUDE.md": f"{GUIDE}\nMind `docs/{'a' * 60}.md`.\n"},
        lambda: {".claude/rules/a.md": f"---\npaths: ['{'*a' * 25}*', '{'{a,b}' * 40}']\n---\nHi.\n", "a" * 60: ""},
        lambda: {SETTINGS: hook_settings("(.|.|.|.|.|.)*x")},
        lambda: {SETTINGS: hook_settings(".?" * 60 + "x")},
        lambda: {"CLAUDE.md": f"{GUIDE}\n@a.md\n", "a.md": "@a.md @CLAUDE.md\n"},
    ],
    ids=["minified", "image", "nesting", "gitignore", "globs", "group", "options", "imports"],
)
def test_what_is_only_unusual_is_read(discover, files):
    report = discover(files())
    assert (report["skipped"], [duty["enforcement"] for duty in report["duties"]]) == ([], ["enforced"])


def fanning(call):
    return {f"t{n}": " && ".join(call.format(n + 1, n, arg) for arg in range(5)) for n in range(40)}


@pytest.mark.parametrize(
    "files",
    [
        {
            WORKFLOW: STEPS + "      - run: make t0\n" * 5,
            "Makefile": "lint:\n\truff check .\n"
            + "".join(f"{name}:\n\t{text}\n" for name, text in fanning("make t{} A{}={}").items()),
        },
        {
            WORKFLOW: STEPS + "      - run: npm run t0\n",
            "package.json": json.dumps({"scripts": {"lint": "ruff check ."} | fanning("npm run t{} -- {}{}")}),
        },
    ],
    ids=["make", "npm"],
)
def test_a_chain_that_was_cut_leaves_the_duty_unresolved(discover, files, monkeypatch):
    monkeypatch.setattr("loopdiscovery.tools.expander.MAX_STEPS", 100)
    report = discover(files)
    assert ([duty["enforcement"] for duty in report["duties"]], report["findings"]) == (["unresolved"], [])


@pytest.mark.parametrize(
    ("constant", "words"),
    [
        ("syntax.limits.MAX_LINE_LENGTH", "{} characters"),
        ("syntax.limits.MAX_MARKDOWN_MARKS", "{} line breaks"),
        ("syntax.yaml.MAX_ALIASED", "{} values"),
        ("syntax.node.MAX_DEPTH", "{} levels"),
        ("guidance.duties.reader.MAX_GUIDE_LENGTH", "{} characters"),
        ("tools.expander.MAX_STEPS_IN_ALL", "{} in a run"),
        ("assets.gates.github.workflows.MAX_JOBS", "{} jobs"),
        ("assets.gates.github.matrix.MAX_LEGS", "{} legs"),
    ],
)
def test_the_manual_states_the_limits_in_force(constant, words):
    module, _, name = constant.rpartition(".")
    limit = getattr(import_module(f"loopdiscovery.{module}"), name)
    assert words.format(f"{limit:,}") in (PROJECT / "docs" / "limits.md").read_text("utf-8")
