"""The transcripts among a tree's files. The Entire tool stores a session again, whole, at each of its checkpoints."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.json import Decoder

from loopdiscovery.model.records import replace
from loopdiscovery.sources.sessions.hosts.rows import Fields, decode_row
from loopdiscovery.sources.sessions.transcript import Chunks, Transcript

_TRANSCRIPT_NAME = re.compile(r"\.(?:jsonl|ndjson|json)(?:\.zst)?$", re.IGNORECASE)
_NOT_TRANSCRIPTS = ("metadata.json", "checkpoint.json", ".meta.json", "sessions-index.json")


class Metadata(Fields):
    session_id: str = ""
    branch: str | None = None


_METADATA = Decoder(Metadata)


def pick_transcripts(files: Mapping[str, Transcript]) -> list[Transcript]:
    """Every file that may be a transcript, by its path, but only the largest copy of a checkpointed session."""
    copies = defaultdict(list)
    for path, file in sorted(files.items()):
        folder = path.removesuffix(file.name)
        if file.name == "full.jsonl":
            metadata = _metadata(files.get(f"{folder}metadata.json"))
            session = "" if "REDACTED" in metadata.session_id else metadata.session_id
            whole = replace(_with_continuations(path, files), branch=metadata.branch, session=session)
            copies[session or path].append(whole)
        elif file.name == "transcript.jsonl" and f"{folder}full.jsonl" in files:
            continue  # the same session, in Entire's own format
        elif _TRANSCRIPT_NAME.search(file.name) and not file.name.endswith(_NOT_TRANSCRIPTS):
            copies[path].append(file)
    ranked = (sorted(group, key=lambda copy: -copy.size) for group in copies.values())
    return [replace(largest, smaller_copies=tuple(smaller)) for largest, *smaller in ranked]


def _metadata(file: Transcript | None) -> Metadata:
    try:
        return (file and decode_row(_METADATA, b"".join(file.chunks()))) or Metadata()
    except OSError:
        return Metadata()


def _with_continuations(path: str, files: Mapping[str, Transcript]) -> Transcript:
    parts = [files[path]]
    while part := files.get(f"{path}.{len(parts):03}"):
        parts.append(part)
    return replace(parts[0], chunks=partial(_joined, parts), size=sum(part.size for part in parts))


def _joined(parts: Sequence[Transcript]) -> Chunks:
    for index, part in enumerate(parts):
        if index:
            yield b"\n"
        yield from part.chunks()
