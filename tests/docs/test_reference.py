"""The manual names everything that the product has, and nothing that it lacks."""

import argparse
import dataclasses
import re
import tomllib
import typing

import pytest

import loopdiscovery
from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.cli import COMMANDS, build_parser
from loopdiscovery.model import words
from loopdiscovery.model.candidates import PatternId
from loopdiscovery.sources.sessions.hosts.registry import HOSTS as TRANSCRIPT_HOSTS
from tests.docs.manual import PAGES
from tests.support import PROJECT

FUNCTIONS = {"check", "discover", "doc_graph", "explain", "fleet", "list_assets", "list_checks"}


def subcommands(parser):
    return next((action.choices for action in parser._actions if isinstance(action, argparse._SubParsersAction)), {})


def arguments(parser):
    return {action.dest: action for action in parser._actions}


def undocumented(names, text):
    return [name for name in names if not re.search(rf"[` ]{re.escape(name)}[` ]", text)]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("getting-started", [*words.AssetKind, *words.EvidenceState, *words.Enforcement]),
        ("handoffs", words.Decision),
        ("commands", [f"--include {name}" for name in words.Include]),
        ("findings", words.DutyType),
        ("hosts", [*HOSTS, *TRANSCRIPT_HOSTS, *words.Origin]),
        ("api", PatternId),
    ],
)
def test_every_word_is_on_its_page(page, names):
    assert [name for name in names if f"`{name}`" not in PAGES[f"docs/{page}.md"]] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_documented_with_its_formats_actions_and_options(command):
    parser = subcommands(build_parser([command]))[command]
    link, formats = re.search(rf"^\| \[`{command}`\]\(([^#)]*).*\|(.*)\|$", PAGES["docs/commands.md"], re.M).groups()
    chooser = arguments(parser).get("format")
    assert re.findall(r"`(\w+)`", formats) == list(chooser.choices if chooser else ())

    text = PAGES["docs/commands.md"] + PAGES.get(f"docs/{link}", "")
    actions = subcommands(parser)
    parsers = [] if command == "memory" else [parser, *actions.values()]  # its options repeat its arguments
    options = {name for one in parsers for action in one._actions for name in action.option_strings} - {"-h", "--help"}
    assert undocumented([*actions, *sorted(options)], text) == []


def test_every_schema_is_listed():
    names = arguments(subcommands(build_parser(["schema"]))["schema"])["name"].choices
    assert undocumented(names, PAGES["docs/api.md"].partition("## Python")[0]) == []


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if page != "README.md" and f"({page})" not in PAGES["README.md"]] == []


def test_the_layers_are_those_that_lint_holds():
    contract, *_ = tomllib.loads((PROJECT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    listed = re.findall(r"^\| `([a-z]+)` \|", PAGES["docs/architecture.md"], re.M)
    assert listed == [layer.strip("()") for layer in reversed(contract["layers"])]


def test_the_recipes_for_extending_name_real_files_and_names():
    recipes = PAGES["docs/architecture.md"].partition("## Adding something")[2].partition("\n## ")[0]
    rows = [re.findall(r"`([^`]+)`", row) for row in recipes.splitlines() if row.startswith("|") and ".py`" in row]
    assert rows
    for spans in rows:
        code = "".join((PROJECT / "loopdiscovery" / span).read_text() for span in spans if span.endswith(".py"))
        assert [span for span in spans if not span.endswith(".py") and span not in code] == []


def test_the_package_exports_its_functions_their_error_and_exactly_the_records_that_they_return():
    reports = ("Discovery", "Explanation", "AssetList", "DocGraph", "Fleet", "CheckReport", "CheckList")
    records, pending = set(), [getattr(loopdiscovery, name) for name in reports]
    while pending:
        kind = pending.pop()
        pending += typing.get_args(kind)
        if dataclasses.is_dataclass(kind) and kind.__name__ not in records:
            records.add(kind.__name__)
            pending += typing.get_type_hints(kind).values()
    assert set(loopdiscovery.__all__) == records | FUNCTIONS | {"LoopDiscoveryError", "AssetKind"}
    assert [name for name in FUNCTIONS if f"| `{name}(" not in PAGES["docs/api.md"]] == []

    for_type_checkers = re.findall(r"import (\w+) as \1", (PROJECT / "loopdiscovery/__init__.py").read_text())
    assert sorted(for_type_checkers) == sorted(loopdiscovery.__all__)
