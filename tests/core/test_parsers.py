"""The structured-text parsers agree with the standard ones, and fail only with a ParseError."""

import json
from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.syntax.front_matter import parse_front_matter
from loopdiscovery.syntax.jsonc import parse_jsonc
from loopdiscovery.syntax.node import ParseError
from loopdiscovery.syntax.toml import parse_toml
from loopdiscovery.syntax.yaml import parse_yaml

WORDS = st.text(st.characters(exclude_categories=["Cs"]), max_size=8).filter(lambda word: word != "<<")
TREES = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3), max_leaves=8
)
NOISE = st.lists(st.sampled_from([*"{}[]:,\"'\\\n\t *&!|>#=-.a1\x01", "//", "/*", "---\n", "<<: ", "key: "])).map(
    "".join
)


@given(TREES)
def test_json_and_yaml_round_trip(tree):
    assert parse_jsonc(json.dumps(tree, indent=1)).plain() == tree
    assert parse_yaml(yaml.safe_dump(tree)).plain() == tree


@given(NOISE)
def test_noise_gives_lines_inside_the_text_or_a_parse_error(text):
    for parse in (parse_jsonc, parse_yaml, parse_toml):
        with suppress(ParseError):
            assert 1 <= parse(text).line <= text.count("\n") + 2
    assert parse_front_matter(f"---\nname: pear\nx: {text}\n---\n").fields["name"].text == "pear"


def test_values_know_their_lines():
    assert parse_jsonc('{\n  // why\n  "a": {\n    "b": [1,],\n  },\n}')["a"]["b"].line == 4
    script = parse_yaml("on: push\nrun: |\n  one\n  two\nnext: 1\n")["run"]
    assert (script.line, script.text_line, script.end_line) == (2, 3, 4)
    tasks = parse_toml('[[t]]\nrun = "a"\n[[t]]\nrun = [\n  "b",\n  "c",\n]\n')["t"]
    assert [[step.line for step in task["run"]] for task in tasks] == [[2], [5, 6]]


def test_toml_1_1_is_read():
    assert parse_toml('tasks = {\n  lint = "ruff check",\n}\n')["tasks"]["lint"].text == "ruff check"


def test_yaml_merges_anchors():
    assert parse_yaml("a: &x {k: 1, j: 2}\nb:\n  j: 3\n  <<: *x\n")["b"].plain() == {"j": "3", "k": "1"}


@pytest.mark.parametrize(
    ("parse", "text", "problem"),
    [
        (
            parse_yaml,
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "aliases repeat",
        ),
        (parse_yaml, "a: &a [*a]", "no anchor"),
        (parse_yaml, "[" * 5000, "nest"),
        (parse_jsonc, "[" * 5000, "nested"),
        (parse_toml, "a = " + "[" * 5000, "nested"),
    ],
    ids=["aliases", "self-reference", "yaml", "json", "toml"],
)
def test_input_past_a_limit_is_refused(parse, text, problem):
    with pytest.raises(ParseError, match=problem):
        parse(text)


def test_loose_front_matter_loses_nothing():
    matter = parse_front_matter("---\nName: pear\ndescription: Use when: picking\nglobs: *.py\ntags:\n\t- a\n---\n")
    assert matter.fields.plain() == {"name": "pear", "description": "Use when: picking", "globs": "*.py", "tags": ["a"]}
    assert matter.problem.line == 3
