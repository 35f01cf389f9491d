"""The lines that stand for everything which takes no slot."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.rank import MAX_HANDOFFS, handoffs
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.candidates import PatternId, ReasonCode
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.reports import Summary
from loopdiscovery.model.words import AssetKind, Decision, Enforcement, EvidenceState, Include, Origin

_MOST_UNKNOWNS = 2


def summarise(analysis: Analysis, assets: list[Asset]) -> Summary:
    dossiers = analysis.dossiers
    own = Counter(asset.kind for asset in assets if asset.origin in (Origin.PROJECT, Origin.LOCAL))
    folder = analysis.survey.snapshot.subfolder
    nested = analysis.survey.snapshot.nested_repositories
    is_a_fleet = nested and not own
    nothing = Reason("summary.holds-repositories", count=nested) if is_a_fleet else _why_nothing(dossiers, own, folder)
    if unread := [one.path for one in analysis.assets if analysis.survey.snapshot.skip_reason(one.path)]:
        nothing = Reason("summary.unread", paths=tuple(unread))
    return Summary(
        asset_counts={kind: own[kind] for kind in AssetKind if own[kind]},
        nothing_to_hand_off="" if handoffs(dossiers) else nothing,
        already_owned=_line([*_held_checks(analysis), *_sound(dossiers)]),
        waiting=_line(_waiting(analysis)),
        not_known=_line(islice(_unknowns(analysis), _MOST_UNKNOWNS)),
        first_lead=next((lead.id for lead in analysis.leads), ""),
    )


def _line(parts: Iterable[Reason]) -> str:
    said = tuple(parts)
    return Reason("summary.line", parts=said) if said else ""


def _why_nothing(dossiers: list[Dossier], assets: Counter[AssetKind], folder: str) -> Reason:
    duties = [dossier for dossier in dossiers if dossier.statements]
    if folder and not duties:
        return Reason("summary.nothing-in-folder", folder=folder)
    if not assets.keys() - {AssetKind.SCRIPT}:
        return Reason("summary.nothing-to-examine")
    if not assets.keys() & {AssetKind.RULE, AssetKind.SKILL, AssetKind.COMMAND, AssetKind.AGENT}:
        return Reason("summary.no-guidance")
    if not duties:
        return Reason("summary.no-duty")
    return Reason("summary.all-enforced" if all(one.is_settled for one in duties) else "summary.nothing-certain")


def _held_checks(analysis: Analysis) -> Iterator[Reason]:
    checks, gates = analysis.checks(with_files=False), analysis.survey.gates.gates
    in_ci = {Place(step.path, step.line) for gate in gates if not gate.is_git_hook for step in gate.steps}
    enforced = [check for check in checks if check.enforcement is Enforcement.ENFORCED]
    if enforced:
        held = sum(not in_ci.isdisjoint(check.held_by) for check in enforced)
        code = "summary.checks-held" if held else "summary.checks-in-hooks"
        partly = sum(check.enforcement is Enforcement.PARTIAL for check in checks)
        unknown = sum(check.enforcement is Enforcement.UNRESOLVED for check in checks)
        known, by_hooks = len(checks) - unknown, len(enforced) - held
        yield Reason(code, held=held, checks=known, by_hooks=by_hooks, partly=partly, unknown=unknown)


def _sound(dossiers: list[Dossier]) -> Iterator[Reason]:
    duties = [one for one in dossiers if one.verdict]
    held = [one for one in duties if one.is_settled]
    others = [one.loop.current_owner for one in dossiers if one.is_settled and not one.verdict]
    scheduled = sum(bool(owner and owner.kind is AssetKind.AUTOMATION) for owner in others)
    if held:
        seen = sum(one.loop.coverage.observed is not EvidenceState.UNOBSERVED for one in held)
        yield Reason("summary.rules-held", held=len(held), stated=len(duties), seen=seen)
    if scheduled:
        yield Reason("summary.scheduled", count=scheduled)
    if len(others) > scheduled:
        yield Reason("summary.owned", count=len(others) - scheduled)


def _waiting(analysis: Analysis) -> Iterator[Reason]:
    loops = [dossier.loop for dossier in analysis.dossiers]
    counts = {
        "summary.smaller": sum(loop.tier is not None for loop in loops) - MAX_HANDOFFS,
        "summary.undecided": sum(loop.decision is Decision.NEEDS_EVIDENCE for loop in loops),
        "summary.skipped": sum(loop.decision is Decision.SKIP for loop in loops),
    }
    if rest := tuple(Reason(code, count=count) for code, count in counts.items() if count > 0):
        yield Reason("summary.see-all", rest=rest)
    if analysis.leads:
        first, *others = analysis.leads
        code = "summary.typed-lead" if first.episodes else "summary.noted-lead"
        yield Reason(code, kind=first.kind, count=first.count, more=len(others))


def _unknowns(analysis: Analysis) -> Iterator[Reason]:
    """Those that the user can do most about come first. A flag that was given is never suggested."""
    codes, scope = analysis.coverage, analysis.scope
    has_tasks = codes["capture"] == ReasonCode.CHECKED_CLEAN
    if not has_tasks:
        yield Reason("summary.no-calls" if scope.has_sessions else "summary.no-sessions")
    elif codes["patternDetection"] == ReasonCode.INSUFFICIENT_EPISODES:
        yield Reason("summary.one-task-since" if scope.since else "summary.one-task")
    if any(candidate.pattern_id is PatternId.UNVALIDATED_INTERVENTION for candidate in analysis.candidates):
        yield Reason("summary.unjudged-change")
    if has_tasks and codes["evolution"] == ReasonCode.NO_UPDATES and Include.HISTORY not in scope.include:
        yield Reason("summary.no-history")
    has_skills = any(one.kind is AssetKind.SKILL and one.origin is Origin.PROJECT for one in analysis.assets)
    if has_tasks and has_skills and codes["routing"] == ReasonCode.NO_INVOCATIONS:
        yield Reason("summary.no-invocations")
    if any(dossier.verdict and dossier.verdict.enforced_by for dossier in analysis.dossiers):
        yield Reason("summary.server")
