import io
import json
import shlex
import sys

import pytest

from tests.feedback.events import STORE


@pytest.fixture
def repo(make_repo, monkeypatch):
    repo = make_repo({"README.md": "# Orchard\n"})
    monkeypatch.chdir(repo)
    return repo


@pytest.fixture
def store(repo):
    return repo.path / STORE


@pytest.fixture
def feedback(run, repo):
    return lambda line: run("feedback", *shlex.split(line))


@pytest.fixture
def hook(run, repo, monkeypatch):
    """Every call also checks that the agent would notice nothing."""

    def call(payload, *arguments):
        data = payload if isinstance(payload, bytes) else json.dumps({"session_id": "session-one", **payload}).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        result = run("feedback", "hook", *arguments)
        assert (result.status, result.out, result.err) == (0, "", "")

    return call
