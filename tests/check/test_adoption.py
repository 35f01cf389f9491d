"""From nothing to a guarded pull request."""

from types import SimpleNamespace

import pytest
import yaml

from loopdiscovery.output import workflow

SKILL = ".claude/skills/loopdiscovery/SKILL.md"
CI = ".github/workflows/ci.yml"


def test_init_survives_a_renamed_workflow_and_catches_a_dropped_test_step(make_repo, run):
    repo = make_repo(fixture="orchard")
    repo.write({"AGENTS.md": "Be brief.\n"})
    settings = run("init", repo).out
    assert "# CI keeps running each of these checks" in settings
    printed = run("init", repo, "--workflow", "--from", "git+https://example.invalid/tool@abc").out
    steps = yaml.safe_load(printed)["jobs"]["check"]["steps"]
    assert steps[-2]["run"] == "pip install git+https://example.invalid/tool@abc"
    base = repo.commit("Guard", {"loopdiscovery.toml": settings, ".github/workflows/loopdiscovery.yml": printed})
    text = (repo.path / CI).read_text()
    repo.write({CI: None, ".github/workflows/main.yml": text})
    assert run("check", repo, "--base", base).status == 0
    repo.write({".github/workflows/main.yml": text.replace("make test", "true")})
    result = run("check", repo, "--base", base)
    assert (result.status, "pytest" in result.out) == (1, True)


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        (
            '{"url": "https://me:pw@example.invalid/a/b.git", "vcs_info": {"commit_id": "abc"}}',
            "git+https://example.invalid/a/b.git@abc",
        ),
        ('{"url": "file:///a.whl", "archive_info": {}}', workflow.PLACEHOLDER),
    ],
)
def test_the_workflow_installs_this_copy_or_says_that_it_cannot(make_repo, run, monkeypatch, origin, requirement):
    monkeypatch.setattr(workflow, "distribution", lambda _: SimpleNamespace(read_text=lambda _: origin))
    result = run("init", make_repo({".gitlab-ci.yml": "test:\n  script: pytest\n"}), "--workflow")
    assert yaml.safe_load(result.out)["loopdiscovery"]["script"][0] == f"pip install {requirement}"
    assert ("give --from" in result.err) == (requirement == workflow.PLACEHOLDER)


def test_many_skills_are_one_contract(make_repo, run):
    skills = {f".claude/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Do it.\n---\n" for name in "abc"}
    settings = run("init", make_repo(skills)).out
    assert (settings.count("contracts.wired"), '".claude/skills/*/SKILL.md"' in settings) == (1, True)


@pytest.mark.parametrize("suffix", ["json", "txt", "graphml", "md"])
def test_init_finds_a_committed_graph_in_any_format(make_repo, run, suffix):
    repo = make_repo({"AGENTS.md": "[a](a.md)\n", "a.md": "", f"other.{suffix}": "{}"})
    run("graph", repo, "--output", repo.path / f"graph.{suffix}")
    settings = run("init", repo).out
    assert (f'path = "graph.{suffix}"' in settings, "other." in settings) == (True, False)


def test_graph_keeps_a_marked_block_and_leaves_the_rest_of_the_doc_as_it_was_saved(make_repo, run):
    markers = "<!-- loopdiscovery graph -->\r\n{}<!-- /loopdiscovery graph -->\r\n"
    before, after = f"\ufeff# Map\r\n\r\n```\r\n{markers.format('')}```\r\n", "\r\nThe end"
    repo = make_repo({"AGENTS.md": "[map](map.md)\n", "map.md": before + markers.format("old\r\n") + after})
    doc = repo.path / "map.md"
    assert run("graph", repo, "--output", doc, "--check").status == 1
    run("graph", repo, "--output", doc)
    text = doc.read_bytes().decode()
    assert (text.startswith(before), text.endswith(after), "old" in text.split()) == (True, True, False)
    assert "flowchart LR\r\n" in text
    assert run("graph", repo, "--output", doc, "--check").status == 0
    repo.write({"loopdiscovery.toml": run("init", repo).out, "AGENTS.md": "[map](map.md) [b](b.md)\n", "b.md": ""})
    assert "map.md" in run("check", repo).out


def test_the_skill_is_installed_where_the_hosts_load_it_and_an_edit_is_kept(make_repo, run, monkeypatch):
    repo = make_repo({"CLAUDE.md": "Be brief.\n"})
    assert f"wrote {SKILL}" in run("skill", "--install", repo).err
    skills = [one for one in run("inventory", repo, "--format", "json").json["assets"] if one["kind"] == "skill"]
    assert [(one["path"], one["hosts"]["claude-code"]) for one in skills] == [(SKILL, "wired")]
    assert "up to date" in run("skill", "--install", repo).err

    from loopdiscovery.actions.skill import install_skill

    assert [line.code for line in install_skill(repo, "An earlier release.\n")] == ["install.written"]
    assert "wrote" in run("skill", "--install", repo).err
    edited = (repo.path / SKILL).read_text().replace("# ", "# Our ", 1)
    repo.write({SKILL: edited, ".gitignore": ".claude/\n"})
    said = run("skill", "--install", repo).err
    assert ("left alone" in said, "Git ignores" in said, (repo.path / SKILL).read_text()) == (True, True, edited)


def test_installed_skills_are_no_duplicates(make_repo, run):
    repo = make_repo({"CLAUDE.md": "Be brief.\n", ".cursorrules": "Be kind.\n"})
    assert run("skill", "--install", repo).err.count("wrote") == 2
    assert run("check", repo, "--format", "json").json["findings"] == []


def test_the_skill_is_not_written_through_a_symlink_that_leaves_the_repository(make_repo, run, tmp_path):
    repo = make_repo({"CLAUDE.md": "Be brief.\n"}, symlinks={".claude": tmp_path})
    assert (run("skill", "--install", repo).status, (tmp_path / "skills").exists()) == (2, False)


def test_a_task_name_stands_for_one_uuid_and_is_not_stored(make_repo, run, monkeypatch):
    monkeypatch.chdir(make_repo())
    for name, event in (("PR-123", "task_started"), ("pr-123", "validation_passed"), ("PR-124", "task_started")):
        assert run("feedback", "record", "--task-id", name, "--event", event).status == 0
    with open(".loopdiscovery/local/events.jsonl") as store:
        text = store.read()
    tasks = [yaml.safe_load(line)["task_id"] for line in text.splitlines()]
    assert (tasks[0] == tasks[1] != tasks[2], "pr-" in text.lower(), run("feedback", "doctor").status) == (
        True,
        False,
        0,
    )


def test_a_loop_from_memory_says_what_was_noted(make_repo, run, monkeypatch):
    monkeypatch.chdir(make_repo({"AGENTS.md": "Be brief.\n"}))
    for _ in range(3):
        suggested = run("memory", "add", "correction", "Request two reviewers for migrations", "user", "review").out
    assert "add anti-pattern 'Request two reviewers for migrations'" in suggested
    run("memory", "add", "anti-pattern", "Ask about review rather than infer it", "inferred", "review,caution")
    run("memory", "update", "4", "confidence", "sure")
    (handoff,) = run("discover", "--include", "memory", "--excerpts", "--format", "json").json["handoffs"]
    assert handoff["title"].endswith("Request two reviewers for migrations")
