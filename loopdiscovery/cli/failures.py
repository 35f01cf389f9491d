"""How a command ends when it cannot finish: with a sentence and an exit status, never a traceback."""

import os
from pathlib import PurePath
from traceback import extract_tb

from loopdiscovery import __version__
from loopdiscovery.cli.output import warn
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.syntax.plain_text import shorten

TRACEBACK_VARIABLE = "LOOPDISCOVERY_TRACEBACK"


def report_failure(error: BaseException) -> int:
    if _is_interruption(error):
        return 130
    if isinstance(error, LoopDiscoveryError):
        warn(str(error))
    elif os.environ.get(TRACEBACK_VARIABLE):
        raise error
    elif isinstance(error, MemoryError):
        warn("out of memory.")
    elif isinstance(error, OSError) and error.strerror:
        warn(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}.")
    else:
        frame = extract_tb(error.__traceback__)[-1]
        warn(
            f"this is a bug in version {__version__}: {type(error).__name__} at "
            f"{PurePath(frame.filename).name}:{frame.lineno} ({shorten(str(error))}).\n"
            f"Please report it, with the traceback that {TRACEBACK_VARIABLE}=1 shows."
        )
    return 2


def _is_interruption(error: BaseException | None) -> bool:
    """In the middle of an import or a class definition, Ctrl-C comes wrapped in another exception."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None
