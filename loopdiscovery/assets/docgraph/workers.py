"""Reading thousands of docs on several cores."""

from collections.abc import Sequence
from typing import NamedTuple

from loopdiscovery.assets.docgraph.reader import DocReader, References
from loopdiscovery.model.places import Skipped

WORTH_SHARING = 800  # docs
_DOCS_IN_A_BATCH = 64


class _Batch(NamedTuple):
    references: list[References]
    skipped: tuple[Skipped, ...]  # a worker has only a copy of the snapshot to note them in


def read_all(reader: DocReader, docs: Sequence[str]) -> dict[str, References]:
    if len(docs) <= WORTH_SHARING:
        return {doc: reader.references(doc) for doc in docs}
    from loopdiscovery.repo.workers import results_of

    snapshot = reader.snapshot
    if snapshot.git:
        snapshot.git.close()  # so that each process opens a pipe of its own
    batches = [docs[start : start + _DOCS_IN_A_BATCH] for start in range(0, len(docs), _DOCS_IN_A_BATCH)]

    def read(number: int) -> _Batch:
        return _Batch([reader.references(doc) for doc in batches[number]], snapshot.skipped)

    found: list[References] = []
    for references, skipped in results_of(read, _Batch, list(map(len, batches)), worth_sharing=WORTH_SHARING):
        found += references
        for file in skipped:
            snapshot.skip(file.path, file.reason)
    return dict(zip(docs, found, strict=True))
