import json
from itertools import count

import jsonschema
import pytest

from loopdiscovery.model.candidates import Candidate
from loopdiscovery.model.schema import json_schema
from tests.transcripts import claude_code, write_sessions

_CONTRACT = jsonschema.Draft202012Validator(json_schema(Candidate))


class Report(dict):
    def of(self, pattern):
        return [candidate for candidate in self["candidates"] if candidate["patternId"] == pattern]

    def loop_of(self, candidate):
        (loop,) = [loop for loop in self["loops"] if loop["id"] == candidate["loop"]]
        return loop


@pytest.fixture
def discover(run, tmp_path):
    """The full report for some tasks and records. Every candidate of every test is held to the contract."""
    numbers = count()

    def call(repo, *tasks, host=claude_code, records=(), options=()):
        folder = tmp_path / f"evidence{next(numbers)}"
        if tasks:
            texts = (host(f"s{day}", task, day=day) for day, task in enumerate(tasks))
            options = (*options, "--sessions-from", write_sessions(folder / "sessions", *texts))
        if records:
            folder.mkdir(exist_ok=True)
            (folder / "records.json").write_text(json.dumps(list(records)))
            options = (*options, "--records", folder / "records.json")
        report = Report(run("discover", repo, "--all", "--format", "json", *options).json)
        for candidate in report["candidates"]:
            _CONTRACT.validate(candidate)
            assert candidate["id"] == f"learning-loop:{candidate['patternId']}:{candidate['normalizedSignature']}"
            assert candidate["evidenceRefs"]
            assert report.loop_of(candidate)
        assert len({candidate["id"] for candidate in report["candidates"]}) == len(report["candidates"])
        return report

    return call
