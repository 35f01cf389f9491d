"""One writer at a time, without leaving a lock file in the repository."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.ids import short_id

_PATIENCE_SECONDS = 20


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its holder dies, so none goes stale."""
    descriptor = _open(folder)
    try:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise LoopDiscoveryError(f"cannot lock {folder}: another command is writing there. Try again.")
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)


def _open(folder: Path) -> int:
    if sys.platform == "win32":  # where a folder cannot be locked
        stand_in = Path(tempfile.gettempdir(), f"loopdiscovery-{short_id(str(folder), length=16)}.lock")
        return os.open(stand_in, os.O_RDWR | os.O_CREAT)
    return os.open(folder, os.O_RDONLY)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
