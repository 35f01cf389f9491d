"""What a pattern is, and what it reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.model.candidates import CandidateAsset, ClaimType, PatternId, Stage
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind, Confidence, Decision, Provenance

if TYPE_CHECKING:
    from loopdiscovery.loops.observed.clusters import Match

OPTIONAL_KINDS = (
    AssetKind.RULE,
    AssetKind.SKILL,
    AssetKind.COMMAND,
    AssetKind.AGENT,
)  # an agent is free to ignore them
FEWEST_EPISODES = 2


class Detection(NamedTuple):
    """One match of a pattern. What it leaves empty is taken from its loop, or from the pattern."""

    signature: str
    behavior: str
    loop: str  # an id; when no loop has it, one is made
    matches: tuple[Match, ...] = ()
    about: Owner | None = None  # the asset that it concerns
    asset: CandidateAsset | None = None  # the same, with its references
    proposed: Owner | None = None
    causes: tuple[str, ...] = ()
    intervention: str = ""
    refs: tuple[str, ...] = ()
    provenance: Provenance | None = None
    confidence: Confidence | None = None
    infers_absence: bool = False  # it concludes that something was not done
    corrections: int = 0  # those that no episode holds
    is_severe: bool = False
    decision: Decision | None = None  # for a loop that is made for it


class Need(NamedTuple):
    """What a supplied signal must carry for its naming of the pattern to count."""

    words: str
    is_met: Callable[[Match], bool]


class Pattern(NamedTuple):
    id: PatternId
    claim: ClaimType
    stage: Stage
    cause: str
    intervention: str  # `{owner}` stands for the asset
    metric: str
    guardrails: tuple[str, ...]
    stop_or_revert: str
    decision: Decision = Decision.REPAIR  # for a loop that is made for it
    worth: int = 0  # of such a loop, on the scale of `Dossier`
    detect: Callable[[Observations], Iterable[Detection]] | None = None  # None when only a review can name it
    need: Need | None = None


def asset_of(owner: Owner, *, truth: Iterable[object] = (), steps: Iterable[object] = ()) -> CandidateAsset:
    return CandidateAsset(
        kind=owner.kind.label, ref=owner.path, current_truth_refs=distinct(truth), required_step_refs=distinct(steps)
    )


def of_loop(dossier: Dossier, behavior: str = "") -> Detection:
    """A detection that says of a loop what the loop already shows."""
    loop = dossier.loop
    return Detection(
        signature=loop.signature,
        behavior=behavior or loop.title,
        loop=loop.id,
        matches=dossier.matches,
        causes=(loop.gap,) if loop.gap else (),
    )


def distinct(references: Iterable[object]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, references)))
