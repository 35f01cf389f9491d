import json
from itertools import count

import pytest
import yaml

from tests.ledger.tasks import CHANGE, FILES
from tests.transcripts import claude_code, write_sessions


class Bench:
    """A repository, and a folder of sessions that grows. Days count from 1 March; the change is on day 50."""

    def __init__(self, repo, folder, run):
        self.repo, self.folder, self.run = repo, folder, run
        self.file = repo.path / ".loopdiscovery" / "ledger.yaml"
        self.source = ("--sessions-from", folder)
        self._before, self._after = count(), count(51)
        write_sessions(folder)

    def before(self, *tasks, **host):
        return self._add(tasks, self._before, **host)

    def after(self, *tasks, **host):
        return self._add(tasks, self._after, **host)

    def prune(self):
        for transcript in self.folder.iterdir():
            transcript.unlink()
        return self

    def supply(self, records):
        file = self.folder.parent / "records.jsonl"
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        self.source = ("--records", file)

    def ledger(self, action, *words, options=()):
        return self.run("ledger", action, *words, self.repo, *self.source, *options)

    def discover(self, *options):
        return self.run("discover", self.repo, "--all", "--format", "json", *self.source, *options).json

    def loop(self, word):
        return next(loop for loop in self.discover()["loops"] if word in loop["title"] + loop["signature"])

    def declare(self, *options, loop=None, at=CHANGE):
        """A loop that has stopped is no handoff, and is named by its id."""
        loop = loop or ("1" if self.discover()["handoffs"] else self.loop("wrap")["id"])
        options = (*options, "--format", "json", *(("--at", at) if at else ()))
        return self.ledger("declare", loop, options=options).json["evaluations"][0]

    def evaluate(self, *options):
        return self.ledger("evaluate", options=("--format", "json", *options)).json["evaluations"][0]

    @property
    def entries(self):
        return yaml.safe_load(self.file.read_text())["interventions"]

    def _add(self, tasks, days, host=claude_code):
        write_sessions(self.folder, *(host(f"s{day}", task, day=day) for task, day in zip(tasks, days, strict=False)))
        return self


@pytest.fixture
def bench(make_repo, run, tmp_path):
    return Bench(make_repo(FILES, commit=False), tmp_path / "sessions", run)
