import pytest

RELEASE = """\
## Releasing

1. Bump the version.
2. Build and upload:

   ```sh
   python -m build
   twine check dist/*
   twine upload dist/*
   ```
"""
WORKFLOW = "on: workflow_dispatch\njobs:\n  go:\n    runs-on: ubuntu-latest\n    steps:\n      - run: uv publish\n"


@pytest.fixture
def discover(make_repo, run):
    def costly(files):
        report = run("discover", make_repo(files, commit=False), "--all", "--format", "json").json
        return [loop for loop in report["loops"] if loop["recurrence"] == "costly-single"], report["handoffs"]

    return costly


@pytest.mark.parametrize(
    "files", [{"AGENTS.md": RELEASE}, {"AGENTS.md": "See [releasing](RELEASING.md).", "RELEASING.md": RELEASE}]
)
def test_a_manual_release_is_handed_to_a_script(discover, files):
    [loop], handoffs = discover(files)
    assert (loop["decision"], loop["proposedOwner"]["path"]) == ("create", "scripts/release.sh")
    assert "twine upload" in loop["gap"]
    assert handoffs == [loop]


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": "# Orchard\n", "RELEASING.md": RELEASE},
        {"AGENTS.md": RELEASE, ".github/workflows/go.yml": WORKFLOW},
        {"AGENTS.md": RELEASE, "Makefile": "release:\n\t./go.sh\n"},
        {"AGENTS.md": RELEASE.replace("twine upload dist/*", "uv publish --dry-run")},
        {"AGENTS.md": "## Releases\n\n1. Ask first.\n2. Wait.\n3. Never run `npm publish`.\n"},
        {"AGENTS.md": "## Migrations\n\n1. `make db`\n2. `prisma migrate dev`\n3. `make test`\n"},
    ],
    ids=["unreached", "workflow", "task", "dry-run", "forbidden", "local-data"],
)
def test_what_is_automated_harmless_or_unreached_is_no_runbook(discover, files):
    assert discover(files)[0] == []


def test_a_skill_that_holds_the_steps_owns_them(discover):
    path = ".claude/skills/release/SKILL.md"
    [loop], handoffs = discover({path: f"---\nname: release\ndescription: Releases.\n---\n{RELEASE}"})
    assert (loop["decision"], loop["currentOwner"]["path"], handoffs) == ("try-existing", path, [])


def test_a_tag_alone_is_no_handoff(discover):
    steps = "## Release\n\n1. `git pull`\n2. `git tag v1.2.0`\n3. `git push origin v1.2.0`\n"
    [loop], handoffs = discover({"AGENTS.md": steps})
    assert (loop["decision"], handoffs) == ("needs-evidence", [])


def test_a_production_migration(discover):
    steps = "## Migrating\n\n```sh\npg_dump app > old.sql\nmake stop\nRAILS_ENV=production rails db:migrate\n```\n"
    [loop], _ = discover({"AGENTS.md": steps})
    assert "changes production data" in loop["title"]
