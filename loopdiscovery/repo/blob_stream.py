"""The content of Git's objects, from one `git cat-file` process that is started on the first request."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Generator
from typing import IO, cast

from loopdiscovery.repo.pipes import PIPE_BYTES, widen_pipe

_CANNOT_UNPACK = "Git cannot unpack it"


class BlobStream:
    """An answer that is not read to its end would be taken for the next one, so that ends the process."""

    def __init__(self, start_git: Callable[..., subprocess.Popen[bytes]]) -> None:
        self._start_git = start_git
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, blob_id: str, limit: int) -> bytes | None:
        """At most `limit` + 1 bytes of a blob, or None when this clone does not have it."""
        answers, size = self._request(blob_id)
        if size is None:
            return None
        data = answers.read(min(size, limit + 1))
        if size <= limit and answers.read(1):  # the line break that ends each answer
            return data
        self.close()
        return data if len(data) > limit else None  # Git gave up in the middle of a damaged object

    def chunks(self, blob_id: str) -> Generator[bytes, None, None]:
        """A blob of any size, unpacked while the caller works. Finish or close this before asking for another."""
        answers, left = self._request(blob_id)
        if left is None:
            raise OSError(_CANNOT_UNPACK)
        try:
            while left and (chunk := answers.read(min(left, PIPE_BYTES))):
                left -= len(chunk)
                yield chunk
        finally:
            if left:
                self.close()
            else:
                answers.read(1)
        if left:
            raise OSError(_CANNOT_UNPACK)

    def close(self) -> None:
        if self._process:
            with self._process as process:
                process.kill()
            self._process = None

    def _request(self, blob_id: str) -> tuple[IO[bytes], int | None]:
        """Where to read the content, and its size if there is any."""
        self._process = process = self._process or self._start()
        requests, answers = cast("IO[bytes]", process.stdin), cast("IO[bytes]", process.stdout)
        os.write(requests.fileno(), f"{blob_id}\n".encode())
        header = answers.readline().split()  # `ID TYPE SIZE`, or `ID missing`
        if len(header) == 3 and header[2].isdigit():
            return answers, int(header[2])
        self.close()  # Git has exited, as in a partial clone, or has complained into a pipe that nobody reads
        return answers, None

    def _start(self) -> subprocess.Popen[bytes]:
        process = self._start_git("cat-file", "--batch")
        widen_pipe(cast("IO[bytes]", process.stdout).fileno())
        return process
