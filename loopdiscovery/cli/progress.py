"""One line of progress on a terminal's standard error, gone when the work is done."""

import os
import sys
import time

_SECONDS_BETWEEN_DRAWINGS = 0.1


class ProgressLine:
    """Pass one as `progress`. It writes nothing to a pipe or a file."""

    def __init__(self, doing: str = "Reading transcripts") -> None:
        self._doing = doing
        self._is_wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._next_drawing = 0.0
        self._width = 0

    def __call__(self, done: int, total: int) -> None:
        if done == total and self._width:
            self._draw("")
        elif done < total and self._is_wanted and time.monotonic() >= self._next_drawing:
            self._draw(f"{self._doing} {done:,}/{total:,}")

    def _draw(self, text: str) -> None:
        sys.stderr.write(f"\r{text:<{self._width}}\r")
        sys.stderr.flush()
        self._width, self._next_drawing = len(text), time.monotonic() + _SECONDS_BETWEEN_DRAWINGS
