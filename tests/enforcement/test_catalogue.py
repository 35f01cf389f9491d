"""Invariants of the catalogue of tools."""

import shlex
from collections import Counter

import pytest
import tomli
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.sources.sessions.signatures import purposes
from loopdiscovery.tools import catalogue, names
from loopdiscovery.tools.classifier import Mode, check_twin, classify

PROGRAM_FILES = sorted(catalogue.FOLDER.glob("programs/*.toml"))
HEADINGS = [heading for file in PROGRAM_FILES for heading in tomli.loads(file.read_text("utf-8"))]
CHORES = ("plumbing", "subcommands-that-check-nothing", "install", "ship")
NAMES = [name for heading in HEADINGS for name in heading.split(", ")]
NAMES += sorted(name for chore in CHORES for name in catalogue.names_in(chore))


def _classified(command):
    tool, *args = shlex.split(command)
    return classify(tool, args)


@pytest.mark.parametrize(
    "table", ["PROGRAMS", "TASK_RUNNERS", "WRAPPERS", "LEADING_OPTIONS", "PRE_COMMIT_HOOKS", "GITHUB_ACTIONS"]
)
def test_every_row_is_found_has_a_source_and_only_known_keys(table):
    files = PROGRAM_FILES if table == "PROGRAMS" else [catalogue.FOLDER / f"{table.lower()}.toml"]
    rows = [row for file in files for row in tomli.loads(file.read_text("utf-8")).items()]
    built = dict(getattr(catalogue, table))
    assert list(built) == [name.strip() for heading, _ in rows for name in heading.split(",")]
    assert [heading for heading, keys in rows if not keys["source"]] == []


@pytest.mark.parametrize(
    ("task", "activity", "in_ids"),
    [
        ("test:types", "typecheck", "typecheck"),
        ("gen-tests", "generate", "test"),
        ("lint:tests", "lint", "test"),
        ("build:types", "build", "typecheck"),
        ("upload-coverage", "ship", "test"),
        ("test:unit", "test", "test"),
    ],
)
def test_a_task_means_the_same_in_a_guide_and_a_transcript_and_ids_stay(task, activity, in_ids):
    command = f"pnpm run {task}"
    assert names.activity_of(task) == purposes.activity_of(command) == activity
    assert purposes.purpose_in_signature(command) == in_ids


def test_only_the_catalogue_makes_an_agents_command_mere_set_up():
    assert (purposes.activity_of("pip install"), purposes.activity_of("make install")) == ("install", "unknown")


def test_no_name_has_two_entries():
    assert [name for name, count in Counter(NAMES).items() if count > 1] == []


def test_what_a_tool_covers_is_the_key_of_another():
    covered = {key for name in NAMES for key in _classified(name).covers}
    assert covered
    assert [key for key in sorted(covered) if key not in NAMES or _classified(key).key != key] == []


def test_a_twin_checks_the_same_thing():
    for entry in catalogue.PROGRAMS.values():
        tool, *args = [*entry.names.partition(",")[0].split(), *entry.write.split()[:1]]
        use, twin = classify(tool, args), check_twin(tool, args)
        is_one_program = twin and not twin.startswith("test -z") and "=" not in twin.split()[0]
        if use.rewrites and is_one_program:
            other = _classified(twin)
            assert other.mode is Mode.CHECKS, twin
            assert use.key in (other.key, *other.covers), twin


@given(st.sampled_from(NAMES), st.lists(st.text(max_size=8).map("--x{}".format), max_size=4))
def test_unknown_flags_do_not_change_what_a_tool_is(name, flags):
    tool, *subcommands = name.split()
    assert classify(tool, [*flags, *subcommands, *flags]).key == _classified(name).key


@pytest.mark.parametrize(
    ("command", "can_fail"),
    [
        ("ruff check --fix --exit-non-zero-on-fix .", True),
        ("ruff check -e .", False),
        ("ruff check config", True),
        ("ruff config", False),
        ("ruff --version .", False),
        ("golangci-lint run --issues-exit-code 0", False),
        ("golangci-lint run --issues-exit-code 2", True),
        ("trivy fs .", False),
        ("trivy fs --exit-code 1 .", True),
        ("trivy fs --exit-code=0 .", False),
        ("cargo --color always test", True),
        ("cargo nextest list", False),
        ("jest --listTests", False),
    ],
)
def test_flags_and_subcommands_decide_whether_a_tool_can_fail(command, can_fail):
    assert _classified(command).checks is can_fail


def test_a_newly_catalogued_tool_keeps_its_place_in_ids():
    assert (_classified("autopep8").activity, purposes.purpose_in_signature("autopep8")) == ("format", "unknown")
    assert (_classified("ruff clean").activity, purposes.purpose_in_signature("ruff clean")) == ("plumbing", "lint")


def test_the_check_form_of_an_upgrade_only_reads_the_lock_file():
    assert check_twin("uv", ["sync", "--all-groups", "--upgrade"]) == "uv lock --check"
    assert check_twin("uv", ["sync", "-U", "--project", "api"]) == "uv lock --check --project api"
    assert check_twin("uv", ["sync", "--all-groups"]) == "uv sync --locked --all-groups"
    assert check_twin("uv", ["sync", "--frozen"]) == "uv sync --locked"
