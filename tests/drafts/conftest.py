import subprocess
from itertools import count

import pytest

import loopdiscovery
from tests.transcripts import claude_code, write_sessions

CHANGES = ("create", "extend", "repair")


def _first_change(repo, scope):
    report = loopdiscovery.discover(repo, **scope)
    return report, next(loop for loop in report.loops if loop.decision in CHANGES)


@pytest.fixture
def repo(make_repo):
    return lambda files, **options: make_repo(files, commit=False, **options)


@pytest.fixture
def apply(run):
    """Apply the first loop's draft with Git. It must close the loop and bring no finding. Gives the added lines."""

    def call(repo, closes=True, **scope):
        before, loop = _first_change(repo, scope)
        options = [word for name, value in scope.items() for word in (f"--{name.replace('_', '-')}", value)]
        result = run("explain", loop.id, repo, "--format", "patch", *options)
        assert result.status == 0, result.err
        done = subprocess.run(["git", "apply"], cwd=repo, input=result.out.encode(), capture_output=True)
        assert done.returncode == 0 and b"mode" not in done.stderr, done.stderr
        after = loopdiscovery.discover(repo, **scope)
        assert {finding.id for finding in after.findings} <= {finding.id for finding in before.findings}
        assert after.skipped in (before.skipped, ())
        assert any(other.id == loop.id and other.decision in CHANGES for other in after.loops) is not closes
        return [line[1:] for line in result.out.splitlines() if line.startswith("+") and not line.startswith("+++")]

    return call


@pytest.fixture
def refusal(run):
    def call(repo, **scope):
        options = [word for name, value in scope.items() for word in (f"--{name.replace('_', '-')}", value)]
        result = run("explain", _first_change(repo, scope)[1].id, repo, "--format", "patch", *options)
        assert (result.status, result.out) == (2, "")
        return result.err

    return call


@pytest.fixture
def thrice(tmp_path):
    """Three independent sessions with the same steps."""
    numbers = count()

    def write(*steps):
        texts = [claude_code(f"s{day}", list(steps), day=day) for day in range(3)]
        return write_sessions(tmp_path / f"sessions{next(numbers)}", *texts)

    return write
