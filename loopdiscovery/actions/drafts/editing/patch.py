"""The changes that one draft makes."""

from dataclasses import replace

from loopdiscovery.actions.drafts.editing.diff import Version, git_diff
from loopdiscovery.actions.drafts.editing.document import Document
from loopdiscovery.actions.drafts.refusal import NoDraftError
from loopdiscovery.model.findings import Finding
from loopdiscovery.repo.paths import ancestors, join
from loopdiscovery.repo.snapshot import Snapshot


class Patch:
    """A path may pass through symlinks: the change goes to the real file."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.notes: list[str] = []
        self.checks: list[str] = []  # the commands that it gives a Gate to run, from the root
        self.left_open: list[Finding] = []  # those of the handoff that it does not close
        self._snapshot = snapshot
        self._documents: dict[str, Document] = {}
        self._moves: dict[str, str] = {}
        self._executables: set[str] = set()

    def edit(self, path: str) -> Document:
        """A file that does not exist starts out empty."""
        real = self._real(path)
        if real not in self._documents:
            self._documents[real] = Document(real, self._saved(real) if self._snapshot.is_file(real) else "")
        return self._documents[real]

    def create(self, path: str, text: str) -> None:
        self.edit(self._free(path)).append(text.removesuffix("\n").split("\n"))

    def move(self, path: str, to: str) -> None:
        if self._free(to) in self._moves.values():
            raise NoDraftError(f"two files would move to {to}, and would have to be merged")
        self._moves[self._real(path)] = self._free(to)

    def make_executable(self, path: str) -> None:
        self._executables.add(self._real(path))

    def changes(self) -> list[tuple[Version | None, Version]]:
        """Each file before and after."""
        changes = []
        for path in sorted({*self._documents, *self._moves, *self._executables}):
            before, document = None, self._documents.get(path)
            if self._snapshot.is_file(path):
                before = Version(path, self._snapshot.is_executable(path), self._saved(path) if document else None)
            is_executable = path in self._executables or bool(before and before.is_executable)
            after = Version(self._moves.get(path, path), is_executable)
            changes.append((before, replace(after, text=str(document)) if document else after))
        return [(before, after) for before, after in changes if before != after and (before or after.text)]

    def __str__(self) -> str:
        return "".join(git_diff(before, after) for before, after in self.changes())

    def _saved(self, path: str) -> str:
        data = self._snapshot.read_bytes(path)
        if data is None:
            raise NoDraftError(f"{path} cannot be read: {self._snapshot.skip_reason(path)}")
        try:
            return data.decode()
        except UnicodeDecodeError:
            raise NoDraftError(f"{path} is not saved as UTF-8") from None

    def _free(self, path: str) -> str:
        if self._snapshot.exists(path):
            raise NoDraftError(f"{path} exists already, and the two would have to be merged")
        return self._real(path)

    def _real(self, path: str) -> str:
        snapshot = self._snapshot
        if join("", path) != path or ".git" in path.lower().split("/") or snapshot.in_submodule(path):
            raise NoDraftError(f"{path} is outside the repository's own files")
        if (real := snapshot.resolve(path)) is not None:
            if snapshot.is_dir(real):
                raise NoDraftError(f"{path} is a folder, and the file to change in it is not known")
            return real
        home = next(folder for folder in ancestors(path) if snapshot.exists(folder))
        real = join(snapshot.resolve(home) or "", path[len(home) :].lstrip("/")) or path
        if snapshot.is_file(home) or any(part in snapshot.symlinks for part in (real, *ancestors(real))):
            raise NoDraftError(f"{path} lies behind a file, or a symlink that leads to nothing in the repository")
        if snapshot.is_ignored(real):
            raise NoDraftError(f"Git ignores {real}, so it would not reach the team")
        return real
