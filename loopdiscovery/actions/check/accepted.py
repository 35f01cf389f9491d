"""Findings against the baseline."""

from collections import Counter
from collections.abc import Iterable

from loopdiscovery.model.findings import CHECK_ONLY, Finding
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.stores.baseline import Accepted


def can_be_accepted(finding: Finding) -> bool:
    """A fault in the settings is mended in the settings."""
    return finding.rule not in CHECK_ONLY


def beyond_baseline(
    findings: list[Finding], entries: Iterable[Accepted], snapshot: Snapshot
) -> tuple[list[Finding], int]:
    """The findings that no entry accepts, and the number of entries that are left over.

    An entry whose file is gone accepts the same finding in any other file, which is how it follows a rename.
    """
    room = Counter((entry.rule, entry.path if snapshot.exists(entry.path) else None, entry.target) for entry in entries)
    beyond = []
    for finding in findings:
        keys = ((finding.rule, path, finding.target) for path in (finding.path, None))
        if can_be_accepted(finding) and (key := next((key for key in keys if room[key]), None)):
            room[key] -= 1
        else:
            beyond.append(finding)
    return beyond, room.total()
