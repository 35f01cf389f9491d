"""Whom a file is for: this project's agents, a test, or the people who install what the project ships."""

import re
from functools import cached_property

from loopdiscovery.model.words import Origin
from loopdiscovery.repo.folder_names import VENDORED
from loopdiscovery.repo.paths import ancestors, basename, parent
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

    def _describes_folder(self, folder: str, path: str) -> bool:
        """`examples/AGENTS.md` may be an example, or may tell agents how to work on the examples."""
        if self.of_folder(folder) is not Origin.FIXTURE or self.of_folder(parent(folder)) is not Origin.PROJECT:
            return False
        name = basename(folder).lower()
        opening = (self._snapshot.text(path) or "")[:_OPENING].lower()
        return name.endswith("s") and name in opening and len(self._snapshot.children(folder)) > 2
