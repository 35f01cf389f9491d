"""The process around the command. It imports nothing before Ctrl-C is safe."""

import _thread
import gc
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 2_000_000  # a run keeps nearly all that it allocates, so collecting gains little


def run() -> int:
    try:
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        sys.unraisablehook = _on_ignored_exception
        for name in ("stdin", "stdout", "stderr"):
            if getattr(sys, name) is None:  # closed by the caller
                setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
        import signal

        from loopdiscovery.cli import main

        try:
            return main()
        finally:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # nothing is left to tidy
            gc.freeze()  # or Python would walk every object once more as it exits
    except KeyboardInterrupt:
        return 130


def _on_ignored_exception(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser, and every import runs one. So it is sent again."""
    if unraisable.exc_type is KeyboardInterrupt:
        _thread.start_new_thread(_thread.interrupt_main, ())  # sent from here, it would land here too
    else:
        sys.__unraisablehook__(unraisable)


if __name__ == "__main__":
    sys.exit(run())
