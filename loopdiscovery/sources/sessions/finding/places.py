"""From a scope to the places that hold transcripts."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.repo.blob_listing import Blob, list_blobs
from loopdiscovery.repo.blob_stream import BlobStream
from loopdiscovery.repo.git import HistoryGit
from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.sessions.finding.checkpoints import pick_transcripts
from loopdiscovery.sources.sessions.hosts.cursor_storage import (
    CLI_DATABASE,
    EDITOR_DATABASE,
    cli_session,
    editor_sessions,
)
from loopdiscovery.sources.sessions.hosts.opencode_storage import database_sessions, stored_sessions
from loopdiscovery.sources.sessions.hosts.registry import READERS
from loopdiscovery.sources.sessions.transcript import Source, Transcript, files_under, on_disk

_CHECKPOINT_BRANCH = "entire/checkpoints/v1"
_CHECKPOINT_REFS = (
    f"refs/heads/{_CHECKPOINT_BRANCH}",
    f"refs/remotes/*/{_CHECKPOINT_BRANCH}",
    "refs/entire/checkpoints",
)


def host_folders(host: str | None, worktrees: Sequence[str]) -> list[Source]:
    return [
        Source(name=name, transcripts=tuple(reader.stored(folder, worktrees)), is_shared=True)
        if os.path.isdir(folder)
        else Source(name=name, exists=False)
        for reader in READERS
        if host in (None, reader.host)
        for name, folder in reader.places().items()
    ]


def named_paths(names: Iterable[str]) -> Source:
    """One source for them all, so that a file is read once however it is reached."""
    files: dict[str, Transcript] = {}
    whole: dict[str, Iterable[Transcript]] = {}
    for name in names:
        given = Path(os.path.expanduser(name))
        if not name or not os.path.exists(given):
            raise LoopDiscoveryError(f"--sessions-from {name}: no such file or folder.")
        path = Path(os.path.realpath(given)) if os.path.isfile(given) or os.path.isdir(given) else given
        if not os.access(path, os.R_OK):
            raise LoopDiscoveryError(f"--sessions-from {name}: permission denied.")
        if not path.is_dir():
            whole[path.as_posix()] = _in_database(path) if path.suffix in (".db", ".vscdb") else [on_disk(path)]
        elif any(path.glob("opencode*.db")) or (path / "storage/session").is_dir():
            whole[path.as_posix()] = stored_sessions(path)
        else:
            for file in files_under(path):
                if file.name == CLI_DATABASE or (file.parent.name, file.name) == ("globalStorage", EDITOR_DATABASE):
                    whole[file.as_posix()] = _in_database(file)
                else:
                    files[file.as_posix()] = on_disk(file)
    named = [transcript for path in sorted(whole) for transcript in whole[path]]
    found = pick_transcripts({path: file for path, file in files.items() if path not in whole})
    return Source(name="--sessions-from", transcripts=(*named, *found))


def _in_database(path: Path) -> list[Transcript]:
    if path.name == CLI_DATABASE:
        return [cli_session(path)]
    return editor_sessions(path) if path.suffix == ".vscdb" else database_sessions(path)


def named_refs(git: HistoryGit, refs: Iterable[str]) -> Source:
    commits = []
    for ref in refs:
        commit = git.commit_of(ref) or git.commit_of(f"origin/{ref}")
        if commit is None:
            raise LoopDiscoveryError(f"--sessions-ref {ref}: no such branch, tag or commit. Check it, or fetch it.")
        commits.append(commit)
    return _in_commits("--sessions-ref", git, commits)


def checkpoint_refs(git: HistoryGit) -> Source:
    name = f"branch {_CHECKPOINT_BRANCH}"
    commits = git.run("for-each-ref", "--format=%(objectname)", *_CHECKPOINT_REFS).split()
    return _in_commits(name, git, commits) if commits else Source(name=name, exists=False)


def _in_commits(name: str, git: HistoryGit, commits: Iterable[str]) -> Source:
    files = {blob.path: _in_git(blob, git.blobs) for blob in list_blobs(git, commits)}
    return Source(name=name, transcripts=tuple(pick_transcripts(files)))


def _in_git(blob: Blob, stream: BlobStream) -> Transcript:
    if blob.size is None:
        return Transcript(name=basename(blob.path), problem="not in this clone")
    return Transcript(name=basename(blob.path), chunks=partial(stream.chunks, blob.id), size=blob.size)
