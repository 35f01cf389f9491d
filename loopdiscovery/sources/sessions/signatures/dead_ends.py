"""Paths that agents look for and that are not there."""

from collections.abc import Iterator

from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.sources.sessions.episode import Cause, SignalKind
from loopdiscovery.sources.sessions.session import CallKind
from loopdiscovery.sources.sessions.signatures.sightings import Sighting, failure_signature
from loopdiscovery.sources.sessions.signatures.skim import only_looks
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary, is_absolute, is_common

_LOOK_UP = "a search or a read"


def find_dead_ends(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    for step in steps:
        call = step.call
        if not call.complaints or not (call.kind is CallKind.READ or only_looks(call.subject)):
            continue
        for written in (call.subject,) if call.kind is CallKind.READ else call.complaints:
            path = written.replace("\\", "/").removeprefix(f"{step.root}/".replace("\\", "/")).rstrip("/")
            if is_absolute(path) and "/skills/" in path and call.kind is CallKind.READ:
                yield _dead_end(step, "a file of a Skill outside the repository does not exist", "")
            elif _may_be_shown(path := path.removeprefix("./"), vocabulary) and call.cwd == step.root:
                yield _dead_end(step, f"no such file: {path}", path)


def _may_be_shown(path: str, vocabulary: Vocabulary) -> bool:
    """A path that the repository has was only looked for from the wrong folder, or before it was written."""
    snapshot, folder = vocabulary.snapshot, parent(path)
    if is_absolute(path) or ".." in path or snapshot.exists(path) or (folder and not snapshot.is_dir(folder)):
        return False
    return is_common(basename(path)) or vocabulary.knows(path)


def _dead_end(step: Step, error: str, path: str) -> Sighting:
    signature = failure_signature(error, _LOOK_UP)
    return Sighting(kind=SignalKind.FAILURE, signature=signature, steps=(step,), cause=Cause.DEAD_END, subject=path)
