"""Whether a task came after a piece of guidance. Only history can tell."""

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.history import Commit
from loopdiscovery.sources.sessions.episode import Episode
from loopdiscovery.syntax.times import seconds

MAY_BE_NEWER = Reason("pattern.may-be-newer")


def started_after(episode: Episode, commit: Commit) -> bool:
    """A task with no date came after nothing."""
    return (seconds(episode.started) or 0) > commit.at.timestamp()
