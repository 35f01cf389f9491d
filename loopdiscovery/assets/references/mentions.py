"""Paths in code spans. Only those that resolve count, since most code spans that look like paths are not."""

import re
from collections.abc import Iterator
from functools import cached_property

from loopdiscovery.repo.paths import ancestors, basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot

_PATH = re.compile(
    r"(?:@|\$\{?[A-Z_]++\}?/|\{baseDir\}/)?"  # an import's mark, or a variable for the Skill's or the project's folder
    r"((?:[\w.+/-]++|(?<=/)[@\[(]|[\])](?=[/.]))++)"
    r"(?:#[\w-]++|:\d[\d:,-]*+|::[\w:]++)?"
)
_MAX_LENGTH = 300


class Mentions:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def paths(self, doc: str, code: str) -> Iterator[str]:
        """The real files and folders that a code span in `doc` names, alone or as arguments of a command."""
        if len(code) > _MAX_LENGTH or not ("." in code or "/" in code or code[:1].isupper()):
            return
        if " " not in code:
            words = [code]
        elif whole := self._resolve(doc, code):
            yield whole
            return
        else:
            words = [word for word in code.split() if "/" in word.strip("./") or "." in word[1:]]
        for word in words:
            if (match := _PATH.fullmatch(word)) and (path := self._resolve(doc, match[1])):
                yield path

    def _resolve(self, doc: str, written: str) -> str | None:
        """From the doc's folder, a folder above it, the root, and last as the end of exactly one path."""
        path = written.strip("/")
        name, is_nested = basename(path), "/" in path
        namesakes = self._snapshot.named(name)
        # A bare word or `/word` is more often a name or a slash command than a folder.
        may_be_folder = is_nested or written.endswith("/")
        if not (namesakes or (may_be_folder and name in self._folder_names)):
            return None
        folders = [""] if written.startswith("/") else ancestors(doc) if is_nested else [parent(doc), ""]
        for folder in folders[:1] if written.startswith("../") else folders:
            if (joined := join(folder, path)) and (real := self._snapshot.resolve(joined)):
                return real if may_be_folder or self._snapshot.is_file(real) else None
        ending = [file for file in namesakes if file.endswith(f"/{path}")] if is_nested else []
        return self._snapshot.resolve(ending[0]) if len(ending) == 1 else None

    @cached_property
    def _folder_names(self) -> set[str]:
        folders = {*map(parent, self._snapshot.files), *self._snapshot.submodules}
        return set("/".join(folders).split("/")) - {""}
