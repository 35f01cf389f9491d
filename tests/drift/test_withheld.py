"""What is seen and excused is listed with the code of its veto; what is sound or reported is not."""

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.opening import open_snapshot

GUIDE = """\
# Orchard

Trees are in `src/trees/pear.py` and `src/trees/apple.py`.

Plums are in `src/trees/plum.py`.

We removed `src/trees/fig.py`.

Figs are in `src/trees/fig.py`.

Rows are in `src/tables/rows.py`.

Keep it in `src/trees/foo.py`.

Create `src/trees/quince.py` first.

Run `npm run --silent storybook` to see the trees.

Pick a task, such as `make prune`.

See [the plan](docs/plans/graft.md).

Optionally run `make lint` before committing.

Run `npm install` before committing.

Run `npm run dev` before committing.

Run `make tests` before committing non-trivial changes.

## Troubleshooting

Run `make lint` before pushing.
"""
WORKFLOW = """\
on: pull_request
jobs:
  style:
    runs-on: ubuntu-latest
    steps:
      - run: mypy . || true  # does not block yet
      - run: ruff check . || true
      - run: ruff check .
"""
FILES = {
    "AGENTS.md": GUIDE,
    ".github/workflows/ci.yml": WORKFLOW,
    ".gitignore": "src/tables/\n",
    "Makefile": "lint:\n\truff check .\ntests:\n\tpytest\n",
    "package.json": '{"scripts": {"dev": "vite"}}',
    "web/package.json": '{"scripts": {"storybook": "storybook dev"}}',
    "docs/plans/graft.md": "See [the knife](knife.md).\n",
    "src/trees/pear.py": "",
    "src/trees/apple.py": "",
}


def test_each_veto_is_listed_by_its_own_code(make_repo):
    with open_snapshot(make_repo(FILES, commit=False).path) as snapshot:
        survey = Survey(snapshot)
        assert [finding.target for finding in survey.findings] == ["src/trees/plum.py"]
    assert sorted(
        (one.path, one.line, one.target, one.reason.removeprefix("withheld.")) for one in survey.withheld
    ) == [
        (".github/workflows/ci.yml", 6, "mypy", "comment-allows-failure"),
        (".github/workflows/ci.yml", 7, "ruff check", "another-run-can-fail"),
        ("AGENTS.md", 7, "src/trees/fig.py", "said-absent"),
        ("AGENTS.md", 9, "src/trees/fig.py", "excused-on-same-page"),
        ("AGENTS.md", 11, "src/tables/rows.py", "path-ignored"),
        ("AGENTS.md", 13, "src/trees/foo.py", "made-up-name"),
        ("AGENTS.md", 15, "src/trees/quince.py", "said-creates"),
        ("AGENTS.md", 17, "npm run --silent storybook", "task-in-another-folder"),
        ("AGENTS.md", 19, "make prune", "said-example"),
        ("AGENTS.md", 23, "make lint", "said-optional"),
        ("AGENTS.md", 25, "npm install", "only-installs"),
        ("AGENTS.md", 27, "npm run dev", "command-checks-nothing"),
        ("AGENTS.md", 29, "make tests", "rule-needs-judgement"),
        ("AGENTS.md", 33, "make lint", "said-aside"),
        ("docs/plans/graft.md", 1, "knife.md", "page-of-another-time"),
    ]
