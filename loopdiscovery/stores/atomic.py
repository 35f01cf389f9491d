"""Writing a file so that a reader, a kill or a full disk never leaves half of it."""

import glob
import os
import re
import secrets
import shutil
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError


def write_atomically(path: str | os.PathLike[str], text: str, mode: int = 0o666) -> None:
    """`mode` is for a new file, less the umask. A file that is replaced keeps its own."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    data = text.encode("utf-8", "backslashreplace")
    try:
        if _is_a_stream(path):
            with open(path, "ab") as stream:
                stream.write(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise LoopDiscoveryError(f"cannot write {os.fspath(path)}: {error.strerror}") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def discard_drafts(path: Path) -> None:
    """What a killed writer left beside a store. The caller holds its lock, or is deleting it."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.????????.tmp"):
        draft.unlink(missing_ok=True)


def _is_a_stream(path: str | os.PathLike[str]) -> bool:
    """A device, a pipe, or a name such as /dev/stdout for a file that the shell has opened. None may be replaced."""
    is_a_descriptor = re.fullmatch(r"/dev/std(?:out|err)|/(?:dev|proc/self)/fd/\d+", os.fspath(path))
    return bool(is_a_descriptor) or (os.path.exists(path) and not os.path.isfile(path))
