import pytest

from tests.bad_input.repos import SOUND


@pytest.fixture
def discover(run, make_repo):
    """All that is found in the sound repository, with these files in place of its own."""

    def call(files):
        return run("discover", make_repo(SOUND | files, commit=False), "--all", "--format", "json").json

    return call
