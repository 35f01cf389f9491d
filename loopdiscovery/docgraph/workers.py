"""Reading thousands of docs on several cores."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from loopdiscovery.docgraph.reader import DocReader, References
from loopdiscovery.model.places import Skipped

if TYPE_CHECKING:
    from concurrent.futures import Executor

MIN_DOCS_FOR_A_WORKER = 400
_MAX_WORKERS = 4
_DOCS_IN_A_BATCH = 64

_inherited: DocReader  # set in each worker, and never in the process that starts them


def read_all(reader: DocReader, docs: Sequence[str]) -> dict[str, References]:
    workers = _workers_for(len(docs))
    found = dict(_read_in_workers(reader, docs, workers)) if workers > 1 else {}
    return {doc: found.get(doc) or reader.references(doc) for doc in docs}


def _workers_for(docs: int) -> int:
    """Workers are forked, since starting one afresh costs more than it saves. That is safe only here."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), docs // MIN_DOCS_FOR_A_WORKER, _MAX_WORKERS)


def _read_in_workers(reader: DocReader, docs: Sequence[str], workers: int) -> Iterator[tuple[str, References]]:
    """As many as could be read this way."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import current_process, get_context

    if current_process().daemon:  # it may have no children
        return
    snapshot = reader.snapshot
    if snapshot.git:
        snapshot.git.close()  # so that each process opens a pipe of its own
    batches = [docs[start : start + _DOCS_IN_A_BATCH] for start in range(0, len(docs), _DOCS_IN_A_BATCH)]
    try:
        with ExitStack() as stack:
            with _ctrl_c_held():
                pool = ProcessPoolExecutor(workers, get_context("fork"), _adopt, (reader,))
                stack.callback(_stop, pool)
                results = pool.map(_read_batch, batches)
            for found, skipped in results:
                yield from found.items()
                for file in skipped:
                    snapshot.skip(file.path, file.reason)
    except (OSError, NotImplementedError, BrokenExecutor):  # a sandbox may allow no processes or semaphores
        return


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A pool that is interrupted while it starts or stops waits for its workers for ever. They inherit the hold."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _stop(pool: "Executor") -> None:
    with _ctrl_c_held():
        pool.shutdown(cancel_futures=True)


def _adopt(reader: DocReader) -> None:
    global _inherited
    _inherited = reader
    gc.freeze()  # or the collector would touch, and so copy, every inherited page


def _read_batch(docs: Sequence[str]) -> tuple[dict[str, References], tuple[Skipped, ...]]:
    return {doc: _inherited.references(doc) for doc in docs}, _inherited.snapshot.skipped
