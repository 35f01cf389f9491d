"""A job summary, or a comment on a pull request."""

from loopdiscovery.model.check import CheckReport
from loopdiscovery.model.words import Severity
from loopdiscovery.output.check import phrases
from loopdiscovery.output.markup import code, document, prose, table
from loopdiscovery.syntax.plain_text import counted, shorten

# GitHub drops a job summary that is larger than 1 MiB.
_MAX_ROWS = 300
_MAX_MESSAGE = 500


def check_markdown(report: CheckReport) -> str:
    findings = sorted(report.findings, key=lambda finding: list(Severity).index(finding.severity))
    rows = [
        (
            one.severity,
            code(f"{one.path}:{one.line}"),
            code(one.rule),
            prose(shorten(phrases.advice(one), _MAX_MESSAGE)),
        )
        for one in findings[:_MAX_ROWS]
    ]
    more = len(findings) - len(rows)
    return document(
        [
            f"## loopdiscovery check {phrases.outcome(report).lower()}: {phrases.tally(report)}",
            table(("Severity", "Place", "Rule", "Finding"), rows) if rows else "",
            f"And {counted(more, 'more finding')}." if more else "",
            "\n".join(f"- **{label}:** {text}" for label, text in phrases.summary_fields(report)),
        ]
    )
