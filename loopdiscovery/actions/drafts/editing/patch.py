"""The changes that one draft makes."""

from loopdiscovery.actions.drafts.editing.diff import Version, git_diff
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.reasons import Reason, Say
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import ancestors, basename, join, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.editing.document import Document


class Patch:
    """A path may pass through symlinks: the change goes to the real file."""

    def __init__(self, snapshot: Snapshot, say: Say) -> None:
        self.say = say  # for the sentences that it writes into files
        self.notes: list[Reason] = []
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
        if self._free(to, path) in self._moves.values():
            raise NoDraftError(Reason("edit.same-destination", path=to))
        self._moves[self._real(path)] = self._free(to, path)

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
            raise NoDraftError(Reason("edit.unreadable", path=path, cause=self._snapshot.skip_reason(path)))
        try:
            return data.decode()
        except UnicodeDecodeError:
            raise NoDraftError(Reason("edit.not-utf8", path=path)) from None

    def _free(self, path: str, moved: str = "") -> str:
        if self._snapshot.exists(path):
            raise NoDraftError(Reason("edit.exists", path=path))
        return self._real(path, moved)

    def _real(self, path: str, moved: str = "") -> str:
        snapshot = self._snapshot
        if join("", path) != path or ".git" in path.lower().split("/") or snapshot.in_submodule(path):
            raise NoDraftError(Reason("edit.outside", path=path))
        if (real := snapshot.resolve(path)) is not None:
            if snapshot.is_dir(real):
                raise NoDraftError(Reason("edit.folder", path=path))
            return real
        home = next(folder for folder in ancestors(path) if snapshot.exists(folder))
        real = join(snapshot.resolve(home) or "", path[len(home) :].lstrip("/")) or path
        if snapshot.is_file(home) or any(part in snapshot.symlinks for part in (real, *ancestors(real))):
            raise NoDraftError(Reason("edit.dead-end", path=path))
        twins = (name for name in snapshot.children(parent(real)) if name.lower() == basename(real).lower())
        if (twin := next(twins, "")) and under(parent(real), twin) != moved:  # they are one file on macOS and Windows
            raise NoDraftError(Reason("edit.other-case", path=real, twin=twin))
        if snapshot.is_ignored(real):
            raise NoDraftError(Reason("edit.ignored", path=real))
        return real
