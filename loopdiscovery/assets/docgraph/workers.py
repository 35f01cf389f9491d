"""Reading thousands of docs on several cores."""

from collections.abc import Sequence

from loopdiscovery.assets.docgraph.reader import DocReader, References

WORTH_SHARING = 800  # docs
_DOCS_IN_A_BATCH = 64


def read_all(reader: DocReader, docs: Sequence[str]) -> dict[str, References]:
    if len(docs) <= WORTH_SHARING:
        return {doc: reader.references(doc) for doc in docs}
    import pickle

    from loopdiscovery.repo.workers import results_of

    snapshot = reader.snapshot
    if snapshot.git:
        snapshot.git.close()  # so that each process opens a pipe of its own
    batches = [docs[start : start + _DOCS_IN_A_BATCH] for start in range(0, len(docs), _DOCS_IN_A_BATCH)]

    def read(number: int) -> bytes:
        """Pickled, so that a Reason stays one. A worker notes what it skips only in its own copy of the snapshot."""
        return pickle.dumps(([reader.references(doc) for doc in batches[number]], snapshot.skipped))

    found: list[References] = []
    for batch in results_of(read, bytes, list(map(len, batches)), worth_sharing=WORTH_SHARING):
        references, skipped = pickle.loads(batch)
        found += references
        for file in skipped:
            snapshot.skip(file.path, file.reason)
    return dict(zip(docs, found, strict=True))
