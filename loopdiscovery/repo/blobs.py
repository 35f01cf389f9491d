"""The files of any commit, read in pieces so that their size does not matter."""

import os
import subprocess
from collections.abc import Generator, Iterable
from contextlib import suppress
from typing import IO, NamedTuple, cast

from loopdiscovery.repo.git import Git

_CHUNK = 1 << 20


class Blob(NamedTuple):
    path: str  # starts with the commit
    id: str
    size: int | None  # None when this clone lacks it


def list_blobs(git: Git, commits: Iterable[str]) -> list[Blob]:
    commits = sorted(set(commits))
    ids = {}
    for commit in commits:
        for entry in filter(None, git.run("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")):
            facts, _, path = entry.partition("\t")
            if facts.startswith("100"):  # not a symlink or a submodule
                ids[f"{commit}/{path}"] = facts.split()[2]
    # Asking a partial clone about an object that it lacks ends the process, so those are found first.
    reachable = git.run("rev-list", "--objects", "--no-walk", "--missing=print", "--stdin", stdin=_lines(commits))
    missing = {line[1:] for line in reachable.split("\n") if line.startswith("?")}
    answers = git.run("cat-file", "--batch-check", "--buffer", stdin=_lines(set(ids.values()) - missing))
    sizes = {words[0]: int(words[2]) for line in answers.split("\n") if len(words := line.split()) == 3}
    return [Blob(path, blob_id, sizes.get(blob_id)) for path, blob_id in ids.items()]


class BlobStream:
    """One Git process that unpacks a blob while the caller works on what has already come."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: subprocess.Popen[bytes] | None = None

    def chunks(self, blob_id: str) -> Generator[bytes, None, None]:
        """Finish or close this before asking for another blob."""
        self._process = process = self._process or self._start()
        requests, answers = cast("IO[bytes]", process.stdin), cast("IO[bytes]", process.stdout)
        os.write(requests.fileno(), f"{blob_id}\n".encode())
        header = answers.readline().split()
        left = int(header[2]) if len(header) == 3 else -1
        try:
            while left > 0 and (chunk := answers.read(min(left, _CHUNK))):
                left -= len(chunk)
                yield chunk
        finally:
            if left:
                self.close()
            else:
                answers.read(1)
        if left:
            raise OSError("Git cannot unpack it")

    def close(self) -> None:
        if self._process:
            with self._process as process:
                process.kill()
            self._process = None

    def _start(self) -> subprocess.Popen[bytes]:
        process = self._git.start("cat-file", "--batch")
        widen_pipe(cast("IO[bytes]", process.stdout).fileno())
        return process


def widen_pipe(descriptor: int) -> None:
    """So that its writer can run ahead of its reader. Only Linux allows it."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _CHUNK)


def _lines(words: Iterable[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()
