"""Which metric fits a loop, and the metrics that can be asked for by name."""

from loopdiscovery.actions.ledger.feedback_metrics import FEEDBACK_MEASURES, PREFIX, feedback_metric
from loopdiscovery.actions.ledger.measures import MEASURES, digest
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.ledger import Direction, Matcher, Metric
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Decision, DutyType, FindingRule, Provenance
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.sources.sessions.signatures.workarounds import is_bypass
from loopdiscovery.syntax.plain_text import did_you_mean

_ASKS_FOR_A_SKILL = (SignalKind.REQUEST, SignalKind.PROCEDURE)
_IN_PULLS = {
    SignalKind.FAILED_STEP: "step-fails",
    SignalKind.FLAKE: "step-fails",
    SignalKind.REVIEW_REQUEST: "requested",
}
_SAID_BY_PEOPLE = (*_ASKS_FOR_A_SKILL, SignalKind.CORRECTION, SignalKind.REDISCOVERY)


def metric_for(dossier: Dossier, owner: Owner, workload: Workload) -> Metric | None:
    """None for a loop that no task shows, such as a broken link or a schedule."""
    kind = dossier.matches[0].signal.kind if dossier.matches else None
    if kind in (None, SignalKind.PROCEDURE) and dossier.statements:
        return next(filter(None, (_of_duty(statement, workload) for statement in dossier.statements)), None)
    wants_use = (
        kind in _ASKS_FOR_A_SKILL if kind else all(one.rule is FindingRule.UNWIRED_ASSET for one in dossier.findings)
    )
    if wants_use and (name := _invoked_as(owner, workload)):
        return _use_of(name)
    if dossier.matches:
        return _of_signal(dossier, owner)
    events, _, cause = dossier.loop.signature.rpartition(": ")
    name = PREFIX + ("false_completion_rate" if events == "unverified_claim" else f"cause:{cause}")
    return feedback_metric(name) if name in FEEDBACK_MEASURES else None


def named_metric(given: str, workload: Workload) -> Metric:
    word, _, argument = given.strip().partition(":")
    name = word.lower().replace("_", "-")
    if name == "uses" and (skill := argument.strip().lstrip("/$")):
        return _use_of(skill)
    if name == "runs" and (steps := sorted(workload.steps_of(argument))):
        return _metric("runs", Reason("metric.runs", commands=tuple(steps)), Matcher(commands=tuple(steps)))
    if name == "runs":
        raise LoopDiscoveryError(f"`{given}` names no command that an episode keeps. Try one like `runs:make test`.")
    general = [key for key, measure in MEASURES.items() if measure.label]
    if name in general and not argument:
        return _metric(name, Reason(MEASURES[name].label), None)
    rate = PREFIX + given.strip().lower().replace("-", "_").removeprefix(PREFIX)
    if rate in FEEDBACK_MEASURES:
        return feedback_metric(rate)
    choices = ", ".join([*general, "runs:COMMAND", "uses:SKILL", f"{PREFIX}RATE", f"{PREFIX}cause:CAUSE"])
    remedy = did_you_mean(given, [*general, *FEEDBACK_MEASURES]) or f"Choose from {choices}."
    raise LoopDiscoveryError(f"`{given}` is not a metric. {remedy}")


def as_guardrail(metric: Metric, primary: Metric) -> Metric:
    """The loop's own failure is left out, or its fall would hide a new one."""
    if (
        metric.name not in ("failures", "failed-steps", "requests")
        or primary.matcher is None
        or not primary.matcher.signals
    ):
        return metric
    return replace(
        metric, label=Reason(f"metric.other-{metric.name}"), matcher=Matcher(signals=primary.matcher.signals)
    )


def _metric(name: str, label: Reason, matcher: Matcher | None) -> Metric:
    return Metric(name=name, label=label, direction=MEASURES[name].direction, matcher=matcher)


def _use_of(skill: str) -> Metric:
    return _metric("uses", Reason("metric.uses", name=skill), Matcher(skill=skill))


def _invoked_as(owner: Owner, workload: Workload) -> str:
    if owner.kind not in (AssetKind.SKILL, AssetKind.COMMAND, AssetKind.AGENT):
        return ""
    if asset := workload.asset_at(owner):
        return asset.name.lstrip("/")
    name = basename(owner.path)
    return basename(parent(owner.path)) if name == "SKILL.md" else name.partition(".")[0]


def _of_duty(statement: Statement, workload: Workload) -> Metric | None:
    targets, triggers = statement.target_paths, statement.trigger_paths
    if statement.type is DutyType.PROTECTED_PATH and targets:
        return _metric("protected-edits", Reason("metric.protected-edits", paths=targets), Matcher(edits=targets))
    steps = tuple(sorted({key for command in statement.commands for key in workload.steps_of(command.text)}))
    if statement.type is DutyType.CADENCE:
        return None
    if steps:
        done, matcher = Reason("metric.run", commands=steps), Matcher(commands=steps)
    elif statement.skill:
        done, matcher = Reason("metric.use", name=statement.skill), Matcher(skill=statement.skill)
    elif statement.activities:
        done, matcher = (
            Reason("metric.run-any", activities=statement.activities),
            Matcher(activities=statement.activities),
        )
    elif targets:
        done, matcher = Reason("metric.edit", paths=targets), Matcher(edits=targets)
    else:
        return None
    label = (
        Reason("metric.after-editing", paths=triggers, done=done)
        if triggers
        else Reason("metric.after-any-edit", done=done)
    )
    return _metric("adherence", label, replace(matcher, after_editing=triggers))


def _of_signal(dossier: Dossier, owner: Owner) -> Metric:
    episode, signal = dossier.matches[-1].episode, dossier.matches[-1].signal
    is_kept = dossier.loop.decision is Decision.COVERED
    if signal.kind is SignalKind.SKILL_USE and signal.subject:
        return _use_of(signal.subject)
    steps = tuple(sorted(map(step_key, signal.commands)))
    if (
        signal.kind is SignalKind.PROCEDURE
        and steps
        and {step_key(use.command) for use in episode.commands} >= {*steps}
    ):
        metric = _metric("runs", Reason("metric.runs", commands=tuple(steps)), Matcher(commands=steps))
        return (
            metric
            if is_kept
            else replace(metric, label=Reason("metric.by-hand", tasks=metric.label), direction=Direction.FALL)
        )
    if signal.kind in _IN_PULLS:
        name, signals = _IN_PULLS[signal.kind], {digest(match.signal) for match in dossier.matches}
        return _metric(name, Reason(f"metric.pulls-{name}"), Matcher(signals=tuple(sorted(signals))))
    is_supplied = episode.provenance is not Provenance.DERIVED
    matcher = Matcher(
        signals=tuple(sorted({digest(match.signal) for match in dossier.matches})),
        is_supplied=is_supplied,
        is_reviewed=not is_supplied and signal.kind in _SAID_BY_PEOPLE,
    )
    label = Reason("metric.said") if matcher.is_reviewed else Reason("metric.loop")
    if signal.kind is SignalKind.BLOCK:  # later blocks are unreviewed, and leaving them out would pass for a cure
        label = Reason("metric.block")
    metric = _metric("recurrence", label, matcher)
    prefix = signal.signature.procedure
    if signal.kind is SignalKind.WORKAROUND and not is_bypass(prefix) and owner.kind is AssetKind.RULE:
        # A Rule that teaches a prefix makes it more common.
        return replace(metric, label=Reason("metric.uses", name=prefix), direction=Direction.RISE)
    return metric
