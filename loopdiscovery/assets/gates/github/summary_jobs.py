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
_READS_ALL = re.compile(r"(?i)needs\.\*|tojson\(\s*needs\s*\)")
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
            elif (path, job.line) in lines and (omitted := _omitted(name, job, dict(jobs), snapshot.text(path) or "")):
                live = tuple(need for need in omitted if (path, dict(jobs)[need].line) in lines)
                if live and not _has_failing_twin(job, jobs):
                    message = Reason("cannot-fail.summary-omits", name=name, needs=live)
                    yield new_finding(FindingRule.GATE_CANNOT_FAIL, path, job.line, name, message)


def reads_results(job: Node) -> bool:
    return bool(_READS_RESULTS.search(str([job["env"].plain(), job["steps"].plain()])))


def _fault(name: str, job: Node) -> str:
    steps, condition = list(job["steps"]), job["if"].text
    if reads_results(job):
        is_summary = _judges_results(name, job)
    else:
        is_summary = _is_named_so(name, job) and all(_ONLY_PASSES.fullmatch(step["run"].text) for step in steps)
        if is_summary and _RUNS_REGARDLESS.fullmatch(condition):
            return "summary-ignores"
    return (
        "summary-skipped" if is_summary and not STATUS_FUNCTION.search(condition) and ".result" not in condition else ""
    )


def _omitted(name: str, job: Node, jobs: dict[str, Node], workflow: str) -> list[str]:
    """The needs that a job which tests most of them by name never mentions again, not even in a comment."""
    needs, text = job["needs"].texts, str([job["env"].plain(), job["steps"].plain()])
    tested = [need for need in needs if re.search(rf"needs(?:\.|\[\W+){re.escape(need)}(?:\W+\])?\.result", text)]
    if len(tested) * 2 <= len(needs) or _READS_ALL.search(text) or not _judges_results(name, job):
        return []
    if not re.search(r"always\(|!\s*cancelled\(", job["if"].text):
        return []
    # When a job fails, those that need it are skipped, and the summary may well refuse that.
    behind = list(tested)
    for need in behind:
        behind += [each for each in jobs.get(need, Node())["needs"].texts if each not in behind]
    source = "\n".join(workflow.split("\n")[max(job.line - 1, 0) : job.end_line])
    return [
        need
        for need in needs
        if need in jobs and need not in behind and not jobs[need]["continue-on-error"]
        if len(re.findall(rf"(?<![\w-]){re.escape(need)}(?![\w-])", source)) == 1
        if not re.search(rf"(?m)#.*\n\s*- {re.escape(need)}$|- {re.escape(need)} +#", source)
    ]


def _is_named_so(name: str, job: Node) -> bool:
    return not _VERDICT_WORDS.isdisjoint(words_of(f"{name} {job['name'].text}"))


def _judges_results(name: str, job: Node) -> bool:
    steps = list(job["steps"])
    judges = [step for step in steps if _FAILS.search(str(step.plain()))]
    return bool(judges) and (
        _is_named_so(name, job) or all(step in judges or "echo" in step["run"].text for step in steps)
    )


def _has_failing_twin(job: Node, jobs: list[tuple[str, Node]]) -> bool:
    """Some projects pair a job for success with one for failure."""
    others = (other for _, other in jobs if other is not job and set(job["needs"].texts) <= set(other["needs"].texts))
    return any(STATUS_FUNCTION.search(other["if"].text) and _FAILS.search(str(other.plain())) for other in others)
