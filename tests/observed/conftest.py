from itertools import count

import pytest

from tests.transcripts import claude_code, write_sessions


@pytest.fixture
def sessions(tmp_path):
    """A folder with one independent session for each list of steps. A string is a finished transcript."""
    numbers = count()

    def write(*tasks, host=claude_code):
        texts = [task if isinstance(task, str) else host(f"s{day}", task, day=day) for day, task in enumerate(tasks)]
        return write_sessions(tmp_path / f"sessions{next(numbers)}", *texts)

    return write


@pytest.fixture
def observe(run, sessions):
    """The observed loops that some tasks give in a repository, best first. `isHandoff` is added to each."""

    def call(repo, *tasks, options=(), recurrence="observed", **host):
        source = ("--sessions-from", sessions(*tasks, **host)) if tasks else ()
        report = run("discover", repo, "--all", "--format", "json", *source, *options).json
        shown = {loop["id"] for loop in report["handoffs"]}
        return [
            loop | {"isHandoff": loop["id"] in shown} for loop in report["loops"] if loop["recurrence"] == recurrence
        ]

    return call


@pytest.fixture
def lantern(make_repo):
    return make_repo(fixture="lantern", commit=False)


@pytest.fixture
def harbor(make_repo):
    return make_repo(fixture="harbor", commit=False)
