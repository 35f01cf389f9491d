"""The findings that the base did not have."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache

from loopdiscovery.actions.check.audit import Audit
from loopdiscovery.actions.check.change.moves import Moves, lines_of
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename

# These stand wherever their subject is first stated, which may be another file by now.
_FLOATING = (
    FindingRule.UNENFORCED_DUTY,
    FindingRule.BROKEN_CONTRACT,
    FindingRule.STALE_SETTING,
)

_Key = Callable[[Finding, str, str], Hashable]  # from a finding, its file's present name, and its line's text
# From the surest match to the loosest, so that of two equal findings it is the new line that gets reported.
_KEYS: tuple[_Key, ...] = (
    lambda finding, path, line: (finding.rule, path, finding.target, line),
    lambda finding, path, _: (finding.rule, None if finding.rule in _FLOATING else path, finding.target),
    lambda finding, _, line: (finding.rule, finding.target, line),  # a passage that moved to another file
)


def new_findings(findings: list[Finding], head: Audit, base: Audit, moves: Moves) -> list[Finding]:
    before = cache(lambda path: lines_of(base.survey.snapshot, path))
    after = cache(lambda path: lines_of(head.survey.snapshot, path))
    old = [(one, moves.path(one.path), _line(before(one.path), one)) for one in base.findings]
    new = [(one, one.path, _line(after(one.path), one)) for one in findings]
    renamed = {path for one, path, _ in old if path != one.path}

    def in_renamed_file(finding: Finding, path: str, _: str) -> Hashable:
        """A rename changes a relative link, and a target that is the file's own name."""
        if path not in renamed:
            return object()
        return finding.rule, path, "" if finding.path in finding.target else basename(finding.target)

    for key in (*_KEYS, in_renamed_file):
        waiting = defaultdict(list)
        for each in old:
            waiting[key(*each)].append(each)
        new = [each for each in new if not (waiting[mark := key(*each)] and waiting[mark].pop())]
        old = [each for group in waiting.values() for each in group]
    return [finding for finding, _, _ in new]


def _line(lines: list[str], finding: Finding) -> str:
    return "".join(lines[finding.line - 1 : finding.line])
