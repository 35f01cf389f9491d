"""`correction-not-promoted`: a correction recurs, and the asset that should hold it has not been changed.

It takes a declared owner, or memory notes that no Rule covers. An update anywhere is enough to withhold the claim.
"""

from collections.abc import Iterator

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.observed.clusters import Match
from loopdiscovery.loops.patterns.named import declared_asset
from loopdiscovery.loops.patterns.observations import Observations, Testimony
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Detection,
    Need,
    Pattern,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import (
    Confidence,
    Decision,
    Provenance,
)
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.syntax.times import seconds


def _detect(seen: Observations) -> Iterator[Detection]:
    for dossier in seen.dossiers:
        if found := _in_episodes(dossier, seen):
            yield found
    yield from (_in_notes(notes, seen) for notes in seen.uncovered_corrections if len(notes.refs) > 1)


def _in_episodes(dossier: Dossier, seen: Observations) -> Detection | None:
    matches = tuple(match for match in dossier.matches if match.signal.kind is SignalKind.CORRECTION)
    if len(matches) < FEWEST_EPISODES or not all(map(_has_no_update, matches)):
        return None
    owner, asset = declared_asset(matches, seen)
    notes = [ref for one in seen.uncovered_corrections if one.loop == dossier.loop.id for ref in one.refs]
    if not (asset or notes) or (owner and _has_changed_since(owner, matches[0], seen)):
        return None
    where = f"no update of {asset.ref} is recorded" if asset else "no Rule states it"
    return of_loop(dossier, f"{dossier.loop.title}, in {len(matches)} tasks, and {where}")._replace(
        matches=matches,
        about=owner,
        asset=asset,
        causes=(),
        intervention=PATTERN.intervention.format(owner=owner) if owner else "",
        refs=tuple(notes),
        infers_absence=True,
    )


def _in_notes(notes: Testimony, seen: Observations) -> Detection:
    """Notes are no tasks, and were grouped by their wording."""
    rule = seen.scene.guidance.rule_file(next(iter(seen.survey.inventory.hosts), ""))
    return Detection(
        signature=notes.signature,
        behavior=notes.summary,
        loop=notes.loop or short_id("correction", notes.signature),
        about=rule,
        proposed=rule,
        intervention=PATTERN.intervention.format(owner=rule),
        refs=notes.refs,
        provenance=Provenance.SUPPLIED,
        confidence=Confidence.LOW,
        corrections=len(notes.refs),
        decision=Decision.NEEDS_EVIDENCE,
    )


def _has_no_update(match: Match) -> bool:
    return not (match.signal.asset and match.signal.asset.update_evidence_refs)


def _has_changed_since(owner: Owner, first: Match, seen: Observations) -> bool:
    start, history = seconds(first.episode.started), seen.survey.history
    commits = history.commits if history and start else []
    return any(owner.path in commit.changed and commit.at.timestamp() > (start or 0) for commit in commits)


PATTERN = Pattern(
    id=PatternId.CORRECTION_NOT_PROMOTED,
    claim=ClaimType.OPPORTUNITY,
    stage=Stage.CODIFY,
    cause="the correction was never written where agents read",
    intervention="Write the correction in {owner}",
    metric="the share of tasks that need the correction",
    guardrails=("tasks that apply it where it does not belong", "the size of the text that every task loads"),
    stop_or_revert="Remove the line if comparable tasks need the correction as often as before",
    decision=Decision.EXTEND,
    worth=52,
    detect=_detect,
    need=Need(
        "an asset with no `updateEvidenceRefs`", lambda match: bool(match.signal.asset) and _has_no_update(match)
    ),
)
