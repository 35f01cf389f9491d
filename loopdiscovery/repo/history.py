"""The commit log, read in one bounded pass, and only when the user includes it. Authors are never read."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import cached_property

from msgspec import Struct

from loopdiscovery.repo.git import GitError, HistoryGit
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.decoding import text_if_any

MAX_COMMITS = 3000
_LOG = ("log", "--no-renames", "--no-textconv", "--no-ext-diff", "--no-notes", "--no-color", "--no-follow")
_CHANGES = ("--raw", "--no-abbrev", "--root", "--diff-merges=first-parent", "-z")
_FORMAT = "--format=%x01%H %ct %P%x02%s"  # \x01 opens a commit and \x02 its subject, among fields that end in \0
_DECLARES = r"class|const|def|enum|fn|fun|func|func \([^)]*\)|function|interface|module|pub|struct|trait|type"
_BULLET = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]", re.M)
_COMMENT = re.compile(r"(?<=[^\s#])\s+# .*")
_MOST_MOVED_FROM = 20  # docs of one commit
_LAST_SECOND = 253_402_214_400  # in the year 9999


class Commit(Struct, frozen=True, eq=False):
    """Its changes are against its first parent, so a merge stands for all that it brought in."""

    id: str
    at: datetime
    subject: str  # for matching only: it can name people, so it is never shown
    parents: tuple[str, ...]
    changed: Mapping[str, str]  # each path, and Git's line on it: `:MODE MODE OLD_BLOB NEW_BLOB STATUS`

    @property
    def short_id(self) -> str:
        return self.id[:7]

    @property
    def added(self) -> list[str]:
        return [path for path, line in self.changed.items() if line[-1] == "A"]

    @property
    def deleted(self) -> list[str]:
        return [path for path, line in self.changed.items() if line[-1] == "D"]

    def blobs(self, path: str) -> list[str]:
        """The ids of a changed file's content, before and after."""
        return self.changed[path].split()[2:4]


class History:
    def __init__(self, snapshot: Snapshot, since: datetime | None = None) -> None:
        self._snapshot = snapshot
        self._git = HistoryGit(snapshot.git.folder) if snapshot.git else None
        self._window = [f"--max-count={MAX_COMMITS}", *([f"--since={since.isoformat()}"] if since else [])]
        self._texts: dict[str, str] = {}
        self._wordings: dict[str, str] = {}

    @cached_property
    def is_shallow(self) -> bool:
        return self._snapshot.ask_git("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def is_partial(self) -> bool:
        """The clone left old content on the server, and nothing is fetched."""
        return "true" in self._snapshot.ask_git("config", "--bool", "--get-regexp", r"^remote\..*\.promisor$")

    @property
    def is_unreadable(self) -> bool:
        return self._log is None

    @cached_property
    def authored(self) -> list[Commit]:
        """Every commit but the merges, on any branch that was merged, newest first."""
        return [commit for commit in self.by_id.values() if len(commit.parents) < 2]

    @cached_property
    def commits(self) -> list[Commit]:
        """The main line, newest first."""
        line, commit = [], self.by_id.get(self._snapshot.commit or "")
        while commit:
            line.append(commit)
            commit = self.by_id.get(commit.parents[0]) if commit.parents else None
        return line

    @cached_property
    def by_id(self) -> dict[str, Commit]:
        """All that were read, newest first."""
        commits = map(_commit, f"\0{self._log or ''}".split("\0\x01")[1:])
        # The first commit of a shallow clone seems to add every file, on a false date.
        return {commit.id: commit for commit in commits if commit.parents or not self.is_shallow}

    def introduced(self, path: str, line: int) -> Commit | None:
        """The commit that first wrote this line, in any layout, or None when the window or a shallow clone hides it."""
        lines = (self._snapshot.text(path) or "").split("\n")
        text = _without_layout(lines[line - 1])[:200] if 0 < line <= len(lines) else ""
        return self._first_with(text, self._snapshot.resolve(path) or path, self.authored) if text else None

    def _first_with(self, text: str, path: str, commits: list[Commit]) -> Commit | None:
        bare = _COMMENT.sub("", text)  # within one file, a command is the same under another comment
        for commit in reversed(commits):
            if path not in commit.changed:
                continue
            before, after = (bare in self._wording_of(blob) for blob in commit.blobs(path))
            if before:
                return None
            if after:  # a line that moved here, as when CLAUDE.md becomes AGENTS.md, is as old as it was there
                docs = [other for other in commit.changed if other.endswith((".md", ".mdc"))][:_MOST_MOVED_FROM]
                source = next((other for other in docs if text in self._wording_of(commit.blobs(other)[0])), None)
                return self._first_with(text, source, commits[commits.index(commit) + 1 :]) if source else commit
        return None

    def lines_taken_out(self, commit: Commit, path: str) -> list[str]:
        """Those that a file had before a commit, and not after."""
        path = self._snapshot.resolve(path) or path
        if path not in commit.changed:
            return []
        before, after = (set(map(_without_layout, self._text_of(blob).split("\n"))) for blob in commit.blobs(path))
        return sorted(before - after)

    def defined_at(self, commit: Commit, names: Iterable[str]) -> set[str]:
        """Those of the names, each one word, that a file other than a doc declared then. It reads all that code."""
        declared = rf"({_DECLARES}) +({'|'.join(names)})"
        options = ("-I", "-h", "-o", "-w", "-E", "--no-textconv", "--no-line-number", "--no-column", "--no-color")
        found = self._snapshot.ask_git("grep", *options, "-e", declared, commit.id, "--", ":!*.md", ":!*.md?")
        return {line.rpartition(" ")[2] for line in found.splitlines()}

    def text_at(self, path: str, moment: datetime) -> str:
        """A file as the main line had it, as far as the commits that were read can tell."""
        later = [commit for commit in self.commits if commit.at > moment and path in commit.changed]
        return self._text_of(later[-1].blobs(path)[0]) if later else self._snapshot.text(path) or ""

    def _wording_of(self, blob: str) -> str:
        if blob not in self._wordings:
            self._wordings[blob] = _without_layout(self._text_of(blob))
        return self._wordings[blob]

    def _text_of(self, blob: str) -> str:
        if blob not in self._texts:
            self._texts[blob] = text_if_any(self._snapshot.read_object(blob)) if blob.strip("0") else ""
        return self._texts[blob]

    @cached_property
    def _log(self) -> str | None:
        if not (self._git and self._snapshot.commit):
            return ""
        try:
            return self._git.run(*_LOG, *_CHANGES, _FORMAT, *self._window, self._snapshot.commit, "--")
        except GitError:
            return None


def _commit(entry: str) -> Commit:
    header, *fields = entry.split("\0")
    names, _, subject = header.partition("\x02")
    commit_id, seconds, *parents = names.split(" ")
    is_a_date = seconds.isdecimal() and int(seconds) < _LAST_SECOND
    at = datetime.fromtimestamp(int(seconds) if is_a_date else 0, UTC)
    changed = dict(zip(fields[1::2], fields[::2], strict=False))
    return Commit(commit_id, at, subject, tuple(filter(None, parents)), changed)


def _without_layout(text: str) -> str:
    return " ".join(_BULLET.sub("- ", text).replace("**", "").split())
