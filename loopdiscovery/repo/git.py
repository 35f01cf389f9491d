"""Git, run so that it writes nothing, fetches nothing and starts no program that a repository configures."""

import os
import subprocess
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.repo.blob_stream import BlobStream

_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    "log.showSignature=false",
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


class GitError(LoopDiscoveryError):
    """Git refused a command. The message is Git's own."""


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.blobs = BlobStream(self)

    def start(self, *args: str, stderr: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED_LOCATIONS}
        try:
            return subprocess.Popen(
                ["git", "-C", str(self.folder), "--no-pager", *settings, *args],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=inherited | _ENVIRONMENT,
            )
        except OSError as error:
            raise LoopDiscoveryError(f"cannot run git: {error.strerror}. Install Git and put it on PATH.") from error

    def run(self, *args: str, stdin: bytes = b"") -> str:
        with self.start(*args, stderr=subprocess.PIPE) as process:
            output, complaint = process.communicate(stdin)
        if process.returncode:
            message = " ".join(complaint.decode(errors="replace").split()).removeprefix("fatal: ")
            raise GitError(f"{self.folder}: git {args[0]} failed: {message}")
        return output.decode(errors="surrogateescape")

    def commit_of(self, revision: str) -> str | None:
        if "\0" in revision:
            return None
        try:
            return self.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}").strip()
        except GitError:
            return None

    def close(self) -> None:
        self.blobs.close()
