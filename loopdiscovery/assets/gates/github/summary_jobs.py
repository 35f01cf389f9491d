"""A job that stands for all the others, so that branch protection need require only one.

GitHub skips a job when one that it needs has failed, and counts a skipped job as a pass. So such a job must run
`if: always()`, and must then fail by itself.
"""

import re
from collections.abc import Iterator, Sequence

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.github.jobs import STATUS_FUNCTION
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.names import word_set, words_of

_READS_RESULTS = re.compile(r"(?i)needs(?:\.[\w*-]+|\[[^\]]+\])\.result|tojson\(needs\)")
_FAILS = re.compile(r"\bexit +[1-9$]|\btest +\S*\$|alls-green|setFailed|\bjq .{0,40}(?:-e|--exit-status)\b")
_ONLY_PASSES = re.compile(r"\s*(?:echo\b[^\n>|;&]*|true|exit 0|:)\s*")
_RUNS_REGARDLESS = re.compile(r"(?:\$\{\{)?\s*(?:always|!\s*cancelled)\(\)\s*(?:\}\})?")
_VERDICT_WORDS = word_set("required success successful succeeded passed pass green status gate gates conclusion ok")


def summary_jobs_that_cannot_fail(snapshot: Snapshot, gates: Sequence[Gate]) -> Iterator[Finding]:
    guarding = (gate for gate in gates if gate.wired and gate.on_change and "pull_request" in gate.events)
    lines = {(gate.path, gate.line) for gate in guarding}
    for path in sorted({path for path, _ in lines}):
        jobs = snapshot.yaml(path)["jobs"].items()
        needed = {name for _, job in jobs for name in job["needs"].texts}
        for name, job in jobs:
            is_last = job["needs"] and job["steps"] and name not in needed and (path, job.line) in lines
            if is_last and (code := _fault(name, job)) and not _has_failing_twin(job, jobs):
                message = Reason(f"cannot-fail.{code}", name=name, needs=tuple(job["needs"].texts))
                yield new_finding(FindingRule.GATE_CANNOT_FAIL, path, job.line, name, message)


def reads_results(job: Node) -> bool:
    return bool(_READS_RESULTS.search(str([job["env"].plain(), job["steps"].plain()])))


def _fault(name: str, job: Node) -> str:
    steps, condition = list(job["steps"]), job["if"].text
    is_named_so = not _VERDICT_WORDS.isdisjoint(words_of(f"{name} {job['name'].text}"))
    if reads_results(job):
        judges = [step for step in steps if _FAILS.search(str(step.plain()))]
        is_summary = bool(judges) and (
            is_named_so or all(step in judges or "echo" in step["run"].text for step in steps)
        )
    else:
        is_summary = is_named_so and all(_ONLY_PASSES.fullmatch(step["run"].text) for step in steps)
        if is_summary and _RUNS_REGARDLESS.fullmatch(condition):
            return "summary-ignores"
    return (
        "summary-skipped" if is_summary and not STATUS_FUNCTION.search(condition) and ".result" not in condition else ""
    )


def _has_failing_twin(job: Node, jobs: list[tuple[str, Node]]) -> bool:
    """Some projects pair a job for success with one for failure."""
    others = (other for _, other in jobs if other is not job and set(job["needs"].texts) <= set(other["needs"].texts))
    return any(STATUS_FUNCTION.search(other["if"].text) and _FAILS.search(str(other.plain())) for other in others)
