"""How often a loop showed before and after a line was written. This is a coincidence in time, and no proof."""

from datetime import UTC, datetime
from typing import NamedTuple

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.words import Role
from loopdiscovery.repo.history import Commit
from loopdiscovery.sources.sessions.episode import Episode
from loopdiscovery.syntax.plain_text import counted


class Rate(NamedTuple):
    hits: int
    tasks: int


class Change(NamedTuple):
    commit: Commit
    before: Rate
    after: Rate

    def __str__(self) -> str:
        before, after = self.before, self.after
        earlier = f"{before.hits} of {counted(before.tasks, 'task')} before" if before.tasks else "no task read before"
        later = f"{after.hits} of {after.tasks} after" if after.tasks else "none read after"
        return f"{self.commit.short_id} added this line: {earlier}, {later}"

    @property
    def evidence(self) -> Evidence:
        return Evidence(role=Role.SUPPORTING, commit=self.commit.id, note="added the line")


def change_at(owner: Owner, cluster: Cluster, scene: Scene) -> Change | None:
    commit = scene.history.introduced(owner.path, owner.line) if scene.history and owner.line else None
    if commit is None:
        return None
    hits = {match.episode.id for match in cluster.matches}
    dated = [(start, episode.id in hits) for episode in scene.episodes_of(cluster.host) if (start := _start(episode))]
    before = [is_hit for start, is_hit in dated if start < commit.at]
    after = [is_hit for start, is_hit in dated if start >= commit.at]
    return Change(commit, Rate(sum(before), len(before)), Rate(sum(after), len(after))) if dated else None


def _start(episode: Episode) -> datetime | None:
    try:
        start = datetime.fromisoformat(episode.started or "")
    except ValueError:
        return None
    return start if start.tzinfo else start.replace(tzinfo=UTC)
