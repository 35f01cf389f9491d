"""The wordings that recur: those that a review already settled, and the leads that wait for one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.reviews import Review
from loopdiscovery.model.words import Role
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.episodes.clusters import Match
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.wordings import Wording
from loopdiscovery.sources.observation import Observation, Support
from loopdiscovery.sources.sessions.asks import MIN_SHARED_TERMS, Ask
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.sources.sessions.grouping import fingerprints, one_request_each, shared_terms

MIN_TASKS = 3
_ID_LENGTH = 6
_SHARE_OF_THE_LEAD = 0.6
_SHARE_OF_THE_LOOP = 0.4  # a check that ends every task follows every request, and says nothing of one


@dataclass(frozen=True, slots=True)
class Wordings:
    open: list[Wording] = field(default_factory=list)  # the weightiest first
    reviewed: dict[str, Wording] = field(default_factory=dict)  # by the review's id


def find_wordings(alike: Sequence[list[Ask]], reviews: Sequence[Review], snapshot: Snapshot) -> Wordings:
    """A review knows its wording by the asks that it saw or, where those sessions are gone, by a fingerprint."""
    by_ask = {ask: review.id for review in reviews for ask in review.seen_in}
    by_fingerprint = {review.fingerprint: review.id for review in reviews if review.fingerprint}

    def review_of(asks: list[Ask]) -> str | None:
        claims = [by_ask[ask.id] for ask in asks if ask.id in by_ask]
        marks = fingerprints(asks) if by_fingerprint and _recurs(asks) else ()
        return next(iter([*claims, *(by_fingerprint[mark] for mark in marks if mark in by_fingerprint)]), None)

    claimed: dict[str, list[Ask]] = {}
    unclaimed = []
    for parts in one_request_each(alike):
        names = [review_of(asks) for asks in parts]
        joined = sorted((ask for asks in parts for ask in asks), key=lambda ask: ask.at)
        if first := next(filter(None, names), None) or (len(parts) > 1 and review_of(joined)):
            for name, asks in zip(names, parts, strict=True):
                claimed.setdefault(name or first, []).extend(asks)
        elif _recurs(parts[0]) or _recurs(joined):
            unclaimed.append(Wording(parts[0][0].id[:_ID_LENGTH], joined, snapshot))
    reviewed = {name: Wording(name, sorted(asks, key=lambda ask: ask.at), snapshot) for name, asks in claimed.items()}
    unclaimed.sort(key=lambda wording: -len(wording.by_task))
    distinct = _distinct(unclaimed, list(reviewed.values()))
    return Wordings(sorted(distinct, key=lambda wording: -wording.weight), reviewed)


def _recurs(asks: list[Ask]) -> bool:
    """A request opens with what it wants done. Asks that share no such word only share a topic."""
    if len({ask.task.id for ask in asks}) < MIN_TASKS:
        return False
    shared = shared_terms(asks)
    return len(shared) >= MIN_SHARED_TERMS and any(next(iter(ask.spellings)) in shared for ask in asks)


def _distinct(wordings: list[Wording], reviewed: list[Wording]) -> list[Wording]:
    """Sentences that are always typed together are one lead."""

    def prompts(wording: Wording) -> set[tuple[str, str, int]]:
        return {(wording.kind, ask.task.id, ask.prompt) for ask in wording.asks}

    taken = set().union(*map(prompts, reviewed))
    kept = []
    for wording in wordings:
        if not prompts(wording) <= taken:
            kept.append(wording)
            taken |= prompts(wording)
    return kept


def lead_observations(
    wording: Wording, loops: Mapping[str, Sequence[Match]], *, excerpts: bool
) -> Iterator[Observation]:
    """A lead that coincides with an observed procedure supports that loop, and adds nothing to its count."""
    overlaps = {key: tasks for key, matches in loops.items() if (tasks := _coinciding(wording, matches))}
    best = max(overlaps, key=lambda key: len(overlaps[key]), default=None)
    if best is not None:
        note = Reason("lead.follows", kind=wording.kind, tasks=len(overlaps[best]), id=wording.id)
        yield Observation(best, Support((Evidence(role=Role.SUPPORTING, episode=overlaps[best][-1], note=note),)))
    yield Observation(wording.id, wording.lead(excerpts=excerpts, supports=best))


def _coinciding(wording: Wording, matches: Sequence[Match]) -> list[str]:
    """The tasks in which the ask was answered with a loop's procedure, if there are enough."""
    procedures = [one for one in matches if one.signal.kind is SignalKind.PROCEDURE and one.signal.commands]
    enough = max(_SHARE_OF_THE_LEAD * len(wording.by_task), _SHARE_OF_THE_LOOP * len(matches))
    if min(len(wording.by_task), len(procedures)) < enough:
        return []
    tasks = [
        match.episode.id
        for match in procedures
        if (answer := wording.answers.get(match.episode.id))
        and set(map(step_key, match.signal.commands)) <= {step_key(use.command) for use in answer.commands}
    ]
    return tasks if len(tasks) >= enough else []
