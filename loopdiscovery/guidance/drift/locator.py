"""Whether a path in prose means something that exists and, if not, what shows that it was meant to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, cached_property

from loopdiscovery.assets.references.docs import is_doc, suffix_of
from loopdiscovery.assets.references.suggestions import case_variant, likely_meant
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.history import History
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent
from loopdiscovery.repo.snapshot import Snapshot

_MADE_BY_TOOLS = re.compile(
    r"(?:^|/)[._]?(?:dist|build|out|outputs?|target|te?mp|cache|coverage|logs?|generated|node_modules|venv|git|vendor"
    r"|artifacts|reports|results|worktrees|scratch|plans|state)(?:/|$)|\.(?:local|log|env|pid|db|generated)\b"
)


class Proof(Enum):
    CASE = auto()  # it exists in another letter case
    MOVED = auto()  # the name lives elsewhere now
    PARENT = auto()  # the folder that would hold it exists
    HINT = auto()  # only its first folder exists, or only its name
    DELETED = auto()  # only history shows it


@dataclass(frozen=True, slots=True)
class Absence:
    proof: Proof
    base: str
    path: str  # from the root
    meant: str | None = None
    excuse: Reason | None = None  # why it may rightly be missing


class Locator:
    def __init__(self, snapshot: Snapshot, history: History | None) -> None:
        self._snapshot = snapshot
        self._history = history
        self._names_in = cache(lambda folder: {name.lower() for name in snapshot.children(folder)})

    def homes(self, path: str, bases: Sequence[str]) -> list[str]:
        """The folders from which `path` leads somewhere: the first of `bases` that does, or else any."""
        for base in bases:
            if (joined := join(base, path)) is not None and self._snapshot.exists(joined):
                return [base]
        name = basename(path)
        namesakes = (*self._snapshot.named(name), *self._folders.get(name, ()))
        return [found.removesuffix(path).rstrip("/") for found in namesakes if f"/{found}".endswith(f"/{path}")]

    def absence(self, doc: str, path: str, bases: Sequence[str]) -> Absence | None:
        """For a path with no home. None when nothing shows that it is ours."""
        if path.startswith("../"):  # in prose, more often an import in code or a checkout beside this one
            bases = (
                [parent(doc)] if is_doc(path) and self._snapshot.is_dir(parent(join(parent(doc), path) or "")) else []
            )
        readings = {base: joined for base in bases if (joined := join(base, path))}
        found = self._by_files(doc, path, readings) if "/" in path else None
        if found and found.proof is Proof.CASE:
            is_ignored = self._snapshot.is_ignored(found.path)
            return replace(found, excuse=Reason("withheld.path-ignored")) if is_ignored else found
        found = found or self._by_history(readings)
        return found and replace(found, excuse=self._excuse(path, readings.values()))

    def absence_from(self, folder: str, name: str) -> Absence | None:
        """For a name with no home, that its neighbours place in `folder`."""
        path = join(folder, name) or name
        return Absence(Proof.PARENT, folder, path, excuse=self._excuse(name, [path]))

    def moved_folder(self, path: str) -> Absence | None:
        """For a folder whose whole top is gone: the one of its name that still lies in a folder named as that top."""
        top, _, rest = path.partition("/")
        heirs = [folder for folder in self._folders.get(basename(rest), ()) if basename(parent(folder)) == top]
        if not rest or len(heirs) != 1:
            return None
        return Absence(Proof.HINT, "", path, heirs[0], self._excuse(path, [path]))

    def was_deleted(self, path: str) -> bool:
        return self._history is not None and self._history.deleter(path) is not None

    def topmost_missing(self, path: str) -> str:
        return next((folder for folder in reversed(ancestors(path)) if not self._snapshot.exists(folder)), path)

    def _by_files(self, doc: str, path: str, readings: dict[str, str]) -> Absence | None:
        def standing(base: str) -> int:
            """How many of the path's own folders exist."""
            return sum(self._snapshot.is_dir(join(base, folder) or "") for folder in ancestors(path)[:-1])

        top = path.partition("/")[0].lower()
        rooted = [base for base in readings if top == ".." or top in self._names_in(base)]
        if not readings or not (rooted or self._snapshot.named(basename(path))):
            return None
        for base in rooted:
            if variant := case_variant(self._snapshot, readings[base]):
                return Absence(Proof.CASE, base, readings[base], variant)
        base = max(rooted or readings, key=standing)
        joined, depth = readings[base], standing(base)
        meant = self._new_home(doc, path, joined)
        if meant and basename(meant) == basename(path) and (depth or suffix_of(path)):
            return Absence(Proof.MOVED if depth else Proof.HINT, base, joined, meant)
        if depth >= min(2, path.count("/")):
            return Absence(Proof.PARENT, base, joined, meant)
        return Absence(Proof.HINT, base, joined) if depth else None

    def _new_home(self, doc: str, written: str, path: str) -> str | None:
        """The one namesake that is near where it was, or the same name with another suffix."""
        folders = self._folders.get(basename(path), [])
        neighbourhood = parent(self.topmost_missing(path))
        if not suffix_of(path):
            return folders[0] if len(folders) == 1 and is_within(folders[0], neighbourhood) else None
        if self._snapshot.is_dir(split := posixpath.splitext(path)[0]):  # a module that grew into a folder
            return split
        meant = likely_meant(self._snapshot, doc, written, path)
        if (
            meant is None
            or not self._snapshot.is_file(meant)
            or posixpath.splitext(basename(meant))[0] != posixpath.splitext(basename(path))[0]
        ):
            return None
        return meant if is_within(meant, parent(neighbourhood)) else None

    def _by_history(self, readings: dict[str, str]) -> Absence | None:
        return next(
            (Absence(Proof.DELETED, base, path) for base, path in readings.items() if self.was_deleted(path)), None
        )

    def _excuse(self, written: str, readings: Iterable[str]) -> Reason | None:
        if _MADE_BY_TOOLS.search(written):
            return Reason("withheld.path-made-by-tools")
        return next(filter(None, map(self._excuse_at, readings)), None)

    def _excuse_at(self, path: str) -> Reason | None:
        snapshot, name = self._snapshot, basename(path)
        stem, suffix = posixpath.splitext(name)
        siblings = snapshot.children(parent(path))
        # An import leaves out the suffix, `pkg/api.Client` is a symbol, and a template is there to be copied.
        twins = (f"{stem}.example{suffix}", f"{stem}.sample{suffix}", stem if suffix[1:2].isupper() else name)
        if any(sibling.startswith(f"{name}.") or sibling in twins for sibling in siblings):
            return Reason("withheld.path-has-twin")
        if any(each in snapshot.symlinks and not snapshot.exists(each) for each in (path, *ancestors(path))):
            return Reason("withheld.path-behind-symlink")
        if snapshot.in_submodule(path):
            return Reason("withheld.path-in-submodule")
        is_ignored = snapshot.is_ignored(path) or (not suffix and snapshot.is_ignored(f"{path}/any"))
        return Reason("withheld.path-ignored") if is_ignored else None

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        direct = {parent(path) for path in self._snapshot.files}
        by_name = defaultdict(list)
        for folder in sorted(direct.union(*map(ancestors, direct), self._snapshot.submodules)):
            by_name[basename(folder)].append(folder)
        return by_name


def written_from(base: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{base}")
