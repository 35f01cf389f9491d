"""A suite as a row of `gates`, and a gap as a finding."""

from collections.abc import Sequence
from posixpath import commonpath

from loopdiscovery.assets.checks.suites.collection import Limit
from loopdiscovery.assets.checks.suites.suite import Gap, Suite
from loopdiscovery.model.checks import Check
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Enforcement, FindingRule
from loopdiscovery.repo.paths import parent
from loopdiscovery.tools.catalogue.entry import Activity


def suite_row(suite: Suite) -> Check:
    escaping = tuple(sorted(path for gap in suite.gaps for path in gap.files))
    holding = tuple(run.place for run in suite.runs if run.can_stop_a_change)
    if escaping:
        enforcement = Enforcement.PARTIAL if suite.held else Enforcement.UNENFORCED
        reason = cause_of(max(suite.gaps, key=lambda gap: len(gap.files)))
    elif suite.doubt:
        enforcement, reason = Enforcement.UNRESOLVED, suite.doubt
    elif suite.held == suite.file_count:
        enforcement, reason = Enforcement.ENFORCED, Reason("suite.held", places=holding)
    else:
        enforcement = Enforcement.PARTIAL if suite.held else Enforcement.UNENFORCED
        weak = next(run for run in suite.runs if not run.can_stop_a_change or run is suite.runs[-1])
        code = "suite.cannot-fail" if weak.gate.on_change else "suite.not-on-change"
        reason = Reason(code, place=weak.place, count=suite.file_count - suite.held)
    return Check(
        tool=suite.tool,
        activity=Activity.TEST.value,
        folder=suite.folder,
        defined_at=suite.defined_at,
        enforcement=enforcement,
        held_by=holding,
        file_count=suite.file_count,
        escaping=escaping,
        command=suite.command,
        reason=reason,
    )


def finding_of(gap: Gap) -> Finding:
    message = Reason(
        "suite.finding", count=len(gap.files), folder=home_of(gap.files), cause=cause_of(gap), by_hand=gap.by_hand
    )
    target = f"{gap.tool} in {gap.folder}" if gap.folder else gap.tool
    finding = new_finding(FindingRule.UNRUN_TESTS, gap.place.path, gap.place.line, target, message)
    why, script = gap.by_hand or gap.needs_set_up, gap.command if gap.starter.script else ""
    key = short_id(finding.id, gap.left.limit, gap.left.name, why.code if why else "", script, length=len(finding.id))
    return replace(finding, id=key, files=gap.files)


def home_of(files: Sequence[str]) -> str:
    return commonpath([parent(path) for path in files])


def cause_of(gap: Gap, files: int = 0) -> Reason:
    """`files` is how many it speaks for, where that is more than its own."""
    left, run = gap.left, gap.run
    if run is None or left.limit is Limit.NO_STEP:
        if script := gap.starter.script:
            return Reason("suite.uncalled", command=gap.command, place=script, files=len(gap.files))
        return Reason("suite.no-step", tool=gap.tool, folder=gap.folder)
    return Reason(
        f"suite.{left.limit}",
        place=gap.place,
        command=gap.tool,
        name=left.name,
        entry=left.entry,
        files=files or len(gap.files),
    )
