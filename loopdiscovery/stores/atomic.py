"""Writing a file so that a reader, a kill or a full disk never leaves half of it."""

import os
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
        if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
            Path(path).write_bytes(data)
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
