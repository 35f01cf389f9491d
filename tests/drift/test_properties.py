"""Whatever is taken away from under an asset is reported, and nothing else is."""

import json
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

import loopdiscovery
from tests.support import Repo

ASSETS = {
    "CLAUDE.md": """\
@docs/style.md

Read [the design](docs/design.md). Pears are in `src/trees/pear.py`, and soil is in src/soil/loam.py today.

Always run `make lint` before you commit.

```sh
npm run bundle
./scripts/water.sh
```
""",
    ".claude/skills/graft/SKILL.md": """\
---
name: graft
description: Graft a tree
---
Follow [the steps](steps.md) for `src/trees/apple.py`, as in `src/trees/base.py`. Then run `make tables`.
""",
}
FILES = {
    "docs/style.md": ("broken-link", "docs/style.md"),
    "docs/design.md": ("broken-link", "docs/design.md"),
    "src/trees/pear.py": ("stale-path", "src/trees/pear.py"),
    "src/trees/apple.py": ("stale-path", "src/trees/apple.py"),
    "src/trees/base.py": ("stale-path", "src/trees/base.py"),
    "src/soil/loam.py": ("stale-path", "src/soil/loam.py"),
    "scripts/water.sh": ("stale-command", "./scripts/water.sh"),
    ".claude/skills/graft/steps.md": ("broken-link", "steps.md"),
}
TARGETS = {"lint": "make lint", "tables": "make tables", "bundle": "npm run bundle"}
DEFECTS = FILES | {name: ("stale-command", command) for name, command in TARGETS.items()}
NUMBERS = count()


def findings_in(files, folder):
    repo = Repo(folder / str(next(NUMBERS)))
    repo.write(files)
    return [(one.rule, one.target) for one in loopdiscovery.discover(repo).findings if one.rule != "unenforced-duty"]


def project(victim=None, new_name=None):
    def kept(names):
        return filter(None, (new_name if name == victim else name for name in names))

    return {
        **ASSETS,
        **dict.fromkeys(kept(FILES), "text\n"),
        "scripts/feed.sh": "",
        "Makefile": "".join(f"{name}:\n\ttrue\n" for name in kept(["all", "lint", "tables"])),
        "package.json": json.dumps({"scripts": dict.fromkeys(kept(["start", "bundle"]), "true")}),
    }


def test_the_whole_project_has_no_finding(tmp_path):
    assert findings_in(project(), tmp_path) == []


def test_deleting_anything_yields_exactly_its_finding(tmp_path):
    for victim, defect in DEFECTS.items():
        assert findings_in(project(victim), tmp_path) == [defect]


@settings(max_examples=25)
@given(st.sampled_from(sorted(DEFECTS)), st.text("qwz", min_size=1, max_size=5), st.booleans())
def test_renaming_anything_yields_exactly_its_finding(tmp_path, victim, letters, moves):
    folder, _, name = victim.rpartition("/")
    new_name = letters + victim if not folder else f"{folder}/{letters}{'/' * moves}{name}"
    assert findings_in(project(victim, new_name), tmp_path) == [DEFECTS[victim]]


@given(st.lists(st.sampled_from([*"`/.\n *<{#", "```", "├── ", "src", "..", "make ", "cd ", "- ", "| ", "é", "a.py"])))
def test_any_text_gives_findings_that_quote_it(tmp_path, pieces):
    text = "".join(pieces)
    found = findings_in(project() | {"CLAUDE.md": text}, tmp_path)
    assert all(target.rpartition("/")[2] in text for _, target in found)
