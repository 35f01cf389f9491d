"""Which folders and branches are this repository's."""

import os
import re
from functools import cached_property
from pathlib import Path

from loopdiscovery.repo.snapshot import Snapshot

_USUAL_DEFAULTS = ("main", "master", "trunk")


class Workspace:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._answers: dict[tuple[str, str | None], bool] = {}

    @cached_property
    def worktrees(self) -> list[str]:
        lines = self._snapshot.ask_git("worktree", "list", "--porcelain").split("\n")
        folders = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        return sorted({os.path.realpath(folder) for folder in (str(self._snapshot.root), *folders)})

    @cached_property
    def default_branches(self) -> frozenset[str]:
        """The usual names always count, as transcripts outlive a renamed default."""
        targets = self._snapshot.ask_git("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD").split()
        usual = (f"refs/heads/{name}" for name in _USUAL_DEFAULTS)
        if not targets and (self._snapshot.is_bare or not self._snapshot.ask_git("for-each-ref", *usual)):
            targets = self._snapshot.ask_git("symbolic-ref", "--short", "HEAD").split()
        return frozenset((*targets, *_USUAL_DEFAULTS))

    def holds(self, cwd: str, remote: str | None) -> bool:
        """Whether a session in this folder worked here. For a folder that is gone, the remote's URL can tell."""
        if (cwd, remote) not in self._answers:
            is_known_remote = bool(remote) and not os.path.exists(cwd) and _address(remote or "") in self._remotes
            self._answers[cwd, remote] = is_known_remote or self._contains(cwd)
        return self._answers[cwd, remote]

    def _contains(self, cwd: str) -> bool:
        if "\0" in cwd or not os.path.isabs(cwd):
            return False
        start = Path(os.path.realpath(cwd))
        for folder in (start, *start.parents):
            if str(folder) in self.worktrees:
                return True
            if os.path.lexists(folder / ".git"):  # another repository, perhaps inside this one
                return False
        return False

    @cached_property
    def _remotes(self) -> set[str]:
        return set(map(_address, self._snapshot.git.remote_urls())) if self._snapshot.git else set()


def _address(url: str) -> str:
    """The same for a repository's SSH and HTTPS forms."""
    return re.sub(r"^(?:\w+://)?(?:[^@/]+@)?", "", url.lower()).replace(":", "/").rstrip("/").removesuffix(".git")
