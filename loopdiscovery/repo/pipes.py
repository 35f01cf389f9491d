"""Pipes to other processes."""

from contextlib import suppress

PIPE_BYTES = 1 << 20


def widen_pipe(descriptor: int) -> None:
    """So that its writer can run ahead of its reader. Only Linux allows it."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
