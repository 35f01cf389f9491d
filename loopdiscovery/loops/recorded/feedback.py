"""Feedback events as loops. A cause is not a signature, so it can support an observed loop and never makes one."""

from collections import Counter, defaultdict
from datetime import datetime

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.observations import Testimony
from loopdiscovery.loops.recorded.additions import Additions
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop
from loopdiscovery.model.scope import Scope, parse_moment
from loopdiscovery.model.words import Confidence, Decision, EvidenceState, Provenance, Recurrence, Role
from loopdiscovery.sources.sessions.episode import Cause as FailureCause
from loopdiscovery.sources.sessions.episode import Episode, Signal, SignalKind
from loopdiscovery.stores.feedback.reading import Event, read_log
from loopdiscovery.stores.feedback.vocabulary import FILE_NAME, NEGATIVE, Cause
from loopdiscovery.stores.private import LOCAL_FOLDER, local_file
from loopdiscovery.syntax.plain_text import counted, listed

Events = dict[int, Event]  # by line

_STORE = f"{LOCAL_FOLDER}/{FILE_NAME}"
_INDEPENDENT_TASKS = 2
_EVIDENCE_KEPT = 20
_WORTH_OF_A_SEVERE_EVENT = 56
_MOST_WORTH_OF_A_CAUSE = 29
# The feedback cause that each kind of failure would be filed under. The rest are `tooling`.
_FILED_UNDER = {
    FailureCause.SANDBOX: Cause.ACCESS,
    FailureCause.PERMISSION: Cause.ACCESS,
    FailureCause.IN_USE: Cause.STATE,
}
_TOOL_TROUBLE = {SignalKind.FAILURE, SignalKind.FAILURE_AND_FIX, SignalKind.WORKAROUND, SignalKind.MISSING_SKILL}


def add_feedback(found: Additions, survey: Survey, scope: Scope) -> None:
    by_cause: dict[Cause, Events] = defaultdict(dict)
    for line, event in _read(found, survey).items():
        if event.kind in NEGATIVE and (scope.since is None or event.occurred_at >= scope.since):
            by_cause[event.cause][line] = event
    for cause, events in sorted(by_cause.items()):
        severe = {line: event for line, event in events.items() if event.is_severe}
        is_recurring = cause is not Cause.UNKNOWN and _task_count(events) >= _INDEPENDENT_TASKS
        is_explained = is_recurring and _support_observed(found, cause, events)
        if severe:
            _promote(found, _severe_loop(cause, severe))
        if is_recurring and not is_explained and len(severe) < len(events):
            found.add(Dossier(loop=_cause_loop(cause, events)))


def _read(found: Additions, survey: Survey) -> Events:
    try:
        log = read_log(local_file(survey.snapshot.root, FILE_NAME))
    except LoopDiscoveryError as error:
        found.report_unreadable("feedback", error, survey.snapshot.root)
        return {}
    if log.faults:
        found.notices.append(f"left out {counted(len(log.faults), 'damaged line')} of {_STORE}; see `feedback doctor`")
    elif not log.events:
        found.notices.append("no feedback has been recorded here; `loopdiscovery feedback enable` starts that")
    return log.events


def _promote(found: Additions, loop: Loop) -> None:
    """It names no owner and so takes no slot, but it must not go unseen."""
    found.add(Dossier(loop=loop))
    refs = tuple(f"feedback:{item.line}" for item in loop.evidence)
    found.severe_events.append(Testimony(signature=loop.signature, summary=loop.title, refs=refs, loop=loop.id))
    found.notices.append(f"feedback holds a severe event ({loop.signature}); see loop {loop.id}")


def _severe_loop(cause: Cause, events: Events) -> Loop:
    kinds = listed(sorted(event.kind for event in events.values()))
    return Loop(
        id=short_id("severe-feedback", cause),
        title=f"A severe event was recorded: {kinds}, with the cause {cause}",
        signature=f"{kinds}: {cause}",
        recurrence=Recurrence.COSTLY_SINGLE,
        decision=Decision.NEEDS_EVIDENCE,
        coverage=Coverage(EvidenceState.UNOBSERVED),
        current_owner=None,
        proposed_owner=None,
        confidence=Confidence.MEDIUM,
        priority_score=_WORTH_OF_A_SEVERE_EVENT,
        gap="a readiness claim: once is enough to show that no control stopped it",
        action="Reproduce it as a fixture, then add the narrowest Gate or Hook that fails on it",
        acceptance="the fixture fails without that control, and passes with it from a clean context",
        missing_proof=("what happened in that task, since an event holds no text", "which control should have acted"),
        evidence=_evidence(events),
    )


def _cause_loop(cause: Cause, events: Events) -> Loop:
    tasks = _task_count(events)
    kinds = Counter(event.kind for event in events.values()).most_common()
    return Loop(
        id=short_id("feedback-cause", cause),
        title=f"The cause {cause} set back {counted(tasks, 'task')} ({listed(kind for kind, _ in kinds)})",
        signature=f"feedback cause: {cause}",
        recurrence=Recurrence.ENTROPY_ONLY,  # the weakest class: it is not known that the same work recurs
        decision=Decision.NEEDS_EVIDENCE,
        coverage=Coverage(EvidenceState.UNOBSERVED),
        current_owner=None,
        proposed_owner=None,
        confidence=Confidence.LOW,
        priority_score=min(10 + tasks, _MOST_WORTH_OF_A_CAUSE),
        gap="a cause does not say which work went wrong",
        action="Find what those tasks share, from their sessions (--include sessions) or as records (--records)",
        acceptance="two of them show one signature, or they prove unrelated",
        missing_proof=("two Task Episodes with the same intent, trigger, procedure, output and validation",),
        evidence=_evidence(events),
    )


def _support_observed(found: Additions, cause: Cause, events: Events) -> bool:
    """Support the observed loop that fits the cause best. True when its episodes account for the cause's tasks."""
    fitting = [
        (_during(events, [match.episode for match in dossier.matches]), dossier)
        for dossier in found.dossiers
        if dossier.loop.recurrence is Recurrence.OBSERVED
        and dossier.matches
        and _fits(dossier.matches[0].signal, cause)
    ]
    if not fitting:
        return False
    coinciding, dossier = max(fitting, key=lambda pair: (_task_count(pair[0]), pair[1].loop.priority_score))
    remark = ", during one of its episodes" if coinciding else "; alike in kind, and not shown to be the same"
    found.support(dossier, _evidence(coinciding or events, remark))
    return _task_count(events) - _task_count(coinciding) < _INDEPENDENT_TASKS <= _task_count(coinciding)


def _fits(signal: Signal, cause: Cause) -> bool:
    if signal.kind in _TOOL_TROUBLE:
        return cause is (_FILED_UNDER.get(signal.cause, Cause.TOOLING) if signal.cause else Cause.TOOLING)
    if signal.kind is SignalKind.CORRECTION and cause in (Cause.INTENT, Cause.SCOPE):
        return True
    described = f" {signal.signature.intent} {signal.signature.trigger} ".lower().replace("_", " ")
    return signal.provenance is not Provenance.DERIVED and f" {cause.replace('_', ' ')} " in described


def _during(events: Events, episodes: list[Episode]) -> Events:
    spans: list[tuple[datetime, datetime]] = [
        (parse_moment(one.started), parse_moment(one.ended)) for one in episodes if one.started and one.ended
    ]
    return {line: one for line, one in events.items() if any(start <= one.occurred_at <= end for start, end in spans)}


def _task_count(events: Events) -> int:
    return len({event.task_id for event in events.values()})


def _evidence(events: Events, remark: str = "") -> tuple[Evidence, ...]:
    """The last event of each of the latest tasks."""
    lines = sorted({event.task_id: line for line, event in events.items()}.values())[-_EVIDENCE_KEPT:]
    return tuple(
        Evidence(
            role=Role.PRIMARY,
            provenance=Provenance.SUPPLIED,
            path=_STORE,
            line=line,
            note=f"{events[line].kind} with the cause {events[line].cause}, {events[line].occurred_at.date()}{remark}",
        )
        for line in lines
    )
