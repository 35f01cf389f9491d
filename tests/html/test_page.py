"""What the page says, read without a browser."""

import hashlib
import html
import json
import os
import re
import subprocess
import sys

import pytest

from loopdiscovery.model.words import Decision, Enforcement, EvidenceState, Recurrence
from tests.html.repos import ASKING, CLEAN, DOCS, FAILING, WRAPPED, sessions
from tests.support import PROJECT
from tests.transcripts import Run


def section(page, name):
    markup = re.search(rf'<section id="{name}".*?</section>', page, re.DOTALL)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


@pytest.fixture
def page_of(run):
    def render(*arguments):
        result = run("discover", *arguments, "--format", "html")
        assert result.status == 0, result.err
        return result.out

    return render


def test_handoffs_come_first_with_card_and_patch_and_duties_have_their_chains(page_of, make_repo, run):
    repo = make_repo(fixture="orchard", commit=False)
    page = page_of(repo)
    assert re.findall(r'<section id="(\w+)"', page)[:3] == ["handoffs", "checks", "duties"]
    shown = section(page, "handoffs")
    titles = [loop["title"].replace("`", "") for loop in run("discover", repo, "--format", "json").json["handoffs"]]
    assert len(titles) == 3
    assert sorted(titles, key=shown.index) == titles
    explained = run("explain", 1, repo, "--format", "json").json
    assert explained["card"]["stopIf"] in shown
    assert " ".join(explained["draft"]["patch"].split()) in shown
    duties = section(page, "duties")
    assert re.search(
        r"From the rule AGENTS\.md:8make types Makefile:\d+mypy.*? From CI or a hook \S+ci\.yml:10", duties
    )


def test_the_inventory_gives_each_host_its_own_state(page_of, make_repo):
    files = {
        "AGENTS.md": "# Orchard\n",
        ".claude/skills/graft.md": "---\nname: graft\ndescription: Graft a tree\n---\n",
        "tests/fixtures/CLAUDE.md": "# Sample\n",
    }
    shown = section(page_of(make_repo(files, commit=False)), "inventory")
    assert "Codex Loads 1 rule 10 bytes loaded on every task" in shown
    assert re.search(r"Claude Code [^.]*1 not loaded.*present Skill \.claude/skills/graft\.md", shown)
    assert "Not shown: 1 asset" in shown
    assert "tests/fixtures" not in shown


def test_a_host_lists_what_only_others_load_and_a_copy_counts_as_had(page_of, make_repo):
    skill = "---\nname: graft\ndescription: Graft a tree\n---\n"
    files = {f"{home}/skills/graft/SKILL.md": skill for home in (".claude", ".agents")}
    files |= {"AGENTS.md": "# Orchard\n", "CLAUDE.md": "@AGENTS.md\n", ".claude/commands/prune.md": "Prune.\n"}
    shown = section(page_of(make_repo(files, commit=False)), "inventory")
    lacks = re.search(r"Other hosts have, and Codex lacks(.*?)StateKind", shown)[1]
    assert re.search(r"\.claude/commands/prune\.md Claude Code", lacks)
    assert "graft" not in lacks
    assert "Claude Code lacks" not in shown


def test_the_page_has_what_escapes_a_check_what_was_withheld_and_its_own_words(page_of, make_repo):
    files = {
        "AGENTS.md": "# Orchard\n\nThe build writes `src/built.py`.\n",
        ".gitignore": "src/built.py\n",
        "pyproject.toml": "[tool.pytest.ini_options]\n",
        "src/app.py": "",
        ".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    steps:\n      - run: pytest tests/unit\n",
    } | {f"tests/{folder}/test_{folder}.py": "def test_it():\n    assert 1\n" for folder in ("unit", "seasons")}
    page = page_of(make_repo(files, commit=False))
    assert re.search(r"partial Tests pytest .* 1 file escapes tests/seasons/test_seasons\.py$", section(page, "checks"))
    assert "AGENTS.md:3 src/built.py" in section(page, "withheld")
    words = re.findall(r"<dt>(.*?)</dt>", page[page.index('<section id="words"') :])
    assert {*Decision, *Enforcement, *EvidenceState, *Recurrence} <= set(words)


def test_loops_over_time_are_in_order_of_size_and_a_smaller_count_says_of_what(page_of, make_repo, tmp_path):
    rare = [Run("mulch --all", "bash: mulch: command not found", exit=127)]
    tasks = {0: FAILING, 2: FAILING, 4: FAILING[:2], 6: rare, 8: rare}
    page = page_of(make_repo(WRAPPED, commit=False), "--sessions-from", sessions(tmp_path / "sessions", tasks))
    counts = re.findall(r"<b>(\d) of 5 tasks</b>", page)
    assert len(set(counts)) > 1
    assert counts == sorted(counts, reverse=True)
    assert "2 of its 3 tasks each worked around it" in section(page, "others")
    assert all(f'id="{target}"' in page for target in re.findall(r'<a href="#(.*?)"', page))


def test_an_empty_section_says_what_would_fill_it(page_of, make_repo):
    page = page_of(make_repo({"main.py": ""}, commit=False))
    assert "Nothing to hand off" in section(page, "handoffs")
    assert "AGENTS.md" in section(page, "duties")
    assert "--include local" in section(page, "inventory")
    assert "--include sessions" in section(page, "loops")
    assert "ledger declare" in section(page, "ledger")
    assert "Cytoscape Consortium" not in page


@pytest.mark.parametrize(
    ("last_day", "period", "first_bar"),
    [(9, "day", "1 of 1 task"), (70, "week", "2 of 3 tasks"), (3000, "151 days", "2 of 3 tasks")],
)
def test_a_loop_is_counted_against_all_tasks_of_each_period(page_of, make_repo, tmp_path, last_day, period, first_bar):
    folder = sessions(tmp_path / "sessions", {0: FAILING, 2: FAILING, 4: CLEAN, last_day: CLEAN})
    shown = section(page_of(make_repo(WRAPPED, commit=False), "--sessions-from", folder), "loops")
    assert f"One bar for each {period}," in shown
    assert f"1 Mar 2026: {first_bar}" in shown
    assert ": 0 of 1 task" in shown
    assert "2 of 4 tasks repair handoff 1" in shown


def test_the_ledger_shows_before_and_after(page_of, make_repo, run, tmp_path):
    repo = make_repo(WRAPPED, commit=False)
    tasks = dict.fromkeys(range(12), CLEAN) | dict.fromkeys(range(20, 32), FAILING)
    scope = ("--sessions-from", sessions(tmp_path / "sessions", tasks))
    assert run("ledger", "declare", 1, repo, *scope, "--at", "2026-03-16").status == 0
    shown = section(page_of(repo, *scope), "ledger")
    assert "regressing" in shown
    assert "Before 0% 0 of 12 After 100% 12 of 12" in shown
    assert "Act now" in shown
    assert "--include sessions" in section(page_of(repo), "ledger")


def test_no_prompt_or_private_path_is_on_the_page_even_with_excerpts(page_of, make_repo, run, tmp_path):
    folder = sessions(tmp_path / "sessions", dict(enumerate(ASKING)))
    (folder / "torn.jsonl").write_text("{")
    arguments = (make_repo(WRAPPED, commit=False), "--sessions-from", folder, "--excerpts", "--all")
    assert "zebra" in run("discover", *arguments).out
    page = page_of(*arguments)
    assert "Leads that wait for a review 1" in section(page, "others")
    assert not [private for private in ("zebra", "topic0", "/home/ada", str(tmp_path)) if private in page]


def test_control_codes_and_direction_overrides_are_spelled_out(page_of, make_repo):
    page = page_of(make_repo(DOCS | {"docs/a\u202eb\x1b.md": ""}, commit=False))
    assert r"docs/a\u202eb\x1b.md" in section(page, "docs")
    assert "\u202e" not in page


def test_a_long_table_names_the_command_that_lists_the_rest(page_of, make_repo):
    page = page_of(make_repo(DOCS | {f"old/{number}.md": "" for number in range(310)}, commit=False))
    assert "And 11 more: loopdiscovery graph --all" in section(page, "docs")


def test_equal_input_gives_equal_bytes_whatever_the_hash_seed_or_encoding(page_of, make_repo):
    repo = make_repo(fixture="orchard")
    command = [sys.executable, "-m", "loopdiscovery", "discover", repo, "--format", "html"]
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONIOENCODING": "ascii"}
    assert subprocess.check_output(command, cwd=PROJECT, env=environment) == page_of(repo).encode()


def test_the_vendored_library_is_unmodified():
    folder = PROJECT / "loopdiscovery/output/html/vendor/cytoscape"
    origin, library = json.loads((folder / "origin.json").read_text()), (folder / "cytoscape.min.js").read_text("utf-8")
    assert hashlib.sha256(library.encode()).hexdigest() == origin["sha256"]
    assert f'"{origin["version"]}"' in library
