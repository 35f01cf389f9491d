"""Bytes as editors save them, to text with `\\n` line ends."""

import webencodings

_BINARY = "a binary file, or text that is not saved as UTF-8"


class NotTextError(Exception):
    """Why some bytes are not read as text."""


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 with a byte order mark."""
    try:
        text: str = webencodings.decode(data, webencodings.UTF8, errors="strict")[0]
    except UnicodeDecodeError as error:
        if b"\0" in data:
            raise NotTextError(_BINARY) from error
        line = error.object.count(b"\n", 0, error.start) + 1
        raise NotTextError(f"not saved as UTF-8: line {line} has the byte {error.object[error.start]:#x}") from error
    if "\0" in text:
        raise NotTextError(_BINARY)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def text_if_any(data: bytes | None) -> str:
    """For a file that may as well be an image."""
    try:
        return decode(data or b"")
    except NotTextError:
        return ""


def conflict_line(text: str) -> int | None:
    """The line at which Git marked a merge conflict."""
    return next((number for number, line in enumerate(text.split("\n"), 1) if line.startswith("<" * 7)), None)
