"""Which kind of draft a handoff gets. A new kind is a module and a line here."""

from collections.abc import Callable
from importlib import import_module

from loopdiscovery.actions.drafts import copies, earlier, new_line, references, wiring
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates import (
    arguments,
    cannot_fail,
    filters,
    new_check,
    rewritten_files,
    swallowed,
    unrun_tests,
)
from loopdiscovery.guidance.enforcing.verdict import Part, Shortfall
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.reasons import Reason, Say
from loopdiscovery.model.words import AssetKind, FindingRule
from loopdiscovery.sources.files.tolerated_gaps import worth_closing
from loopdiscovery.sources.observation import ToRun
from loopdiscovery.sources.owners import is_generated_workflow
from loopdiscovery.syntax.editing.document import CannotEditError

_FOR_FINDING: dict[FindingRule, Callable[[Patch, Finding, Survey], None]] = {
    FindingRule.BROKEN_LINK: references.correct,
    FindingRule.STALE_PATH: references.correct,
    FindingRule.STALE_COMMAND: references.correct,
    FindingRule.STALE_SYMBOL: references.correct,
    FindingRule.STALE_VERSION: references.correct,
    FindingRule.TRUNCATED_GUIDE: references.shorten,
    FindingRule.CONTRADICTION: copies.reconcile,
    FindingRule.DUPLICATE_ASSET: copies.import_original,
    FindingRule.UNRUN_TESTS: unrun_tests.mend,
    FindingRule.UNWIRED_ASSET: wiring.wire,
    FindingRule.GATE_CANNOT_FAIL: cannot_fail.mend,
}
_FOR_SHORTFALL: dict[Shortfall | None, Callable[[Patch, Part, Survey], None]] = {
    Shortfall.SWALLOWED: swallowed.for_part,
    Shortfall.NARROW_DIFF: rewritten_files.widen,
    Shortfall.NOT_COMPARED: rewritten_files.compare,
    Shortfall.FILTERED: filters.widen,
    Shortfall.UNWIRED: wiring.wire_gate,
    Shortfall.NARROW_SCOPE: arguments.add_paths,
    Shortfall.MUTED: arguments.drop_flags,
    Shortfall.LAXER: arguments.add_flags,
}
# Modules with a `draft`. Each is imported when needed, since it loads the machinery of episodes.
_FOR_OWNER = {
    AssetKind.HOOK: "hooks",
    AssetKind.RULE: "rule_line",
    AssetKind.SCRIPT: "tasks",
    AssetKind.SKILL: "skill_outline",
    AssetKind.COMMAND: "skill_outline",
}
_MOST_STEPS = 6  # more belong in one task, which someone has to design
_FROM_EPISODES = (AssetKind.RULE, AssetKind.SKILL, AssetKind.COMMAND)


def draft_patch(dossier: Dossier, survey: Survey, say: Say) -> Patch:
    """Raises `NoDraftError` rather than return a patch that might be wrong."""
    patch, owner = Patch(survey.snapshot, say), dossier.loop.proposed_owner
    if (wanted := dossier.case.all(ToRun)) and owner and owner.kind is AssetKind.GATE:
        _close_gaps(patch, wanted[0], dossier, survey)
    elif dossier.findings:
        _close_findings(patch, dossier, survey)
    elif dossier.verdict and owner and owner.kind is AssetKind.GATE:
        verdict = worth_closing(dossier.statements[0], dossier.verdict, survey)
        _close_gaps(patch, ToRun(verdict.parts), dossier, survey)
    elif owner and (line := dossier.case.proposal.new_line):
        new_line.add_line(patch, owner.path, line, survey)
    elif dossier.case.proposal.runs_earlier:
        earlier.draft(patch, dossier, survey)
    elif owner and owner.kind in _FROM_EPISODES and not dossier.matches:
        raise NoDraftError(Reason("draft.private-note"))
    elif owner and (dossier.statements or dossier.matches or dossier.loop.commands):
        if owner.kind is AssetKind.AUTOMATION:
            new_check.schedule(patch, dossier, survey)
        elif owner.kind in _FOR_OWNER:
            import_module(f"{__package__}.{_FOR_OWNER[owner.kind]}").draft(patch, dossier, survey)
    _refuse_if_unfit(patch, survey)
    return patch


def _refuse_if_unfit(patch: Patch, survey: Survey) -> None:
    if len(set(patch.checks)) > _MOST_STEPS:
        raise NoDraftError(Reason("draft.too-many-steps", count=len(set(patch.checks))))
    changes = patch.changes()
    for _, after in changes:
        if is_generated_workflow(after.path, survey.snapshot):
            raise NoDraftError(Reason("draft.generated-workflow", path=after.path))
    if not changes:
        raise NoDraftError(Reason("draft.nothing-to-write"))


def _close_findings(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    """Each stands alone, so one that has no draft does not hold up the rest, unless it is the main part."""
    refusals = []
    for finding in dossier.findings:
        close = _FOR_FINDING[finding.rule]
        try:
            close(Patch(survey.snapshot, patch.say), finding, survey)  # so that a refusal leaves no half-made edit
        except CannotEditError as refusal:
            refusals.append(refusal)
            patch.left_open.append(finding)
        else:
            close(patch, finding, survey)
    if len(refusals) == len(dossier.findings):
        raise refusals[0]
    if refusals and (main := unrun_tests.left_of_the_main_part(dossier.findings, patch.left_open, survey)):
        raise refusals[patch.left_open.index(main)]
    if refusals:
        patch.notes.append(
            Reason("draft.leaves-some", left=len(refusals), findings=len(dossier.findings), cause=refusals[0].reason)
        )


def _close_gaps(patch: Patch, wanted: ToRun, dossier: Dossier, survey: Survey) -> None:
    gaps = [part for part in wanted.parts if part.enforcement.is_gap]
    if not gaps and not wanted.tests:
        raise NoDraftError(Reason("draft.no-tests-ready" if dossier.case.all(ToRun) else "draft.no-command"))
    unrun = [part for part in gaps if not _has_a_place_at_fault(part, dossier)]
    faults = {(part.fault_at, part.missed): part for part in gaps if _has_a_place_at_fault(part, dossier)}
    for part in faults.values():
        _FOR_SHORTFALL[part.shortfall](patch, part, survey)
    if unrun or wanted.tests:
        new_check.add(patch, unrun, dossier, survey, wanted.tests)


def _has_a_place_at_fault(part: Part, dossier: Dossier) -> bool:
    if part.shortfall is Shortfall.UNWIRED:  # a Git hook that nobody installs is at fault only if a guide relies on it
        return not dossier.case.all(ToRun) and not part.starts_its_hook
    return arguments.lists_paths(part) if part.shortfall is Shortfall.NARROW_SCOPE else part.shortfall in _FOR_SHORTFALL
