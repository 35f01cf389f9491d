"""A draft is refused for what a command starts, not for what it searches for."""

import pytest

CI = "on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: pytest\n"


@pytest.mark.parametrize(
    ("line", "is_refused"), [("grep -q serve app.py", False), ("bash -n serve.sh", False), ("mkdocs serve", True)]
)
def test_a_word_that_is_searched_for_starts_nothing(make_repo, run, line, is_refused):
    files = {
        "AGENTS.md": "Always run `make lint` before committing.\n",
        "Makefile": f"lint:\n\truff check .\n\t{line}\n",
        "app.py": "",
        ".github/workflows/ci.yml": CI,
    }
    said = run("explain", "1", make_repo(files, commit=False)).out
    assert ("a command with `serve`" in " ".join(said.split())) == is_refused
