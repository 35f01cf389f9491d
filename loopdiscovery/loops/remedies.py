"""What to do about a duty that its Gates miss, and how much that is worth."""

from dataclasses import dataclass

from loopdiscovery.duties.statement import Statement
from loopdiscovery.duties.verdict import Part, Shortfall, Verdict
from loopdiscovery.loops.owners import automation_owner, edit_guard_owner, gate_owner
from loopdiscovery.loops.restatements import GAPS
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind, Decision, DutyType, Enforcement
from loopdiscovery.survey import Survey
from loopdiscovery.text.wording import listed, shorten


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
    Shortfall.NARROW_DIFF: (Decision.EXTEND, 70, "Compare every file that {tool} writes"),
    Shortfall.NOT_COMPARED: (Decision.EXTEND, 66, "Run {tool} in check mode, or fail on the diff that it leaves"),
    Shortfall.FILTERED: (Decision.EXTEND, 64, "Widen the path filter to the files that the duty names"),
    Shortfall.UNWIRED: (Decision.REPAIR, 58, "Wire the Gate that runs {tool}"),
    Shortfall.NARROW_SCOPE: (Decision.EXTEND, 48, "Run {tool} on all that the duty covers"),
}


def remedy_for(statement: Statement, verdict: Verdict, survey: Survey) -> Remedy:
    gaps = [part for part in verdict.parts if part.enforcement in GAPS]
    if statement.type is DutyType.CADENCE:
        owner = _at_extension(verdict, AssetKind.AUTOMATION) or automation_owner(survey)
        return _taking(owner, survey, "Run it on a schedule", "it runs with nobody starting it, and can fail", 40)
    faulty = [part for part in gaps if part.shortfall in _AT_FAULT and (part.fault_at or part.gate)]
    if faulty:
        return _mend(min(faulty, key=lambda part: list(_AT_FAULT).index(part.shortfall or Shortfall.UNKNOWN)))
    if statement.type is DutyType.PROTECTED_PATH:
        return _protect(statement, verdict, survey)
    owner = _at_extension(verdict, AssetKind.GATE) or gate_owner(survey)
    if gaps:
        checks = listed(f"`{shorten(part.check_command or part.key, 60)}`" for part in gaps)
        tools = listed((f"`{part.key}`" for part in gaps), conjunction="or")
        worth = 68 if verdict.enforcement is Enforcement.PARTIAL else 54
        return _taking(owner, survey, f"Add {checks}", f"a change that {tools} would flag fails {owner.path}", worth)
    sources, targets = listed(statement.trigger_paths) or "its source", listed(statement.target_paths) or "the rest"
    action = f"Fail a change to {sources} that leaves {targets} alone"
    return _taking(owner, survey, action, f"such a change fails {owner.path}", 34)


def _mend(part: Part) -> Remedy:
    decision, worth, action = _AT_FAULT[part.shortfall or Shortfall.UNKNOWN]
    place = part.fault_at or part.gate
    assert place is not None
    acceptance = f"a change that skips `{part.key}` fails {part.gate.path if part.gate else place.path}"
    owner = Owner(AssetKind.GATE, place.path, place.line)
    return Remedy(decision, owner, action.format(tool=f"`{part.key}`"), acceptance, worth)


def _protect(statement: Statement, verdict: Verdict, survey: Survey) -> Remedy:
    paths = listed(statement.target_paths)
    if guard := edit_guard_owner(survey):
        return _taking(guard, survey, f"Deny edits to {paths}", f"an agent's edit to {paths} is refused", 36)
    owner = _at_extension(verdict, AssetKind.GATE) or gate_owner(survey)
    return _taking(owner, survey, f"Fail a hand edit to {paths}", f"a hand edit to {paths} fails {owner.path}", 32)


def _at_extension(verdict: Verdict, kind: AssetKind) -> Owner | None:
    return Owner(kind, verdict.extend_at.path, verdict.extend_at.line) if verdict.extend_at else None


def _taking(owner: Owner, survey: Survey, action: str, acceptance: str, worth: int) -> Remedy:
    decision = Decision.EXTEND if survey.snapshot.is_file(owner.path) else Decision.CREATE
    return Remedy(decision, owner, action, acceptance, worth)
