"""What every host's reader does: pair calls with results, share out tokens, and keep the time."""

import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar
from zlib import crc32

from loopdiscovery.sources.sessions.session import Call, CallKind, Prompt, Refuser, Session
from loopdiscovery.sources.sessions.transcript import Transcript, files_under, on_disk
from loopdiscovery.syntax.times import Time, seconds

_CHARACTERS_IN_A_TOKEN = 4
_OUTPUT_EDGE = 8_000  # characters kept from each end of an output
_PROMPT_EDGE = 8_000
_LONG_RUN = re.compile("[A-Za-z0-9]{12,}")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)", re.MULTILINE)


class Reader(ABC):
    """Takes one transcript a row at a time, and builds its `session`."""

    host: ClassVar[str]
    home_variable: ClassVar[str]  # the environment variable that moves the host's folder
    default_home: ClassVar[str]  # that folder, from the user's home
    folders: ClassVar[tuple[str, ...]]  # where transcripts are, from there
    kinds: ClassVar[Mapping[str, CallKind]]  # by the tool's name
    refusals: ClassVar[Mapping[Refuser, str]] = {}  # a pattern for how the error of a refused call starts

    def __init__(self) -> None:
        self.session = Session(id="", host=self.host)
        self.calls: dict[str, Call] = {}  # the latest with each id
        self._responses: dict[str, list[Call]] = {}
        self._tokens: dict[str, tuple[int, int]] = {}  # written and read, by response
        self._result_sizes: dict[int, int] = {}  # by the identity of the call

    @staticmethod
    @abstractmethod
    def recognises(kind: str, keys: Collection[str]) -> bool:
        """Whether a row with this `type` and these keys is this host's."""

    @abstractmethod
    def take(self, line: bytes) -> bool:
        """Read one row. False when it is of no known kind."""

    @classmethod
    def places(cls) -> dict[str, Path]:
        """The host's own folders, by a name that holds no home path."""
        moved = os.environ.get(cls.home_variable)
        name = f"${cls.home_variable}" if moved else f"~/{cls.default_home}".rstrip("/")
        return {f"{name}/{folder}": Path(os.path.expanduser(moved or name), folder) for folder in cls.folders}

    @classmethod
    def stored(cls, folder: Path, worktrees: Sequence[str]) -> Iterator[Transcript]:
        """The transcripts in one of `places`, of any repository."""
        return (on_disk(path) for path in files_under(folder) if path.name.endswith((".jsonl", ".jsonl.zst")))

    def start(self, transcript: Transcript) -> None:
        self.session.cwd = transcript.cwd or None

    def finish(self) -> Session:
        """A call costs what was written to make it, and the reading of its result.

        The rest of what a response read is the conversation, all of it again whenever a cache has expired.
        """
        answered: list[Call] = []
        for response, (written, read) in self._tokens.items():
            for call in answered:
                result = min(read, self._result_sizes.get(id(call), 0) // _CHARACTERS_IN_A_TOKEN)
                call.tokens, read = (call.tokens or 0) + result, read - result
            answered = self._responses.get(response, [])
            for index, call in enumerate(answered):
                call.tokens = (written + index) // len(answered)  # whole shares that add up
            if rest := read if answered else read + written:
                self.session.other_tokens[response] = rest
        return self.session

    def note_time(self, time: Time) -> float | None:
        at, session = seconds(time), self.session
        if at is not None:
            if session.started is None or at < session.started:
                session.started = at
            if session.ended is None or at > session.ended:
                session.ended = at
        return at

    def add_prompt(self, text: str, at: float | None) -> None:
        if text := text.strip():
            self.session.prompts.append(Prompt(text=_clip_prompt(text), at=at, next_call=len(self.session.calls)))

    def add_call(
        self, call_id: str, tool: str, subject: str, at: float | None, *, cwd: str | None = None, response: str = ""
    ) -> Call:
        """A row that is written twice gives one call."""
        kind = self.kinds.get(tool, CallKind.OTHER)
        files: Sequence[str] = ()
        if kind is CallKind.OTHER:
            subject = ""
        elif kind is not CallKind.SHELL and "\n" in subject:
            kind, (subject, *files) = CallKind.EDIT, [name.strip() for name in _PATCHED_FILE.findall(subject)] or [""]
        known = self.calls.get(call_id)
        if known and known.subject == subject and (known.at == at or is_unique_id(call_id)):
            return known
        call = self.calls[call_id] = Call(
            id=call_id,
            kind=kind,
            tool=tool,
            subject=subject,
            more_files=tuple(files),
            cwd=_folder(cwd, self.session.cwd),
            at=at,
        )
        self.session.calls.append(call)
        if response:
            self._responses.setdefault(response, []).append(call)
        return call

    def add_result(
        self, call: Call, output: str, at: float | None, *, failed: bool | None, exit_code: int | None = None
    ) -> None:
        """An exit code, where there is one, decides whether the call failed."""
        self._result_sizes[id(call)] = len(output)
        call.exit_code = exit_code
        call.failed = failed if exit_code is None else exit_code != 0
        if call.failed or call.kind is CallKind.SHELL:
            call.output = _clip(output, _OUTPUT_EDGE)
        if call.failed and exit_code is None:
            opening = output[:400].lstrip()
            call.refused_by = next((who for who, start in self.refusals.items() if re.match(start, opening)), None)
        if at is not None and call.at is not None and at >= call.at:
            call.duration_ms = round((at - call.at) * 1000)

    def add_tokens(self, response: str, *, written: int, read: int) -> None:
        """Hosts repeat a response's count as it grows, so the largest stands."""
        if written + read > sum(self._tokens.get(response, ())):
            self._tokens[response] = written, read


def is_unique_id(call_id: str) -> bool:
    """Whether an id is random enough to name one call anywhere. Some providers count from `call_0` in each turn."""
    run = _LONG_RUN.search(call_id)
    return run is not None and len(set(run[0])) > 5 and "REDACTED" not in call_id


def _folder(workdir: str | None, cwd: str | None) -> str | None:
    if not workdir:
        return cwd
    workdir = workdir.removeprefix("file://")
    is_absolute = workdir.startswith(("/", "\\")) or ":" in workdir
    return workdir if is_absolute or not cwd else posixpath.normpath(posixpath.join(cwd, workdir))


def _clip(text: str, edge: int) -> str:
    return text if len(text) <= 2 * edge else f"{text[:edge]}\n…\n{text[-edge:]}"


def _clip_prompt(text: str) -> str:
    """Long prompts that differ only in the middle must still differ."""
    if len(text) <= 2 * _PROMPT_EDGE:
        return text
    return f"{_clip(text, _PROMPT_EDGE)}\n{crc32(text.encode(errors='replace'))}"
