"""`asset-updated-not-reexercised`: a Skill, command or subagent was changed, tasks went on, and none has used it since.

With no later task there is nothing to conclude, and the window is only pending.
"""

from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Pattern,
    PatternMatch,
)
from loopdiscovery.loops.patterns.timing import started_after
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.candidates import CandidateAsset, ClaimType, PatternId, Stage
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import (
    AssetKind,
    Confidence,
    EvidenceState,
    Origin,
)
from loopdiscovery.repo.history import Commit
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.since import change_at
from loopdiscovery.sources.sessions.episode import Episode, Exposure

_MOST_IN_ONE_EDIT = 3  # more is an install or a sweep, which no task is expected to follow


class _Update(NamedTuple):
    asset: Asset
    commit: Commit
    users_before: int
    users_after: int
    later: int  # tasks since, in which its use would have shown


def _updates(seen: AllEvidence) -> Iterator[_Update]:
    """The last change of each asset that was in use, or that was changed while the tasks went on."""
    history = seen.survey.history
    assets = [one for one in seen.survey.assets if one.kind.is_invoked and one.origin is Origin.PROJECT]
    paths = {asset.path for asset in assets}
    changes: dict[str, list[Commit]] = {}
    for commit in history.commits if history and assets else ():
        for path in paths.intersection(commit.changed):
            changes.setdefault(path, []).append(commit)
    for asset in assets:
        if len(changes.get(asset.path, ())) < 2:  # it was only added
            continue
        commit = changes[asset.path][0]
        dated = [one for one in seen.episodes if one.started and asset.hosts.get(one.host) is EvidenceState.WIRED]
        before = [episode for episode in dated if not started_after(episode, commit)]
        after = [episode for episode in dated if started_after(episode, commit)]
        users = [sum(_uses(episode, asset) for episode in window) for window in (before, after)]
        if any(users) or (before and len(paths.intersection(commit.changed)) <= _MOST_IN_ONE_EDIT):
            later = sum({Exposure.SKILLS, Exposure.CALLS} <= {*episode.exposes} for episode in after)
            yield _Update(asset, commit, users[0], users[1], later)


def later_windows(seen: AllEvidence) -> Iterator[bool]:
    """For each known change to guidance, whether later tasks show what came of it."""
    yield from (update.users_after > 0 for update in _updates(seen))
    for dossier in seen.dossiers:
        named = (match.signal.asset for match in dossier.matches)
        yield from (bool(one.outcome_evidence_refs) for one in named if one and one.update_evidence_refs)
        owner, matches = dossier.loop.current_owner, dossier.matches
        if matches and owner and owner.kind is AssetKind.RULE:
            change = change_at(
                owner, Cluster(matches[0].signal.kind, matches[0].signal.signature, matches), seen.workload
            )
            if change and change.before.tasks:
                yield change.after.tasks > 0


def _uses(episode: Episode, asset: Asset) -> bool:
    return asset.name.lstrip("/") in episode.skills


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    owners = {
        one.loop.current_owner.path: one.loop.id for one in seen.dossiers if one.matches and one.loop.current_owner
    }
    for asset, commit, users_before, users_after, later in _updates(seen):
        if later and not users_after:
            code = "pattern.unused-by-one" if later == 1 else "pattern.unused-since"
            changed = f"commit:{commit.short_id}"
            yield PatternMatch(
                signature=f"{asset.kind} {asset.name}",
                behavior=Reason(code, commit=commit.short_id, path=asset.path, later=later, earlier=users_before),
                loop=owners.get(asset.path) or short_id("unused", asset.path),
                about=Owner(asset.kind, asset.path, asset.line),
                asset=CandidateAsset(kind=asset.kind.label, ref=asset.path, update_evidence_refs=(changed,)),
                intervention=PATTERN.intervention(asset.path),
                refs=(changed,),
                confidence=Confidence.MEDIUM if users_before and later >= FEWEST_EPISODES else Confidence.LOW,
            )


PATTERN = Pattern(
    id=PatternId.ASSET_UPDATED_NOT_REEXERCISED,
    claim=ClaimType.READINESS,
    stage=Stage.EXERCISE,
    guardrails=("tasks-went-well-earlier",),
    standing=Standing.OWNED,
    harm=Harm.SLIGHT,
    detect=_detect,
    need=(
        lambda match: bool((one := match.signal.asset) and one.update_evidence_refs and not one.outcome_evidence_refs)
    ),
)
