"""Workflows that GitHub refuses as a whole, so that none of their jobs ever starts."""

from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.snapshot import Snapshot

# Every YAML parser rejects these. On other errors, such as a colon inside `[...]`, parsers differ.
_SURE_ERRORS = (
    "mapping values are not allowed",
    "could not find expected ':'",
    "did not find expected key",
    "did not find expected '-' indicator",
    "expected <block end>",
    "found unexpected end of stream",
    "found unknown escape character",
    "block sequence entries are not allowed",
    "has no anchor before it",
)


def rejection(snapshot: Snapshot, path: str) -> Finding | None:
    jobs = snapshot.yaml(path)["jobs"].items()
    line, problem = snapshot.syntax_error_line(path), snapshot.skip_reason(path) or ""
    if line and any(error in problem for error in _SURE_ERRORS) and "{%" not in (snapshot.text(path) or ""):
        message = Reason("gate.invalid-yaml", problem=problem.partition("not valid YAML: ")[2])
        return new_finding(FindingRule.UNWIRED_ASSET, path, line, path, message)
    if problem:
        return None
    names = {name.lower() for name, _ in jobs}
    for name, job in jobs:
        for need in job["needs"]:
            if need.text and need.text.lower() not in names:
                message = Reason("gate.needs-no-job", name=name, need=need.text)
                return new_finding(FindingRule.UNWIRED_ASSET, path, need.line, path, message)
    return None
