import pytest

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.opening import open_snapshot
from tests.support import Repo

ORCHARD = {
    "Makefile": "lint:\n\truff check .\ntest:\n\tpytest\ngen:\n\tbuf generate\n",
    "CHANGELOG.md": "",
    "docs/flags.md": "",
    "gen/pears.py": "",
    "proto/pears.proto": "",
    "scripts/check.sh": "",
    "src/cli.py": "",
    "web/package.json": '{"scripts": {"types": "tsc"}}',
}


@pytest.fixture
def read(tmp_path):
    """The statements in one guide. Their triggers, folders and paths are not in the report, so this asks a Survey."""

    def statements(text, path="AGENTS.md", files=None):
        Repo(tmp_path).write({**ORCHARD, **(files or {}), path: text})
        with open_snapshot(tmp_path) as snapshot:
            return Survey(snapshot).statements

    return statements
