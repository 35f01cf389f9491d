"""Each reader written here, on any run of its own language's pieces."""

from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from loopdiscovery.assets.gates.github.expressions import holds, render
from loopdiscovery.guidance.claims.sentences import split_sentences
from loopdiscovery.repo.opening import open_snapshot
from loopdiscovery.syntax.front_matter import parse_front_matter
from loopdiscovery.syntax.jsonc import parse_jsonc
from loopdiscovery.syntax.node import ParseError
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander

ODD = [" ", " ", "\n", "\t", "\\", '"', "'", "²", "İ", "\x0c", "\u2028", "9" * 4400]


def texts(pieces):
    return st.lists(st.sampled_from([*pieces.split(), *ODD]), max_size=25).map("".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@given(texts(r"name: a : - [ ] { } , &a *a <<: ? | > ! # --- \ud800 \U99999999 \x"))
def test_front_matter_always_gives_fields(text):
    fields = parse_front_matter(f"---\nkey: {text}\n---\n").fields
    assert all(key == key.lower() and node.line > 1 for key, node in fields.items())


@given(texts(r'{ } [ ] , : "a" "a": null -1 1e // /* */ \u \ud800 \udc00'))
@example(r'"\ud800"')
def test_json_gives_encodable_text_or_a_parse_error(text):
    with suppress(ParseError):
        value = parse_jsonc(text).text
        assert value.encode().decode() == value


@given(texts("${{ }} ( ) [ ] . * , ! == < && || a.b 1 0x 1e999 'a' format( '{0}' '{' contains( fromJSON( join( null"))
def test_an_expression_is_true_false_or_unknown(text):
    assert holds(text, {"a.b": "1"}) in (True, False, None)
    assert render(f"a ${{{{ {text} }}}}", {"a.b": "1"}).startswith("a ")


@given(texts("Run before commit `make` ` ** ~~ . e.g. ! 。 a/b.py ("))
def test_a_sentence_lies_within_its_block(text):
    for sentence in split_sentences(text, 1, lambda _: "\ue000"):
        assert 1 <= sentence.line <= sentence.end_line <= text.count("\n") + 1
        assert len(sentence.words) == len(sentence.written)


@given(
    texts(
        "a b: : = := += % $( ) ${ } $@ , ; ifeq else endif define endef include $(eval $(call $(word $(subst $(foreach"
    ),
    texts(
        "a make sh cd shift set -e if then fi for in do done case esac ( ) { } $ $1 ${a% $( ` | && || ; & << > a= [ ]"
    ),
)
def test_a_makefile_and_its_shell_lead_only_to_lines_of_their_own(folder, makefile, shell):
    (folder / "Makefile").write_text(f"all: a b\n\tsh run.sh\n{makefile}", "utf-8")
    (folder / "run.sh").write_text(shell, "utf-8")
    with open_snapshot(folder) as snapshot:
        leaves = Expander(snapshot).expand("make", Context(path="ci.yml", line=1))
    assert {hop.path for leaf in leaves for hop in leaf.chain} <= {"ci.yml", "Makefile", "run.sh"}


@given(
    texts(
        "a b: : := = @ - {{ }} [private] [unix] set shell import mod alias export * + ( )"
        " && || ` ``` #! # $ just \n\x20\x20"
    )
)
def test_a_justfile_leads_only_to_lines_of_its_own(folder, text):
    (folder / "justfile").write_text(f"all: a b\n  just a\n{text}", "utf-8")
    with open_snapshot(folder) as snapshot:
        leaves = Expander(snapshot).expand("just all", Context(path="ci.yml", line=1))
    hops = [hop for leaf in leaves for hop in leaf.chain if hop.path != "ci.yml"]
    assert all(hop.path == "justfile" and 1 <= hop.line <= text.count("\n") + 3 for hop in hops)
