"""Shares jobs among forked processes. Whatever they leave undone, for any reason, is done in this one."""

import gc
import os
import selectors
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NoReturn, TypeVar

from msgspec import msgpack

from loopdiscovery.repo.pipes import widen_pipe

T = TypeVar("T")
Progress = Callable[[int, int], None]  # told how many jobs are done, and of how many
Meanwhile = Callable[[], object]  # work that will be needed anyway, for the parent to do if workers start

_MOST_WORKERS = 4
_HEADER = 8  # bytes that give the length of a message


def spare_workers() -> int:
    """Zero where forking is not safe: beside other threads, or on a system whose libraries do not survive it."""
    with suppress(OSError):
        if sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1:  # a C library's threads count too
            cores = len(os.sched_getaffinity(0))
            return min(cores, _MOST_WORKERS) if cores > 1 else 0
    return 0


@contextmanager
def collector_paused() -> Iterator[None]:
    """For building very many objects that have no cycles. Searching them for some would take a sixth of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def results_of(
    job: Callable[[int], T],
    result_type: type[T],
    sizes: Sequence[int],
    *,
    worth_sharing: int,
    progress: Progress | None = None,
    meanwhile: Meanwhile | None = None,
) -> list[T]:
    """`job` of each index into `sizes`. Workers start if the sizes add up to more than `worth_sharing`."""
    results: dict[int, T] = {}

    def note(number: int, result: T) -> None:
        results[number] = result
        if progress:
            progress(len(results), len(sizes))

    if len(sizes) > 1 and sum(sizes) > worth_sharing and (workers := spare_workers()):
        with _forked(job, _shares(sizes, workers)) as pipes:
            if meanwhile:
                meanwhile()
            decoder = msgpack.Decoder(tuple[int, result_type])  # type: ignore[valid-type]
            for message in _messages(pipes):
                note(*decoder.decode(message))
    for number in range(len(sizes)):
        if number not in results:
            note(number, job(number))
    return [results[number] for number in range(len(sizes))]


def _shares(sizes: Sequence[int], workers: int) -> list[list[int]]:
    """Each job, the largest first, goes to whoever has least."""
    shares: list[list[int]] = [[] for _ in range(workers)]
    loads = [0] * workers
    for number in sorted(range(len(sizes)), key=lambda number: -sizes[number]):
        idlest = loads.index(min(loads))
        shares[idlest].append(number)
        loads[idlest] += sizes[number] + 1
    return shares


@contextmanager
def _forked(job: Callable[[int], object], shares: list[list[int]]) -> Iterator[list[int]]:
    """A `multiprocessing.Pool` would create semaphores, and could not be used from one of its own workers."""
    children: list[int] = []
    pipes: list[int] = []
    try:
        with _interrupts_held(), suppress(OSError):
            for share in shares:
                reading, writing = os.pipe()
                pipes.append(reading)
                widen_pipe(reading)
                try:
                    children.append(os.fork() or _work(job, share, writing, pipes))
                finally:
                    os.close(writing)
        yield pipes
    finally:
        with _interrupts_held():
            for pipe in pipes:
                os.close(pipe)
            for child in children:
                with suppress(ChildProcessError):
                    if not os.waitpid(child, os.WNOHANG)[0]:
                        os.kill(child, signal.SIGKILL)
                        os.waitpid(child, 0)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C waits until every child is accounted for. A child never leaves this block, so only the parent answers."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _messages(pipes: list[int]) -> Iterator[bytearray]:
    with selectors.PollSelector() as waiting:
        for pipe in pipes:
            waiting.register(pipe, selectors.EVENT_READ, bytearray())
        while waiting.get_map():
            for (_, pipe, _, received), _ in waiting.select(timeout=0.2):  # a Ctrl-C just before a wait does not end it
                if not (more := os.read(pipe, 1 << 18)):
                    waiting.unregister(pipe)
                received += more
                while len(received) >= (end := _HEADER + int.from_bytes(received[:_HEADER])):
                    yield received[_HEADER:end]
                    del received[:end]


def _work(job: Callable[[int], object], share: list[int], results: int, inherited: list[int]) -> NoReturn:
    """It does not wait for a parent that is busy, until it has nothing else to do."""
    try:
        gc.freeze()  # or the collector would touch, and so copy, every inherited page
        for pipe in inherited:
            os.close(pipe)  # so that sending fails if the parent is killed
        os.set_blocking(results, False)
        unsent = bytearray()
        for number in share:
            with suppress(UnicodeEncodeError):  # a name that is not UTF-8: the parent does that job
                message = msgpack.encode((number, job(number)))
                unsent += len(message).to_bytes(_HEADER) + message
            with suppress(BlockingIOError):
                del unsent[: os.write(results, unsent)]
        os.set_blocking(results, True)
        while unsent:
            del unsent[: os.write(results, unsent)]
    finally:
        os._exit(0)
