"""Results go to standard output or a file, and everything else to standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from loopdiscovery.text.wording import printable

if TYPE_CHECKING:
    from loopdiscovery.model.places import Skipped

_SKIPPED_SHOWN = 3


def emit(text: str) -> None:
    """Print a result, also on a console whose encoding lacks some of its characters."""
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))


def discard_output() -> None:
    """After the reader has closed the pipe, or Python complains again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(message: str) -> None:
    print("loopdiscovery:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def warn_about(notices: Sequence[str], skipped: Sequence[Skipped]) -> None:
    for notice in notices:
        warn(notice)
    for file in skipped[:_SKIPPED_SHOWN]:
        warn(printable(f"skipped {file.path}: {file.reason}"))
    if len(skipped) > _SKIPPED_SHOWN:
        warn(f"skipped {len(skipped) - _SKIPPED_SHOWN} more files; --format json lists them")
