"""The handoffs for checks that cannot fail, and for workflows that do not load."""

from loopdiscovery.guidance.enforcing.cannot_fail.findings import may_be_on_purpose
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding, withhold
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename
from loopdiscovery.tools.catalogue.entry import Mode
from loopdiscovery.tools.classifier import is_scanner
from loopdiscovery.tools.command import LostBy

_REMOVABLE = ("loss.fallback", "loss.setting", "loss.dash-prefix")
_OPTIONS = {"loss.pipe": "cannot-fail.set-pipefail", "loss.no-errexit": "cannot-fail.set-errexit"}
_REJECTIONS = ("gate.invalid-yaml", "gate.needs-no-job")


def cause_of(finding: Finding) -> str:
    """The findings of one cause share a loop, whose id is made from it."""
    kind = _kind(finding)
    if kind == "no-files":  # packages copy one another's scripts
        return f"{finding.rule} {kind}"
    return f"{finding.rule} {finding.path}" + ("" if kind == "lost" else f" {kind}")


def making_it_fail(findings: list[Finding], survey: Survey) -> Proposal:
    first, kind = findings[0], _kind(findings[0])
    is_on_purpose = all(map(may_be_on_purpose, findings))
    if is_on_purpose:
        survey.withheld.append(
            withhold(
                first.path,
                first.line,
                first.target,
                Reason("defect.scanner-only-reports" if is_scanner(first.target) else "cannot-fail.told-to-pass"),
            )
        )
    named = (tool for finding in findings for tool in _message(finding).args.get("tools", ()))
    facts = {
        **_message(first).args,
        "gate": _gate_of(first, survey),
        "tool": first.target,
        "tools": tuple(dict.fromkeys(named)),
        "places": tuple(Place(one.path, one.line) for one in findings),
    }
    return Proposal(
        title=Reason(f"cannot-fail.{kind}-title", **facts),
        standing=Standing.AT_FAULT,
        why=Reason("loop.as-found", message=first.message),
        fix=Reason(
            ("" if _is_lost_twice(findings, survey) else _plain_fix(findings)) or f"cannot-fail.{kind}-fix", **facts
        ),
        done_if=Reason(f"cannot-fail.{kind}-done", **facts),
        harm=Harm.SLIGHT if is_on_purpose else Harm.HOLE,
        weight=len(findings),
    )


def is_rejected_workflow(finding: Finding) -> bool:
    return isinstance(finding.message, Reason) and finding.message.code in _REJECTIONS


def making_it_load(finding: Finding) -> Proposal:
    return Proposal(
        title=Reason("cannot-fail.rejected-title", gate=basename(finding.path)),
        standing=Standing.AT_FAULT,
        why=Reason("loop.as-found", message=finding.message),
        fix=Reason("cannot-fail.rejected-fix", place=Place(finding.path, finding.line)),
        done_if=Reason("cannot-fail.rejected-done", gate=basename(finding.path)),
        harm=Harm.HOLE,
        weight=1,
    )


def _gate_of(finding: Finding, survey: Survey) -> str:
    """The fault may lie in a task or a script, and it is the Gate that calls it which passes."""
    gates = [gate for gate in survey.gates.gates if gate.wired and gate.on_change]
    place = Place(finding.path, finding.line)
    calling = (gate for gate in gates if any(hop.place == place for leaf in gate.leaves for hop in leaf.chain))
    is_own = any(gate.path == finding.path for gate in gates)
    return basename(finding.path if is_own else next((gate.path for gate in calling), finding.path))


def _message(finding: Finding) -> Reason:
    assert isinstance(finding.message, Reason)
    return finding.message


def _kind(finding: Finding) -> str:
    area, _, name = _message(finding).code.partition(".")
    return name if area == "cannot-fail" else "lost"


def _is_lost_twice(findings: list[Finding], survey: Survey) -> bool:
    """Removing what the finding names would not be enough."""
    places = {Place(one.path, one.line) for one in findings}
    for run in survey.enforcer.gate_runs.runs:
        if (loss := run.leaf.swallowed) and loss.kind is LostBy.FALLBACK and loss.hop.place in places:
            step = run.step.lines(survey.snapshot)
            if run.leaf.mode is Mode.REPORTS or any("continue-on-error: true" in line for line in step):
                return True
    return False


def _plain_fix(findings: list[Finding]) -> str:
    """Where all the failures are lost in the same way."""
    how, *others = {_message(finding).args.get("how") for finding in findings}
    if not how or others:
        return ""
    return "cannot-fail.remove" if how.code in _REMOVABLE else _OPTIONS.get(how.code, "")
