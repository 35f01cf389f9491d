"""What became of files and folders that are gone, from the commit log or from one change against its base."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial

from msgspec import Struct

from loopdiscovery.repo.history import Commit, History
from loopdiscovery.repo.paths import basename, is_within, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.decoding import text_if_any
from loopdiscovery.syntax.globs import glob_matches

_MOST_COMPARED = 12  # new files, for one that is gone
_FILES_OF_A_FOLDER = 9  # those that are followed, to tell where it went
_MOST_HOPS = 8
_FEWEST_TURNS = 5
_LEAST_SHARED = 0.5
_NEARLY_ALL = 0.8
_SHARE_OF_A_PIECE = 0.25  # of a file that was split


class Change(Struct, frozen=True, eq=False):
    """Each path has the name by which Git knows its content. A file of the snapshot itself needs none."""

    before: str  # the commit that it started from
    deleted: Mapping[str, str]
    added: Mapping[str, str]
    commit: Commit | None = None


class Removals:
    def __init__(self, snapshot: Snapshot, changes: Sequence[Change]) -> None:
        """`changes` come newest first."""
        self._snapshot = snapshot
        self._changes = changes
        self._text = cache(lambda name: text_if_any(snapshot.read_object(name)))
        self._successors: dict[str, str | None] = {}

    def change_of(self, path: str) -> Change | None:
        """The latest that deleted a file, or files of a folder."""
        return self._deleters.get(path)

    def times_deleted(self, path: str) -> int:
        """A merge repeats what its branch did, and is not counted."""
        return sum(path in one.deleted for one in self._changes if one.commit and len(one.commit.parents) == 1)

    def is_drained(self, folder: str) -> bool:
        """Its notes came and went a few at a time, so it is only empty, and Git keeps no empty folder."""
        plain = (one for one in self._changes if one.commit and len(one.commit.parents) == 1)
        turns = [gone for one in plain if (gone := [old for old in one.deleted if old.startswith(f"{folder}/")])]
        files = [old for gone in turns for old in gone]
        was_gradual = len(turns) >= _FEWEST_TURNS and 3 * len(turns[0]) < len(files)
        return was_gradual and 2 * sum(old.endswith(".md") for old in files) > len(files)

    def ending_in(self, path: str) -> list[str]:
        """The files and folders that are gone and that `path` could have meant, from any folder. Latest first."""
        alike = (old for old in self._by_name.get(basename(path), ()) if f"/{old}".endswith(f"/{path}"))
        return [old for old in alike if not self._snapshot.exists(old)]

    def had(self, folder: str, pattern: str) -> bool:
        """Whether a file of this folder that matched the pattern was deleted."""
        return any(glob_matches(pattern, old) for old in self._deleters if old.startswith(f"{folder}/"))

    def text_before(self, path: str, doc: str) -> str:
        """What a doc said while `path` was still there."""
        change = self._deleters.get(path)
        return self._text(f"{change.before}:{doc}") if change else ""

    def successor(self, path: str) -> str | None:
        """Its name today, through any number of renames."""
        now: str | None = path
        for _ in range(_MOST_HOPS):
            if now is None or self._snapshot.exists(now):
                return now
            if now not in self._successors:
                self._successors[now] = self._moved_to(now)
            now = self._successors[now]
        return None

    def was_moved_whole(self, path: str) -> bool:
        """Each time that the file took another name, it kept nearly all its lines."""
        if self.successor(path) is None:
            return False
        while not self._snapshot.exists(path) and (new := self._successors[path]):
            change = self._deleters[path]
            if basename(new) != basename(path) and path in change.deleted:
                had, has = _lines(self._text(change.deleted[path])), _lines(self._text_added(new, change))
                if had != has and _likeness(had, has) < _NEARLY_ALL:
                    return False
            path = new
        return True

    def stood_beside(self, path: str, folder: str) -> bool:
        """The folder was there with the file, and gained nothing when the file went."""
        change = self._deleters.get(path)
        if change is None or any(is_within(new, folder) for new in change.added):
            return False
        return self._snapshot.read_object(f"{change.before}:{folder}") is not None

    def has_ended(self, path: str) -> bool:
        """It was deleted, its commit added nothing that could have taken its place, and nothing has its name today."""
        change, (stem, suffix) = self._deleters.get(path), posixpath.splitext(basename(path))
        if change is None or self.successor(path) or any(new.endswith(suffix) for new in change.added):
            return False
        name = re.compile(rf"(?:^|/){re.escape(stem)}(?:[./]|$)", re.IGNORECASE)
        return not any(map(name.search, self._snapshot.files))

    def _moved_to(self, path: str) -> str | None:
        change = self._deleters.get(path)
        if change is None:
            return None
        return self._file_moved_to(path, change) if path in change.deleted else self._folder_moved_to(path, change)

    def _file_moved_to(self, path: str, change: Change) -> str | None:
        """A file is often copied in one commit and deleted in a later one, so today's namesakes are tried too."""
        content = change.deleted[path]
        if same := [new for new, its in change.added.items() if its == content]:
            likest = _by_likeness_of_name(path, same)[0]  # empty files are all the same
            return likest if basename(likest) == basename(path) or (len(same) == 1 and self._text(content)) else None

        text_of = partial(self._text_added, change=change)
        renamed = likest_file(path, self._text(content), change.added, text_of)
        if renamed and not self._is_sole_heir(path, renamed, change, text_of):
            return None
        namesakes = self._snapshot.named(basename(path))
        return renamed or (likest_file(path, self._text(content), namesakes, text_of) if len(namesakes) == 1 else None)

    def _text_added(self, path: str, change: Change) -> str:
        name = change.added.get(path)
        return self._text(name) if name else text_if_any(self._snapshot.read_bytes(path))

    def _is_sole_heir(self, old: str, new: str, change: Change, text_of: Callable[[str], str]) -> bool:
        """Under another name, it must not be one piece of several, nor more like a sibling that went at that time."""
        if basename(new) == basename(old) or is_within(new, posixpath.splitext(old)[0]):
            return True
        had, has = _lines(self._text(change.deleted[old])), _lines(text_of(new))
        siblings = _by_likeness_of_name(new, change.deleted)[:_MOST_COMPARED]
        if any(_likeness(_lines(self._text(change.deleted[one])), has) > _likeness(had, has) for one in siblings):
            return False
        pieces = _by_likeness_of_name(old, change.added)[:_MOST_COMPARED]
        return all(len((had - has) & _lines(text_of(one))) < _SHARE_OF_A_PIECE * len(had) for one in pieces)

    def _folder_moved_to(self, folder: str, change: Change) -> str | None:
        """Git records no rename of a folder. One has gone where most of its files went, if none went elsewhere."""
        files = [old for old in change.deleted if is_within(old, folder)]
        by_part = {old[len(folder) + 1 :].partition("/")[0]: old for old in files}  # its parts may have gone apart
        sample = list(by_part.values())[:: 1 + len(by_part) // _FILES_OF_A_FOLDER]
        homes: Counter[str] = Counter()
        for old in sample:
            below = parent(old[len(folder) :])
            if new := self._file_moved_to(old, change):
                homes[parent(new).removesuffix(below)] += 1
        if len(homes) != 1 or 2 * homes.total() <= len(sample) or not (home := next(iter(homes))):
            return None
        # A folder that only took in the last few files is not the old one under a new name.
        is_its_own = basename(home) == basename(folder) or (home == parent(folder) and homes.total() > 1)
        return home if is_its_own or self._snapshot.read_object(f"{change.before}:{home}") is None else None

    @cached_property
    def _deleters(self) -> dict[str, Change]:
        deleters: dict[str, Change] = {}
        for change in self._changes:  # the first to claim a path or a folder above it stays
            for path in change.deleted:
                while path and path not in deleters:
                    deleters[path] = change
                    path = parent(path)
        return deleters

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._deleters:
            by_name[basename(path)].append(path)
        return by_name


def removals_in(history: History, snapshot: Snapshot) -> Removals:
    """A commit on a branch shows a rename better than its merge does, which holds later edits too."""
    merges = (commit for commit in history.commits if len(commit.parents) > 1)
    changes = [
        Change(
            commit.parents[0],
            {path: commit.blobs(path)[0] for path in deleted},
            {path: commit.blobs(path)[1] for path in commit.added},
            commit,
        )
        for commit in (*history.authored, *merges)
        if (deleted := commit.deleted)
    ]
    return Removals(snapshot, changes)


def removals_since(base: Snapshot, head: Snapshot) -> Removals:
    old, new = set(base.files), set(head.files)
    deleted = {path: f"{base.commit}:{path}" for path in base.files if path not in new}
    return Removals(head, [Change(base.commit or "", deleted, {path: "" for path in head.files if path not in old})])


def likest_file(old: str, text: str, candidates: Iterable[str], text_of: Callable[[str], str]) -> str | None:
    """Of the files that have half their lines or more in common with the old one, its namesake, or else the likest."""
    wanted = _lines(text)
    compared = _by_likeness_of_name(old, candidates)[:_MOST_COMPARED] if wanted else []
    namesakes = [new for new in compared if basename(new) == basename(old)]
    for group in (namesakes, compared):
        shares = {new: _likeness(wanted, _lines(text_of(new))) for new in group}
        if shares and max(shares.values()) >= _LEAST_SHARED:
            return max(shares, key=shares.__getitem__)
    return None


def _likeness(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(len(one), len(other), 1)


def _lines(text: str) -> set[str]:
    """Without those, such as a lone brace, that any two files share."""
    return {line for line in map(str.strip, text.split("\n")) if len(line) > 3}


def _by_likeness_of_name(old: str, candidates: Iterable[str]) -> list[str]:
    stem, suffix = posixpath.splitext(basename(old))
    folders = {*old.split("/"), stem}

    def unlike(new: str) -> tuple[bool, bool, int, str]:
        shared = len(folders.intersection(new.split("/")))
        return stem not in new, not new.endswith(suffix), -shared, new

    return sorted(candidates, key=unlike)
