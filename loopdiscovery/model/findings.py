"""Defects shown by comparison with the repository."""

from dataclasses import dataclass

from loopdiscovery.model.ids import short_id
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule, Severity

_FACTS = {
    FindingRule.BROKEN_LINK,
    FindingRule.STALE_COMMAND,
    FindingRule.UNWIRED_ASSET,
    FindingRule.BROKEN_CONTRACT,
    FindingRule.STALE_SETTING,
    FindingRule.LOST_ENFORCEMENT,
}
LOSSES = frozenset({FindingRule.LOST_ENFORCEMENT, FindingRule.LOST_CHECK})
# About the settings or about a change, and so raised by `check` alone.
CHECK_ONLY = frozenset(
    {
        FindingRule.BROKEN_CONTRACT,
        FindingRule.STALE_SETTING,
        FindingRule.LOST_ENFORCEMENT,
        FindingRule.LOST_CHECK,
        FindingRule.WEAKENED_CONTRACT,
        FindingRule.INVALID_SUPPRESSION,
        FindingRule.UNUSED_SUPPRESSION,
    }
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """One defect. `target` is what it is about, as written; `suggestion` is what to write instead, if that is known."""

    id: str
    rule: FindingRule
    severity: Severity
    path: str
    line: int
    target: str
    message: str
    suggestion: str = ""
    files: tuple[str, ...] = ()  # for `unrun-tests`, all that no Gate runs


@dataclass(frozen=True, slots=True, kw_only=True)
class Withheld:
    """Something that was seen and not reported. `reason` is the code of its `message`."""

    path: str
    line: int
    target: str
    reason: str
    message: str


def withhold(path: str, line: int, target: str, why: Reason) -> Withheld:
    return Withheld(path=path, line=line, target=target, reason=why.code, message=why)


def default_severity(rule: FindingRule) -> Severity:
    return Severity.ERROR if rule in _FACTS else Severity.WARNING


def new_finding(rule: FindingRule, path: str, line: int, target: str, message: str, suggestion: str = "") -> Finding:
    return Finding(
        id=short_id(rule, path, target, length=10),
        rule=rule,
        severity=default_severity(rule),
        path=path,
        line=line,
        target=target,
        message=message,
        suggestion=suggestion,
    )
