import json

import pytest

from tests.transcripts import Edit, Run, Say, claude_code, write_sessions

FILES = {
    "CLAUDE.md": "# Orchard\n\nA fruit ledger.\n",
    "CHANGELOG.md": "# Changes\n",
    "Makefile": "lint:\n\truff check\ntest:\n\tpytest\n",
}
LOGGING = (Edit("CHANGELOG.md"),)
REWORDINGS = ["update the changelog", "Please update CHANGELOG.md as well", "ok, commit and update the changelog"]


class Desk:
    """A repository and its sessions, with the commands that a reviewer runs on them."""

    def __init__(self, run, repo, folder):
        self.run, self.repo, self.folder, self.days = run, repo, folder, 0
        self.store = repo.path / ".loopdiscovery" / "reviews.yaml"

    def add(self, *steps, host=claude_code, day=None):
        """One independent task, which opens with a prompt of its own."""
        self.days += 1
        opening = [Say(f"topic{self.days}"), Run("ls")]
        write_sessions(self.folder, host(f"s{self.days}", [*opening, *steps], day=self.days if day is None else day))

    def ask(self, *prompts, then=LOGGING, **options):
        for prompt in prompts:
            self.add(Say(prompt), *then, **options)

    def ask_for_the_changelog(self):
        self.ask(*REWORDINGS)
        (lead,) = self.leads()
        return lead["id"]

    def command(self, *words):
        return self.run(*words, self.repo, *(("--sessions-from", self.folder) if self.days else ()))

    def review(self, *words):
        result = self.command("review", *words)
        assert result.status == 0, result.err
        return result

    def report(self, *options):
        return self.command("discover", "--all", "--format", "json", *options).json

    def leads(self, *options):
        return self.report(*options)["leads"]

    def loop(self, loop_id):
        return next((loop for loop in self.report()["loops"] if loop["id"] == loop_id), None)

    def answer(self, *decisions, **fields):
        """A file that answers today's packet."""
        file = self.folder.parent / "decisions.json"
        file.write_text(
            json.dumps(self.review("export").json["template"] | {"decisions": decisions} | fields, indent=1)
        )
        return file


@pytest.fixture
def desk(run, make_repo, tmp_path):
    return Desk(run, make_repo(FILES, commit=False), tmp_path / "sessions")
