import pytest

from tests.check.repos import HEALTHY, HOOK


@pytest.fixture
def healthy(make_repo):
    def make(files=None, *, commit=False):
        return make_repo(HEALTHY | (files or {}), executable=[HOOK], commit=commit)

    return make


@pytest.fixture
def check(run):
    """The JSON report, having made sure that the exit status agrees with it."""

    def call(repo, *options):
        result = run("check", repo, "--format", "json", *options)
        assert result.status == (0 if result.json["passed"] else 1)
        return result.json

    return call
