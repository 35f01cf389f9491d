"""A transcript's bytes as rows of UTF-8, whether it is compressed, re-encoded or one JSON document."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Raw
from msgspec.json import Decoder

from loopdiscovery.episodes.hosts.rows import decode_row

MAX_ROW = 96 << 20
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZSTD_STEP = 1 << 11  # small, as a few bytes can unpack to very many
_DOCUMENT_START = re.compile(rb"\s*(?:\{[ \t\r]*\n|\[\s*\{)")
_BETWEEN_DOCUMENTS = re.compile(rb"\n\}\s*\n(?=\{)")
_ARRAY = Decoder(list[Raw])
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[][{}]', re.DOTALL)
_CLOSERS = {b"{": b"}", b"[": b"]"}


def rows_of(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head, chunks = _peek(chunks)
    if head.startswith(_ZSTD_MAGIC):
        head, chunks = _peek(_unpacked(chunks))
    if encoding := _wide_encoding(head):
        head, chunks = _peek(text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
    chunks = chain([next(chunks).removeprefix(codecs.BOM_UTF8)], chunks)
    if _DOCUMENT_START.match(head.removeprefix(codecs.BOM_UTF8)):
        return _documents(chunks)
    return _lines(chunks)


def closed(document: bytes) -> bytes:
    """A JSON document that was cut off, up to its last whole object."""
    pending: list[bytes] = []
    end = 0
    kept: list[bytes] = []
    for token in _STRING_OR_BRACKET.finditer(document):
        mark = document[token.start() : token.start() + 1]
        if mark in _CLOSERS:
            pending.append(_CLOSERS[mark])
        elif mark != b'"' and pending:
            pending.pop()
            if len(pending) <= 4:  # deeper than a call is part of one
                end, kept = token.end(), pending.copy()
    return document[:end] + b"".join(reversed(kept))


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = b""
    while len(head) < 16 and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head, chain([head], chunks)


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return {b"{\0": "utf-16-le", b"\0{": "utf-16-be"}.get(head[:2])


def _unpacked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """What comes before any damage."""
    import zstandard

    unpacker = zstandard.ZstdDecompressor().decompressobj(read_across_frames=True)
    try:
        for chunk in chunks:
            for start in range(0, len(chunk), _ZSTD_STEP):
                yield unpacker.decompress(chunk[start : start + _ZSTD_STEP])
    except zstandard.ZstdError:
        yield b"\n?"  # so that the loss is counted as a row that could not be read


def _documents(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """One document, several in a row as `jq` prints them, or an array of rows."""
    text = bytearray()
    for chunk in chunks:
        text += chunk
        if len(text) > MAX_ROW:
            raise OSError(f"a JSON document of more than {MAX_ROW >> 20} MB")
    whole = bytes(text).lstrip()
    del text
    if whole.startswith(b"["):
        yield from map(bytes, decode_row(_ARRAY, whole) or [Raw(whole)])
    else:
        *earlier, last = _BETWEEN_DOCUMENTS.split(whole)
        yield from (document + b"}" for document in earlier)
        yield last


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A line past the limit is cut there, and so fails to parse."""
    pending: list[bytes] = []
    size = 0
    for chunk in chunks:
        lines = chunk.split(b"\n")
        if size < MAX_ROW:
            pending.append(lines[0])
            size += len(lines[0])
        if len(lines) > 1:
            lines[0] = b"".join(pending)
            pending = [lines.pop()]
            size = len(pending[0])
            yield from lines
    yield b"".join(pending)
