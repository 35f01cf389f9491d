import pytest

from tests.support import Repo


@pytest.fixture
def make_docs(tmp_path_factory):
    """A plain folder, which is quicker to make than a repository and is read the same way."""

    def make(files, symlinks=None):
        folder = Repo(tmp_path_factory.mktemp("docs"))
        folder.write(files, symlinks=symlinks)
        return folder

    return make
