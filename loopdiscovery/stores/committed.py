"""A versioned YAML file that a team commits, merges and edits by hand: a list of entries, each with an id."""

import codecs
import dataclasses
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from loopdiscovery.model.encoding import camel_case, to_json_value
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.repo.opening import locate
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.repo.trees import Tree, UnreadableError
from loopdiscovery.stores.atomic import discard_drafts, write_atomically
from loopdiscovery.stores.locking import locked
from loopdiscovery.syntax.decoding import NotTextError, decode
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.syntax.editing.yaml import mapping
from loopdiscovery.syntax.editing.yaml_entries import comments_in, update_entries
from loopdiscovery.syntax.node import Node, ParseError
from loopdiscovery.syntax.validation import InvalidFieldError, Validator
from loopdiscovery.syntax.yaml import parse_yaml

_VERSION = "schemaVersion"
_OTHER_BREAKS = re.compile("[\x85\u2028\u2029]")  # YAML ends a line at these too
_CONFLICT = re.compile(r"^(?:<{7}|\|{7}|={7}|>{7})(?: |$)", re.MULTILINE)


class Entry(Protocol):
    @property
    def id(self) -> str: ...


E = TypeVar("E", bound=Entry)


class BrokenStoreError(LoopDiscoveryError):
    def __init__(self, path: str, problem: str, line: int | None = None) -> None:
        place = f"{path}:{line}" if line else path
        super().__init__(f"{place}: {problem}. The file was left as it is.")
        self.reason = f"line {line}: {problem}" if line else problem


def writable_root(path: str | os.PathLike[str]) -> Path:
    """The top folder of the working tree, or the plain folder, that holds `path`."""
    place = locate(path)
    if place.is_bare:
        raise LoopDiscoveryError(f"{place.root} is a bare repository, with no files to write to. Use a clone of it.")
    return place.root


@dataclass(frozen=True, slots=True, kw_only=True)
class CommittedFile(Generic[E]):
    """`entry_type` is a dataclass. `check` raises InvalidFieldError, with steps from the entry, for what types miss."""

    name: str  # of the file in `.loopdiscovery/`
    key: str  # of its list
    entry_type: type[E]
    header: str  # a comment for the top of a new file
    version: int = 1
    check: Callable[[E], None] | None = None

    @property
    def path(self) -> str:
        return f".loopdiscovery/{self.name}"

    def read(self, snapshot: Snapshot) -> tuple[E, ...]:
        """The entries of the snapshot's own copy. In a working tree it is read even where Git ignores it."""
        if snapshot.is_on_disk:
            return self.read_from_disk(snapshot.root)
        text = snapshot.text(self.path)
        if text is None and (reason := snapshot.skip_reason(self.path)):
            raise BrokenStoreError(self.path, reason)
        return self._parse(text or "")[1]

    def read_or_skip(self, snapshot: Snapshot) -> tuple[E, ...]:
        """For an analysis: a broken file is listed under `skipped`, and the rest of the answer still comes."""
        try:
            return self.read(snapshot)
        except BrokenStoreError as error:
            snapshot.skip(self.path, error.reason)
            return ()

    def read_from_disk(self, root: Path) -> tuple[E, ...]:
        return self._parse(self._text(self._bytes(root)))[1]

    def change(self, root: Path, edit: Callable[[tuple[E, ...]], Iterable[E]]) -> tuple[E, ...]:
        """Store what `edit` makes of the entries. Of two with one id the later wins, and new ones go last.

        `root` comes from `writable_root`. If `edit` raises, nothing is written.
        """
        with locked(root):
            data = self._bytes(root)
            discard_drafts(root / self.path)
            text = self._text(data)
            before = self._parse(text)[1]
            edited = {entry.id: entry for entry in edit(before)}
            after = tuple(({old.id: old for old in before if old.id in edited} | edited).values())
            if after != before:
                changed = self._changed(text, before, after)
                mark = "\ufeff" if data.startswith(codecs.BOM_UTF8) else ""
                write_atomically(root / self.path, mark + changed.replace("\n", "\r\n" if b"\r\n" in data else "\n"))
            return after

    def _bytes(self, root: Path) -> bytes:
        if not Path(os.path.realpath(root / self.path)).is_relative_to(root):
            raise BrokenStoreError(self.path, "a symlink that leads out of the repository")
        try:
            return Tree(None, root).read(self.path) if os.path.lexists(root / self.path) else b""
        except UnreadableError as error:
            raise BrokenStoreError(self.path, str(error)) from error

    def _text(self, data: bytes) -> str:
        try:
            return decode(data)
        except NotTextError as error:
            raise BrokenStoreError(self.path, str(error)) from error

    def _parse(self, text: str) -> tuple[Node, tuple[E, ...]]:
        if marker := _CONFLICT.search(text):
            # By default Git takes the lines that two new entries share out of the conflict, which splits them.
            problem = (
                f"a merge conflict is unresolved. Run `git checkout --conflict=diff3 {self.path}` to see each side "
                "whole. Then keep each entry once, and delete the markers"
            )
            raise BrokenStoreError(self.path, problem, text.count("\n", 0, marker.start()) + 1)
        try:
            root = parse_yaml(text, strict=True)
            if root.value is not None:
                self._check_outline(root)
            return root, tuple(self._entries(root[self.key]))
        except ParseError as error:
            raise BrokenStoreError(self.path, error.problem, error.line) from error

    def _check_outline(self, root: Node) -> None:
        version = root[_VERSION]
        if not re.fullmatch(r"[1-9][0-9]{0,5}", version.text):
            raise ParseError(f"it must have `{_VERSION}: {self.version}` and a list `{self.key}`", version.line)
        if int(version.text) > self.version:
            problem = f"it has format version {version.text}, newer than the {self.version} that this release reads"
            raise ParseError(f"{problem}. Upgrade loopdiscovery", version.line)
        for name, node in root.items():
            if name not in (_VERSION, self.key):
                raise ParseError(f"`{name[:40]}` is not a known field: entries go under `{self.key}`", node.line)
        if root[self.key].value is not None and not root[self.key].is_list:
            raise ParseError(f"`{self.key}` must be a list, with a dash before each entry", root[self.key].line)

    def _entries(self, listing: Node) -> Iterable[E]:
        lines: dict[str, int] = {}
        for node in listing:
            try:
                entry = Validator(refuses_unknown=True).record(self.entry_type, node.plain(), ())
                if self.check:
                    self.check(entry)
            except InvalidFieldError as error:
                raise ParseError(str(error), error.line_in(node)) from error
            if entry.id in lines:
                raise ParseError(f"the id `{entry.id[:40]}` is given twice, first on line {lines[entry.id]}", node.line)
            lines[entry.id] = node.line
            yield entry

    def _changed(self, text: str, before: tuple[E, ...], after: tuple[E, ...]) -> str:
        text = _OTHER_BREAKS.sub("\n", text)
        root = self._parse(text)[0]
        if root.value is None:
            text = text.rstrip() or "\n".join(f"# {line}" for line in self.header.splitlines())
            text = "\n".join([text, *mapping({_VERSION: self.version, self.key: []})])
            root = parse_yaml(text)
        old, new = ({entry.id: _written(entry) for entry in entries} for entries in (before, after))
        document, comments = Document(self.path, text.removesuffix("\n") + "\n"), comments_in(text).values()
        update_entries(document, self.key, root[self.key], old, new)
        edited = str(document)
        with suppress(BrokenStoreError):
            if self._parse(edited)[1] == after and sorted(comments_in(edited).values()) == sorted(comments):
                return edited
        # For any other layout: the comments first, then the content.
        rewritten = "\n".join([*comments, *mapping({_VERSION: self.version, self.key: list(new.values())}), ""])
        self._parse(rewritten)  # never write what could not be read again
        return rewritten


def _written(value: Any) -> Any:
    """A record's fields, less the empty ones that need not be given."""
    if isinstance(value, tuple):
        return [_written(item) for item in value]
    if not dataclasses.is_dataclass(value):
        return to_json_value(value)
    return {
        camel_case(field.name): _written(item)
        for field in dataclasses.fields(value)
        if (item := getattr(value, field.name)) != field.default or item not in (None, "", (), False)
    }
