"""Whom a file is for: this project's agents, a test, or the people who install what the project ships."""

import re
from functools import cached_property

from loopdiscovery.model.words import Origin
from loopdiscovery.repo.folder_names import VENDORED
from loopdiscovery.repo.paths import ancestors, basename, parent, under
from loopdiscovery.repo.snapshot import Snapshot

MANIFEST_FOLDERS = (".claude-plugin", ".codex-plugin", ".cursor-plugin", ".qoder-plugin")

_SAMPLES = re.compile(
    r"(?:.*[-_.])?(?:fixtures?|examples?|templates?|samples?|boilerplates?|starters?|scaffolds?|snapshots)_*"
    r"|(?:example|template|sample|fixture)[-_].*|test[-_]?(?:data|apps|applications|projects|cases|repos|resources)"
    r"|case-studies|demos?|golden|.*\{\{.*"
)
_VENDORED = re.compile(f"{VENDORED}|vendored|site-packages")
_TESTS = frozenset({"test", "tests", "__tests__", "spec", "e2e", "evals"})
_OPENING = 400
_DATA_FOLDER = re.compile(r"_?(?:resources|assets|data|bundled)")
_PACKAGE_MARKS = ("__init__.py", "py.typed")
_PACKAGING = ("pyproject.toml", "MANIFEST.in", "setup.cfg", "setup.py")


class Origins:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._of_folder: dict[str, Origin] = {"": Origin.PROJECT}

    @cached_property
    def plugin_roots(self) -> frozenset[str]:
        """The folders that hold the manifest of a plugin, a marketplace or an extension."""
        manifests = [*self._snapshot.named("plugin.json"), *self._snapshot.named("marketplace.json")]
        roots = {parent(parent(path)) for path in manifests if basename(parent(path)) in MANIFEST_FOLDERS}
        return frozenset(roots | {parent(path) for path in self._snapshot.named("gemini-extension.json")})

    def of(self, base: str, path: str) -> Origin:
        """`base` is the folder that a host would take for the project, or for the part that the file governs."""
        if path in self._snapshot.local:
            return Origin.LOCAL
        origin = self.of_folder(base)
        if origin is Origin.PROJECT and self._is_package_data(base):
            return Origin.DISTRIBUTED
        if parent(path) == base and path.endswith(".md"):
            return self.of_folder(parent(base)) if self._describes_folder(base, path) else origin
        # A test suite may have instructions of its own, but a host's folder inside it is test input.
        return Origin.FIXTURE if origin is Origin.PROJECT and not _TESTS.isdisjoint(base.split("/")) else origin

    def of_folder(self, folder: str) -> Origin:
        for each in reversed([folder, *ancestors(folder)]) if folder not in self._of_folder else ():
            if each not in self._of_folder:
                above = self._of_folder[parent(each)]
                self._of_folder[each] = self._by_name(each) if above is Origin.PROJECT else above
        return self._of_folder[folder]

    def _by_name(self, folder: str) -> Origin:
        name = basename(folder).lower()
        if _SAMPLES.fullmatch(name):
            return Origin.FIXTURE
        return Origin.DISTRIBUTED if _VENDORED.fullmatch(name) or folder in self.plugin_roots else Origin.PROJECT

    def _is_package_data(self, folder: str) -> bool:
        """A Python package carries it to its users, and there is nothing in it but prose for a guide to govern."""
        snapshot, name = self._snapshot, basename(folder)
        if not folder or not any(snapshot.is_file(under(parent(folder), mark)) for mark in _PACKAGE_MARKS):
            return False
        if not all(path.endswith((".md", ".mdc", "/__init__.py")) for path in snapshot.files_under(folder)):
            return False
        manifests = (snapshot.text(under(above, one)) or "" for above in ancestors(folder) for one in _PACKAGING)
        is_listed = re.compile(rf"[/\"']{re.escape(name)}/\*|/{re.escape(name)}[\"' ]").search
        return _DATA_FOLDER.fullmatch(name) is not None or any(map(is_listed, manifests))

    def _describes_folder(self, folder: str, path: str) -> bool:
        """`examples/AGENTS.md` may be an example, or may tell agents how to work on the examples."""
        if self.of_folder(folder) is not Origin.FIXTURE or self.of_folder(parent(folder)) is not Origin.PROJECT:
            return False
        name = basename(folder).lower()
        opening = (self._snapshot.text(path) or "")[:_OPENING].lower()
        return name.endswith("s") and name in opening and len(self._snapshot.children(folder)) > 2
