import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.syntax.shell import MAX_SCRIPT_LENGTH, parse_shell, simple_commands
from loopdiscovery.tools.wrappers import unwrap


def commands(text):
    return [" ".join(command.words) for command in simple_commands(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a && b 2>&1 | c; d", ["a", "b", "c", "d"]),
        ("cat <<'EOF' > notes\nrm -rf it's (all\nEOF\nb", ["cat", "b"]),
        ('echo "x<<EOF"\nb\nEOF', ["echo x<<EOF", "b", "EOF"]),
        ("a \\\r\n  --flag\r\nb\r\n", ["a --flag", "b"]),
        ("pytest <path> ${{ matrix.args }}", ["pytest <path> ${{ matrix.args }}"]),
        ("sort <in >out", ["sort"]),
        ('a "${s:$i:1}" "${x:+ (y)}"', ["a ${s:$i:1} ${x:+ (y)}"]),
        ("a # b", ["a"]),
        ("echo == start ==\nb ==", ["echo == start ==", "b =="]),
        ("if a; then", []),
    ],
)
def test_simple_commands(text, expected):
    assert commands(text) == expected


def test_a_command_knows_its_prefix_its_pipe_and_its_output():
    _, piped, last = simple_commands("a && TZ=UTC b 2>&1 | c > out")
    assert (piped.env, piped.is_piped) == ((("TZ", "UTC"),), True)
    assert (last.is_piped, last.writes) == (False, ("out",))


@given(st.lists(st.text("ab-=/ $\"'*é;#", max_size=6), max_size=4))
def test_quoted_words_come_back_as_they_were(args):
    assert [command.words for command in simple_commands(shlex.join(["tool", *args]))] == [("tool", *args)]


@given(st.lists(st.lists(st.text("ab-=/.:@", min_size=1, max_size=4), max_size=3), min_size=1, max_size=3))
def test_the_fast_path_agrees_with_the_grammar(arg_lists):
    text = " && ".join(" ".join(["tool", *(f"-{arg}" for arg in args)]) for args in arg_lists)
    assert simple_commands(text) == simple_commands(f"{text};")


@pytest.mark.parametrize(
    "text", ["a" * (MAX_SCRIPT_LENGTH + 1), "( " * 500 + "a" + " )" * 500, "a=(" * 30_000], ids=["long", "deep", "open"]
)
def test_text_past_a_limit_is_unknown(text):
    assert parse_shell(text) is None


@pytest.mark.parametrize(
    ("written", "launched"),
    [
        ("timeout -k 5 60 env A=1 uv run --with x --frozen python3 -m pytest -x", "pytest -x"),
        ("npx -y @biomejs/biome@2 ci", "biome ci"),
        ("uvx ruff==0.9 check", "ruff check"),
        ("go run mvdan.cc/gofumpt@latest -l .", "gofumpt -l ."),
        ("bundle exec rubocop", "rubocop"),
        ("xargs -0 -n 1 shellcheck", "shellcheck"),
        ("find . -exec shfmt -d {} +", "shfmt -d {}"),
        ("./node_modules/.bin/tsc -b", "tsc -b"),
        ("go run ./cmd/gen", "go run ./cmd/gen"),
        ("corepack enable", "corepack enable"),
        ("command -v ruff", "command -v ruff"),
        ("env", "env"),
    ],
)
def test_unwrap(written, launched):
    assert " ".join(unwrap(written.split())) == launched


def test_a_dash_before_a_redirect_stays_a_word():
    assert simple_commands("make - 2>&1")[0].words == ("make", "-")
