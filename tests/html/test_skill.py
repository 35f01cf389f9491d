"""The Agent Skill, installed and followed."""

import json
import re
import shlex

import pytest
import yaml

from tests.html.repos import ASKING, WRAPPED, sessions


@pytest.fixture
def skill(run):
    return run("skill").out


@pytest.mark.parametrize(("folder", "host"), [(".claude", "claude-code"), (".agents", "codex")])
def test_installed_it_is_wired_and_adds_no_finding_or_duty(run, make_repo, skill, folder, host):
    front_matter = yaml.safe_load(skill.split("---\n")[1])
    assert set(front_matter) == {"name", "description"}
    assert len(front_matter["description"]) <= 1024
    repo = make_repo({f"{folder}/skills/{front_matter['name']}/SKILL.md": skill}, commit=False)
    (asset,) = run("inventory", repo, "--format", "json").json["assets"]
    assert (asset["kind"], asset["hosts"][host]) == ("skill", "wired")
    report = run("discover", repo, "--all", "--format", "json").json
    assert (report["findings"], report["loops"]) == ([], [])


@pytest.mark.parametrize("reads_sessions", [True, False])
def test_its_commands_work_in_the_order_given(run, make_repo, skill, tmp_path, home, monkeypatch, reads_sessions):
    repo = make_repo(WRAPPED | {"CLAUDE.md": WRAPPED["CLAUDE.md"] + "\nRead [the changes](changelog.md).\n"})
    monkeypatch.chdir(repo)
    folder = sessions(home / ".claude" / "projects" / re.sub(r"\W|_", "-", str(repo.path)), dict(enumerate(ASKING)))
    for transcript in folder.iterdir():
        transcript.write_text(transcript.read_text().replace("/home/ada/orchard", str(repo.path)))
    with_sessions, without = re.findall(r"`(--include [\w,]+)`", skill)
    names = {"SCOPE": with_sessions if reads_sessions else without, "ANSWER": str(tmp_path / "answer.json")}

    for written in re.findall(r"`loopdiscovery ([^`]+)`", skill):
        if written.startswith("review") and not reads_sessions:
            continue
        command, _, piped = re.sub(r"\b[A-Z]{2,}\b", lambda name: names[name[0]], written).partition(" | ")
        result = run(*shlex.split(command))
        assert result.status == 0, (command, result.err)
        if piped:
            repo.git(*piped.split()[1:], stdin=result.out)
        elif command.startswith("discover"):
            names["ID"] = result.json["handoffs"][0]["id"]
        elif command.startswith("review export"):
            leads = [item for item in result.json["items"] if item["about"] == "lead"]
            decisions = [{"id": lead["id"], "decision": "confirm"} for lead in leads]
            (tmp_path / "answer.json").write_text(json.dumps(result.json["template"] | {"decisions": decisions}))

    assert repo.git("diff", "--name-only") == "CLAUDE.md"
    (entry,) = run("ledger", "list", "--format", "json").json["interventions"]
    assert entry["loop"] == names["ID"]
    reviews = run("review", "list", "--format", "json").json["reviews"]
    assert [review["by"] for review in reviews] == (["model"] if reads_sessions else [])
