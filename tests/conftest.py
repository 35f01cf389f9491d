import os
import shutil
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

from loopdiscovery.cli import main
from loopdiscovery.model.reasons import UNWORDED
from tests.support import FIXTURES, Repo, Result

settings.register_profile(
    "seeded", derandomize=True, max_examples=50, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
_FUZZ = int(os.environ.get("FUZZ_EXAMPLES", "0"))
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=_FUZZ or 1)
settings.load_profile("fuzz" if _FUZZ else "seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty HOME, so that no test meets the developer's agent files or Git settings."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_", "OPENCODE_", "PI_", "GITHUB_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("LOOPDISCOVERY_TRACEBACK", "1")
    monkeypatch.setenv("COLUMNS", "100")
    return folder


@pytest.fixture
def make_repo(tmp_path):
    """Build a committed repository from `files`, on top of the `fixture` in fixtures/repos if one is named."""
    numbers = count()

    def make(files=None, *, fixture=None, executable=(), symlinks=None, commit=True):
        repo = Repo(tmp_path / f"repo{next(numbers)}" / (fixture or "orchard"))
        if fixture:
            shutil.copytree(FIXTURES / fixture, repo.path, symlinks=True)
        repo.path.mkdir(parents=True, exist_ok=True)
        repo.write(files or {}, executable=executable, symlinks=symlinks)
        repo.git("init", "-q", "-b", "main", "--template=")
        if commit:
            repo.commit()
        return repo

    return make


@pytest.fixture
def run(capsys):
    """Run the command in this process."""

    def call(*args):
        try:
            status = main([os.fspath(arg) if isinstance(arg, os.PathLike) else str(arg) for arg in args])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        assert UNWORDED not in out + err and ascii(UNWORDED)[1:-1] not in out, "a Reason was printed without its words"
        return Result(status, out, err)

    return call
