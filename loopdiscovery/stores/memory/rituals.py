"""The life of a note: added, found again, confirmed, corrected, superseded, decayed or forgotten."""

import shlex
from collections.abc import Sequence
from enum import StrEnum
from typing import TypeVar

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.stores.memory.database import Memory
from loopdiscovery.stores.memory.entry import (
    Certainty,
    Entry,
    EntryType,
    Match,
    MemoryReport,
    Source,
    Status,
    Suggestion,
    parse_tags,
    storable,
)
from loopdiscovery.syntax.similarity import TfIdf, cosine, terms

THRESHOLD = 0.10
REPEATS = 3
FIELDS = ("confidence", "content", "tags", "type")
_HABITS = (EntryType.PATTERN, EntryType.ANTI_PATTERN)

Word = TypeVar("Word", bound=StrEnum)


def add(memory: Memory, kind: str, content: str, source: str | None, tags: str, confidence: str | None) -> MemoryReport:
    entry_type = choose(EntryType, kind)
    origin = choose(Source, source or (Source.INFERRED if entry_type in _HABITS else Source.USER))
    default = Certainty.SURE if origin is Source.USER else Certainty.UNCERTAIN
    entry = memory.insert(
        type=entry_type,
        content=storable(content, "content"),
        source=origin,
        confidence=choose(Certainty, confidence) if confidence else default,
        tags=",".join(parse_tags(tags)),
    )
    if entry_type is EntryType.CORRECTION:
        return MemoryReport(entries=(entry,), suggestions=_anti_patterns(memory, entry))
    matches = _find_similar(_active(memory), entry.content, entry.tags)
    return MemoryReport(entries=(entry,), suggestions=_patterns(matches, entry_type, entry.tags))


def similar(memory: Memory, text: str, threshold: float, tags: str, kind: str | None, limit: int) -> MemoryReport:
    wanted_type, wanted_tags = choose(EntryType, kind) if kind else None, parse_tags(tags)
    matches = _find_similar(_active(memory), text, wanted_tags, threshold)
    shown = [match for match in matches if _fits(match, wanted_type, wanted_tags)][:limit]
    memory.mark_used([match.entry.id for match in shown])
    return MemoryReport(matches=tuple(shown), suggestions=_patterns(matches, wanted_type, wanted_tags))


def correct(memory: Memory, wrong_id: int, content: str, reason: str, tags: str) -> MemoryReport:
    wrong = _current(memory, wrong_id)
    correction = memory.insert(
        type=EntryType.CORRECTION,
        content=storable(content, "content"),
        source=Source.USER,
        confidence=Certainty.SURE,
        tags=",".join(parse_tags(tags) or wrong.tags),
        reason=storable(reason, "reason", may_be_empty=True),
    )
    replaced = memory.change(wrong_id, status=Status.SUPERSEDED, superseded_by=correction.id)
    return MemoryReport(entries=(correction, replaced), suggestions=_anti_patterns(memory, correction))


def update(memory: Memory, entry_id: int, changes: dict[str, str]) -> MemoryReport:
    """An update is a use, so it also revives a decayed entry."""
    memory.mark_used([_current(memory, entry_id).id])
    columns = {field: _column(field, value) for field, value in changes.items()}
    return MemoryReport(entries=(memory.change(entry_id, status=Status.ACTIVE, **columns),))


def supersede(memory: Memory, entry_id: int, successor_id: int | None) -> MemoryReport:
    if successor_id is not None and (successor_id == entry_id or memory.get(successor_id).status is Status.SUPERSEDED):
        raise LoopDiscoveryError(f"entry {successor_id} cannot replace entry {entry_id}: name another, current entry.")
    return MemoryReport(entries=(memory.change(entry_id, status=Status.SUPERSEDED, superseded_by=successor_id),))


def decay(memory: Memory) -> MemoryReport:
    due = [entry.id for entry in memory.entries() if entry.is_due_to_decay(memory.now)]
    return MemoryReport(
        entries=tuple(memory.change(i, status=Status.DECAYED, confidence=Certainty.UNCERTAIN) for i in due)
    )


def forget(memory: Memory, entry_id: int) -> MemoryReport:
    entry = memory.get(entry_id)
    memory.delete(entry_id)
    return MemoryReport(entries=(entry,))


def listing(memory: Memory, kind: str | None = None, tags: str = "", *, everything: bool) -> MemoryReport:
    wanted_type, wanted_tags = choose(EntryType, kind) if kind else None, set(parse_tags(tags))
    entries = [
        entry for entry in (memory.entries() if everything else _active(memory)) if wanted_tags <= set(entry.tags)
    ]
    return MemoryReport(entries=tuple(entry for entry in entries if wanted_type in (None, entry.type)))


def _find_similar(
    entries: Sequence[Entry], text: str, tags: Sequence[str], threshold: float = THRESHOLD
) -> list[Match]:
    """Best first. An entry's tags count among its terms."""
    documents = [terms(" ".join((entry.content, *entry.tags))) for entry in entries]
    weights = TfIdf(documents)
    query = weights.vector(terms(" ".join((text, *tags))))
    matches = [
        Match(score=score, shared_tags=tuple(tag for tag in entry.tags if tag in tags), entry=entry)
        for entry, document in zip(entries, documents, strict=True)
        if not query.keys().isdisjoint(document)
        and (score := round(cosine(query, weights.vector(document)), 4)) >= threshold
    ]
    return sorted(matches, key=lambda match: (-match.score, match.entry.id))


def choose(words: type[Word], given: str) -> Word:
    try:
        return words(given.strip().lower().replace("_", "-"))
    except ValueError:
        raise LoopDiscoveryError(f"`{given[:20]}` is not one of {', '.join(words)}.") from None


def _current(memory: Memory, entry_id: int) -> Entry:
    entry = memory.get(entry_id)
    if entry.status is Status.SUPERSEDED:
        remedy = f"Use entry {entry.superseded_by}, which replaced it" if entry.superseded_by else "Add a new entry"
        raise LoopDiscoveryError(f"entry {entry_id} is superseded. {remedy}.")
    return entry


def _active(memory: Memory) -> list[Entry]:
    return [entry for entry in memory.entries() if entry.status is Status.ACTIVE]


def _fits(match: Match, kind: EntryType | None, tags: Sequence[str]) -> bool:
    """Tags rule an entry out only when both sides have some."""
    return kind in (None, match.entry.type) and bool(match.shared_tags or not tags or not match.entry.tags)


def _column(field: str, value: str) -> str:
    if field not in FIELDS:
        raise LoopDiscoveryError(f"`{field[:20]}` cannot be updated. Choose from {', '.join(FIELDS)}.")
    if field == "content":
        return storable(value, "content")
    if field == "tags":
        return ",".join(parse_tags(value))
    return choose(Certainty, value) if field == "confidence" else choose(EntryType, value)


def _patterns(matches: list[Match], kind: EntryType | None, tags: Sequence[str]) -> tuple[Suggestion, ...]:
    habit = max((match.score for match in matches if match.entry.type is EntryType.PATTERN), default=0)
    suggestions = []
    for entry_type in (one for one in EntryType if one not in _HABITS and kind in (None, one)):
        alike = [match for match in matches if _fits(match, entry_type, tags)]
        # A pattern about as close as the entries themselves already stands for them.
        if len(alike) >= REPEATS and habit * 2 < alike[REPEATS - 1].score:
            best = alike[0].entry
            suggestions.append(
                Suggestion(
                    type=EntryType.PATTERN,
                    reason=f"{len(alike)} similar entries of type {entry_type}",
                    based_on=tuple(sorted(match.entry.id for match in alike[:20])),
                    command=_adding(EntryType.PATTERN, best.content, best.tags),
                )
            )
    return tuple(suggestions)


def _anti_patterns(memory: Memory, correction: Entry) -> tuple[Suggestion, ...]:
    entries = memory.entries()
    known = {
        tag for one in entries if (one.type, one.status) == (EntryType.ANTI_PATTERN, Status.ACTIVE) for tag in one.tags
    }
    corrections = [entry for entry in entries if entry.type is EntryType.CORRECTION]
    ids_by_tag = {tag: [entry.id for entry in corrections if tag in entry.tags] for tag in correction.tags}
    return tuple(
        Suggestion(
            type=EntryType.ANTI_PATTERN,
            reason=f"tag '{tag}' has {len(ids)} corrections",
            based_on=tuple(ids),
            command=_adding(EntryType.ANTI_PATTERN, correction.content, (tag, "caution")),
        )
        for tag, ids in ids_by_tag.items()
        if len(ids) >= REPEATS and tag not in known
    )


def _adding(kind: EntryType, content: str, tags: Sequence[str]) -> str:
    return shlex.join(["add", kind, content, Source.INFERRED, *([",".join(tags)] if tags else [])])
