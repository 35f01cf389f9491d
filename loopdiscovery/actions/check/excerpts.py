"""The source line of a finding, fit to be shown in a public CI log."""

from loopdiscovery.model.findings import Finding
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.secrets import secret_kind

_WIDTH = 100
_MARGIN = 200  # a credential that is cut at the excerpt's edge must still be recognised


def excerpt_of(finding: Finding, snapshot: Snapshot) -> str:
    """A long line is cut around the finding's target. One that seems to hold a credential is not shown."""
    lines = (snapshot.text(finding.path) or "").split("\n", finding.line)
    line = " ".join("".join(lines[finding.line - 1 : finding.line]).split())
    middle = max(line.find(finding.target), 0) + min(len(finding.target), _WIDTH) // 2
    start = max(min(middle - _WIDTH // 2, len(line) - _WIDTH), 0)
    end = start + _WIDTH
    if secret_kind(line[max(start - _MARGIN, 0) : end + _MARGIN]):
        return ""
    return f"{'…' * (start > 0)}{line[start:end]}{'…' * (end < len(line))}"
