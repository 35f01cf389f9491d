"""Read-only calls to GitHub's REST API through the user's `gh`, which alone holds the token."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from email.message import Message
from email.parser import BytesParser
from itertools import count
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.syntax.redaction import redact

PAGE_SIZE = 100
RETRY_SECONDS = (1, 4, 15)  # after a server error or a dropped connection
_SECONDS_FOR_A_CALL = 120
_MOST_WAITS = 8  # for a rate limit, in one call
_NEEDS_LOGIN = 4  # gh's exit status
_ADDRESS = re.compile(
    r"(?:(?:[a-z+]+://)?(?:[^@/]+@)?(?P<host>\w[\w.-]*)(?::\d+(?=/))?[:/])?"
    r"(?P<owner>\w[\w.-]*)/(?P<name>[\w.-]+?)(?:\.git)?/?"
)


class Project(NamedTuple):
    host: str
    owner: str
    name: str

    def __str__(self) -> str:
        return "/".join(self)


def project_at(address: str) -> Project | None:
    """From a remote's URL, or from `[HOST/]OWNER/NAME`."""
    found = _ADDRESS.fullmatch(address.strip())
    if not found or not found["name"].strip("."):
        return None
    host = (found["host"] or "github.com").lower()
    return Project("github.com" if host.endswith(".github.com") else host, found["owner"], found["name"])


class NoAccessError(LoopDiscoveryError):
    """The server says that it is not there, or not for this user."""


class _Answer(NamedTuple):
    status: int  # 0 when none came
    headers: Message
    body: bytes
    complaint: str


class GitHub:
    def __init__(self, project: Project, on_wait: Callable[[int], None]) -> None:
        program = shutil.which("gh")
        if program is None:
            raise LoopDiscoveryError("`pulls fetch` needs GitHub's `gh` on PATH. Install it, and run `gh auth login`.")
        self._program, self._project, self._on_wait = program, project, on_wait
        self._stopped = threading.Event()

    def stop(self) -> None:
        """Ends the calls of other threads, also in the middle of a wait."""
        self._stopped.set()

    def items(self, path: str, key: str = "", **query: object) -> Iterator[Any]:
        """Those of every page, each page fetched when it is reached. `key` names the list in an object."""
        for page in count(1):
            answer = self._get(f"{path}?{urlencode({**query, 'per_page': PAGE_SIZE, 'page': page})}")
            try:
                found = msgspec.json.decode(answer.body)
                yield from found[key] if key else found
            except (ValueError, LookupError, TypeError) as error:
                raise LoopDiscoveryError(f"{self._project.host} did not answer {path} as GitHub does.") from error
            if 'rel="next"' not in answer.headers.get("link", ""):
                return

    def _get(self, path: str) -> _Answer:
        retries, waits = iter(RETRY_SECONDS), 0
        while not self._stopped.is_set():
            answer = self._call(path)
            if answer.status == 200:
                return answer
            if (seconds := _rate_limit(answer, waits)) is not None and waits < _MOST_WAITS:
                waits += 1
                self._on_wait(seconds)
            elif seconds is None and answer.status in (403, 404, 410):
                raise NoAccessError(f"no access to {self._project}. Check its name, and `gh auth status`.")
            elif (seconds := next(retries, None)) is None:
                cause = f"HTTP {answer.status}" if answer.status else answer.complaint
                raise LoopDiscoveryError(f"{self._project.host} failed ({cause}). Run the command again to go on.")
            self._stopped.wait(seconds)
        raise LoopDiscoveryError("the fetch was stopped.")

    def _call(self, path: str) -> _Answer:
        host, owner, name = self._project
        command = [
            self._program,
            "api",
            "--include",
            "--method=GET",
            f"--hostname={host}",
            f"repos/{owner}/{name}/{path}",
        ]
        plain = {name: value for name, value in os.environ.items() if name not in ("GH_FORCE_TTY", "CLICOLOR_FORCE")}
        try:
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, env=plain, timeout=_SECONDS_FOR_A_CALL
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return _Answer(0, Message(), b"", "gh did not answer" if error.args[1:] else str(error))
        first, _, rest = done.stdout.partition(b"\n")
        head, _, body = rest.replace(b"\r\n", b"\n").partition(b"\n\n")
        status = int(found[1]) if (found := re.match(rb"HTTP/\S+ (\d{3})", first)) else 0
        if status == 401 or done.returncode == _NEEDS_LOGIN:
            raise LoopDiscoveryError(f"gh is not logged in to {host}. Run `gh auth login --hostname {host}`.")
        complaint = shorten(redact(done.stderr.decode(errors="replace")), 120)
        is_cut_short = status == 200 and done.returncode
        return _Answer(0 if is_cut_short else status, BytesParser().parsebytes(head), body, complaint)


def _rate_limit(answer: _Answer, earlier_waits: int) -> int | None:
    """The seconds to wait, as GitHub's documentation asks; None if it is no rate limit."""
    headers = answer.headers
    if answer.status not in (403, 429):
        return None
    if (after := headers.get("retry-after", "")).isdecimal():
        return int(after)
    if headers.get("x-ratelimit-remaining") == "0" and (reset := headers.get("x-ratelimit-reset", "")).isdecimal():
        return max(int(reset) - int(time.time()), 0) + 1
    return 60 << earlier_waits if answer.status == 429 or b"rate limit" in answer.body.lower() else None
