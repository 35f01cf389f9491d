"""Waiting for Git without standing still. `concurrent.futures` would do, but is slow to import."""

from collections.abc import Callable
from threading import Thread
from typing import TypeVar

_Result = TypeVar("_Result")


def in_background(work: Callable[[], _Result]) -> Callable[[], _Result]:
    """Start `work`. The function that is returned waits for it, and returns or raises what it did."""
    results: list[_Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    def wait() -> _Result:
        thread.join()
        if errors:
            raise errors[0]
        return results[0]

    thread = Thread(target=run, daemon=True)  # so that Ctrl-C does not wait for it
    thread.start()
    return wait
