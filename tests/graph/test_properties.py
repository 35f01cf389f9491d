import posixpath
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loopdiscovery import doc_graph
from loopdiscovery.syntax.links import codes_if_linkless, find_pointers
from loopdiscovery.syntax.markdown import Markdown

NAMES = st.text("abé茶 ()#%&'+", min_size=1, max_size=4).map("n{}n".format)
PATHS = st.lists(NAMES, min_size=1, max_size=3).map(lambda names: "/".join(names) + ".md")
PIECES = [
    "[a](",
    ")",
    "](",
    "<a href=",
    '"',
    ">",
    "<!--",
    "`",
    "#",
    "../",
    "/",
    "%",
    "%00",
    "\n",
    "\n\n",
    "a.md",
    "é",
    "@",
]


@settings(max_examples=25)
@given(st.lists(PATHS, min_size=2, max_size=5, unique=True))
def test_deleting_a_file_breaks_exactly_the_link_to_it(make_docs, paths):
    source, *targets = paths
    written = [quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))) for target in targets]
    folder = make_docs({source: "\n".join(f"[a]({link})" for link in written), **dict.fromkeys(targets, "")})
    graph = doc_graph(folder)
    assert ([edge.target for edge in graph.edges], graph.broken) == (targets, ())
    folder.write({targets[0]: None})
    assert [(link.line, link.target) for link in doc_graph(folder).broken] == [(1, written[0])]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_graph_whose_places_exist(make_docs, text):
    graph = doc_graph(make_docs({"CLAUDE.md": text, "docs/a.md": text, "docs/b.mdx": text}))
    assert {edge.target for edge in graph.edges} <= {node.path for node in graph.nodes}
    assert all(1 <= found.line <= text.count("\n") + 1 for found in (*graph.edges, *graph.broken))


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, "```", "[x]", "[x]: ", " ", "`a.md`"]), max_size=12).map("".join))
def test_a_glance_misses_nothing_that_parsing_finds(text):
    if (codes := codes_if_linkless(Markdown(text))) is not None:
        pointers = find_pointers(Markdown(text))
        assert pointers.links == []
        assert {code.text.strip() for code in pointers.codes} <= set(codes)


@pytest.mark.parametrize("rev", [None, "HEAD"])
def test_several_cores_give_what_one_gives(make_repo, monkeypatch, rev):
    files = {f"{number}.md": f"[a]({number + 1}.md#top) [b](0.md#gone)" for number in range(150)}
    repo = make_repo({**files, "AGENTS.md": "`140.md`", "binary.md": b"\0"})
    alone = doc_graph(repo, rev=rev)
    monkeypatch.setattr("loopdiscovery.assets.docgraph.build.WORTH_SHARING", 10)
    assert doc_graph(repo, rev=rev) == alone
    assert (len(alone.broken), len(alone.skipped)) == (151, 1)
