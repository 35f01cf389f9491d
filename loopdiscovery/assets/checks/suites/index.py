"""The files of each language that may be tests, indexed by folder."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from posixpath import commonpath

from loopdiscovery.assets.checks.suites.languages import LANGUAGES, Language
from loopdiscovery.repo.paths import ancestors, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches, is_glob
from loopdiscovery.tools.steps import per_snapshot

_OTHER_SIGN = re.compile(r"pec|\.cy\.|IT\.|Facts|\.rs$")  # spares most paths their language's longer pattern


class TestFiles:
    def __init__(self, snapshot: Snapshot, language: Language, paths: list[str]) -> None:
        self.snapshot = snapshot
        self.language = language
        named, placed = re.compile(language.named).search, re.compile(language.placed).search
        self.named = {path for path in paths if named(f"/{path}")}
        self.paths = [path for path in paths if path in self.named or placed(f"/{path}")]
        self._all = set(self.paths)
        self._manifests: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._all

    def under(self, path: str) -> list[str]:
        """Those in a folder at any depth, or the file itself."""
        real = self.snapshot.resolve(path)
        if not real:
            return [] if real is None else self.paths
        if real in self._all:
            return [real]
        return self.paths[bisect_left(self.paths, real + "/") : bisect_left(self.paths, real + "0")]

    def matching(self, glob: str) -> list[str]:
        """Those that a glob from the root matches, or that lie in a folder that it matches."""
        if not is_glob(glob):
            return self.under(glob)
        start = parent(re.split(r"[*?\[{]", glob)[0])
        rest, cut = glob[len(start) :].lstrip("/"), len(under(start, ""))
        return [p for p in self.under(start) if glob_matches(rest, p[cut:]) or glob_matches(f"{rest}/**", p[cut:])]

    def summarised(self, files: list[str], project: str) -> tuple[str, ...]:
        """The fewest files and folders of a project that hold these and no other test."""
        folders = {folder for path in files for folder in ancestors(path)}
        own = set(files)
        whole = {each for each in folders if len(each) >= len(project) and own.issuperset(self._named_under(each))}
        tops = (
            min((each for each in ancestors(path) if each and each in whole), key=len, default=path) for path in files
        )
        groups = defaultdict(list)
        for top, path in zip(tops, files, strict=True):
            groups[top].append(path)
        return tuple(top if top in own else commonpath(list(map(parent, found))) for top, found in groups.items())

    def _named_under(self, folder: str) -> Iterator[str]:
        return (path for path in self.under(folder) if path in self.named)

    def source(self, path: str) -> str:
        """Not kept, as there are thousands. Only ASCII is looked for, so any encoding that extends it will do."""
        return (self.snapshot.read_bytes(path) or b"").removeprefix(b"\xef\xbb\xbf").decode("latin-1")

    def manifest_above(self, folder: str) -> str:
        """The file that defines the nearest project at or above a folder, or nothing."""
        unknown = []
        while folder not in self._manifests:
            names = filter(re.compile(self.language.manifests).search, self.snapshot.children(folder))
            if (name := next(names, "")) or not folder:
                self._manifests[folder] = under(folder, name)
            else:
                unknown.append(folder)
                folder = parent(folder)
        self._manifests |= dict.fromkeys(unknown, self._manifests[folder])
        return self._manifests[folder]

    def project_of(self, path: str) -> str:
        return parent(self.manifest_above(parent(path)))


@per_snapshot
def find_test_files(snapshot: Snapshot) -> dict[Language, TestFiles]:
    by_suffix = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}
    found = defaultdict(list)
    for path in snapshot.files:
        if (language := by_suffix.get(path.rpartition(".")[2])) and ("est" in path or _OTHER_SIGN.search(path)):
            found[language].append(path)
    indexed = (TestFiles(snapshot, language, found[language]) for language in LANGUAGES if language in found)
    return {tests.language: tests for tests in indexed if tests.paths}
