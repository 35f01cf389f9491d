import pytest

from tests.gates.workflows import CI, workflow


@pytest.fixture
def report(make_repo, run):
    """The whole report on a repository whose one job runs `commands`."""

    def call(files, *commands, verb="discover", **options):
        repo = make_repo({CI: workflow(*(f"run: {each}" for each in commands)), **files}, commit=False, **options)
        return run(verb, repo, "--format", "json", *["--all"] * (verb == "discover")).json

    return call
