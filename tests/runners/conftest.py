import pytest

from loopdiscovery.repo.opening import open_snapshot
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander


class Project:
    """A plain folder, and what commands typed in it expand to."""

    def __init__(self, folder):
        self.expander = Expander(open_snapshot(folder))

    def leaves(self, text, **context):
        return self.expander.expand(text, Context(path="ci.yml", line=10, **context))

    def runs(self, text, **context):
        """`folder: command`, with `!` before a lost failure and `?` before what cannot be followed."""
        return [
            f"{'!' * bool(leaf.swallowed)}{'?' * bool(leaf.opaque)}{leaf.cwd and leaf.cwd + ': '}{leaf}"
            for leaf in self.leaves(text, **context)
        ]

    def missing(self, text, **context):
        return self.expander.missing(text, Context(path="AGENTS.md", line=3, **context))


@pytest.fixture
def project(tmp_path):
    def make(files=None):
        for name, content in (files or {}).items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode())
            path.chmod(0o755 if content.startswith("#!") else 0o644)
        return Project(tmp_path)

    return make
