from textwrap import dedent

import pytest


class Reading:
    """What the command says of a small repository whose one duty is to run `pytest`."""

    def __init__(self, run, path):
        self._run, self._path = run, path

    def assets(self, path):
        listed = self._run("inventory", self._path, "--format", "json").json["assets"]
        return {asset["kind"]: asset for asset in listed if asset["path"] == path and asset["kind"] != "script"}

    def states(self, path):
        return {kind: asset["configured"] for kind, asset in self.assets(path).items()}

    def findings(self, rule):
        return [(each["path"], each["line"]) for each in self._discovery["findings"] if each["rule"] == rule]

    @property
    def verdict(self):
        (duty,) = self._discovery["duties"]
        return duty["enforcement"]

    @property
    def _discovery(self):
        return self._run("discover", self._path, "--all", "--format", "json").json


@pytest.fixture
def read(make_repo, run):
    def build(files, **options):
        base = {"AGENTS.md": "Always run `pytest` before you commit.\n", "src/pear.py": "", "tests/test_pear.py": ""}
        texts = {path: dedent(text).removeprefix("\n") for path, text in files.items()}
        return Reading(run, make_repo(base | texts, commit=False, **options))

    return build
