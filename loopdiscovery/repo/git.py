"""Git, run so that it writes nothing, fetches nothing and starts no program that a repository configures."""

import os
import subprocess
from functools import cached_property
from pathlib import Path
from subprocess import PIPE
from typing import Any, cast

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.repo.blob_stream import BlobStream

_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
    "color.ui=never",
    "diff.relative=false",
    "diff.ignoreSubmodules=none",
    f"diff.orderFile={os.devnull}",
    "gc.auto=0",
    "maintenance.auto=false",
    # By default Git keeps mapped all of a pack that it has read, so memory would grow with the transcripts on a ref.
    "core.packedGitWindowSize=8m",
    "core.packedGitLimit=32m",
    "core.deltaBaseCacheLimit=32m",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Set inside a Git hook, where they would point every call at the hook's repository.
_INHERITED_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


_REMEDIES = (
    ("index file", "Git's index is damaged: move .git/index away, and run `git reset`."),
    ("bad config", "Correct that line of Git's settings."),
    ("unknown option", "This needs a newer Git."),
    ("ermission denied", "Run it as a user who may read the repository."),
    ("", "`git status` and `git fsck` there say more; if objects are missing, fetch them or clone again."),
)


class GitError(LoopDiscoveryError):
    """Git refused a command. `complaint` is in Git's own words."""

    def __init__(self, what: str, complaint: str) -> None:
        remedy = next(remedy for sign, remedy in _REMEDIES if sign in complaint)
        super().__init__(f"{what}: {complaint.rstrip('.')}. {remedy}")
        self.complaint = complaint


class Git:
    """A plain subprocess, for snapshots: importing GitPython would be much of a short run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.blobs = BlobStream(self.start)

    def start(self, *args: str) -> subprocess.Popen[bytes]:
        """With pipes for all three of its streams."""
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        try:
            return self._spawn(["git", "-C", str(self.folder), "--no-pager", *settings, *args])
        except OSError as error:
            raise LoopDiscoveryError(f"cannot run git: {error.strerror}. Install Git and put it on PATH.") from error

    def _spawn(self, command: list[str]) -> subprocess.Popen[bytes]:
        inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED_LOCATIONS}
        return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=inherited | _ENVIRONMENT)

    def run(self, *args: str, stdin: bytes = b"") -> str:
        with self.start(*args) as process:
            output, complaint = process.communicate(stdin)
        if process.returncode:
            message = " ".join(complaint.decode(errors="replace").split()).removeprefix("fatal: ")
            raise GitError(f"{self.folder}: git {args[0]} failed", message)
        return output.decode(errors="surrogateescape")

    def ask(self, *args: str) -> str:
        """Nothing where Git cannot answer. For facts that a run can do without."""
        try:
            return self.run(*args)
        except GitError:
            return ""

    def commit_of(self, revision: str) -> str | None:
        if "\0" in revision:
            return None
        return (
            self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}").strip() or None
        )

    def remote_urls(self) -> list[str]:
        """That of `origin` first."""
        lines = sorted(
            self.ask("config", "--get-regexp", r"^remote\..*\.url$").splitlines(),
            key=lambda line: not line.startswith("remote.origin."),
        )
        return [line.partition(" ")[2] for line in lines]

    def close(self) -> None:
        self.blobs.close()


class HistoryGit(Git):
    """GitPython's command layer, for the commit log and for transcripts on refs.

    Its object layer is left alone: that runs programs from the repository's configuration, and fails on SHA-256.
    """

    def _spawn(self, command: list[str]) -> subprocess.Popen[bytes]:
        try:
            import git
        except ImportError as error:  # it tries Git as it loads
            raise LoopDiscoveryError(f"cannot load GitPython: {str(error).splitlines()[0]}") from error

        options: dict[str, Any] = {"istream": PIPE, "shell": False, "env": self._locations | _ENVIRONMENT}
        handle = git.Git().execute(command, as_process=True, **options)
        process, handle.proc = handle.proc, None  # or dropping the handle would end the process
        return cast("subprocess.Popen[bytes]", process)

    @cached_property
    def _locations(self) -> dict[str, str]:
        """GitPython cannot unset a variable, so inherited ones are pointed at this repository."""
        if os.environ.keys().isdisjoint(_INHERITED_LOCATIONS):
            return {}
        own, common, _ = Git(self.folder).run("rev-parse", "--absolute-git-dir", "--git-common-dir").split("\n")
        values = (own, str(self.folder), f"{own}/index", str(self.folder / common), "")
        return dict(zip(_INHERITED_LOCATIONS, values, strict=True))
