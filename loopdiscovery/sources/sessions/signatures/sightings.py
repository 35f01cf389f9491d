"""Each time that a detector sees something, and the folding of like sightings into one signal."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Provenance
from loopdiscovery.sources.sessions.episode import (
    REPOSITORY,
    AssetRef,
    Cause,
    FieldCoverage,
    Signal,
    SignalKind,
    Signature,
)
from loopdiscovery.sources.sessions.signatures.steps import Step, cost_of

_MOST_REFS = 3
_MOST_COMMANDS = 4


class Sighting(Struct, frozen=True, kw_only=True):
    kind: SignalKind
    signature: Signature
    steps: tuple[Step, ...]  # those that it cost, starting with the one that shows it
    cause: Cause | None = None
    subject: str = ""
    summary: str = ""
    command: str = ""
    worked_around: bool | None = None
    remedy: str = ""
    asset: AssetRef | None = None
    is_inferred: bool = True  # read from commands and output, where the host has no record of its own


def failure_signature(error: str, raised_by: str, scope: str = REPOSITORY) -> Signature:
    return Signature(
        intent="get past the error",
        scope=scope,
        trigger=error,
        procedure=raised_by,
        output="none",
        validation="the error stops",
    )


def fold(sightings: Iterable[Sighting], host: str) -> tuple[Signal, ...]:
    """Retries and repeats inside one task are one signal."""
    groups: dict[tuple[SignalKind, Signature], list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        groups[sighting.kind, sighting.signature].append(sighting)
    return tuple(_signal(group, host) for _, group in sorted(groups.items()))


def most_frequent(values: Iterable[str], limit: int = 1) -> list[str]:
    """Ties go by the alphabet, so that the order of the input never shows."""
    counts = Counter(value for value in values if value)
    return sorted(counts, key=lambda value: (-counts[value], value))[:limit]


def _signal(group: list[Sighting], host: str) -> Signal:
    first = group[0]
    outcomes = [each.worked_around for each in group if each.worked_around is not None]
    is_inferred = all(each.is_inferred for each in group)
    return Signal(
        kind=first.kind,
        signature=replace(first.signature, host=host),
        summary="".join(most_frequent(each.summary for each in group)),
        cause=first.cause,
        subject=first.subject,
        commands=tuple(most_frequent((each.command for each in group), _MOST_COMMANDS)),
        count=len({each.steps[0].number for each in group}),
        worked_around=any(outcomes) if outcomes else None,
        remedy="".join(most_frequent(each.remedy for each in group)),
        asset=first.asset,
        provenance=Provenance.DERIVED if is_inferred else Provenance.HOST_OBSERVED,
        coverage=FieldCoverage.PARTIAL if is_inferred else FieldCoverage.OBSERVED,
        evidence_refs=tuple(
            f"call:{number}" for number in sorted({each.steps[0].number for each in group})[:_MOST_REFS]
        ),
        cost=cost_of(step for each in group for step in each.steps),
    )
