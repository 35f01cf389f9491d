"""Procedures: unordered sets of commands that episodes run together, each reported once by its best-supported core."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from loopdiscovery.model.loops import total_cost
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster, Match
from loopdiscovery.sources.sessions.episode import (
    ANY_TASK,
    CommandUse,
    Episode,
    Signal,
    SignalKind,
    Signature,
)
from loopdiscovery.sources.sessions.signatures.purposes import (
    activity_of,
    command_key,
    is_routine_step,
    only_lists,
    purpose_in_signature,
)
from loopdiscovery.sources.sessions.signatures.sightings import most_frequent
from loopdiscovery.syntax.redaction import has_placeholder
from loopdiscovery.tools.catalogue.entry import Activity

_SHARE_KEPT = 0.8  # of a core's episodes, when a command joins it
_SHARE_OF_A_STRANGER = 0.6  # of an unrelated command's episodes: one that every task runs belongs to no procedure
_MOST_COMMANDS = 8
_MOST_SEEDS = 80
_SET_UP = (Activity.INSTALL, Activity.LOCK)
_NO_CHECKS = (Activity.UNKNOWN, Activity.PLUMBING, Activity.SHIP)


def step_key(command: str) -> str:
    """A procedure is the same whether its formatter checks or rewrites."""
    return command_key(command).partition(" -")[0]


@dataclass(slots=True)
class Workplace:
    """What was run under one host in one scope."""

    host: str
    scope: str
    episodes: list[Episode] = field(default_factory=list)
    uses: dict[str, dict[int, list[CommandUse]]] = field(default_factory=dict)  # by key, then by index of episode

    def running(self, keys: Iterable[str]) -> set[int]:
        return set.intersection(*(set(self.uses.get(key, ())) for key in keys))

    def cluster(self, keys: Collection[str]) -> Cluster:
        """The episodes that ran all of `keys`, with the commands in their usual order and spelling."""
        members = sorted(self.running(keys))

        def usual_place(key: str) -> int:
            return sum(self.episodes[member].commands.index(self.uses[key][member][0]) for member in members)

        spellings = (
            (use.command for uses in self.uses[key].values() for use in uses)
            for key in sorted(keys, key=lambda key: (usual_place(key), key))
        )
        commands = tuple(most_frequent(spelled)[0] for spelled in spellings)
        purposes = sorted({str(purpose_in_signature(command)) for command in commands} - {"unknown", "plumbing"})
        signature = Signature(
            intent=", ".join(purposes) or "run these commands",
            scope=self.scope,
            host=self.host,
            trigger=ANY_TASK,
            procedure=" + ".join(sorted(keys)),
            output=f"{', '.join(purposes) or 'command'} results",
            validation="their exit status",
        )
        matches = (self._match(member, keys, signature, commands) for member in members)
        return Cluster(SignalKind.PROCEDURE, signature, tuple(matches))

    def _match(self, member: int, keys: Iterable[str], signature: Signature, commands: tuple[str, ...]) -> Match:
        episode, uses = self.episodes[member], [use for key in keys for use in self.uses[key][member]]
        signal = Signal(
            kind=SignalKind.PROCEDURE,
            signature=signature,
            commands=commands,
            count=min(use.runs for use in uses),
            provenance=episode.provenance,
            cost=total_cost(use.cost for use in uses),
        )
        return Match(episode, signal)


def workplaces(episodes: list[Episode]) -> list[Workplace]:
    places: dict[tuple[str, str], Workplace] = {}
    for index, episode in enumerate(episodes):
        for use in _procedure_steps(episode):
            place = places.setdefault((episode.host, use.scope), Workplace(episode.host, use.scope, episodes))
            place.uses.setdefault(step_key(use.command), defaultdict(list))[index].append(use)
    return [place for _, place in sorted(places.items())]


def cores(place: Workplace) -> Iterator[frozenset[str]]:
    """Of cores that overlap, the one that explains the most runs is kept, and the others go on without its commands."""
    support = {key: set(uses) for key, uses in place.uses.items() if len(uses) >= MIN_EPISODES}
    support = dict(sorted(support.items(), key=lambda item: (-len(item[1]), item[0]))[:_MOST_SEEDS])
    while support:
        best, _ = max((_grown(seed, support) for seed in support), key=lambda core: len(core[1]) * len(core[0]) ** 1.2)
        if any(activity_of(key) not in _SET_UP and not only_lists(key) for key in best):
            yield best
        support = {key: members for key, members in support.items() if key not in best}


def _grown(seed: str, support: dict[str, set[int]]) -> tuple[frozenset[str], set[int]]:
    core, members = {seed}, support[seed]
    floor = max(MIN_EPISODES, round(_SHARE_KEPT * len(members)))
    for key in sorted(support, key=lambda key: -len(support[key] & support[seed])):
        shared = members & support[key]
        belongs = _are_related(seed, key) or len(shared) >= _SHARE_OF_A_STRANGER * len(support[key])
        if len(shared) >= floor and belongs and len(core) < _MOST_COMMANDS and _is_forge(key) == _is_forge(seed):
            core, members = core | {key}, shared
    return frozenset(core), members


def _are_related(one: str, other: str) -> bool:
    both_check = activity_of(one) not in _NO_CHECKS and activity_of(other) not in _NO_CHECKS
    return both_check or one.split()[0] == other.split()[0]


def _is_forge(key: str) -> bool:
    return key.startswith(("gh ", "glab "))


def _procedure_steps(episode: Episode) -> list[CommandUse]:
    errors = (signal for signal in episode.signals if signal.kind is SignalKind.FAILURE)
    refused = {command for signal in errors for command in signal.commands}
    return [
        use
        for use in episode.commands
        if is_routine_step(use.command)
        and not has_placeholder(use.command)
        and not (use.failures >= use.runs and use.command in refused)
    ]
