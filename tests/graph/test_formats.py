import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

import networkx as nx
import pytest

# The folder of an `npm install mermaid jsdom`.
MERMAID = os.environ.get("MERMAID_PREFIX")
NAMES = [
    'say "hi".md',
    "a[0] (b) {c}.md",
    "緑茶/чай é.md",
    "<b>&amp;#35;|`x`;%%.md",
    "back\\slash\\N.md",
    "__init__ *a*.md",
    "direction TB.md",
    "1. end.md",
    "style:#f00;.md",
]
SMALL = {"AGENTS.md": "[a](docs/a.md)\n", "docs/a.md": "", "docs/b.md": "[c](c.md)\n"}


@pytest.fixture
def awkward(make_docs):
    return make_docs({"AGENTS.md": "\n".join(f"[a]({quote(name)})" for name in NAMES), **dict.fromkeys(NAMES, "")})


@pytest.fixture
def large(make_docs):
    pages = [f"docs/part{part}/page{page}.md" for part in range(12) for page in range(12)]
    links = [f"[a](/{page})" for page in pages]
    return make_docs({"AGENTS.md": links[0], **{page: " ".join(links[n % 9 :: 9]) for n, page in enumerate(pages)}})


def labels(chart):
    found = re.findall(r'\["(.*)"\]', chart)
    return [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in found]


def test_mermaid_labels_hold_no_markup(run, awkward):
    chart = run("graph", awkward, "--format", "mermaid").out
    assert sorted(labels(chart)) == sorted(["AGENTS.md", *NAMES])
    assert not re.search(r'\["[^\n]*["<&`*\\][^\n]*"\]', chart)


@pytest.mark.skipif(not MERMAID, reason="MERMAID_PREFIX is not set")
def test_mermaids_own_parser_reads_the_charts(run, awkward, large):
    charts = [run("graph", folder, "--format", "mermaid").out for folder in (awkward, large)]
    charts.append(charts[0].replace("#34;", '"').replace("#91;", "["))  # what it would be without escapes
    script = Path(__file__).with_name("parse_mermaid.mjs").read_text()
    command = ["node", "--input-type=module", "--eval", script]
    done = subprocess.run(command, input=json.dumps(charts), cwd=MERMAID, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [True, True, False]


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_every_name_as_it_is(run, awkward):
    source = run("graph", awkward, "--format", "dot").out
    drawn = json.loads(subprocess.run(["dot", "-Tjson"], input=source.encode(), capture_output=True, check=True).stdout)
    texts = [step["text"] for node in drawn["objects"] for step in node["_ldraw_"] if step["op"] == "T"]
    assert sorted(texts) == sorted(["AGENTS.md", *NAMES])
    assert len(drawn["edges"]) == len(NAMES)


def test_graphml_reads_back(run, awkward):
    network = nx.parse_graphml(run("graph", awkward, "--format", "graphml").out)
    assert sorted(network.successors("AGENTS.md")) == sorted(NAMES)
    assert network.nodes["AGENTS.md"]["entry"] is True


def test_a_large_graph_folds_within_githubs_limits_and_loses_no_doc(run, large):
    chart = run("graph", large, "--format", "mermaid").out
    assert chart.count(" --> ") < 500 < run("graph", large, "--format", "mermaid", "--max-nodes", 0).out.count(" --> ")
    assert "AGENTS.md" in labels(chart)
    assert sum(int(count[1]) if (count := re.search(r"(\d+) docs", label)) else 1 for label in labels(chart)) == 145
    few = run("graph", large, "--format", "mermaid", "--max-nodes", 3).out
    assert labels(few) == ["AGENTS.md", "docs/*/ (144 docs)"]


@pytest.mark.parametrize(
    ("suffix", "start"),
    [
        ("mmd", "flowchart"),
        ("md", "```mermaid"),
        ("GV", "digraph"),
        ("graphml", "<graphml"),
        ("json", "{"),
        ("txt", "3"),
    ],
)
def test_a_file_that_was_just_written_passes_the_check(run, make_docs, suffix, start):
    folder = make_docs({**SMALL, "docs/a.md": f"[The picture](graph.{suffix})\n"})
    file = folder.path / "docs" / f"graph.{suffix}"
    assert run("graph", folder, "--output", file, "--check").status == 1
    assert not file.exists()
    assert run("graph", folder, "--output", file).out == ""
    assert file.read_text(encoding="utf-8").startswith(start)
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert run("graph", folder, "--output", file, "--check").status == 0


def test_the_check_ignores_moved_lines_and_shows_a_short_diff(run, make_docs):
    folder = make_docs(SMALL)
    file = folder.path / "graph.mmd"
    run("graph", folder, "--output", file)
    saved = file.read_bytes()
    folder.write({"AGENTS.md": "# Orchard\n\n" + SMALL["AGENTS.md"]})
    assert run("graph", folder, "--output", file, "--check").status == 0
    folder.write({f"docs/new{number}.md": "" for number in range(40)})
    result = run("graph", folder, "--output", file, "--check")
    assert (result.status, file.read_bytes()) == (1, saved)
    assert re.search(r'^\+.*"docs/new0.md"', result.out, re.MULTILINE)
    assert len(result.out.splitlines()) <= 21
    assert "out of date" in result.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--check"], "needs --output"),
        (["--output", "graph.png"], "Add --format"),
        (["--output", "AGENTS.md"], "did not write"),
        (["--output", "docs", "--format", "dot"], "cannot write"),
        (["--depth", "-1"], "not a whole number"),
        (["--from", "gone.md"], "gone.md is not among"),
    ],
)
def test_bad_usage_changes_nothing(run, make_docs, monkeypatch, options, message):
    folder = make_docs(SMALL)
    monkeypatch.chdir(folder)
    result = run("graph", *options)
    assert (result.status, message in result.err) == (2, True)
    assert {str(file): file.read_text() for file in Path().rglob("*") if file.is_file()} == SMALL


def test_text_is_short_unless_all_is_asked_for_and_obeys_no_escape(run, make_docs):
    folder = make_docs({"a\x1b[31m.md": "\n".join(f"[a](gone{number}.md)" for number in range(30))})
    short, full = run("graph", folder).out, run("graph", folder, "--all").out
    assert ("and 10 more" in short, full.count("no such file")) == (True, 30)
    assert "\x1b" not in short + full


def test_no_docs_is_not_called_clean(run, make_docs):
    assert "no link was checked" in run("graph", make_docs({"a.py": ""})).words
