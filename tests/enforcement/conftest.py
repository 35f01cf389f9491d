from types import SimpleNamespace

import pytest


@pytest.fixture
def judge(make_repo, run):
    """The verdict on the one duty in `rule`, with the loop that it belongs to."""

    def call(rule, files):
        repo = make_repo({"AGENTS.md": f"# Orchard\n\n{rule}\n", **files}, commit=False)
        report = run("discover", repo, "--all", "--format", "json").json
        (duty,) = report["duties"]
        (loop,) = (loop for loop in report["loops"] if loop["id"] == duty["loop"])
        places = [f"{place['path']}:{place['line']}" for place in duty["enforcedBy"]]
        return SimpleNamespace(verdict=duty["enforcement"], by=places, gap=duty["reason"], loop=loop)

    return call
