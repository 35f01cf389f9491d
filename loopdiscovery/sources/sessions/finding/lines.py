"""A transcript's bytes as rows of UTF-8, whether it is compressed, re-encoded or one JSON document."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain

import webencodings
from msgspec import Raw
from msgspec.json import Decoder

from loopdiscovery.sources.sessions.hosts.rows import decode_row

MAX_ROW = 96 << 20
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ZSTD_STEP = 1 << 9  # small, as a few bytes can unpack to very many
_MOST_PACKING = 500  # times; transcripts pack to about a tenth
_FREELY_UNPACKED = 16 << 20
_DEEPEST = 1000
_LINE_END = ord("\n")
_LOST_ROW = b"?"  # so that a loss is counted as a row that could not be read
_DOCUMENT_START = re.compile(rb"\s*(?:\{[ \t\r]*\n|\[\s*\{)")
_BETWEEN_DOCUMENTS = re.compile(rb"\n\}\s*\n(?=\{)")
_ARRAY = Decoder(list[Raw])
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[][{}]', re.DOTALL)
_CLOSERS = {b"{": b"}", b"[": b"]"}


def rows_of(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head, chunks = _peek(chunks)
    if head.startswith(_ZSTD_MAGIC):
        head, chunks = _peek(_unpacked(chunks))
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # UTF-8 is left for the JSON parser to decode
        head, chunks = _peek(text.encode() for text in webencodings.iter_decode(chunks, webencodings.UTF8)[0])
    if head.startswith((b"{\0", b"\0{")):  # JSON in a wider encoding, without a mark
        raise OSError("it is not saved as UTF-8")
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
        if not 0 < len(pending) <= _DEEPEST:
            break
    return document[:end] + b"".join(reversed(kept))


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = b""
    while len(head) < 16 and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head, chain([head], chunks)


def _unpacked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """What comes before any damage."""
    import zstandard

    unpacker = zstandard.ZstdDecompressor().decompressobj(read_across_frames=True)
    allowance = _FREELY_UNPACKED
    try:
        for packed in (chunk[at : at + _ZSTD_STEP] for chunk in chunks for at in range(0, len(chunk), _ZSTD_STEP)):
            unpacked = unpacker.decompress(packed)
            allowance += _MOST_PACKING * len(packed) - len(unpacked)
            if allowance < 0:
                raise OSError(f"it unpacks to more than {_MOST_PACKING} times its size")
            yield unpacked
    except zstandard.ZstdError:
        yield b"\n" + _LOST_ROW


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
    """With their line ends. One past the limit is dropped as it comes."""
    pending: list[bytes] = []
    size = 0
    for chunk in chunks:
        for line in BytesIO(chunk):  # several times quicker than `split`
            is_whole = line[-1] == _LINE_END
            if is_whole and not pending:
                yield line
                continue
            pending.append(line)
            if (size := size + len(line)) > MAX_ROW:
                pending = [_LOST_ROW]
            if is_whole:
                line, pending, size = b"".join(pending), [], 0
                yield line
    yield b"".join(pending)
