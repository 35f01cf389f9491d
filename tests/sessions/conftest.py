from itertools import count

import pytest

from loopdiscovery.model.scope import new_scope
from loopdiscovery.repo.opening import open_snapshot
from loopdiscovery.sources.sessions.gather import gather_tasks
from tests.transcripts import write_sessions


@pytest.fixture
def folder(tmp_path):
    """A plain folder that stands for the repository."""
    (tmp_path / "orchard").mkdir()
    return tmp_path / "orchard"


@pytest.fixture
def gather(tmp_path, folder):
    """The tasks in some transcripts. Their calls and prompts are private, so no command shows them."""
    numbers = count()
    snapshot = open_snapshot(folder)

    def call(*transcripts, **scope):
        source = write_sessions(tmp_path / f"sessions{next(numbers)}", *transcripts)
        return gather_tasks(snapshot, new_scope(sessions_from=source, **scope))

    return call
