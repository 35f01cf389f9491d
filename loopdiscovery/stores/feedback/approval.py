"""Approval for automatic recording: a private file beside the store, holding the secret that task ids are made with."""

import json
import os
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.stores.feedback.vocabulary import FORMAT_VERSION
from loopdiscovery.stores.private import open_private

_SECRET_BYTES = 32


def approval_file(store: Path) -> Path:
    return store.parent / f"{store.name}.approval"


def approved_secret(store: Path) -> bytes | None:
    """None without approval. A file that others can read came with a clone or a copy, and is not this user's word."""
    path = approval_file(store)
    try:
        if path.is_symlink() or not path.is_file() or (os.name == "posix" and path.stat().st_mode & 0o077):
            return None
        secret = bytes.fromhex(json.loads(path.read_bytes())["secret"])
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return secret if len(secret) == _SECRET_BYTES else None


def approve(store: Path) -> None:
    """Approving twice keeps the secret, so that a session under way stays one task."""
    if approved_secret(store):
        return
    path = approval_file(store)
    try:
        with open(open_private(path, os.O_WRONLY | os.O_TRUNC), "w", encoding="utf-8") as file:
            print(json.dumps({"schema_version": FORMAT_VERSION, "secret": os.urandom(_SECRET_BYTES).hex()}), file=file)
    except OSError as error:
        raise LoopDiscoveryError(f"cannot write {path}: {error.strerror}.") from error


def withdraw(store: Path) -> None:
    """With the secret gone, nobody can tell any more which session a task was."""
    try:
        approval_file(store).unlink(missing_ok=True)
    except OSError as error:
        raise LoopDiscoveryError(f"cannot remove {approval_file(store)}: {error.strerror}.") from error
