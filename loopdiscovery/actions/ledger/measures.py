"""What each metric asks of one Task Episode. None means that the task cannot tell, so it is in no denominator."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from loopdiscovery.model.ids import short_id
from loopdiscovery.model.ledger import IN_FILES, NO_METRIC, Direction, Matcher
from loopdiscovery.model.words import Provenance
from loopdiscovery.repo.paths import is_within
from loopdiscovery.sources.episodes.clusters import cluster_signals
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.sessions.episode import Episode, Exposure, Signal, SignalKind
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, is_check
from loopdiscovery.syntax.globs import glob_matches


class Measure(NamedTuple):
    read: Callable[[Episode, Matcher], bool | None]
    direction: Direction
    label: str = ""  # a Reason's code. Only those that need nothing from a loop have one, and can be asked for by name
    needs: tuple[str, ...] = ()  # fields of the matcher, of which one must be given


def digest(signal: Signal) -> str:
    """Of a signal as clustering left it. A supplied signature is another system's text, and is not to be committed."""
    return short_id(signal.kind, *(" ".join(value.split()) for value in signal.signature.fields), length=12)


def _signals_of(episode: Episode) -> dict[str, SignalKind]:
    return {digest(cluster.signal): cluster.kind for cluster in cluster_signals([episode])}


def size_of(name: str, episode: Episode) -> int | None:
    return {"tool-calls": episode.cost.tool_calls, "tokens": episode.cost.tokens}.get(name)


def _recurs(episode: Episode, matcher: Matcher) -> bool | None:
    # Transcripts and other systems word their signatures differently, so each lacks the other's whatever happened.
    if matcher.is_supplied == (episode.provenance is Provenance.DERIVED):
        return None
    if not _signals_of(episode).keys().isdisjoint(matcher.signals):
        return True
    return False if matcher.is_reviewed or _shows_errors(episode) else None


def _fails(episode: Episode, matcher: Matcher) -> bool | None:
    others = (kind for key, kind in _signals_of(episode).items() if key not in matcher.signals)
    return SignalKind.FAILURE in others if _shows_errors(episode) else None


def _runs(episode: Episode, matcher: Matcher) -> bool | None:
    if not _shows_commands(episode):
        return None
    keys = {step_key(use.command) for use in episode.commands}
    activities = {activity_of(use.command).value for use in episode.commands}
    return keys.issuperset(matcher.commands) and activities.issuperset(matcher.activities)


def _uses(episode: Episode, matcher: Matcher) -> bool | None:
    is_shown = Exposure.SKILLS in episode.exposes or not episode.exposes
    subjects = (signal.subject for signal in episode.signals if signal.kind is SignalKind.SKILL_USE)
    return matcher.skill in (*episode.skills, *subjects) if is_shown else None


def _edits(episode: Episode, matcher: Matcher) -> bool | None:
    return _touches(episode, matcher.edits) if episode.edited else None


def _adheres(episode: Episode, matcher: Matcher) -> bool | None:
    is_due = _touches(episode, matcher.after_editing) if matcher.after_editing else episode.edited or episode.committed
    if not is_due:
        return None
    return (_uses if matcher.skill else _edits if matcher.edits else _runs)(episode, matcher)


def _runs_a_check(episode: Episode, _: Matcher) -> bool | None:
    return any(is_check(use.command) for use in episode.commands) if _shows_commands(episode) else None


def _leaves_a_check_failing(episode: Episode, _: Matcher) -> bool | None:
    results = [use.passed for use in episode.commands if use.passed is not None and is_check(use.command)]
    return not all(results) if results else None


def _is_blocked(episode: Episode, _: Matcher) -> bool | None:
    return SignalKind.BLOCK in _signals_of(episode).values() if Exposure.BLOCKS in episode.exposes else None


def _in_pull(exposure: Exposure, kind: SignalKind | None = None) -> Callable[[Episode, Matcher], bool | None]:
    """Whether a pull request shows the loop or, given a `kind`, any other signal of that kind."""

    def read(episode: Episode, matcher: Matcher) -> bool | None:
        if exposure not in episode.exposes or not episode.ended:  # an open one may still show it
            return None
        signals = _signals_of(episode)
        if kind is None:
            return not signals.keys().isdisjoint(matcher.signals)
        return any(other is kind for key, other in signals.items() if key not in matcher.signals)

    return read


def _exceeds(name: str) -> Callable[[Episode, Matcher], bool | None]:
    def read(episode: Episode, matcher: Matcher) -> bool | None:
        size = size_of(name, episode)
        return None if size is None or matcher.above is None else size > matcher.above

    return read


def _shows_errors(episode: Episode) -> bool:
    if episode.provenance is not Provenance.DERIVED or Exposure.EXIT_STATUS in episode.exposes:
        return True
    return Exposure.CALLS in episode.exposes and not episode.commands


def _shows_commands(episode: Episode) -> bool:
    return Exposure.CALLS in episode.exposes or (
        episode.provenance is not Provenance.DERIVED and bool(episode.commands)
    )


def _touches(episode: Episode, patterns: Iterable[str]) -> bool:
    return any(
        is_within(path, pattern.rstrip("/")) or glob_matches(pattern, path)
        for pattern in patterns
        for path in episode.edited
    )


MEASURES = {
    NO_METRIC: Measure(lambda _episode, _matcher: None, Direction.FALL),
    IN_FILES: Measure(lambda _episode, _matcher: None, Direction.FALL),
    "recurrence": Measure(_recurs, Direction.FALL, needs=("signals",)),
    "adherence": Measure(_adheres, Direction.RISE, needs=("commands", "activities", "skill", "edits")),
    "protected-edits": Measure(_edits, Direction.FALL, needs=("edits",)),
    "runs": Measure(_runs, Direction.RISE, needs=("commands",)),
    "uses": Measure(_uses, Direction.RISE, needs=("skill",)),
    "step-fails": Measure(_in_pull(Exposure.CI_RUNS), Direction.FALL, needs=("signals",)),
    "requested": Measure(_in_pull(Exposure.REVIEWS), Direction.FALL, needs=("signals",)),
    "failed-steps": Measure(_in_pull(Exposure.CI_RUNS, SignalKind.FAILED_STEP), Direction.FALL, "metric.failed-steps"),
    "requests": Measure(_in_pull(Exposure.REVIEWS, SignalKind.REVIEW_REQUEST), Direction.FALL, "metric.requests"),
    "failures": Measure(_fails, Direction.FALL, "metric.failures"),
    "checks-run": Measure(_runs_a_check, Direction.RISE, "metric.checks-run"),
    "failing-checks": Measure(_leaves_a_check_failing, Direction.FALL, "metric.failing-checks"),
    "blocks": Measure(_is_blocked, Direction.FALL, "metric.blocks"),
    "tool-calls": Measure(_exceeds("tool-calls"), Direction.FALL, "metric.tool-calls"),
    "tokens": Measure(_exceeds("tokens"), Direction.FALL, "metric.tokens"),
}
