"""How often a loop showed before and after a line was written. This is a coincidence in time, and no proof."""

from datetime import UTC, datetime
from typing import NamedTuple

from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Role
from loopdiscovery.repo.history import Commit
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import Episode


class Rate(NamedTuple):
    hits: int
    tasks: int


class Change(NamedTuple):
    commit: Commit
    before: Rate
    after: Rate

    @property
    def rates(self) -> Reason:
        before = Reason("seen.before" if self.before.tasks else "seen.none-before", **self.before._asdict())
        after = Reason("seen.after" if self.after.tasks else "seen.none-after", **self.after._asdict())
        return Reason("seen.line-added", commit=self.commit.short_id, before=before, after=after)

    @property
    def evidence(self) -> Evidence:
        return Evidence(role=Role.SUPPORTING, commit=self.commit.id, note=Reason("seen.added-the-line"))


def change_at(owner: Owner, cluster: Cluster, workload: Workload) -> Change | None:
    commit = workload.history.introduced(owner.path, owner.line) if workload.history and owner.line else None
    if commit is None:
        return None
    hits = {match.episode.id for match in cluster.matches}
    dated = [
        (start, episode.id in hits) for episode in workload.episodes_of(cluster.host) if (start := _start(episode))
    ]
    before = [is_hit for start, is_hit in dated if start < commit.at]
    after = [is_hit for start, is_hit in dated if start >= commit.at]
    return Change(commit, Rate(sum(before), len(before)), Rate(sum(after), len(after))) if dated else None


def _start(episode: Episode) -> datetime | None:
    try:
        start = datetime.fromisoformat(episode.started or "")
    except ValueError:
        return None
    return start if start.tzinfo else start.replace(tzinfo=UTC)
