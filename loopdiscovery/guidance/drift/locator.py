"""Whether a path in prose means something that exists and, if not, what shows that it was meant to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, cached_property

from msgspec import Struct

from loopdiscovery.assets.references.docs import is_doc, suffix_of
from loopdiscovery.assets.references.suggestions import case_variant, reshaped, same_stem, surely_meant
from loopdiscovery.guidance.claims.cited_paths import Citation
from loopdiscovery.guidance.claims.passages import Form
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent, under
from loopdiscovery.repo.removals import Removals
from loopdiscovery.repo.snapshot import Snapshot

_MADE_BY_TOOLS = re.compile(
    r"(?:^|/)[._]?(?:dist|build|out|outputs?|target|te?mp|cache|coverage|logs?|generated|node_modules|venv|git|vendor"
    r"|artifacts|reports|results|worktrees|scratch|plans|state)(?:/|$)|\.(?:local|log|env|pid|db|generated)\b"
)
_MOST_NAMESAKES = 3
_ONE_GUIDE = ("AGENTS.md", "CLAUDE.md")  # projects move their text from one to the other


class Proof(Enum):
    CASE = auto()  # it exists in another letter case
    MOVED = auto()  # the name lives elsewhere now
    PARENT = auto()  # the folder that would hold it exists
    HINT = auto()  # only its first folder exists, or only its name
    DELETED = auto()  # only history shows it


class Past(Enum):
    EXISTED = auto()
    NAMED = auto()  # and the page already named it then


class Absence(Struct, frozen=True):
    proof: Proof
    base: str
    path: str  # from the root
    meant: str | None = None
    excuse: Reason | None = None  # why it may rightly be missing
    past: Past | None = None


class Locator:
    def __init__(self, snapshot: Snapshot, removals: Removals | None) -> None:
        self._snapshot = snapshot
        self._removals = removals
        self._names_in = cache(lambda folder: {name.lower() for name in snapshot.children(folder)})

    def homes(self, path: str, bases: Sequence[str]) -> list[str]:
        """The folders from which `path` leads somewhere: the first of `bases` that does, or else any."""
        for base in bases:
            if (joined := join(base, path)) is not None and self._snapshot.exists(joined):
                return [base]
        name = basename(path)
        namesakes = (*self._snapshot.named(name), *self._folders.get(name, ()))
        return [found.removesuffix(path).rstrip("/") for found in namesakes if f"/{found}".endswith(f"/{path}")]

    def outlived(self, page: Page, citation: Citation, bases: Sequence[str]) -> Absence | None:
        """For a path with no home, that the doc already named before it was deleted or renamed."""
        doc, path, removals = page.path, citation.path, self._removals
        if removals is None:
            return None
        stated = {old: base for base in reversed(bases) if (old := join(base, path)) and removals.change_of(old)}
        # From a folder that the page never states, it means one of this page's own part of the repository.
        unstated = [old for old in removals.ending_in(path) if any(is_within(old, base) for base in bases)]
        is_plain = len(unstated) <= _MOST_NAMESAKES
        if re.fullmatch(r"[a-z]+(?:\.\w+)?", path):  # one word may stand for any file of a kind
            is_plain = page.is_rule and len(unstated) == 1 and self._snapshot.is_dir(parent(unstated[0]))
        written = basename(path) if citation.passage.form is Form.TREE else path
        docs = [under(parent(doc), name) for name in _ONE_GUIDE] if basename(doc) in _ONE_GUIDE else [doc]
        for old in [*reversed(stated)] or (unstated if is_plain and not citation.written.startswith("/") else ()):
            if any(written in removals.text_before(old, each) for each in docs):
                base = stated.get(old, old.removesuffix(path).rstrip("/"))
                by_files = self._by_files(doc, citation, {base: old}) if "/" in path else None
                found = by_files or Absence(Proof.DELETED, base, old)
                excuse = self.excuse(citation, [old]) if citation.is_folder else self._excuse_at(old, citation)
                return replace(found, excuse=excuse, past=Past.NAMED)
        return None

    def absence(self, doc: str, citation: Citation, bases: Sequence[str]) -> Absence | None:
        """For a path with no home. None when nothing shows that it is ours."""
        path = citation.path
        if path.startswith("../"):  # in prose, more often an import in code or a checkout beside this one
            bases = (
                [parent(doc)] if is_doc(path) and self._snapshot.is_dir(parent(join(parent(doc), path) or "")) else []
            )
        readings = {base: joined for base in bases if (joined := join(base, path))}
        found = self._by_files(doc, citation, readings) if "/" in path else None
        if found and found.proof is Proof.CASE:
            is_ignored = self._snapshot.is_ignored(found.path)
            return replace(found, excuse=Reason("withheld.path-ignored")) if is_ignored else found
        found = found or self._by_history(readings)
        return found and self._with_facts(found, citation, list(readings.values()))

    def absence_from(self, folder: str, citation: Citation) -> Absence:
        """For a name with no home, that its neighbours place in `folder`."""
        path = join(folder, citation.path) or citation.path
        return self._with_facts(Absence(Proof.PARENT, folder, path, self._in_place(citation, path)), citation, [path])

    def moved_folder(self, citation: Citation, bases: Sequence[str]) -> Absence | None:
        """For a folder whose top is gone: the only one of its name, if the rest of its path is like the old one."""
        *above, name = citation.path.split("/")
        heirs = self._folders.get(name, [])
        heirs = [folder for folder in heirs if basename(parent(folder)) in above] or heirs
        if not above or len(heirs) != 1:
            return None
        base = next((folder for folder in ancestors(heirs[0]) if self._snapshot.is_dir(under(folder, above[0]))), None)
        if base is None and citation.path.count("/") == 1 and not name.isalpha() and parent(parent(heirs[0])) in bases:
            base = parent(parent(heirs[0]))
        if basename(parent(heirs[0])) in above:
            base = ""
        found = None if base is None else Absence(Proof.HINT, base, under(base, citation.path), heirs[0])
        return found and self._with_facts(found, citation)

    def abridged_folder(self, citation: Citation, base: str) -> Absence | None:
        """For `src/tools/`, when `src` is gone and its one folder of that name, deeper down, has moved."""
        removals, path = self._removals, join(base, citation.path)
        if not (removals and path and "/" in citation.path) or self._snapshot.exists(parent(path)):
            return None
        olds = [old for old in removals.ending_in(basename(path)) if is_within(old, parent(path))]
        heirs = {removals.successor(old) for old in olds if parent(parent(old)) == parent(path)}
        heir = heirs.pop() if len(heirs) == 1 else None
        return self._with_facts(Absence(Proof.HINT, base, path, heir), citation) if heir else None

    def was_deleted(self, path: str) -> bool:
        return self._removals is not None and self._removals.change_of(path) is not None

    def comes_and_goes(self, path: str) -> bool:
        return self._removals is not None and self._removals.times_deleted(path) > 1

    def was_renamed(self, path: str) -> bool:
        return self._removals is not None and self._removals.successor(path) is not None

    def excuse(self, citation: Citation, readings: Sequence[str]) -> Reason | None:
        """Why it may rightly be missing."""
        found = next(filter(None, (self._excuse_at(path, citation) for path in readings)), None)
        return found or (Reason("withheld.path-made-by-tools") if _MADE_BY_TOOLS.search(citation.path) else None)

    def excuse_for(self, path: str) -> Reason | None:
        return self._excuse_at(path) or (Reason("withheld.path-made-by-tools") if _MADE_BY_TOOLS.search(path) else None)

    def topmost_missing(self, path: str) -> str:
        return next((folder for folder in reversed(ancestors(path)) if not self._snapshot.exists(folder)), path)

    def _with_facts(self, absence: Absence, citation: Citation, readings: Sequence[str] = ()) -> Absence:
        past = Past.EXISTED if self.was_deleted(absence.path) else None
        return replace(absence, excuse=self.excuse(citation, readings or [absence.path]), past=past)

    def _by_files(self, doc: str, citation: Citation, readings: dict[str, str]) -> Absence | None:
        path = citation.path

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
        meant = self._in_place(citation, joined) or self._new_home(doc, path, joined)
        if meant and basename(meant) == basename(path) and (depth or suffix_of(path)):
            return Absence(Proof.MOVED if depth else Proof.HINT, base, joined, meant)
        if depth >= min(2, path.count("/")):
            return Absence(Proof.PARENT, base, joined, meant)
        return Absence(Proof.HINT, base, joined) if depth else None

    def _in_place(self, citation: Citation, path: str) -> str | None:
        """The file that a folder shrank to, or the folder that a file grew into."""
        if not citation.written.endswith(f"{basename(path)}/"):
            return reshaped(self._snapshot, path) if suffix_of(path) else None
        names = same_stem(self._snapshot, path)
        return under(parent(path), names[0]) if len(names) == 1 else None

    def _new_home(self, doc: str, written: str, path: str) -> str | None:
        """The one namesake that is near where it was."""
        folders = self._folders.get(basename(path), [])
        neighbourhood = parent(self.topmost_missing(path))
        if not suffix_of(path):
            return folders[0] if len(folders) == 1 and is_within(folders[0], neighbourhood) else None
        meant = surely_meant(self._snapshot, doc, written, path)
        return meant if meant and is_within(meant, parent(neighbourhood)) else None

    def _by_history(self, readings: dict[str, str]) -> Absence | None:
        return next(
            (Absence(Proof.DELETED, base, path) for base, path in readings.items() if self.was_deleted(path)), None
        )

    def _excuse_at(self, path: str, citation: Citation | None = None) -> Reason | None:
        snapshot, name = self._snapshot, basename(path)
        stem, suffix = posixpath.splitext(name)
        is_a_folder = citation is not None and citation.written.endswith(f"{name}/")
        siblings = () if is_a_folder else snapshot.children(parent(path))
        # An import leaves out the suffix, `pkg/api.Client` is a symbol, and a template is there to be copied.
        twins: tuple[str, ...] = (
            f"{stem}.example{suffix}",
            f"{stem}.sample{suffix}",
            stem if suffix[1:2].isupper() else name,
        )
        twins += (f"{stem}.ts",) if suffix == ".js" and not self.was_deleted(path) else ()  # as TypeScript imports it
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
        by_name = defaultdict(list)
        for folder in self._snapshot.folders:
            by_name[basename(folder)].append(folder)
        return by_name


def written_from(base: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{base}")


def respelt(written: str, base: str, old: str, new: str, snapshot: Snapshot, *, is_link: bool = False) -> str:
    """`written`, which leads from `base` to `old`, changed to lead to `new`. Empty if it spells `old` oddly."""
    before, found, after = written.partition(written_from(base, old))
    if not found or (after.strip("/") and after[0] == "/" and snapshot.is_file(new)):
        return ""
    is_from_base = is_link or is_within(new, base) or found.startswith("../")
    spelt = written_from(base, new) if is_from_base else new
    if snapshot.is_file(new):
        after = after.removeprefix("/")
    elif suffix_of(old) and not suffix_of(new):
        after = "/"  # a line or a symbol of the old file is no place in the folder
    return ("" if spelt.startswith("../") or not is_from_base else before) + spelt + after
