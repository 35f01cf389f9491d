"""Bytes as editors save them, to text with `\\n` line ends."""

import codecs

_SAMPLE = 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str | None:
    """None for a binary file."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    text = data.decode(encoding, "replace") if encoding else _decode_unmarked(data)
    if "\0" in text:
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _unmarked_utf16(data: bytes) -> str | None:
    """In Latin text, every other byte is zero."""
    if 0 not in data[:2] or len(data) % 2:
        return None
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    for low, high, name in ((even, odd, "utf-16-le"), (odd, even, "utf-16-be")):
        if high.count(0) > len(high) * 0.7 and sum(byte >= 9 for byte in low) > len(low) * 0.95:
            return name
    return None


def _decode_unmarked(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("utf-8-sig", "replace")
    is_damaged_utf8 = not text.replace("\ufffd", "").isascii()
    return text if is_damaged_utf8 else data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def conflict_line(text: str) -> int | None:
    """The line at which Git marked a merge conflict."""
    return next((number for number, line in enumerate(text.split("\n"), 1) if line.startswith("<" * 7)), None)
