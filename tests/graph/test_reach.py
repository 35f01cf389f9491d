import pytest

import loopdiscovery
from loopdiscovery import LoopDiscoveryError, doc_graph
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.opening import open_snapshot

ORCHARD = {
    "CLAUDE.md": "@docs/rules.md\n\nSee `docs/tools.md` and the [index](docs/index.md).\n",
    "docs/rules.md": "Prune in winter.\n",
    "docs/tools.md": "[Saws](saws.md)\n",
    "docs/index.md": "[Saws](saws.md) [Rules](rules.md) [Log](../build/log.md)\n",
    "docs/saws.md": "[Index](index.md) [Blades](blades.md)\n",
    "notes/old.md": "[Older](older.md) [Gone](gone.md)\n",
    "notes/older.md": "",
    ".gitignore": "build/\n",
}


@pytest.fixture
def orchard(make_docs):
    return make_docs(ORCHARD)


def test_the_crawl_keeps_how_each_doc_is_reached_and_opens_no_other(orchard):
    orchard.write({"notes/old.md": b"\0"})
    with open_snapshot(orchard) as snapshot:
        reach = Survey(snapshot).reach
        assert snapshot.skipped == ()
    assert {path: (doc.depth, doc.by) for path, doc in reach.docs.items()} == {
        "CLAUDE.md": (0, None),
        "docs/rules.md": (1, "import"),
        "docs/index.md": (1, "link"),
        "docs/tools.md": (1, "mention"),
        "docs/saws.md": (2, "link"),
    }
    assert [link.target for link in reach.broken] == ["blades.md"]
    assert [file.path for file in doc_graph(orchard).skipped] == ["notes/old.md"]


def test_unreachable_docs_cycles_and_hubs(orchard):
    graph = doc_graph(orchard)
    assert graph.unreachable == ("notes/old.md", "notes/older.md")
    assert [cycle.path for cycle in graph.cycles] == [("docs/index.md", "docs/saws.md", "docs/index.md")]
    assert [(hub.path, hub.incoming, hub.outgoing) for hub in graph.hubs] == [
        ("docs/index.md", 2, 2),
        ("CLAUDE.md", 0, 3),
    ]


def test_a_nested_import_starts_beside_its_importer_though_cursor_also_tries_the_root(make_docs):
    graph = doc_graph(make_docs({"CLAUDE.md": "@guide/a.md", "guide/a.md": "@guide/b.md", "guide/b.md": "Prune."}))
    assert [(link.source, link.suggestion) for link in graph.broken] == [("guide/a.md", "b.md")]


def test_an_import_cycle_is_told_apart(make_docs):
    graph = doc_graph(make_docs({"CLAUDE.md": "@a.md", "a.md": "@b.md", "b.md": "@a.md"}))
    assert [(cycle.kind, cycle.path) for cycle in graph.cycles] == [("import", ("a.md", "b.md", "a.md"))]


def test_docs_that_all_link_to_each_other_are_one_cycle(make_docs):
    links = " ".join(f"[a]({number}.md)" for number in range(25))
    [cycle] = doc_graph(make_docs({f"{number}.md": links for number in range(25)})).cycles
    assert (cycle.size, len(cycle.path)) == (25, 3)


def test_the_route_prefers_links_to_mentions(run, orchard):
    assert run("graph", orchard, "--route", "docs/saws.md").words.endswith(
        "CLAUDE.md:3 links to docs/index.md docs/index.md:1 links to docs/saws.md"
    )
    assert "No entry point leads to notes/old.md" in run("graph", orchard, "--route", "./notes/old.md").words
    with pytest.raises(LoopDiscoveryError, match=r"Did you mean docs/saws\.md\?"):
        doc_graph(orchard, route="saws.md")


@pytest.mark.parametrize(
    ("options", "paths"),
    [
        ({"start": "docs/tools.md", "depth": 1}, ["docs/saws.md", "docs/tools.md"]),
        ({"start": "docs/tools.md"}, ["docs/index.md", "docs/rules.md", "docs/saws.md", "docs/tools.md"]),
        ({"start": "notes"}, ["notes/old.md", "notes/older.md"]),
        ({"depth": 0}, ["CLAUDE.md"]),
        ({"exclude": ["docs/", "older.md"]}, ["CLAUDE.md", "notes/old.md"]),
    ],
)
def test_cutting_out_a_part(orchard, options, paths):
    graph = doc_graph(orchard, **options)
    assert [node.path for node in graph.nodes] == paths
    assert {end for edge in graph.edges for end in (edge.source, edge.target)} <= set(paths)
    assert {link.source for link in graph.broken} <= set(paths)


def test_a_subfolder_narrows_the_results_but_not_the_reach(make_repo):
    graph = doc_graph(make_repo(ORCHARD, commit=False).path / "docs")
    assert graph.unreachable == ()
    assert {link.source for link in graph.broken} == {"docs/index.md", "docs/saws.md"}


def load_of(folder, host):
    return next(load for load in doc_graph(folder).always_loaded if load.host == host)


def test_what_is_always_loaded_includes_imports_and_not_links(orchard):
    orchard.write({".claude/skills/graft/SKILL.md": "---\nname: graft\ndescription: Use in May.\n---\nBind it.\n"})
    load = load_of(orchard, "claude-code")
    assert [file.path for file in load.files] == ["CLAUDE.md", "docs/rules.md"]
    assert (load.bytes, load.lines) == (len(ORCHARD["CLAUDE.md"] + ORCHARD["docs/rules.md"]), 4)
    assert (load.skills, load.skill_bytes) == (1, len("graftUse in May."))
    assert not any(limit.exceeded for limit in load.limits)


def test_codex_is_limited_by_its_longest_chain(run, make_docs):
    folder = make_docs({"AGENTS.md": "a" * 20_000, "press/AGENTS.md": "b" * 13_000, "mill/AGENTS.md": "c" * 9_000})
    [limit] = load_of(folder, "codex").limits
    assert (limit.path, limit.used, limit.exceeded) == ("press/AGENTS.md", 33_000, True)
    assert (
        "over: the chain down to press/AGENTS.md has 33,000 bytes; codex reads at most 32,768"
        in run("graph", folder).words
    )
    folder.write({".codex/config.toml": "project_doc_max_bytes = 65536\n"})
    assert not load_of(folder, "codex").limits[0].exceeded


def test_an_asset_that_is_only_linked_says_so(make_docs):
    skill = "---\nname: {}\ndescription: Use in May.\n---\n"
    files = {f"library/{name}/SKILL.md": skill.format(name) for name in ("graft", "mulch")}
    listed = loopdiscovery.list_assets(make_docs({"AGENTS.md": "\n[Graft](library/graft/)\n", **files}))
    assets = {asset.path: asset for asset in listed.assets}
    assert assets["library/graft/SKILL.md"].reason.startswith("only linked from AGENTS.md:2")
    assert assets["library/graft/SKILL.md"].configured == "present"
    assert "linked from" not in assets["library/mulch/SKILL.md"].reason
