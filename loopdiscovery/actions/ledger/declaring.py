"""A loop and the user's choices, to an entry."""

import posixpath
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from loopdiscovery.actions.ledger.feedback_metrics import FEEDBACK_MEASURES
from loopdiscovery.actions.ledger.metrics import as_guardrail, metric_for, named_metric
from loopdiscovery.actions.ledger.statistics import total
from loopdiscovery.actions.ledger.task_mix import by_kind
from loopdiscovery.actions.ledger.verdict import FEWEST_TASKS
from loopdiscovery.actions.ledger.windows import Sources, baseline_span
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.ledger import IN_FILES, NO_METRIC, Baseline, Direction, Entry, Metric, Resolution
from loopdiscovery.model.loops import Loop, Owner
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.scope import parse_moment
from loopdiscovery.model.words import AssetKind, Decision
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.pulls.reading import HOST
from loopdiscovery.sources.sessions.episode import NORMALISATION_VERSION
from loopdiscovery.syntax.times import iso_time, seconds

_GUARDRAILS: tuple[str, ...] = ("failures", "checks-run", "tool-calls")
_PULL_GUARDRAILS = ("failed-steps", "requests")
_IF_MEASURABLE = ("failing-checks", "feedback:correction_rate")
# When recording stops, every rate of trouble falls.
_FEEDBACK_GUARDRAILS = ("feedback:validation_coverage", "feedback:rework_rate")


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """The options of `ledger declare`. What is left out is filled in from the loop."""

    at: str | None = None
    intervention: str | None = None
    owner: str | None = None
    baseline_from: str | None = None
    baseline_to: str | None = None
    metric: str | None = None
    direction: str | None = None
    guardrails: Sequence[str] = ()
    stop_or_revert: str | None = None


def new_entry(
    analysis: Analysis, dossier: Dossier, choices: Choices, ledger: Sequence[Entry]
) -> tuple[Entry, list[Reason]]:
    """The entry, and what its author should know about it."""
    loop, snapshot = dossier.loop, analysis.survey.snapshot
    workload, sources = (
        Workload(analysis.survey, list(analysis.episodes)),
        Sources(analysis.inquiry),
    )
    changed_at, commit = _moment("--at", choices.at, snapshot) if choices.at is not None else (now(), None)
    earlier = [one for one in ledger if one.loop == loop.id]
    owner = _owner(choices.owner, loop, workload)
    primary = named_metric(choices.metric, workload) if choices.metric else metric_for(dossier, owner, workload)
    if primary is None:
        is_in_files = dossier.case.observations[0].source.startswith("files.")
        primary = Metric(
            name=IN_FILES if is_in_files else NO_METRIC, label=Reason("metric.loop"), direction=Direction.FALL
        )
    primary = replace(primary, direction=Direction(choices.direction or primary.direction))
    undo = Reason("ledger.revert", commit=commit[:7]) if commit else Reason("ledger.undo", path=owner.path)
    entry = Entry(
        id=short_id("ledger", loop.id, changed_at, str(len(earlier))),
        loop=loop.id,
        title=loop.title,
        intervention=_text(choices.intervention) or _change(loop, commit),
        owner=owner,
        host=loop.host or analysis.scope.host,
        changed_at=changed_at,
        commit=commit,
        baseline=_baseline(choices, changed_at, earlier, sources),
        primary_metric=primary,
        stop_or_revert=_text(choices.stop_or_revert) or Reason("ledger.stop-rule", undo=undo),
    )
    entry = replace(entry, host=sources.host_for(entry))
    entry = replace(
        entry,
        baseline=replace(entry.baseline, rivals=_rivals(analysis, entry)),
        primary_metric=_counted(primary, entry, sources),
        guardrails=_guardrails(choices.guardrails, entry, workload, sources),
    )
    return entry, _about_the_baseline(entry.primary_metric)


def _change(loop: Loop, commit: str | None) -> str:
    if loop.proposed_owner:
        return Reason("ledger.made-in", change=loop.action, commit=commit and commit[:7])
    if commit:
        return Reason("ledger.commit", commit=commit[:7])
    is_enforced = loop.current_owner and loop.current_owner.kind in (AssetKind.GATE, AssetKind.HOOK)
    return Reason("ledger.now-enforced", how=loop.gap) if is_enforced else loop.action


def now() -> str:
    return iso_time(time.time()) or ""


def _text(given: str | None) -> str:
    return " ".join((given or "").split())


def _moment(option: str, given: str, snapshot: Snapshot) -> tuple[str, str | None]:
    """A commit stands for the time at which it was committed."""
    if snapshot.git and (commit := snapshot.git.commit_of(given.strip())):
        stamp = snapshot.git.run("rev-list", "--timestamp", "--max-count=1", commit).split()[0]
        at, text = seconds(float(stamp)), commit
    else:
        try:
            at, text = seconds(parse_moment(given).isoformat()), None
        except LoopDiscoveryError:
            at = text = None
    if at is None:
        raise LoopDiscoveryError(f"{option} `{given}` is neither a commit of this clone nor a date such as 2026-03-01.")
    return iso_time(at) or "", text


def _owner(given: str | None, loop: Loop, workload: Workload) -> Owner:
    known = [owner for owner in (loop.proposed_owner, loop.current_owner) if owner]
    if given is None and not known:
        raise LoopDiscoveryError(f"loop {loop.id} has no owner yet. Name the file that you changed with --owner.")
    if given is None:
        return known[0]
    parts = re.fullmatch(rf"(?s)(?:((?i:{'|'.join(AssetKind)})):)?(.*?)(?::(\d{{1,9}}))?", given.strip())
    kind, path, line = parts.groups() if parts else (None, "", None)
    path = posixpath.normpath(path.replace("\\", "/"))
    if path == "." or path.startswith("/") or path.split("/")[0] in ("..", "~"):
        raise LoopDiscoveryError(f"--owner `{given}` must be a path from the repository's root.")
    assets = (one.kind for one in workload.survey.assets if path in (one.path, *one.aliases))
    kind = kind or next(assets, None) or next((one.kind for one in known if one.path == path), None)
    if kind is None:
        raise LoopDiscoveryError(f"{path} is not a known asset. Give its kind too, as in --owner script:{path}.")
    return Owner(AssetKind(kind.lower()), path, int(line) if line else None)


def _baseline(choices: Choices, changed_at: str, earlier: Sequence[Entry], sources: Sources) -> Baseline:
    """By default it goes back to the loop's previous change, as far as tasks were read."""
    snapshot, since = sources.snapshot, sources.scope.since
    end = _moment("--baseline-to", choices.baseline_to, snapshot)[0] if choices.baseline_to else changed_at
    if choices.baseline_from:
        start: float | None = seconds(_moment("--baseline-from", choices.baseline_from, snapshot)[0])
    else:
        made = (one for one in earlier if one.resolution is not Resolution.ABANDONED)
        times = [
            one.closed.at if one.closed and one.resolution is Resolution.REVERTED else one.changed_at for one in made
        ]
        previous = [at for at in map(seconds, times) if at and at < (seconds(end) or 0)]
        start = max(filter(None, [*previous, seconds(since.isoformat()) if since else None]), default=None)
    if end > changed_at or (start and start >= (seconds(end) or 0)):
        problem = "the baseline must begin before it ends, and end no later than the change"
        raise LoopDiscoveryError(f"{problem} ({changed_at}). Check --at, --since, --baseline-from and --baseline-to.")
    return Baseline(from_=iso_time(start), to=end, normalisation_version=NORMALISATION_VERSION)


def _rivals(analysis: Analysis, entry: Entry) -> int:
    span = baseline_span(entry)

    def is_rival(dossier: Dossier) -> bool:
        episodes = (match.episode for match in dossier.matches if match.episode.host == entry.host)
        sightings = sum(span.holds(seconds(one.started), seconds(one.ended)) for one in episodes)
        return sightings >= MIN_EPISODES and dossier.loop.decision is not Decision.COVERED

    return 1 + sum(is_rival(dossier) for dossier in analysis.dossiers if dossier.loop.id != entry.loop)


def _counted(metric: Metric, entry: Entry, sources: Sources) -> Metric:
    metric = sources.calibrated(metric, entry)
    return replace(metric, baseline=by_kind(sources.windows(metric, entry).before))


def _guardrails(given: Sequence[str], entry: Entry, workload: Workload, sources: Sources) -> tuple[Metric, ...]:
    """The user's own are all kept. One of ours that the baseline cannot measure would forbid every claim."""
    primary = entry.primary_metric
    usual = _FEEDBACK_GUARDRAILS if primary.name in FEEDBACK_MEASURES else _GUARDRAILS
    usual = _PULL_GUARDRAILS if entry.host == HOST else usual
    names = [name for group in given for name in group.split(",") if name.strip()] or [*usual, *_IF_MEASURABLE]
    chosen = dict.fromkeys(as_guardrail(named_metric(name, workload), primary) for name in names)
    others = (one for one in chosen if (one.name, one.matcher) != (primary.name, primary.matcher))
    metrics = [_counted(one, entry, sources) for one in others]
    if not given:
        measurable = [one for one in metrics if total(one.baseline).tasks >= FEWEST_TASKS]
        metrics = measurable or [one for one in metrics if one.name in usual]
    if not metrics:
        raise LoopDiscoveryError("--guardrail must name a metric other than the primary one.")
    return tuple(replace(one, baseline=(total(one.baseline),) if one.baseline else ()) for one in metrics)


def _about_the_baseline(primary: Metric) -> list[Reason]:
    if primary.baseline or primary.name in (NO_METRIC, IN_FILES):
        return []
    source = "feedback" if primary.name in FEEDBACK_MEASURES else "sessions"
    return [Reason("ledger.no-baseline", source=source)]
