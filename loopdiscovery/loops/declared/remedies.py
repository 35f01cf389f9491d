"""What to do about a duty that its Gates miss, and how much that is worth."""

from dataclasses import dataclass

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.verdict import Part, Shortfall, Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.owners import automation_owner, edit_guard_owner, gate_owner
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind, Decision, DutyType, Enforcement
from loopdiscovery.repo.paths import basename
from loopdiscovery.syntax.plain_text import listed, shorten


@dataclass(frozen=True, slots=True)
class Remedy:
    decision: Decision
    owner: Owner
    action: str
    acceptance: str
    worth: int  # on the scale of `Dossier`


# A Gate that looks complete and is not comes first: people trust it, and the fix is a line.
_AT_FAULT = {
    Shortfall.SWALLOWED: (Decision.REPAIR, 72, "Let the failure of {tool} fail the step"),
    Shortfall.NARROW_DIFF: (Decision.EXTEND, 70, "Widen the diff to every file that is regenerated"),
    Shortfall.NOT_COMPARED: (Decision.EXTEND, 66, "Run {tool} in check mode, or fail on the diff that it leaves"),
    Shortfall.FILTERED: (Decision.EXTEND, 64, "Widen the path filter to {missed}"),
    Shortfall.UNWIRED: (Decision.REPAIR, 58, "Wire the Gate that runs {tool}"),
    Shortfall.NARROW_SCOPE: (Decision.EXTEND, 48, "Also run {tool} on {missed}"),
}


def remedy_for(statement: Statement, verdict: Verdict, survey: Survey) -> Remedy:
    gaps = [part for part in verdict.parts if part.enforcement.is_gap]
    if statement.type is DutyType.CADENCE:
        owner = _at_extension(verdict, AssetKind.AUTOMATION) or automation_owner(survey)
        return _taking(owner, survey, "Run it on a schedule", "it runs with nobody starting it, and can fail", 40)
    faulty = [part for part in gaps if part.shortfall in _AT_FAULT and (part.fault_at or part.gate)]
    if faulty:
        return _mend(min(faulty, key=lambda part: list(_AT_FAULT).index(part.shortfall or Shortfall.UNKNOWN)))
    if statement.type is DutyType.PROTECTED_PATH:
        return _protect(statement, survey)
    owner = _at_extension(verdict, AssetKind.GATE) or gate_owner(survey)
    if gaps and not any(part.check_command for part in gaps):
        action = "Add a step that fails when the duty is skipped; its command cannot serve as written"
        return _taking(owner, survey, action, f"a change that skips the duty fails {basename(owner.path)}", 36)
    if gaps:
        checks = listed(f"`{part.check_command or part.key}`" for part in gaps)
        tools = listed((f"`{shorten(part.key, 40)}`" for part in gaps), conjunction="or")
        worth = 68 if verdict.enforcement is Enforcement.PARTIAL else 54
        return _taking(
            owner, survey, f"Add {checks}", f"a change that {tools} would flag fails {basename(owner.path)}", worth
        )
    change = f"a change to {listed(statement.trigger_paths, limit=2)}" if statement.trigger_paths else "a change"
    action = f"Fail {change} that comes without {listed(statement.target_paths, limit=2) or 'what the duty asks for'}"
    return _taking(owner, survey, action, f"such a change fails {basename(owner.path)}", 34)


def _mend(part: Part) -> Remedy:
    decision, worth, action = _AT_FAULT[part.shortfall or Shortfall.UNKNOWN]
    place = part.fault_at or part.gate
    assert place is not None
    if part.shortfall is Shortfall.NARROW_DIFF and part.missed:
        change = f"a stale {part.missed[0]}"
    else:
        change = f"a change {f'to {part.missed[0]} ' if part.missed else ''}that skips the duty"
    acceptance = f"{change} fails {basename(part.gate.path if part.gate else place.path)}"
    owner = Owner(AssetKind.GATE, place.path, place.line)
    action = action.format(tool=f"`{part.key}`", missed=listed(part.missed, limit=2) or "all that the duty covers")
    if part.shortfall is Shortfall.NOT_COMPARED and part.check_command:
        action = f"Have the Gate run `{part.check_command}`"
    if part.shortfall is Shortfall.UNWIRED and part.gate and part.gate.is_git_hook:
        in_ci = f"run `{part.check_command}` in CI" if part.check_command else "run it in CI"
        action = f"Install the hook from a set-up task, or {in_ci}"
    return Remedy(decision, owner, action, acceptance, worth)


def _protect(statement: Statement, survey: Survey) -> Remedy:
    """Little is lost while agents obey the Rule, so this ranks below every other gap."""
    paths = listed(statement.target_paths, limit=2)
    if guard := edit_guard_owner(survey):
        return _taking(guard, survey, f"Deny edits to {paths}", "an agent's edit there is refused", 33)
    owner = gate_owner(survey)
    return _taking(owner, survey, f"Fail a hand edit to {paths}", f"a hand edit there fails {basename(owner.path)}", 30)


def _at_extension(verdict: Verdict, kind: AssetKind) -> Owner | None:
    return Owner(kind, verdict.extend_at.path, verdict.extend_at.line) if verdict.extend_at else None


def _taking(owner: Owner, survey: Survey, action: str, acceptance: str, worth: int) -> Remedy:
    decision = Decision.EXTEND if survey.snapshot.is_file(owner.path) else Decision.CREATE
    return Remedy(decision, owner, action, acceptance, worth)
