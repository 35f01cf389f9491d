import pytest
from hypothesis import given
from hypothesis import strategies as st

DISPATCHER = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib.sh
MODE=--check
while [ $# -gt 1 ]; do
  case "$1" in --fix) MODE=--write ;; esac
  shift
done
case "${1:-all}" in
  format) run prettier $MODE . ;;
  modules) for folder in mods/*/; do (cd "$folder" && go vet); done ;;
  *) echo usage; exit 2 ;;
esac
"""
FILES = {"scripts/dev": DISPATCHER, "scripts/lib.sh": 'run() {\n  "$@"\n}\n', "mods/a/x": "", "mods/b/x": ""}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("scripts/dev format", ["prettier --check ."]),
        ("cd mods && ../scripts/dev --fix format", ["prettier --write ."]),
        ("bash scripts/dev modules", ["mods/a: go vet", "mods/b: go vet"]),
        ("scripts/dev", ["exit 2"]),
    ],
)
def test_a_script_is_followed_with_its_arguments(project, command, expected):
    assert project(FILES).runs(command) == expected


def test_the_chain_has_every_hop(project):
    (leaf,) = project(FILES).leaves("echo first\nscripts/dev format")
    assert [str(hop.place) for hop in leaf.chain] == ["ci.yml:11", "scripts/dev:11", "scripts/lib.sh:2"]
    assert leaf.chain[0].text == "scripts/dev format"


def test_an_unknown_argument_takes_every_branch(project):
    leaves = project(FILES).leaves('scripts/dev "$WHAT"')
    assert {leaf.tool for leaf in leaves if leaf.is_conditional} == {"prettier", "go", "exit"}


def test_shebang_flags_count_only_when_the_file_is_run_itself(project):
    repo = project({"check.sh": "#!/bin/sh -e\r\nmypy\r\npytest\r\n"})
    assert repo.runs("./check.sh") == ["mypy", "pytest"]
    assert repo.runs("sh check.sh") == ["!mypy", "pytest"]


@pytest.mark.parametrize(
    "command",
    [
        "python3 tools/ci.py all",
        "./tools/ci.py all",
        "uv run tools/ci.py all",
        "cd tools && python ci.py all",
        "python -m tools.ci all",
    ],
)
def test_a_driver_is_named_by_its_path_however_it_is_launched(project, command):
    (leaf,) = project({"tools/ci.py": "#!/usr/bin/env python\n"}).leaves(command)
    assert (leaf.tool, leaf.args, bool(leaf.opaque)) == ("tools/ci.py", ("all",), True)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("./gradlew spotlessCheck", ["?gradle spotlessCheck"]),
        ("$TOOL --check", ["?$TOOL --check"]),
        ("if then (", ["?sh"]),
        ("$(go env GOPATH)/bin/staticcheck ./...", ["!go env GOPATH", "staticcheck ./..."]),
        ("curl -sSf https://example.invalid/install | sh", ["curl -sSf https://example.invalid/install"]),
        ('cd web; ruff check "$GITHUB_WORKSPACE/src"', ["web: ruff check ../src"]),
        ("pushd web; a; popd; (cd web); b", ["web: a", "b"]),
        ("a; exit 0; b", ["a"]),
    ],
)
def test_single_commands(project, command, expected):
    assert project().runs(command) == expected


def test_output_files_are_given_from_the_root(project):
    (leaf,) = project().leaves("cd data && sort a > ../gen/a.txt 2> /dev/null")
    assert leaf.writes == ("gen/a.txt",)


@pytest.mark.parametrize("body", ["./loop.sh", './loop.sh a "$@"\n./loop.sh b "$@"'])
def test_endless_recursion_ends_in_an_opaque_leaf(project, body):
    assert all(leaf.opaque for leaf in project({"loop.sh": body}).leaves("./loop.sh") or [None])


PIECES = [
    "a",
    " ",
    "\n",
    ";",
    "&&",
    "|",
    "(",
    ")",
    "$(",
    '"',
    "$1",
    "${x:-",
    "}",
    "x=",
    "if ",
    "then ",
    "fi",
    ">",
    "cd ",
    "exit",
    "[ ",
    " ]",
    "sh -c ",
    "make ",
    "npm run ",
    "just ",
    "pnpm ",
    "yarn ",
    "-",
    "<<E",
    "source ",
    "eval ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_gives_leaves_that_start_where_it_is_written(project, text):
    assert all(leaf.chain[0].path == "ci.yml" for leaf in project().leaves(text))
