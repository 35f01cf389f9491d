"""`check`, from a survey to its report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any, cast

from loopdiscovery.actions.check.audit import audit
from loopdiscovery.actions.check.change.base import audit_base, open_base
from loopdiscovery.actions.check.change.compare import Found, made_worse
from loopdiscovery.actions.check.change.lost_enforcement import without_echoes
from loopdiscovery.actions.check.contracts.graph import DrawGraph
from loopdiscovery.actions.check.suppressions import without_waived
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.reports import repository_of
from loopdiscovery.model.check import CheckFinding, CheckReport, Examined, LeftOut
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.findings import CHECK_ONLY, Finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FailOn, Origin
from loopdiscovery.repo.paths import is_within
from loopdiscovery.repo.removals import removals_since
from loopdiscovery.repo.settings.entry import SETTINGS_FILE
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.stores.baseline import BASELINE, Accepted, read_baseline, write_baseline
from loopdiscovery.syntax.redaction import secret_kind, without_secrets

_EXCERPT_WIDTH = 100
_MARGIN = 200  # a credential that is cut at the excerpt's edge must still be recognised


def run_check(survey: Survey, draw: DrawGraph, *, folder: str, base: str | None, fail_on: str | None) -> CheckReport:
    """`folder` narrows the findings about files. Contracts and settings are the whole repository's."""
    snapshot, settings = survey.snapshot, survey.settings
    if fail_on is not None and fail_on not in set(FailOn):
        raise LoopDiscoveryError(f"cannot fail on `{fail_on}`. Choose from {', '.join(FailOn)}.")
    notices = list(_notices(snapshot, folder))
    start = None if base is None else open_base(snapshot, base, notices)
    if start:
        survey.removals = removals_since(start, snapshot)
    head = audit(survey, read_baseline(snapshot), draw)
    before = audit_base(head, start, draw, notices) if start else None
    found = Found(head.findings) if before is None else made_worse(head, before)
    in_force = without_waived(found.findings, head.waivers, head.today)
    beyond, left_over = _beyond_baseline(in_force, (entry for entry, _ in head.baseline), snapshot)
    if left_over and before is None:
        notices.append(Reason("check.spare-baseline", entries=left_over))
    shown = [one for one in _graded(beyond, settings) if one.rule in CHECK_ONLY or is_within(one.path, folder)]
    findings = tuple(_with_sources([*without_echoes(shown, found.losses), *found.weakened], snapshot))
    threshold = FailOn(fail_on) if fail_on else settings.fail_on
    return CheckReport(
        repository=replace(repository_of(survey), subfolder=folder),
        base=before.survey.snapshot.commit if before else None,
        passed=not any(threshold.is_met_by(finding.severity) for finding in findings),
        fail_on=threshold,
        findings=findings,
        contracts=tuple(sorted(head.contracts, key=lambda contract: contract.line)),
        examined=_examined(survey, folder),
        left_out=LeftOut(
            suppressed=len(found.findings) - len(in_force),
            in_baseline=len(in_force) - len(beyond),
            in_base=found.in_base,
        ),
        notices=tuple(notices),
        skipped=snapshot.skipped,
    )


def accept_findings(survey: Survey, draw: DrawGraph) -> int:
    """Write today's findings to the baseline, and say how many they are."""
    head = audit(survey, read_baseline(survey.snapshot), draw)
    in_force = _graded(without_waived(head.findings, head.waivers, head.today), survey.settings)
    accepted = list(filter(_can_be_accepted, in_force))
    write_baseline(survey.snapshot.root, accepted)
    return len(accepted)


def _can_be_accepted(finding: Finding) -> bool:
    """A fault in the settings is mended in the settings."""
    return finding.rule not in CHECK_ONLY


def _beyond_baseline(
    findings: list[Finding], entries: Iterable[Accepted], snapshot: Snapshot
) -> tuple[list[Finding], int]:
    """The findings that no entry accepts, and the number of entries that are left over.

    An entry whose file is gone accepts the same finding in any other file, which is how it follows a rename.
    """
    room = Counter((entry.rule, entry.path if snapshot.exists(entry.path) else None, entry.target) for entry in entries)
    beyond = []
    for finding in findings:
        keys = ((finding.rule, path, finding.target) for path in (finding.path, None))
        if _can_be_accepted(finding) and (key := next((key for key in keys if room[key]), None)):
            room[key] -= 1
        else:
            beyond.append(finding)
    return beyond, room.total()


def _graded(findings: list[Finding], settings: Settings) -> Iterator[Finding]:
    for finding in findings:
        if finding.rule not in settings.severity:
            yield finding
        elif severity := settings.severity_of(finding.rule):
            yield replace(finding, severity=severity)


def _with_sources(findings: list[Finding], snapshot: Snapshot) -> Iterator[CheckFinding]:
    seen: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda one: (one.path, one.line, one.rule, one.target)):
        seen[finding.id] += 1
        fingerprint = f"{finding.id}:{seen[finding.id]}"
        shown: dict[str, Any] = {field.name: _safe(getattr(finding, field.name)) for field in fields(finding)}
        yield CheckFinding(**shown, fingerprint=fingerprint, excerpt=_excerpt(finding, snapshot))


def _safe(value: object) -> object:
    """Without credentials, also inside a Reason, before its wording can shorten one out of recognition."""
    if isinstance(value, Reason):
        return Reason(value.code, **{name: _safe(arg) for name, arg in value.args.items()})
    if type(value) in (tuple, list):
        return tuple(map(_safe, cast("Iterable[object]", value)))
    return without_secrets(value) if type(value) is str else value


def _excerpt(finding: Finding, snapshot: Snapshot) -> str:
    """The finding's line, cut around its target. CI logs may be public, so one with a credential is not shown."""
    lines = (snapshot.text(finding.path) or "").split("\n", finding.line)
    line = " ".join("".join(lines[finding.line - 1 : finding.line]).split())
    middle = max(line.find(finding.target), 0) + min(len(finding.target), _EXCERPT_WIDTH) // 2
    start = max(min(middle - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH), 0)
    end = start + _EXCERPT_WIDTH
    if secret_kind(line[max(start - _MARGIN, 0) : end + _MARGIN]):
        return ""
    return f"{'…' * (start > 0)}{line[start:end]}{'…' * (end < len(line))}"


def _examined(survey: Survey, folder: str) -> Examined:
    return Examined(
        assets=sum(is_within(one.path, folder) for one in survey.assets if one.origin is Origin.PROJECT),
        docs=sum(is_within(path, folder) for path in survey.reach.docs),
        duties=sum(is_within(one.path, folder) for one in survey.statements),
    )


def _notices(snapshot: Snapshot, folder: str) -> Iterator[Reason]:
    if snapshot.git is None:
        yield Reason("check.plain-folder")
    if folder and snapshot.is_ignored(folder) and not snapshot.exists(folder):
        yield Reason("check.ignored-folder", folder=folder)
    if folder and snapshot.exists(f"{folder}/{SETTINGS_FILE}"):
        yield Reason("check.nested-settings", path=f"{folder}/{SETTINGS_FILE}")
    if BASELINE in snapshot.local:
        yield Reason("check.ignored-baseline", path=BASELINE)
    if snapshot.is_on_disk and not snapshot.exists(SETTINGS_FILE) and (snapshot.root / SETTINGS_FILE).is_file():
        yield Reason("check.ignored-settings", path=SETTINGS_FILE)
