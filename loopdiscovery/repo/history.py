"""The commit log, bounded, and read only when the user includes it. Authors are never read."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from loopdiscovery.repo.git import HistoryGit
from loopdiscovery.repo.paths import is_within, parent
from loopdiscovery.repo.snapshot import Snapshot

MAX_COMMITS = 2000
_LOG = ("log", "--no-renames", "--no-textconv", "--no-ext-diff", "--no-notes", "--no-color", "--no-follow")
_FORMAT = "--format=%x01%H %ct %P%x02%s"  # \x01 opens a commit and \x02 its subject, among fields that end in \0


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    at: datetime
    subject: str  # for matching only: it can name people, so it is never shown
    changed: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()

    @property
    def short_id(self) -> str:
        return self.id[:7]


@dataclass(frozen=True, slots=True)
class Removal:
    commit: Commit
    new_path: str | None  # where it was renamed to, if that still exists


class History:
    def __init__(self, snapshot: Snapshot, since: datetime | None = None) -> None:
        self._snapshot = snapshot
        self._git = HistoryGit(snapshot.git.folder) if snapshot.git else None
        self._window = [f"--max-count={MAX_COMMITS}", *([f"--since={since.isoformat()}"] if since else [])]
        self._renames: dict[str, dict[str, str]] = {}
        self._origins: dict[tuple[str, str], Commit | None] = {}

    @cached_property
    def is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def commits(self) -> list[Commit]:
        """The main line, newest first. A merge stands for all that it brought in."""
        return self._log("--first-parent", "--diff-merges=first-parent", "--name-status", "--root")

    def introduced(self, path: str, line: int) -> Commit | None:
        """The commit that first wrote this line's text, or None when the window or a shallow clone hides it."""
        lines = (self._snapshot.text(path) or "").split("\n")
        text = lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""
        if text and (path, text) not in self._origins:
            found = self._log(f"-S{text}", paths=(self._snapshot.resolve(path) or path,))
            self._origins[path, text] = found[-1] if found else None
        return self._origins.get((path, text))

    def deleter(self, path: str) -> Commit | None:
        """The latest commit that deleted a file, or files of a folder. It costs no call to Git of its own."""
        return self._deleters.get(path)

    def removal(self, path: str) -> Removal | None:
        """What became of a file or folder that no longer exists."""
        commit = self._deleters.get(path)
        if commit is None or self._snapshot.exists(path):
            return None
        moved, by = self._moved_to(path, commit), commit
        while moved and not self._snapshot.exists(moved):
            later = self._deleters.get(moved)
            moved, by = (self._moved_to(moved, later), later) if later and later.at > by.at else (None, by)
        return Removal(commit, moved)

    @cached_property
    def _deleters(self) -> dict[str, Commit]:
        deleters: dict[str, Commit] = {}
        for commit in self.commits:  # newest first, so the first to claim a path or a folder above it stays
            for path in commit.deleted:
                while path and path not in deleters:
                    deleters[path] = commit
                    path = parent(path)
        return deleters

    def _moved_to(self, path: str, commit: Commit) -> str | None:
        """Git records no rename of a folder, so one is taken to have gone where most of its files went."""
        renames = self._renames_in(commit)
        if path in renames:
            return renames[path]
        deleted = [old for old in commit.deleted if is_within(old, path)]
        folders = [
            renames[old].removesuffix(old[len(path) :])
            for old in deleted
            if renames.get(old, "").endswith(old[len(path) :]) and old != path
        ]
        likeliest = max(sorted(set(folders)), key=folders.count, default=None)
        return likeliest if likeliest and folders.count(likeliest) * 2 > len(deleted) else None

    def _renames_in(self, commit: Commit) -> dict[str, str]:
        if commit.id not in self._renames:
            compare = ("diff-tree", "-r", "-z", "--name-status", "--diff-filter=R", f"{commit.id}^", commit.id)
            # Exact renames need no file's content, which a partial clone may lack.
            fields = (self._ask(*compare, "-M") or self._ask(*compare, "-M100%")).split("\0")
            self._renames[commit.id] = dict(zip(fields[1::3], fields[2::3], strict=False))  # status, old, new
        return self._renames[commit.id]

    def _ask(self, *args: str) -> str:
        return self._git.ask(*args) if self._git else ""

    def _log(self, *options: str, paths: tuple[str, ...] = ()) -> list[Commit]:
        if not self._snapshot.commit:
            return []
        literal = (f":(top,literal){path}" for path in paths)
        output = self._ask(*_LOG, "-z", _FORMAT, *self._window, *options, self._snapshot.commit, "--", *literal)
        commits = []
        for entry in f"\0{output}".split("\0\x01")[1:]:
            header, *fields = entry.split("\0")
            names, _, subject = header.partition("\x02")
            commit_id, seconds, *parents = names.split()
            if not parents and self.is_shallow:  # it seems to add every file, on a false date
                if paths:
                    return []
                continue
            changes = list(zip(fields[::2], fields[1::2], strict=False))
            deleted = tuple(path for status, path in changes if status.strip() == "D")
            at = datetime.fromtimestamp(int(seconds), UTC)
            commits.append(Commit(commit_id, at, subject, tuple(path for _, path in changes), deleted))
        return commits
