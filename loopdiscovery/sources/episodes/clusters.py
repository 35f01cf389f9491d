"""Signals that match on all seven fields, across independent episodes."""

from collections import defaultdict
from dataclasses import asdict, dataclass

from loopdiscovery.model.loops import total_cost
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Provenance
from loopdiscovery.sources.sessions.episode import REPOSITORY, Cause, Episode, Signal, SignalKind, Signature
from loopdiscovery.sources.sessions.signatures.remedies import WayOut
from loopdiscovery.sources.sessions.signatures.sightings import most_frequent
from loopdiscovery.syntax.redaction import has_placeholder, redact

MIN_EPISODES = 2
_FOLDER_VARIABLES = ("CACHE", "TMPDIR", "_HOME", "TARGET_DIR", "GOPATH")


@dataclass(frozen=True, slots=True)
class Match:
    """One episode's part in a loop. For a procedure, the signal is made from the episode's commands."""

    episode: Episode
    signal: Signal


@dataclass(frozen=True, slots=True)
class Cluster:
    kind: SignalKind
    signature: Signature
    matches: tuple[Match, ...]  # one for each episode, oldest first
    symptoms: tuple["Cluster", ...] = ()  # those that it was joined from, since one step cures them all

    @property
    def is_a_slip(self) -> bool:
        """An error that agents make in any repository."""
        return self.signal.cause in (Cause.GLOB, Cause.SHELL_SYNTAX, Cause.IN_USE, Cause.GIT_USE)

    @property
    def count(self) -> int:
        return len(self.matches)

    @property
    def host(self) -> str:
        return self.signature.host

    @property
    def folder(self) -> str:
        """The workspace package that the work ran in, if it was not the whole repository."""
        return "" if self.signature.scope == REPOSITORY else self.signature.scope

    @property
    def signal(self) -> Signal:
        """The newest, for the fields that all of them share."""
        return self.matches[-1].signal

    @property
    def is_supplied(self) -> bool:
        return self.signal.provenance is Provenance.SUPPLIED

    @property
    def commands(self) -> list[str]:
        commands = [command for match in self.matches for command in match.signal.commands]
        usual = most_frequent([one for one in commands if not has_placeholder(one)] or commands, limit=4)
        return [one for one in usual if " " in one or not any(other.startswith(f"{one} ") for other in usual[:1])]

    @property
    def remedy(self) -> str:
        """What one task of several ran next may have nothing to do with the error."""
        remedies = [match.signal.remedy for match in self.matches]
        usual = "".join(most_frequent(remedies))
        return usual if self.is_supplied or remedies.count(usual) >= min(MIN_EPISODES, self.count) else ""

    @property
    def way_out(self) -> WayOut:
        return WayOut.read(self.remedy)

    @property
    def moved_folders(self) -> tuple[str, ...]:
        """The variables with which tasks gave a tool a folder that the sandbox lets it write to."""
        words = (word for one in self.matches for word in one.signal.remedy.split() if word.endswith("=…"))
        names = (word.removesuffix("=…") for word in words if names_a_folder(word))
        is_shared = sum("=…" in one.signal.remedy for one in self.matches) >= MIN_EPISODES
        return tuple(most_frequent(names, limit=3)) if self.signal.cause is Cause.SANDBOX and is_shared else ()

    @property
    def working_folders(self) -> tuple[str, ...]:
        """Where the command ran, once it had failed in the wrong folder."""
        is_lost = self.signal.cause is Cause.WRONG_FOLDER
        return tuple(most_frequent((WayOut.read(one.signal.remedy).folder for one in self.matches if is_lost), limit=3))

    @property
    def summary(self) -> str:
        return next(iter(most_frequent(match.signal.summary for match in self.matches)), "")


def names_a_folder(variable: str) -> bool:
    return any(word in variable.upper() for word in _FOLDER_VARIABLES)


def merged(root: Cluster, symptoms: list[Cluster], remedy: str) -> Cluster:
    """One cluster with the tasks of all the symptoms, under the root's signature."""
    by_task: dict[str, list[Match]] = defaultdict(list)
    for match in (match for one in symptoms for match in one.matches):
        by_task[match.episode.id].append(match)
    matches = []
    for group in by_task.values():
        signals = [one.signal for one in group]
        signal = replace(
            root.signal,
            commands=next((one.commands for one in signals if one.signature == root.signature), ()),
            count=sum(one.count for one in signals),
            worked_around=any(one.worked_around for one in signals),
            remedy=remedy,
            evidence_refs=signals[0].evidence_refs,
            cost=total_cost(one.cost for one in signals),
        )
        matches.append(Match(group[0].episode, signal))
    matches.sort(key=lambda one: (one.episode.started or "", one.episode.id))
    return replace(root, matches=tuple(matches), symptoms=tuple(symptoms))


def cluster_signals(episodes: list[Episode]) -> list[Cluster]:
    """Every cluster, also those of one episode. The best supported come first."""
    groups: dict[tuple[SignalKind, tuple[str, ...]], dict[str, Match]] = defaultdict(dict)
    for episode in episodes:
        for signal in map(_redacted, episode.signals):
            signature = replace(signal.signature, host=signal.signature.host or episode.host)
            key = tuple(" ".join(value.split()) for value in signature.fields)
            if not signature.is_comparable:
                key += (episode.id,)
            groups[signal.kind, key].setdefault(episode.id, Match(episode, replace(signal, signature=signature)))
    matched = [tuple(group.values()) for _, group in sorted(groups.items())]
    clusters = [Cluster(matches[0].signal.kind, matches[0].signal.signature, matches) for matches in matched]
    return sorted(clusters, key=lambda cluster: -cluster.count)


def _redacted(signal: Signal) -> Signal:
    """Another system wrote a supplied signal's text, and may have left something private in it."""
    if signal.provenance in (Provenance.DERIVED, Provenance.HOST_OBSERVED):
        return signal
    return replace(
        signal,
        signature=Signature(**{name: redact(value) for name, value in asdict(signal.signature).items()}),
        summary=signal.summary if isinstance(signal.summary, Reason) else redact(signal.summary),
        commands=tuple(map(redact, signal.commands)),
        remedy=redact(signal.remedy),
    )
