"""A check's result in words, the same in every format."""

from collections import Counter

from loopdiscovery.model.check import CheckReport
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.words import Severity
from loopdiscovery.syntax.plain_text import counted


def outcome(report: CheckReport) -> str:
    return "Passed" if report.passed else "Failed"


def tally(report: CheckReport) -> str:
    counts = Counter(finding.severity for finding in report.findings)
    found = ", ".join(counted(counts[severity], severity.value) for severity in Severity if counts[severity])
    return (found or "no findings") + (f" since {report.base[:7]}" if report.base else "")


def summary_fields(report: CheckReport) -> list[tuple[str, str]]:
    left_out = report.left_out
    reasons = {
        "suppressed": left_out.suppressed,
        "in the baseline": left_out.in_baseline,
        "already in the base": left_out.in_base,
    }
    fields = [
        ("Examined", _examined(report)),
        ("Left out", ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)),
        ("Not read", counted(len(report.skipped), "file") if report.skipped else ""),
    ]
    return [(label, text) for label, text in fields if text]


def advice(finding: Finding) -> str:
    """The message, and the suggestion unless the message has it already."""
    if not finding.suggestion or finding.suggestion in finding.message:
        return finding.message
    return f"{finding.message.rstrip('.')}. Did you mean `{finding.suggestion}`?"


def _examined(report: CheckReport) -> str:
    seen = report.examined
    if not (seen.assets or seen.docs or seen.duties or report.contracts):
        return "nothing: no agent instructions, skill, hook, CI job or contract was found"
    counts = [
        counted(seen.assets, "agent or CI item"),
        counted(seen.docs, "reachable doc"),
        counted(seen.duties, "stated rule"),
    ]
    return ", ".join([*counts, counted(len(report.contracts), "contract")] if report.contracts else counts)
