"""Results go to standard output or a file, and everything else to standard error."""

from __future__ import annotations

import errno
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, TextIO

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.syntax.plain_text import printable

if TYPE_CHECKING:
    from pathlib import Path

    from loopdiscovery.model.places import Skipped

_SKIPPED_SHOWN = 3
_PLAIN_SIGNS = {"→": "->", "←": "<-", "·": "-", "…": "...", "—": "-", "“": '"', "”": '"', "─": "-", "│": "|"}


def emit(text: str, format_name: str = "text") -> None:
    """Print a result. Text suits the console's encoding. Any other format is UTF-8, as its readers expect."""
    stream = sys.stdout
    text = _inert(text) if format_name == "text" else text
    try:
        if format_name == "text" or stream.isatty() or not hasattr(stream, "buffer"):
            stream.write(_encodable(text, stream))
        else:
            stream.flush()
            stream.buffer.write(
                text.encode("utf-8", "surrogateescape" if format_name == "patch" else "backslashreplace")
            )
        stream.flush()
    except OSError as error:
        _discard(stream)
        # The reader has seen enough, which must not change the exit status. Windows calls that an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise LoopDiscoveryError(f"cannot write to standard output: {error.strerror}") from error


def deliver(render: Callable[[], str], format_name: str, file: Path | None, *, mode: int = 0o666) -> None:
    """Write a result to the file that `--output` names, or else print it."""
    if file is None:
        emit(render(), format_name)
        return
    from loopdiscovery.stores.atomic import write_atomically

    with redirect_stdout(io.StringIO()):  # so that text is not coloured for a terminal that will not get it
        text = render()
    write_atomically(file, text, mode)


def warn(message: str) -> None:
    text = _inert("\n".join(map(printable, message.split("\n"))))
    try:
        print("loopdiscovery:", _encodable(text, sys.stderr), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def warn_about(notices: Sequence[str], skipped: Sequence[Skipped]) -> None:
    for notice in notices:
        warn(notice)
    for file in skipped[:_SKIPPED_SHOWN]:
        warn(printable(f"skipped {file.path}: {file.reason}"))
    if len(skipped) > _SKIPPED_SHOWN:
        warn(f"skipped {len(skipped) - _SKIPPED_SHOWN} more files; --format json lists them")


def _inert(text: str) -> str:
    """A CI runner obeys a line of its log that starts with `::`, or that holds `##[` or `##vso[`."""
    if "::" in text:
        text = re.sub(r"(?m)^([^\S\n]*)::", r"\1\\::", text)
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def _encodable(text: str, stream: TextIO) -> str:
    encoding = stream.encoding or "utf-8"
    plain = {ord(sign): stand_in for sign, stand_in in _PLAIN_SIGNS.items() if not sign.encode(encoding, "ignore")}
    return (text.translate(plain) if plain else text).encode(encoding, "backslashreplace").decode(encoding)


def _discard(stream: TextIO) -> None:
    """Or Python tries the stream again as it exits, and complains."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
