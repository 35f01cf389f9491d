"""Whether the repository's code has a word. Each file is read once, and only until all that is asked for is found."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from loopdiscovery.repo.snapshot import Snapshot

MOST_FILES = 1000
MOST_FILES_WITH_HISTORY = 5000  # who includes history has chosen depth over speed

_NOT_CODE = re.compile(
    r"\.(?:md[cx]?|markdown|rst|adoc|txt|png|jpe?g|gif|svg|webp|avif|ico|icns|pdf|woff2?|[ot]tf|eot|mp[34]|wav|web[ma]"
    r"|mov|zip|gz|jar|wasm|bin|lock|sum|map|snap|csv|jsonl|log|po|mo|xlf|patch|diff)$|-lock\.(?:json|yaml)$",
    re.IGNORECASE,
)
_FILES_IN_A_BATCH = 50
_LONGEST_LEAD = 20
_FILES_OF_A_GLANCE = 200  # where there is too much code to read it all


class CodeSearch:
    def __init__(self, snapshot: Snapshot, limit: int) -> None:
        self.limit = limit
        self._snapshot = snapshot
        self._batches: list[bytes] = []
        self._joined = cache(_joined)

    @cached_property
    def is_whole(self) -> bool:
        """All the code is within the limit, so what is not found is not there."""
        return len(self._snapshot.files) <= 2 * self.limit and len(self._files) <= self.limit

    def has(self, word: str) -> bool:
        """In any letter case, in a file's text or in its name."""
        wanted = word.lower().encode(errors="replace")
        return any(wanted in batch for batch in self._read())

    def has_any(self, spellings: Sequence[str]) -> bool:
        """They differ only in `_` and `-`, so one search without those rules out most batches for all of them."""
        wanted = [each.lower().encode(errors="replace") for each in spellings]
        letters = _joined(wanted[0])
        likely = (batch for batch in self._read() if letters in self._joined(batch))
        return any(word in batch for batch in likely for word in wanted)

    def has_match(self, word: str, before: str, after: str) -> bool:
        """The word with these patterns, in lower case, on either side of it and on its line."""
        wanted = word.lower().encode(errors="replace")
        leads = re.compile(f"(?:{before})$".encode())
        for batch in self._read():
            for found in re.finditer(re.escape(wanted) + f"(?={after})".encode(), batch):
                if leads.search(batch, max(found.start() - _LONGEST_LEAD, 0), found.start()):
                    return True
        return False

    def _read(self) -> Iterator[bytes]:
        yield from self._batches
        end = len(self._files) if self.is_whole else min(len(self._files), _FILES_OF_A_GLANCE)
        for start in range(len(self._batches) * _FILES_IN_A_BATCH, end, _FILES_IN_A_BATCH):
            paths = self._files[start : start + _FILES_IN_A_BATCH]
            parts = (part for path in paths for part in (path.encode(errors="replace"), self._snapshot.peek(path)))
            self._batches.append(b"\n".join(parts).lower())
            yield self._batches[-1]

    @cached_property
    def _files(self) -> list[str]:
        """The nearest to the root first: scripts and settings name the most."""
        nearest = sorted(self._snapshot.files, key=_depth)[: 2 * self.limit]
        return [path for path in nearest if not _NOT_CODE.search(path[-16:])]


def _joined(text: bytes) -> bytes:
    return text.translate(None, b"_-")


def _depth(path: str) -> int:
    return path.count("/")
