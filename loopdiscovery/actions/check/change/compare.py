"""A change against its base: the findings that are new, and what it lost or weakened."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache

from loopdiscovery.actions.check.audit import Audit
from loopdiscovery.actions.check.change.lost_checks import LostChecks
from loopdiscovery.actions.check.change.lost_commands import lost_commands
from loopdiscovery.actions.check.change.lost_enforcement import Loss, LostEnforcement
from loopdiscovery.actions.check.change.lost_wiring import lost_wiring
from loopdiscovery.actions.check.change.moves import Moves, lines_of
from loopdiscovery.actions.check.change.weakened_settings import weakened_contracts
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FindingRule, Severity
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


@dataclass(frozen=True, slots=True)
class Found:
    findings: list[Finding]
    losses: list[Loss] = field(default_factory=list)
    weakened: list[Finding] = field(default_factory=list)  # nothing in the change can hide these
    in_base: int = 0  # how many findings were left out because the base had them


def made_worse(head: Audit, base: Audit) -> Found:
    moves = Moves(base.survey.snapshot, head.survey.snapshot)
    fresh = _new_findings(head, base, moves)
    change = base.survey, head.survey, moves
    losses = list(LostEnforcement(*change).losses())
    losses += list(LostChecks(*change).losses(fresh, losses))
    lost = [*(loss.finding for loss in losses), *lost_commands(*change), *lost_wiring(*change)]
    # A change cannot hide that it weakens the check by also lowering this rule.
    grades = (audit.survey.settings.severity_of(FindingRule.WEAKENED_CONTRACT) for audit in (base, head))
    severity = min(filter(None, grades), key=list(Severity).index, default=None)
    weakened = [replace(one, severity=severity) for one in weakened_contracts(base, head, moves)] if severity else []
    return Found([*fresh, *lost], losses, weakened, in_base=len(head.findings) - len(fresh))


def _new_findings(head: Audit, base: Audit, moves: Moves) -> list[Finding]:
    before = cache(lambda path: lines_of(base.survey.snapshot, path))
    after = cache(lambda path: lines_of(head.survey.snapshot, path))
    old = [(one, moves.path(one.path), _line(before(one.path), one)) for one in base.findings]
    new = [(one, one.path, _line(after(one.path), one)) for one in head.findings]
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
