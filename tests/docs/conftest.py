import os
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.transcripts import Edit, Run, Say, claude_code, write_sessions

_REQUESTS = {
    "CHANGELOG.md": ["update the changelog", "Please update the changelog as well", "commit and update the changelog"],
    "docs/design.md": ["redraw the planting map", "Now redraw the planting map", "redraw the planting map again"],
}


@pytest.fixture
def orchard(make_repo, home, monkeypatch):
    """The reader's place: in the bundled example, with sessions that show one failure and two leads."""
    repo = make_repo({"CHANGELOG.md": "# Changes\n"}, fixture="orchard")
    asked = [(path, prompt) for path, prompts in _REQUESTS.items() for prompt in prompts]
    failure = Run("pytest", "bash: pytest: command not found", exit=127)
    sessions = [
        claude_code(f"s{day}", [Say(f"topic{day}"), failure, Say(prompt), Edit(path)], day=2 * day, cwd=repo.path)
        for day, (path, prompt) in enumerate(asked)
    ]
    write_sessions(home / ".claude" / "projects" / str(repo.path).replace(os.sep, "-"), *sessions)
    write_sessions(home / "exports", *sessions)
    monkeypatch.chdir(repo.path)
    return repo


@pytest.fixture
def shell(run):
    """Run a line as a shell would, but `loopdiscovery` in this process, which is much quicker."""

    def enter(line):
        words = [os.path.expanduser(word) for word in shlex.split(line, comments=True)]
        if words[0] != "loopdiscovery":
            subprocess.run(words, check=True)
            return
        end = next((at for at, word in enumerate(words) if word in ("|", ">", ">>")), len(words))
        result = run(*words[1:end])
        failed_a_check = result.status == 1 and words[1] == "check"  # the example repository has faults
        assert result.status == 0 or failed_a_check, f"{line}\n{result.err}"
        assert result.out or result.err or Path(words[-1]).stat().st_size, line
        assert "Found no sessions" not in result.err, line
        match words[end:]:
            case ["|", *command]:
                subprocess.run(command, input=result.out.encode(), check=True)
            case [">" | ">>", file]:
                Path(file).parent.mkdir(parents=True, exist_ok=True)
                Path(file).write_text(result.out, encoding="utf-8")

    return enter
