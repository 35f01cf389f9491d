"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from loopdiscovery.model.check import CheckFinding, CheckReport
from loopdiscovery.model.words import Severity
from loopdiscovery.output.check import phrases
from loopdiscovery.syntax.plain_text import printable

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def check_annotations(report: CheckReport) -> str:
    summary = (f"{label}: {text}" for label, text in phrases.summary_fields(report))
    lines = [*map(_annotation, report.findings), f"{phrases.outcome(report)}: {phrases.tally(report)}", *summary]
    return "".join(f"{line}\n" for line in lines)


def _annotation(finding: CheckFinding) -> str:
    path = _escaped(finding.path).replace(":", "%3A").replace(",", "%2C")
    properties = f"file={path},line={finding.line},title={finding.rule}"
    return f"::{_COMMANDS[finding.severity]} {properties}::{_escaped(phrases.advice(finding))}"


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
