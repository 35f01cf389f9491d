"""One memory store's current notes, and how much of a note an output may show.

A report may be pasted anywhere, so it names a note by its id. The text appears only with `--excerpts`, redacted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.words import Provenance, Role
from loopdiscovery.sources.memory.wording import Wording
from loopdiscovery.stores.memory.database import FILE_NAME
from loopdiscovery.stores.memory.entry import Entry, EntryType, Source
from loopdiscovery.stores.private import LOCAL_FOLDER
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.syntax.redaction import is_plain_name, redact

STORE = f"{LOCAL_FOLDER}/{FILE_NAME}"
_EVIDENCE_KEPT = 20


@dataclass(frozen=True)
class Notebook:
    entries: list[Entry]
    is_personal: bool  # the user's own store, whose notes may be about any project
    shows_text: bool

    @property
    def name(self) -> str:
        return "user-memory" if self.is_personal else "memory"

    @cached_property
    def wording(self) -> Wording:
        return Wording([entry.content for entry in self.entries])

    def ref(self, entry: Entry) -> str:
        return f"{self.name}:{entry.id}"

    def topic(self, tags: Sequence[str]) -> str:
        """Tags that are plain names. Those of a personal store could name another client's project."""
        shown = (redact(tag) for tag in tags if self.shows_text or (is_plain_name(tag) and not self.is_personal))
        return shorten(", ".join(shown), 40)

    def label(self, entry: Entry) -> str:
        about = f" ({topic})" if (topic := self.topic(entry.tags)) else ""
        text = f": {shorten(redact(self._noted(entry)), 100)}" if self.shows_text else ""
        return f"{self.name} note {entry.id}{about}{text}"

    def _noted(self, entry: Entry) -> str:
        """An inferred anti-pattern stands for the corrections that share its first tag, so the latest is quoted."""
        if entry.type is not EntryType.ANTI_PATTERN or entry.source is not Source.INFERRED or not entry.tags:
            return entry.content
        corrections = (one for one in self.entries if one.type is EntryType.CORRECTION and entry.tags[0] in one.tags)
        return [entry, *corrections][-1].content

    def evidence(self, entries: Sequence[Entry]) -> tuple[Evidence, ...]:
        return tuple(
            Evidence(
                role=Role.PRIMARY,
                provenance=Provenance.SUPPLIED,
                path=None if self.is_personal else STORE,
                note=f"{entry.type}, {self.label(entry)}",
            )
            for entry in entries[-_EVIDENCE_KEPT:]
        )
