"""Shares jobs among forked processes. Whatever they leave undone, for any reason, is done in this one."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from msgspec import msgpack

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
_MOST_WORKERS = 4


def spare_workers() -> int:
    """Zero where forking is not safe: beside other threads, or on a system whose libraries do not survive it."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 0
    cores = len(os.sched_getaffinity(0))
    return min(cores, _MOST_WORKERS) if cores > 1 else 0


def results_of(job: Callable[[int], T], count: int, result_type: type[T], workers: int) -> Iterator[tuple[int, T]]:
    """Each number below `count` with its job's result, in no fixed order."""
    undone = set(range(count))
    if workers:
        decoder = msgpack.Decoder(tuple[int, result_type])  # type: ignore[valid-type]
        for message in _messages(job, [range(first, count, workers) for first in range(workers)]):
            number, result = decoder.decode(message)
            undone.remove(number)
            yield number, result
    yield from ((number, job(number)) for number in sorted(undone))


def _messages(job: Callable[[int], object], shares: list[range]) -> Iterator[bytes]:
    # A `multiprocessing.Pool` would create semaphores, and could not be used from one of its own workers.
    from multiprocessing.connection import Pipe, wait

    children, pipes = [], []
    try:
        with suppress(OSError):
            for share in shares:
                reading, writing = Pipe(duplex=False)
                pipes.append(reading)
                with writing:
                    children.append(os.fork() or _work(job, share, writing, pipes))
        while pipes:
            ready = wait(pipes)
            for pipe in [pipe for pipe in pipes if pipe in ready]:
                try:
                    yield pipe.recv_bytes()
                except (EOFError, OSError):
                    pipes.remove(pipe)
                    pipe.close()
    finally:
        for pipe in pipes:
            pipe.close()  # which ends its worker
        for child in children:
            with suppress(ChildProcessError):
                os.waitpid(child, 0)


def _work(job: Callable[[int], object], share: range, results: Connection, inherited: list[Connection]) -> int:
    """Runs in the child, and never returns to the parent's code."""
    try:
        for pipe in inherited:
            pipe.close()
        for number in share:
            results.send_bytes(msgpack.encode((number, job(number))))
    finally:
        os._exit(0)
