"""One transcript to one session. The host is told from the content, never from the file's name."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, islice

from msgspec import Raw
from msgspec.json import Decoder

from loopdiscovery.model.ids import short_id
from loopdiscovery.sources.sessions.condense import condense
from loopdiscovery.sources.sessions.finding.lines import MAX_ROW, closed, rows_of
from loopdiscovery.sources.sessions.hosts.reader import Reader
from loopdiscovery.sources.sessions.hosts.registry import READERS
from loopdiscovery.sources.sessions.hosts.rows import NULL, decode_row, text_of
from loopdiscovery.sources.sessions.session import Session
from loopdiscovery.sources.sessions.transcript import Transcript

_ROWS_TO_RECOGNISE = 500
_ROWS_TO_GIVE_UP = 50_000
_CALLS_IN_FLIGHT = 500
_BEFORE_ANY_MESSAGE = {"summary", "file-history-snapshot", "queue-operation", "permission-mode"}
_KEYS = Decoder(dict[str, Raw])

Belongs = Callable[[str, str | None], bool]  # given a working folder and a remote's URL


class Unused(StrEnum):
    """Why a transcript gave no session, in the words of a notice."""

    OTHER_HOST = "of other hosts"
    OTHER_REPOSITORY = "of other repositories"
    EMPTY = "empty"
    UNKNOWN_FORMAT = "in no known format"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Session | Unused
    problem: str = ""  # for `skipped`


def read_session(transcript: Transcript, host: str | None, belongs: Belongs | None) -> Outcome:
    """When no copy can be read, the largest one's problem is told."""
    failures = []
    for copy in (transcript, *transcript.smaller_copies):
        try:
            result = _read(copy, host, belongs)
        except OSError as error:
            failures.append(Outcome(Unused.UNREADABLE, error.strerror or str(error)))
            continue
        if isinstance(result, Session) and result.is_damaged:
            return Outcome(result, "damaged or half-written; its whole rows were read")
        if result is not Unused.UNKNOWN_FORMAT:
            return Outcome(result)
        # A host keeps other files beside its transcripts, and nothing ties those to this repository.
        failures.append(Outcome(result, "" if belongs else "not a transcript of a known host"))
    return failures[0]


def _read(transcript: Transcript, host: str | None, belongs: Belongs | None) -> Session | Unused:
    if transcript.problem:
        raise OSError(transcript.problem)
    if belongs and transcript.cwd is not None and not belongs(transcript.cwd, None):
        return Unused.OTHER_REPOSITORY
    with closing(transcript.chunks()) as chunks:
        rows = (row for row in rows_of(chunks) if row and not row.isspace())
        reader, head = _recognise(rows)
        if isinstance(reader, Unused):
            return reader
        if host not in (None, reader.host):
            return Unused.OTHER_HOST
        reader.start(transcript)
        if not _feed(reader, chain(head, rows), belongs):
            return Unused.OTHER_REPOSITORY
    session = reader.finish()
    if not session.id and not session.calls and not session.prompts:
        return Unused.EMPTY
    if not session.id or session.id == "REDACTED":
        session.id = short_id(*(row.decode(errors="replace").strip() for row in head), length=32)
    session.branch = session.branch or transcript.branch
    for call in session.calls:
        condense(call)
    return session


def _recognise(rows: Iterator[bytes]) -> tuple[Reader | Unused, list[bytes]]:
    """The reader for these rows, and those of them that it took to tell."""
    head, size, kinds = [], 0, set()
    for row in islice(rows, _ROWS_TO_RECOGNISE):
        head.append(row)
        kind, reader = _reader_of(row)
        if reader:
            return reader, head
        kinds.add(kind)
        if (size := size + len(row)) > MAX_ROW:
            break
    if len(head) == 1 and size <= MAX_ROW and (reader := _reader_of(document := closed(head[0]))[1]):
        reader.session.unknown_rows, reader.session.is_damaged = 1, True
        return reader, [document]
    return Unused.EMPTY if kinds <= _BEFORE_ANY_MESSAGE else Unused.UNKNOWN_FORMAT, []


def _reader_of(row: bytes) -> tuple[str, Reader | None]:
    keys = decode_row(_KEYS, row) or {}
    kind = text_of(keys.get("type", NULL))
    return kind, next((reader() for reader in READERS if reader.recognises(kind, keys)), None)


def _feed(reader: Reader, rows: Iterator[bytes], belongs: Belongs | None) -> bool:
    """False as soon as the session turns out to be another repository's, or at its end if it names no folder."""
    session, condensed, unknown_in_a_row = reader.session, 0, 0
    for row in rows:
        if reader.take(row):
            unknown_in_a_row = 0
        else:
            session.unknown_rows += 1
            session.is_damaged = session.is_damaged or decode_row(_KEYS, row) is None
            if (unknown_in_a_row := unknown_in_a_row + 1) == _ROWS_TO_GIVE_UP:
                break
        if belongs and session.cwd:
            if not belongs(session.cwd, session.remote):
                return False
            belongs = None
        while len(session.calls) > condensed + _CALLS_IN_FLIGHT:  # so that a huge file's outputs do not pile up
            condense(session.calls[condensed])
            condensed += 1
    return belongs is None
