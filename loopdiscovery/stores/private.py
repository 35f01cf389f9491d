"""Files that stay on this machine: only their owner can read them, and Git does not see them."""

import os
import sys
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError

LOCAL_FOLDER = ".loopdiscovery/local"


def local_file(root: Path, name: str) -> Path:
    """A repository's private file. Nothing is created."""
    path = root / LOCAL_FOLDER / name
    refuse_symlinks(path.parent.parent, path.parent, path)
    return path


def user_file(name: str) -> Path:
    """A private file in the user's data folder. Nothing is created."""
    variable, default = {
        "win32": ("LOCALAPPDATA", "AppData/Local"),
        "darwin": ("XDG_DATA_HOME", "Library/Application Support"),
    }.get(sys.platform, ("XDG_DATA_HOME", ".local/share"))
    chosen = Path(os.environ.get(variable, ""))
    return (chosen if chosen.is_absolute() else Path.home() / default) / "loopdiscovery" / name


def refuse_symlinks(*paths: Path) -> None:
    """A symlink that came with a clone could send private data anywhere."""
    for path in paths:
        if os.path.islink(path):
            raise LoopDiscoveryError(f"{path} is a symlink, and a private store is never one. Use a real path.")


def open_private(path: Path, flags: int) -> int:
    """A descriptor for a private file, which is created with its folder if need be. Raises OSError."""
    refuse_symlinks(path)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.parent.as_posix().endswith(LOCAL_FOLDER):
        _hide_from_git(path.parent)
    descriptor = os.open(path, flags | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0), 0o600)
    if path.is_file() and os.fstat(descriptor).st_mode & 0o077:
        path.chmod(0o600)
    return descriptor


def _hide_from_git(folder: Path) -> None:
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    ignore = folder / ".gitignore"
    refuse_symlinks(ignore)
    if not ignore.is_file() or b"*" not in ignore.read_bytes().split():
        with open(ignore, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(b"\n*\n" if file.tell() else b"*\n")
