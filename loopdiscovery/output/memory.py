"""What a `memory` command found or did, one entry a line, with markers that an agent can look for."""

from loopdiscovery.stores.memory.entry import Entry, EntryType, MemoryReport, Status
from loopdiscovery.syntax.plain_text import printable

_MARKERS = {EntryType.PATTERN: "PATTERN_SUGGESTED", EntryType.ANTI_PATTERN: "ANTI_PATTERN_DETECTED"}


def memory_text(report: MemoryReport, heading: str) -> str:
    lines = [f"{heading}: {len(report.entries) + len(report.matches)}"] if heading else []
    lines += map(_entry, report.entries)
    lines += (f"{match.score:.2f}  {_entry(match.entry)}" for match in report.matches)
    for suggestion in report.suggestions:
        lines += (f"{_MARKERS[suggestion.type]}: {suggestion.reason}", f"Suggests: {suggestion.command}")
    return "".join(f"{printable(line)}\n" for line in lines)


def _entry(entry: Entry) -> str:
    state = "" if entry.status is Status.ACTIVE else f", {entry.status}"
    successor = f" by {entry.superseded_by}" if entry.superseded_by else ""
    tags = f"  [{','.join(entry.tags)}]" if entry.tags else ""
    return f"{entry.id}  {entry.type} ({entry.source}, {entry.confidence}{state}{successor})  {entry.content}{tags}"
