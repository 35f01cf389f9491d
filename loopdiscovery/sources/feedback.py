"""Feedback events as loops. A cause is not a signature, so it can support an observed loop and never makes one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.proposals import Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.scope import parse_moment
from loopdiscovery.model.words import Confidence, EvidenceState, Provenance, Recurrence, Role
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Case, Noted, Observation, Support, about
from loopdiscovery.sources.sessions.episode import Cause as FailureCause
from loopdiscovery.sources.sessions.episode import Episode, Signal, SignalKind
from loopdiscovery.stores.feedback.reading import Event, read_log
from loopdiscovery.stores.feedback.vocabulary import FILE_NAME, NEGATIVE, Cause
from loopdiscovery.stores.private import LOCAL_FOLDER, local_file
from loopdiscovery.syntax.plain_text import listed

Events = dict[int, Event]  # by line

_STORE = f"{LOCAL_FOLDER}/{FILE_NAME}"
_INDEPENDENT_TASKS = 2
_EVIDENCE_KEPT = 20
# The feedback cause that each kind of failure would be filed under. The rest are `tooling`.
_FILED_UNDER = {
    FailureCause.SANDBOX: Cause.ACCESS,
    FailureCause.PERMISSION: Cause.ACCESS,
    FailureCause.IN_USE: Cause.STATE,
}
_TOOL_TROUBLE = {SignalKind.FAILURE, SignalKind.FAILURE_AND_FIX, SignalKind.WORKAROUND, SignalKind.MISSING_SKILL}


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    since = inquiry.scope.since
    by_cause: dict[Cause, Events] = defaultdict(dict)
    for line, event in _read(inquiry).items():
        if event.kind in NEGATIVE and (since is None or event.occurred_at >= since):
            by_cause[event.cause][line] = event
    observed = [case for case in inquiry.cases() if len(case.matches) >= _INDEPENDENT_TASKS]
    for cause, events in sorted(by_cause.items()):
        severe = {line: event for line, event in events.items() if event.is_severe}
        if severe:
            yield from _severe(cause, severe, inquiry)
        if cause is Cause.UNKNOWN or _task_count(events) < _INDEPENDENT_TASKS:
            continue
        case, during = _best_fit(observed, cause, events)
        if case:
            remark = Reason("feedback.during" if during else "feedback.only-alike")
            yield Observation(case.key, Support(_evidence(during or events, remark)))
        is_explained = _task_count(events) - _task_count(during) < _INDEPENDENT_TASKS <= _task_count(during)
        if not is_explained and len(severe) < len(events):
            yield Observation(short_id("feedback-cause", cause), _recurring(cause, events))


def _read(inquiry: Inquiry) -> Events:
    root = inquiry.survey.snapshot.root
    try:
        log = read_log(local_file(root, FILE_NAME))
    except LoopDiscoveryError as error:
        inquiry.leave_out("feedback", error, root)
        return {}
    if log.newer:
        inquiry.notices.append(Reason("feedback.newer", count=len(log.newer)))
    if log.faults:
        inquiry.notices.append(Reason("feedback.damaged", lines=len(log.faults), store=_STORE))
    elif not (log.events or log.newer):
        inquiry.notices.append(Reason("feedback.empty"))
    return log.events


def _severe(cause: Cause, events: Events, inquiry: Inquiry) -> Iterator[Observation]:
    """It names no owner and so takes no slot, but it must not go unseen."""
    key, kinds = short_id("severe-feedback", cause), tuple(sorted(event.kind for event in events.values()))
    title, signature = Reason("feedback.severe", kinds=kinds, cause=cause), f"{listed(kinds)}: {cause}"
    proposal = Proposal(
        title=title,
        standing=Standing.UNPROVEN,
        why=Reason("feedback.severe-why"),
        fix=Reason("feedback.severe-fix"),
        done_if=Reason("feedback.severe-done"),
        signature=signature,
        recurrence=Recurrence.COSTLY_SINGLE,
        configured=EvidenceState.UNOBSERVED,
        missing_proof=(Reason("feedback.proof-of-event"), Reason("feedback.proof-of-control")),
        evidence=_evidence(events),
    )
    inquiry.notices.append(Reason("feedback.severe-notice", signature=signature, loop=key))
    refs = tuple(f"feedback:{item.line}" for item in proposal.evidence)
    return about(key, proposal, Noted(is_severe=True, signature=signature, summary=title, refs=refs))


def _recurring(cause: Cause, events: Events) -> Proposal:
    """It stays in the weakest class, since it is not known that the same work recurs."""
    kinds = tuple(kind for kind, _ in Counter(event.kind for event in events.values()).most_common())
    return Proposal(
        title=Reason("feedback.cause", cause=cause, tasks=_task_count(events), kinds=kinds),
        standing=Standing.UNPROVEN,
        why=Reason("feedback.cause-why"),
        fix=Reason("feedback.cause-fix"),
        done_if=Reason("feedback.cause-done"),
        confidence=Confidence.LOW,
        signature=f"feedback cause: {cause}",
        configured=EvidenceState.UNOBSERVED,
        missing_proof=(Reason("feedback.proof-of-signature"),),
        evidence=_evidence(events),
    )


def _best_fit(observed: list[Case], cause: Cause, events: Events) -> tuple[Case | None, Events]:
    """The observed loop that fits a cause best, and the events that fell during its tasks."""
    fitting = [
        (case, _during(events, [match.episode for match in case.matches]))
        for case in observed
        if _fits(case.matches[0].signal, cause)
    ]
    return max(fitting, key=lambda fit: (_task_count(fit[1]), len(fit[0].matches)), default=(None, {}))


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


def _evidence(events: Events, remark: Reason | None = None) -> tuple[Evidence, ...]:
    """The last event of each of the latest tasks."""
    lines = sorted({event.task_id: line for line, event in events.items()}.values())[-_EVIDENCE_KEPT:]
    return tuple(
        Evidence(
            role=Role.PRIMARY,
            provenance=Provenance.SUPPLIED,
            path=_STORE,
            line=line,
            note=Reason(
                "feedback.event", kind=event.kind, cause=event.cause, day=event.occurred_at.date(), remark=remark
            ),
        )
        for line, event in ((line, events[line]) for line in lines)
    )
