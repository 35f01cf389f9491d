import pytest

from loopdiscovery import doc_graph

TREE = {
    "README.md": "# Orchard\n",
    "docs/README.md": "# Docs\n\n## Contents\n",
    "docs/pruning.md": "# Pruning\n\n## Winter cuts\n",
    "docs/frost days.md": "",
    "docs/100%25.md": "",
    "src/press.py": "",
    "art/pear.svg": "",
    ".gitignore": "build/\n",
}


@pytest.fixture
def read(make_docs):
    def graph_of(text, name="docs/page.md", more=None, symlinks=None):
        graph = doc_graph(make_docs({**TREE, **(more or {}), name: text}, symlinks))
        edges = [(edge.target, edge.kind) for edge in graph.edges if edge.source == name]
        return edges, [link for link in graph.broken if link.source == name]

    return graph_of


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("[a](pruning.md 'Cuts')", "docs/pruning.md"),
        ("[a][cuts]\n\n[CUTS]: ./pruning.md#winter-cuts", "docs/pruning.md"),
        ("| a |\n|---|\n| [a](../src/press.py#L3-L9) |", "src/press.py"),
        ("![a](/art/pear.svg?raw=true#gh-dark-mode-only)", "art/pear.svg"),
        ("[a](frost%20days.md)", "docs/frost days.md"),
        ("[a](100%25.md)", "docs/100%25.md"),
        ("[a](../src/press.py:12)", "src/press.py"),
        ("[a](../src/)", "src"),
        ("[a](./#contents)", "docs/README.md"),
        ("<A\n  HREF=pruning.md>a</A>", "docs/pruning.md"),
        ('<picture>\n<source srcset="../art/pear.svg 2x">\n</picture>', "art/pear.svg"),
        ("A note.[^1]\n\n[^1]: See [`cuts`](pruning.md).", "docs/pruning.md"),
        ("\ufeff---\r\ntitle: A\r\n---\r\n[a](pruning.md)\r\n", "docs/pruning.md"),
    ],
)
def test_a_link_resolves(read, text, target):
    assert read(text) == ([(target, "link")], [])


@pytest.mark.parametrize(
    "text",
    [
        "[a](https://example.invalid/gone.md) [b](//example.invalid/x.md) [c](mailto:a@example.invalid) <a@b.invalid>",
        "[unused]: gone.md",
        "---\nsee: '[a](gone.md)'\n---\n",
        '<div>\n<!-- <a href="gone.md"> -->\n<img data-src="gone.png" alt="src=gone.png">\n</div>',
        '<script src="gone.js"></script>',
        "\\[a](gone.md) `[a](gone.md)`",
        "[a]({{site}}/gone.md) [b](path/to/file.md) [c](NNNN-title.md) [d](url) [e](${ROOT}/a.md) [f](...)",
        "Call handlers[name](event) next.",
        "[a](../../../issues/4) [b](../../../wiki) [c](../../neighbour/NOTES.md) [d](/acme/orchard/pulls)",
        "[a](~/notes.md) [b](#) [c](#top) [d]() [e](../../rules#levels)",
    ],
)
def test_what_is_not_a_link_to_a_file_here_is_left_alone(read, text):
    assert read(text) == ([], [])


@pytest.mark.parametrize(
    ("target", "problem", "suggestion"),
    [
        ("grafting.md", "missing", ""),
        ("prunning.md#winter-cuts", "missing", "pruning.md#winter-cuts"),
        ("pruning", "missing", "pruning.md"),
        ("src/press.py", "missing", "../src/press.py"),
        ("../images/pear.svg", "missing", "../art/pear.svg"),
        ("./gone.md/#top", "missing", ""),
        ("../LICENSE", "missing", ""),
        ("/src/old", "missing", ""),
        ("../gone/README.md", "missing", ""),
        ("www.example.invalid/a", "missing", "https://www.example.invalid/a"),
        ("/Docs/Frost%20Days.md", "case", "/docs/frost%20days.md"),
        ("../../src/press.py", "outside", "../src/press.py"),
        ("../build/report.md", "ignored", ""),
        ("pruning.md#wintercuts", "anchor", "pruning.md#winter-cuts"),
        ("#summer", "anchor", ""),
    ],
)
def test_a_broken_link_says_why_and_what_was_meant(read, target, problem, suggestion):
    _, [link] = read(f"# Page\n\n[a]({target})\n")
    assert (link.line, link.target, link.problem, link.suggestion) == (3, target, problem, suggestion)


def test_the_line_is_where_the_target_is_written(read):
    _, broken = read('é [a][x] [b][x]\n\n<p>\n<!--\n-->\n<img\n src="b.png">\n</p>\n\n[x]: a.md\n')
    assert [(link.line, link.target) for link in broken] == [(7, "b.png"), (10, "a.md")]


@pytest.mark.parametrize(
    ("heading", "fragment"),
    [
        ("## What's new in v2.0?", "whats-new-in-v20"),
        ("## Salt & pepper", "salt--pepper"),
        ("## `Vec<T>` &amp; <kbd>Tab</kbd>", "vect--tab"),
        ("## ⚠️ Frost", "-frost"),
        ("## ⚠️ Frost", "%EF%B8%8F-frost"),
        ("## हिन्दी", "हिन्दी"),
        ("## A\n## A\n## A 1", "a-1-1"),
        ("## Frost", "user-content-FROST"),
        ("## Frost ![badge](https://example.invalid/b.svg)", "frost-"),
        ("## Frost {#cold}", "cold"),
        ('<h2 align="center">Late frost</h2>', "late-frost"),
        ("Text <a name='Spot'></a>", "Spot"),
    ],
)
def test_anchors_are_githubs(read, heading, fragment):
    _, broken = read(f"{heading}\n\n[a](#{fragment}) [b](#{fragment}x)\n")
    assert [link.target for link in broken] == [f"#{fragment}x"]


def test_an_anchor_in_a_comment_or_in_code_does_not_count(read):
    _, broken = read('<!-- <a id="a"></a> -->\n\n`<a id="b">`\n\n[a](#a) [b](#b)')
    assert [link.target for link in broken] == ["#a", "#b"]


def test_symlinks_lead_to_the_real_file_or_out_of_sight(read):
    links = {"guides": "docs", "shared": "/opt/shared", "dangling.md": "nowhere.md"}
    edges, broken = read("[a](../guides/pruning.md) [b](../shared/a.md) [c](../dangling.md)", symlinks=links)
    assert edges == [("docs/pruning.md", "link")]
    assert [link.target for link in broken] == ["../dangling.md"]


def test_nothing_is_missing_in_a_submodule(make_repo):
    repo = make_repo({"README.md": "[a](lib/soil/README.md) [b](lib/rock/README.md)"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib/soil")
    repo.git("commit", "-qm", "Add a submodule")
    assert [link.target for link in doc_graph(repo, rev="HEAD").broken] == ["lib/rock/README.md"]


@pytest.mark.parametrize(
    "name", ["templates/new.md", "testdata/a.md", "lib/tests/cases/a.md", ".github/pull_request_template.md"]
)
def test_links_written_for_another_place_are_left_alone(read, name):
    assert read("[a](gone.md) [b](#gone)", name) == ([], [])


def test_code_spans_that_resolve_are_mentions(read):
    edges, broken = read("`pruning.md`\n`python src/press.py -v`\n`art/`\n`frost days.md`\n`src` `/src` `a/gone.py`")
    assert edges == [(path, "mention") for path in ("docs/pruning.md", "src/press.py", "art", "docs/frost days.md")]
    assert broken == []


def test_mdx_has_its_own_comments_and_no_indented_code(read):
    text = '{/* [a](art) */}\n<Tabs>\n    [a](./pruning.md)\n    <Card href="/docs/README" src={logo} />\n</Tabs>\n'
    assert read(text, "docs/page.mdx") == ([("docs/pruning.md", "link"), ("docs/README.md", "link")], [])


def test_cursors_links_start_at_the_root(read):
    text = "---\nalwaysApply: true\n---\n[a](mdc:src/press.py) [b](mdc:src/old/press.py) [c](mdc:build/a.md)"
    text += "\n- Example: [schema](mdc:db/schema.sql)"
    edges, [link] = read(text, ".cursor/rules/press.mdc")
    assert edges == [("src/press.py", "import")]
    assert (link.target, link.suggestion) == ("mdc:src/old/press.py", "mdc:src/press.py")


def test_imports(read):
    text = "@docs/pruning.md\n\n@docs/prunning.md @ada @acme/soil @types/node/index.d.ts @~/mine.md @build/notes.md\n"
    edges, [link] = read(text, "CLAUDE.md")
    assert edges == [("docs/pruning.md", "import")]
    assert (link.kind, link.target, link.suggestion) == ("import", "docs/prunning.md", "docs/pruning.md")
    assert read(text, "NOTES.md") == ([], [])


@pytest.mark.parametrize("mark", ["mkdocs.yml", "docusaurus.config.ts", "docs/.vitepress/config.mts", "docs/toc.yml"])
@pytest.mark.parametrize("route", ["pruning", "/pruning", "../pruning/", "pruning.html#winter_cuts"])
def test_a_sites_routes_resolve_or_are_left_alone(read, mark, route):
    edges, broken = read(f"[a]({route}) [b](/api/trees) [c](../unknown/) [d](/img/logo.png)", more={mark: ""})
    assert (edges, broken) == ([("docs/pruning.md", "link")], [])


def test_a_site_excuses_neither_a_missing_file_nor_a_missing_heading(read):
    text = "[a](gone.md) [b](pruning.md#summer) [c](api.md#orchard.Tree)"
    more = {"docs/api.md": "::: orchard.Tree\n"}
    _, broken = read(text, more={**more, "mkdocs.yml": ""})
    assert [link.target for link in broken] == ["gone.md", "pruning.md#summer"]
    _, broken = read(text, more={**more, "mkdocs.yml": "plugins:\n  - gen-files\n"})
    assert [link.target for link in broken] == ["pruning.md#summer"]


def test_a_site_does_not_excuse_docs_outside_it(read):
    _, broken = read("[a](docs/pruning)", "CONTRIBUTING.md", more={"mkdocs.yml": ""})
    assert [link.suggestion for link in broken] == ["docs/pruning.md"]


def test_a_translation_may_link_to_a_page_that_only_the_original_has(read):
    assert read("[a](pruning.md)", "i18n/de/page.md", more={"mkdocs.yml": ""})[1] == []
    assert len(read("[a](pruning.md)", "i18n/de/page.md")[1]) == 1


def test_a_skill_is_no_template_for_being_called_one(read):
    assert len(read("[a](gone.md)", ".claude/skills/scaffold/SKILL.md")[1]) == 1


def test_an_ignore_pattern_that_also_covers_the_doc_explains_nothing(make_repo):
    repo = make_repo({"build/notes.md": "[a](gone.md)"})
    repo.write({".gitignore": "build/\n"})
    assert [link.problem for link in doc_graph(repo).broken] == ["missing"]


@pytest.mark.parametrize(("name", "lines"), [("AGENTS.md", [12]), ("docs/page.md", [6, 12])])
def test_a_guide_s_template_goes_on_past_the_fences_inside_it(read, name, lines):
    template = "```markdown\n# Report\n```mermaid\ngraph TB\n```\n[Bed 1](bed1.md)\n```\n"
    _, broken = read(f"{template}\n```sh\nls\n```\n[Pests](pests.md)\n", name)
    assert [link.line for link in broken] == lines
