"""Each rule's example in the manual is what `check` says of the situation that the manual describes."""

import re

from loopdiscovery.model.words import FindingRule
from tests.docs.manual import fences

WORKFLOW = """\
on: [pull_request]
jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: shellcheck tools/tables.sh
      - run: pytest tests/unit
      - run: flake8 || true
      - run: make docs-check
      - run: pylint orchard
"""
GUIDE = """\
# Orchard

Read [the pruning guide](docs/pruning.md) first.
Run `make lint` to lint the code.
The planner is in `orchard/planner.py`.
Use `plan_spring()`, `plan_summer()` and `plan_winter()` from `orchard/seasons.py`.
This project uses Python 3.9.
Install the site's packages with `npm install`.

Run `make format` before every commit.
Run `make docs-check` before every commit.

<!-- loopdiscovery: ignore stale-path -->
Be brief.
<!-- loopdiscovery: ignore broken-link: the build writes this page -->
See [the design](docs/design.md).
"""
SKILL = "---\nname: graft\ndescription: Graft a tree\n---\n" + "Cut the scion, bind it to the stock, and wait.\n" * 8
TEST = "def test_it():\n    assert True\n"
SETTINGS = """\
[[contracts.gated]]
tool = "pylint"

[[assets]]
kind = "skill"
path = "tools/playbooks"
"""
FILES = {
    "AGENTS.md": GUIDE,
    "orchard/AGENTS.md": "Water the young trees often.\n" * 1500,
    ".codex/config.toml": "",
    ".claude/skills/graft/SKILL.md": SKILL,
    ".agents/skills/graft/SKILL.md": SKILL,
    ".claude/skills/release.md": "---\nname: release\ndescription: Cut a release\n---\nTag it.\n",
    ".github/workflows/ci.yml": WORKFLOW,
    "Makefile": "format:\n\truff format .\ntypecheck:\n\tmypy orchard\ndocs-check:\n\tmkdocs build --strict\n",
    "pyproject.toml": '[project]\nname = "orchard"\nrequires-python = ">=3.12"\n',
    "package.json": "{}",
    "tools/tables.sh": "#!/bin/sh\n",
    "pnpm-lock.yaml": "lockfileVersion: '9.0'\n",
    "docs/design.md": "# Design\n",
    "docs/guides/pruning.md": "# Pruning\n",
    "orchard/seasons.py": "def plan_spring(): ...\ndef plan_summer(): ...\n",
    "tests/unit/test_seasons.py": TEST,
    "tests/api/test_orders.py": TEST,
    "tests/api/test_prices.py": TEST,
    "loopdiscovery.toml": SETTINGS,
}


def test_every_rule_has_an_example_that_check_gives(make_repo, run):
    repo = make_repo(FILES)
    said = run("check", repo).words
    repo.write(
        {
            ".github/workflows/ci.yml": re.sub(r".*(shellcheck|docs-check|pylint).*\n", "", WORKFLOW),
            "loopdiscovery.toml": SETTINGS + '\n[severity]\nstale-path = "off"\n',
        }
    )
    said += run("check", repo, "--base", "HEAD").words

    examples = [" ".join(fence.text.split()) for fence in fences("text", "docs/findings.md")]
    assert sorted(re.match(r"\S+ \w+ ([a-z-]+)", example)[1] for example in examples) == sorted(FindingRule)
    assert [example for example in examples if example not in said] == []
