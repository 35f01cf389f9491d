"""Finds the workflow files, and tells those that something starts from those that nothing does."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.commands import opaque_gate, unreadable_gate
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.github.jobs import JobReader, Start
from loopdiscovery.assets.gates.github.rejected import rejection
from loopdiscovery.assets.gates.github.scope import Scope
from loopdiscovery.assets.gates.github.summary_jobs import summary_jobs_that_cannot_fail
from loopdiscovery.assets.gates.github.triggers import read_events
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.expander import Expander

MAX_JOBS = 1000
MAX_STEPS = 10_000

_FOLDERS = {
    ".github/workflows": "github-actions",
    ".forgejo/workflows": "forgejo-actions",
    ".gitea/workflows": "gitea-actions",
}


def read_workflows(snapshot: Snapshot, expander: Expander) -> Iterator[Gate | Finding]:
    for folder, system in _FOLDERS.items():
        names = (name for name in snapshot.children(folder) if name.endswith((".yml", ".yaml")))
        paths = [f"{folder}/{name}" for name in names if snapshot.is_file(f"{folder}/{name}")]
        reader = JobReader(snapshot, expander, system)
        gates = [gate for path in paths for gate in _started(snapshot, reader, system, path)]
        yield from gates
        if system == "github-actions":
            yield from filter(None, (rejection(snapshot, path) for path in paths))
            yield from summary_jobs_that_cannot_fail(snapshot, gates)
        reached = {path for gate in gates for path in (gate.path, *gate.callers)}
        for path in paths:
            if path not in reached:
                on = snapshot.yaml(path)["on"]
                is_reusable = "workflow_call" in on or "workflow_call" in on.texts
                why = Reason("gate.not-called") if is_reusable else Reason("gate.no-trigger")
                yield from reader.gates(Scope(path=path, values={}), Start((), why_never=why))


def _started(snapshot: Snapshot, reader: JobReader, system: str, path: str) -> Iterator[Gate]:
    events, jobs = read_events(snapshot, path), snapshot.yaml(path)["jobs"].items()
    if len(jobs) > MAX_JOBS or sum(len(list(job["steps"])) for _, job in jobs) > MAX_STEPS:
        snapshot.skip(path, f"more than {MAX_JOBS:,} jobs or {MAX_STEPS:,} steps")
    if unreadable := unreadable_gate(snapshot, system, path):
        yield unreadable
    elif system == "github-actions" and (refusal := rejection(snapshot, path)):
        # As with one that cannot be read, what it would run is left in doubt: its repair is the one thing to do.
        yield opaque_gate(system, path, Reason("opaque.unreadable", problem=refusal.message))
    elif events:
        yield from reader.gates(Scope(path=path, values={}), Start(tuple(events)))
