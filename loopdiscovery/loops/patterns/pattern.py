"""What a pattern is, and what it reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.model.candidates import CandidateAsset, ClaimType, PatternId, Stage
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Confidence, Provenance

if TYPE_CHECKING:
    from loopdiscovery.sources.episodes.clusters import Match

OPTIONAL_KINDS = (
    AssetKind.RULE,
    AssetKind.SKILL,
    AssetKind.COMMAND,
    AssetKind.AGENT,
)  # an agent is free to ignore them
FEWEST_EPISODES = 2


class PatternMatch(NamedTuple):
    """One match of a pattern. What it leaves empty is taken from its loop, or from the pattern."""

    signature: str
    behavior: str
    loop: str  # an id; when no loop has it, one is made
    matches: tuple[Match, ...] = ()
    about: Owner | None = None  # the asset that it concerns
    asset: CandidateAsset | None = None  # the same, with its references
    proposed: Owner | None = None  # for a loop that is made for it
    causes: tuple[str, ...] = ()
    intervention: str = ""
    refs: tuple[str, ...] = ()
    provenance: Provenance | None = None
    confidence: Confidence | None = None
    infers_absence: bool = False  # it concludes that something was not done
    corrections: int = 0  # those that no episode holds
    is_severe: bool = False


class Pattern(NamedTuple):
    id: PatternId
    claim: ClaimType
    stage: Stage
    guardrails: tuple[str, ...]  # each names a `guardrail-` entry of the wording
    standing: Standing  # of a loop that is made for it
    harm: Harm
    detect: Callable[[AllEvidence], Iterable[PatternMatch]] | None = None  # None when only a review can name it
    need: Callable[[Match], bool] | None = None  # what a supplied signal must carry for its naming of it to count

    @property
    def cause(self) -> Reason:
        return Reason(f"pattern.cause-{self.id}")

    @property
    def metric(self) -> Reason:
        return Reason(f"pattern.metric-{self.id}")

    def intervention(self, owner: Owner | str | None) -> Reason:
        return Reason(f"pattern.fix-{self.id}", owner=owner or Reason("pattern.some-asset"))


def asset_of(owner: Owner, *, truth: Iterable[object] = (), steps: Iterable[object] = ()) -> CandidateAsset:
    return CandidateAsset(
        kind=owner.kind.label, ref=owner.path, current_truth_refs=distinct(truth), required_step_refs=distinct(steps)
    )


def of_loop(dossier: Dossier, behavior: str = "") -> PatternMatch:
    """A detection that says of a loop what the loop already shows."""
    loop = dossier.loop
    return PatternMatch(
        signature=loop.signature,
        behavior=behavior or loop.title,
        loop=loop.id,
        matches=dossier.matches,
        causes=(loop.gap,) if loop.gap else (),
    )


def of_some_tasks(dossier: Dossier, matches: tuple[Match, ...], code: str, **args: Any) -> PatternMatch:
    """Where fewer tasks match than show the loop, the sentence has both counts, or they would seem to disagree."""
    among = len(dossier.matches) if len(matches) < len(dossier.matches) else None
    behavior = Reason(code, what=dossier.loop.title, tasks=len(matches), among=among, **args)
    return of_loop(dossier, behavior)._replace(matches=matches)


def distinct(references: Iterable[object]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, references)))
