"""`check`, from a survey to its report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace

from loopdiscovery.actions.check.accepted import beyond_baseline, can_be_accepted
from loopdiscovery.actions.check.audit import Audit, audit
from loopdiscovery.actions.check.change.base import audit_base
from loopdiscovery.actions.check.change.commands import lost_commands
from loopdiscovery.actions.check.change.enforcement import Loss, LostEnforcement, without_echoes
from loopdiscovery.actions.check.change.fresh import new_findings
from loopdiscovery.actions.check.change.moves import Moves
from loopdiscovery.actions.check.change.weakening import weakened_contracts
from loopdiscovery.actions.check.change.wiring import lost_wiring
from loopdiscovery.actions.check.excerpts import excerpt_of
from loopdiscovery.actions.check.suppressions import without_waived
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.reporting.reports import repository_of
from loopdiscovery.model.check import CheckFinding, CheckReport, Examined, LeftOut
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.findings import CHECK_ONLY, Finding
from loopdiscovery.model.words import FailOn, FindingRule, Origin, Severity
from loopdiscovery.repo.paths import is_within
from loopdiscovery.repo.settings.entry import SETTINGS_FILE
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.stores.baseline import BASELINE, read_baseline, write_baseline
from loopdiscovery.syntax.plain_text import counted


@dataclass(frozen=True, slots=True)
class _Found:
    findings: list[Finding]
    losses: list[Loss] = field(default_factory=list)
    weakened: list[Finding] = field(default_factory=list)  # nothing in the change can hide these
    in_base: int = 0  # how many findings were left out because the base had them


def run_check(survey: Survey, *, folder: str, base: str | None, fail_on: str | None) -> CheckReport:
    """`folder` narrows the findings about files. Contracts and settings are the whole repository's."""
    snapshot, settings = survey.snapshot, survey.settings
    if fail_on is not None and fail_on not in set(FailOn):
        raise LoopDiscoveryError(f"cannot fail on `{fail_on}`. Choose from {', '.join(FailOn)}.")
    head = audit(survey, read_baseline(snapshot))
    notices = list(_notices(snapshot, folder))
    before = None if base is None else audit_base(head, base, notices)
    found = _Found(head.findings) if before is None else _made_worse(head, before)
    in_force = without_waived(found.findings, head.waivers, head.today)
    beyond, left_over = beyond_baseline(in_force, (entry for entry, _ in head.baseline), snapshot)
    if left_over and before is None:
        notices.append(f"{counted(left_over, 'baseline entry', 'baseline entries')} can go: run --write-baseline")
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


def accept_findings(survey: Survey) -> int:
    """Write today's findings to the baseline, and say how many they are."""
    head = audit(survey, read_baseline(survey.snapshot))
    in_force = _graded(without_waived(head.findings, head.waivers, head.today), survey.settings)
    accepted = list(filter(can_be_accepted, in_force))
    write_baseline(survey.snapshot.root, accepted)
    return len(accepted)


def _made_worse(head: Audit, base: Audit) -> _Found:
    moves = Moves(base.survey.snapshot, head.survey.snapshot)
    fresh = new_findings(head.findings, head, base, moves)
    change = base.survey, head.survey, moves
    losses = list(LostEnforcement(*change).losses())
    lost = [*(loss.finding for loss in losses), *lost_commands(*change), *lost_wiring(*change)]
    # A change cannot hide that it weakens the check by also lowering this rule.
    grades = (audit.survey.settings.severity_of(FindingRule.WEAKENED_CONTRACT) for audit in (base, head))
    severity = min(filter(None, grades), key=list(Severity).index, default=None)
    weakened = [replace(one, severity=severity) for one in weakened_contracts(base, head, moves)] if severity else []
    return _Found([*fresh, *lost], losses, weakened, in_base=len(head.findings) - len(fresh))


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
        yield CheckFinding(**asdict(finding), fingerprint=fingerprint, excerpt=excerpt_of(finding, snapshot))


def _examined(survey: Survey, folder: str) -> Examined:
    return Examined(
        assets=sum(is_within(one.path, folder) for one in survey.assets if one.origin is Origin.PROJECT),
        docs=sum(is_within(path, folder) for path in survey.reach.docs),
        duties=sum(is_within(one.path, folder) for one in survey.statements),
    )


def _notices(snapshot: Snapshot, folder: str) -> Iterator[str]:
    if snapshot.git is None:
        yield "not a Git repository, so it was read as a plain folder"
    if folder and snapshot.exists(f"{folder}/{SETTINGS_FILE}"):
        yield f"{folder}/{SETTINGS_FILE} was not read: settings stand at the repository's root"
    if BASELINE in snapshot.local:
        yield f"Git ignores {BASELINE}, so it counts here but will not in CI"
    if snapshot.is_on_disk and not snapshot.exists(SETTINGS_FILE) and (snapshot.root / SETTINGS_FILE).is_file():
        yield f"Git ignores {SETTINGS_FILE}, so it was not read"
