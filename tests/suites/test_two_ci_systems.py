"""Where a new job goes in a repository with more than one CI system."""

CRATE = {"Cargo.toml": '[package]\nname = "NAME"\n', "src/lib.rs": "#[test]\nfn works() {}\n"}
FILES = {f"{name}/{path}": text.replace("NAME", name) for name in ("oak", "elm") for path, text in CRATE.items()}
GITLAB = {".gitlab-ci.yml": "lint:\n  script:\n    - ruff check .\n"}
WORKFLOW = """\
on:
  pull_request:
    paths: ["oak/**"]
jobs:
  oak:
    runs-on: ubuntu-latest
    steps:
      - run: cd oak && cargo test
"""


def test_a_new_job_goes_to_the_system_that_checks_the_language(make_repo, run):
    def action(files):
        loops = run("discover", make_repo(files, commit=False), "--all", "--format", "json").json["loops"]
        return next(loop["action"] for loop in loops if "test file" in loop["title"])

    assert action(FILES | GITLAB).endswith("from a new job in .gitlab-ci.yml")
    assert action(FILES | GITLAB | {".github/workflows/oak.yml": WORKFLOW}).endswith("from a new test.yml")
