"""Work that commits keep redoing after the fact."""

import json
import subprocess

import pytest

import loopdiscovery

PROJECT = {
    "CLAUDE.md": "Run `ruff format .` before you commit.\n",
    "pyproject.toml": "[project]\nname = 'kiln'\n",
    ".github/workflows/ci.yml": "on: pull_request\njobs:\n  ci:\n    steps:\n      - run: ruff format --check .\n",
}
DAY = 86_400


@pytest.fixture
def with_commits(make_repo):
    """Each commit is a subject and the files that it writes, a day after the last."""

    def build(commits, files=None):
        repo, stream = make_repo(PROJECT | (files or {}) | {"kiln.py": ""}), ""
        for day, (subject, *paths) in enumerate(commits):
            stream += f"commit refs/heads/later\ncommitter a <a@example.invalid> {1_770_000_000 + day * DAY} +0000\n"
            stream += f"data <<END\n{subject}\nEND\n" + ("" if day else f"from {repo.git('rev-parse', 'HEAD')}\n")
            for path in paths:
                head = "# Generated. Do not edit." if "schema" in path else "# Kept by hand."
                stream += f"M 100644 inline {path}\ndata <<END\n{head}\n# {day}\nEND\n"
        repo.git("fast-import", "--quiet", stdin=stream)
        repo.git("checkout", "-q", "later")
        return repo

    return build


def chores(repo):
    loops = loopdiscovery.discover(repo, include="history").loops
    return {loop.signature: loop for loop in loops if loop.signature.startswith("chore")}


FIX_UPS = [("Add heat", "kiln.py"), ("fix formatting", "kiln.py")] * 5


def test_format_fix_ups_get_a_hook_that_formats_the_edited_file(with_commits):
    repo = with_commits(FIX_UPS)
    loop = chores(repo)["chore format"]
    assert (loop.recurrence, loop.extent, loop.proposed_owner.kind) == ("declared", "5 commits", "hook")
    assert sum(bool(one.commit) for one in loop.evidence) == 5
    patch = loopdiscovery.explain(loop.id, repo, include="history").draft.patch
    subprocess.run(["git", "apply"], cwd=repo.path, input=patch, text=True, check=True)
    (entry,) = json.loads((repo.path / ".claude/settings.json").read_text())["hooks"]["PostToolUse"]
    assert 'ruff format --force-exclude "$f"' in entry["hooks"][0]["command"]
    assert chores(repo) == {}  # it has an owner now


@pytest.mark.parametrize(
    "commits",
    [
        FIX_UPS + [("Add heat", "kiln.py")] * 40,
        [("Fix formatting of dates in the log", "kiln.py"), ("fix formatting", "kiln.py", "pyproject.toml")] * 5,
    ],
    ids=["it has stopped", "a feature, and a change of the settings"],
)
def test_what_is_no_chore(with_commits, commits):
    assert chores(with_commits(commits)) == {}


def test_what_a_change_left_out_gets_a_line_in_the_guide(with_commits):
    commits = []
    for name in ("ash", "elm", "oak"):
        commits += [
            (f"Add {name}", "kiln.py", "schema.py", "README.md"),
            (f"Regenerate for {name}", "schema.py"),
            ("Update README", "README.md"),
            ("Add a changeset", f".changeset/{name}.md"),
            (f"Glaze with {name}", "kiln.py", "pyproject.toml", "locales/en.json"),
            ("Catch up", "uv.lock"),
            ("Add missing translations", "locales/de.json", "locales/fr.json"),
        ]
    repo = with_commits(commits, {"uv.lock": ""})
    found = chores(repo)
    assert sorted(found) == ["chore .changeset", "chore locales", "chore schema.py", "chore uv.lock"]
    patch = loopdiscovery.explain(found["chore uv.lock"].id, repo, include="history").draft.patch
    assert "+- After changing `pyproject.toml`, run `uv lock` and commit `uv.lock` with it." in patch


def test_a_chore_is_given_a_command_without_the_variables_of_ci(with_commits):
    workflow = "on: pull_request\njobs:\n  ci:\n    steps:\n      - run: ruff check $CHANGED\n"
    commits = [("Add heat", "kiln.py"), ("fix lint", "kiln.py")] * 5
    repo = with_commits(commits, {".github/workflows/ci.yml": workflow, "CLAUDE.md": "Fire at dawn.\n"})
    assert chores(repo)["chore lint"].commands == ("ruff check",)


@pytest.mark.parametrize(("subject", "found"), [("build: update db schema", 1), ("Restore lost indexes in schema", 0)])
def test_a_repair_of_a_generated_file_is_no_catching_up(with_commits, subject, found):
    commits = [
        commit for name in "abc" for commit in ((name, "kiln.py", "schema.py"), (f"{subject} {name}", "schema.py"))
    ]
    assert len(chores(with_commits(commits))) == found


def test_tries_in_a_row_are_one_lapse(with_commits):
    assert chores(with_commits([("Add heat", "kiln.py"), *[("fix formatting", "kiln.py")] * 3] * 2)) == {}


@pytest.mark.parametrize(("text", "owner"), [("@CLAUDE.md\n", "CLAUDE.md"), ("Fire at dawn.\n", "AGENTS.md")])
def test_a_line_does_not_go_into_a_stub(with_commits, run, text, owner):
    commits = [("Add heat", "kiln.py"), ("fix lint", "kiln.py")] * 5
    workflow = "on: pull_request\njobs:\n  ci:\n    steps:\n      - run: ruff check .\n"
    repo = with_commits(commits, {".github/workflows/ci.yml": workflow, "CLAUDE.md": "Be brief.\n", "AGENTS.md": text})
    assert chores(repo)["chore lint"].proposed_owner.path == owner


@pytest.mark.parametrize(("subject", "is_format"), [("style: ruff fix and fmt", False), ("style: ruff format", True)])
def test_a_commit_that_also_mends_lint_is_not_one_that_a_formatter_prevents(with_commits, subject, is_format):
    assert ("chore format" in chores(with_commits([("Add heat", "kiln.py"), (subject, "kiln.py")] * 5))) is is_format


@pytest.mark.parametrize(("on", "found"), [("{schedule: [{cron: '0 0 * * *'}]}", 0), ("pull_request", 1)])
def test_the_commits_of_a_scheduled_job_are_no_lapses(with_commits, on, found):
    job = f"on: {on}\njobs:\n  tidy:\n    steps:\n      - run: git commit -am 'fix formatting'\n"
    assert len(chores(with_commits(FIX_UPS, {".github/workflows/tidy.yml": job}))) == found


@pytest.mark.parametrize(("lead_in", "is_a_line"), [("Local merge gate:", False), ("Commands:", True)])
def test_a_guide_is_not_told_what_it_already_requires(with_commits, lead_in, is_a_line):
    guide = {"CLAUDE.md": f"{lead_in}\n\n```bash\nkilnctl run lint\n```\n"}
    workflow = {".github/workflows/ci.yml": "on: pull_request\njobs:\n  ci:\n    steps:\n      - run: ruff check .\n"}
    repo = with_commits([("Add heat", "kiln.py"), ("fix lint", "kiln.py")] * 5, guide | workflow)
    assert (chores(repo)["chore lint"].proposed_owner.path == "CLAUDE.md") is is_a_line
