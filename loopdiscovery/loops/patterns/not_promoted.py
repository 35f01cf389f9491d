"""`correction-not-promoted`: a correction recurs, and the asset that should hold it has not been changed.

It takes a declared owner, or memory notes that no Rule covers. An update anywhere is enough to withhold the claim.
"""

from collections.abc import Iterator

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.named import declared_asset
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Pattern,
    PatternMatch,
    of_some_tasks,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.words import (
    Confidence,
    Provenance,
)
from loopdiscovery.sources.episodes.clusters import Match
from loopdiscovery.sources.observation import Noted
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.syntax.times import seconds


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    for dossier in seen.dossiers:
        if found := _in_episodes(dossier, seen):
            yield found
    yield from (_in_notes(key, notes, seen) for key, notes in seen.noted(is_severe=False))


def _in_episodes(dossier: Dossier, seen: AllEvidence) -> PatternMatch | None:
    matches = tuple(match for match in dossier.matches if match.signal.kind is SignalKind.CORRECTION)
    if len(matches) < FEWEST_EPISODES or not all(map(_has_no_update, matches)):
        return None
    owner, asset = declared_asset(matches, seen)
    notes = [ref for one in dossier.case.all(Noted) if not one.is_severe for ref in one.refs]
    if not (asset or notes) or (owner and _has_changed_since(owner, matches[0], seen)):
        return None
    code = "pattern.not-updated" if asset else "pattern.not-stated"
    return of_some_tasks(dossier, matches, code, asset=asset and asset.ref)._replace(
        about=owner,
        asset=asset,
        causes=(),
        intervention=PATTERN.intervention(owner) if owner else "",
        refs=tuple(notes),
        infers_absence=True,
    )


def _in_notes(key: str, notes: Noted, seen: AllEvidence) -> PatternMatch:
    """Notes are no tasks, and were grouped by their wording."""
    rule = seen.workload.guidance.rule_file(next(iter(seen.survey.inventory.hosts), ""))
    return PatternMatch(
        signature=notes.signature,
        behavior=notes.summary,
        loop=key,
        about=rule,
        proposed=rule,
        intervention=PATTERN.intervention(rule),
        refs=notes.refs,
        provenance=Provenance.SUPPLIED,
        confidence=Confidence.LOW,
        corrections=len(notes.refs),
    )


def _has_no_update(match: Match) -> bool:
    return not (match.signal.asset and match.signal.asset.update_evidence_refs)


def _has_changed_since(owner: Owner, first: Match, seen: AllEvidence) -> bool:
    start, history = seconds(first.episode.started), seen.survey.history
    commits = history.commits if history and start else []
    return any(owner.path in commit.changed and commit.at.timestamp() > (start or 0) for commit in commits)


PATTERN = Pattern(
    id=PatternId.CORRECTION_NOT_PROMOTED,
    claim=ClaimType.OPPORTUNITY,
    stage=Stage.CODIFY,
    guardrails=("tasks-apply-not-belong", "size-text-every-task"),
    standing=Standing.LACKING,
    harm=Harm.REWORK,
    detect=_detect,
    need=(lambda match: bool(match.signal.asset) and _has_no_update(match)),
)
