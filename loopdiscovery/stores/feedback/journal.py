"""The store as a file: locked, appended to with one write, and searched from its end.

The hook comes through here on every prompt, so this module imports nothing that is slow to load.
"""

import codecs
import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.stores.private import open_private, refuse_symlinks

_WAIT_SECONDS = 30
_BLOCK = 1 << 16
_LINE_START = b'{"attempt_count":'


class Journal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    @property
    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def read(self, start: int, length: int) -> bytes:
        os.lseek(self._descriptor, start, os.SEEK_SET)
        return os.read(self._descriptor, length)

    def append(self, lines: bytes) -> None:
        """All of them or, when the disk fills up, none. After a torn line they start on a new one."""
        if self.read(0, 2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            raise OSError(errno.EILSEQ, "it was saved as UTF-16. Save it as UTF-8")
        size = self.size
        rest = b"\n" + lines if size and self.read(size - 1, 1) != b"\n" else lines
        try:
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]
        except OSError:
            with suppress(OSError):
                os.ftruncate(self._descriptor, size)
            raise

    def lines_with(self, needle: bytes, within: int | None = None) -> Iterator[bytes]:
        """Newest first, from the last `within` bytes."""
        end, carried = self.size, b""
        floor = 0 if within is None else max(0, end - within)
        while end > floor:
            start = max(floor, end - _BLOCK)
            block = self.read(start, end - start) + carried[:_BLOCK]
            carried, _, block = block.partition(b"\n") if start else (b"", b"", block.removeprefix(codecs.BOM_UTF8))
            if needle in block:
                yield from (line for line in reversed(block.splitlines()) if needle in line)
            end = start


@contextmanager
def open_journal(path: Path, *, patience: float | None = None) -> Iterator[Journal]:
    """The locked store, created if need be, and on the disk when the block ends.

    After `patience` seconds it goes on without the lock, which an append in one write can afford.
    """
    refuse_irregular(path)
    try:
        _refuse_foreign(path)
        descriptor = _open_locked(path, patience)
        try:
            journal = Journal(descriptor)
            is_new = not journal.size
            yield journal
            _set_lock(descriptor, held=False)  # the next writer need not wait for our disk
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
        if is_new:
            _sync_folder(path.parent)
    except OSError as error:
        raise LoopDiscoveryError(f"cannot write the feedback store {path}: {error.strerror}.") from error


def refuse_irregular(path: Path) -> None:
    refuse_symlinks(path)
    if os.path.exists(path) and not os.path.isfile(path):
        raise LoopDiscoveryError(f"{path} is not a regular file, so it cannot be a feedback store.")


def _refuse_foreign(path: Path) -> None:
    """A mistyped `--store` must not be appended to, erased or even made private."""
    with suppress(FileNotFoundError), open(path, "rb", buffering=0) as file:
        head = file.read(_BLOCK).removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").lstrip()
        is_torn_event = _LINE_START.startswith(head.partition(b"\n")[0][: len(_LINE_START)])
        if not is_torn_event and not (b'"task_id"' in head and b'"validation_scope"' in head):
            raise LoopDiscoveryError(f"{path} holds something other than feedback events. It was left as it is.")


def _open_locked(path: Path, patience: float | None) -> int:
    deadline = time.monotonic() + (_WAIT_SECONDS if patience is None else patience)
    while True:
        descriptor = open_private(path, os.O_RDWR | os.O_APPEND)
        is_late = time.monotonic() > deadline
        with suppress(FileNotFoundError):
            # `delete` may have replaced the file between our opening and our locking it.
            if _set_lock(descriptor, held=True) and os.path.samestat(os.fstat(descriptor), os.stat(path)):
                return descriptor
        if is_late and patience is not None:
            return descriptor
        os.close(descriptor)
        if is_late:
            raise LoopDiscoveryError(f"another process has held {path} for {_WAIT_SECONDS} seconds. Try again.")
        time.sleep(0.002)


def _set_lock(descriptor: int, *, held: bool) -> bool:
    """False when another process has it. The system drops the lock of a process that is killed."""
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)  # a locked byte cannot be read, so take one past the data
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # not every system can open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
