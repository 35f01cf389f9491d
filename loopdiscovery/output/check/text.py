"""`check` and `rules` for a terminal."""

from rich.cells import cell_len

from loopdiscovery.model.check import CheckFinding, CheckReport
from loopdiscovery.model.findings import default_severity
from loopdiscovery.model.words import FindingRule, Severity
from loopdiscovery.output.check import phrases
from loopdiscovery.output.check.rules import RULES
from loopdiscovery.output.terminal import Page
from loopdiscovery.syntax.plain_text import printable

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "cyan"}
_LABEL = 10


def check_text(report: CheckReport) -> str:
    """Errors come last, where a CI log opens."""
    page = Page()
    for finding in sorted(report.findings, key=lambda finding: -list(Severity).index(finding.severity)):
        _finding(page, finding)
        page.blank()
    verdict = (phrases.outcome(report).ljust(_LABEL), "bold green" if report.passed else "bold red")
    page.line(verdict, phrases.tally(report))
    for label, text in phrases.summary_fields(report):
        page.field(label, text, label_width=_LABEL)
    if report.failures:
        page.command("Next", f"loopdiscovery rules {report.failures[0].rule}", label_width=_LABEL)
    return str(page)


def rules_text() -> str:
    page = Page()
    for rule, text in RULES.items():
        severity = default_severity(rule)
        page.field(rule, (severity.ljust(9), _COLOURS[severity]), text.summary, label_width=max(map(len, RULES)) + 2)
    return str(page)


def rule_text(rule: FindingRule) -> str:
    page, text = Page(), RULES[rule]
    page.line((rule, "bold"), f": {text.summary}")
    for label, words in (("Default", default_severity(rule)), ("Means", text.meaning), ("Mend", text.remedy)):
        page.field(label, words, indent=2)
    return str(page)


def _finding(page: Page, finding: CheckFinding) -> None:
    page.unwrapped(
        (f"{finding.path}:{finding.line}", "bold"),
        ": ",
        (finding.severity, _COLOURS[finding.severity]),
        f" {finding.rule}",
    )
    page.line(phrases.advice(finding), indent=2)
    if not finding.excerpt:
        return
    gutter = f"  {finding.line} | "
    page.unwrapped((gutter, "dim"), finding.excerpt)
    before, target, _ = printable(finding.excerpt).partition(printable(finding.target) or "\n")
    if target:
        carets = " " * cell_len(before) + "^" * cell_len(target)
        page.unwrapped(("| ".rjust(len(gutter)), "dim"), (carets, _COLOURS[finding.severity]))
