import json
from dataclasses import dataclass

import pytest

from loopdiscovery.assets.inventory.records import Inventory
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.opening import open_snapshot
from tests.support import Repo


@dataclass
class Taken:
    assets: list
    inventory: Inventory

    def at(self, path, kind=None):
        return [a for a in self.assets if path in (a["path"], *a["aliases"]) and kind in (None, a["kind"])]

    def one(self, path, kind=None):
        (asset,) = self.at(path, kind)
        return asset

    @property
    def findings(self):
        return [(finding.path, finding.suggestion) for finding in self.inventory.findings]

    @property
    def guides(self):
        return {guide.path: guide for guide in self.inventory.guides}


@pytest.fixture
def take(tmp_path_factory, run):
    """The command's assets for a plain folder, with the records that later stages get. A dict is written as JSON."""

    def call(files, **options):
        repo = Repo(tmp_path_factory.mktemp("kitchen"))
        repo.write(
            {name: json.dumps(text, indent=1) if isinstance(text, dict) else text for name, text in files.items()},
            **options,
        )
        with open_snapshot(repo) as snapshot:
            return Taken(run("inventory", repo, "--format", "json").json["assets"], Survey(snapshot).inventory)

    return call
