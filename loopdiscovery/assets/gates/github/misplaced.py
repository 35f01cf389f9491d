"""Workflows in a folder that GitHub never reads."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.github.jobs import JobReader, Start
from loopdiscovery.assets.gates.github.scope import Scope
from loopdiscovery.assets.gates.set_aside_folders import is_set_aside
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.expander import Expander

_HOME = ".github/workflows"
_WHY = Reason("gate.misplaced", folder=_HOME)


def read_misplaced(snapshot: Snapshot, expander: Expander) -> Iterator[Gate | Finding]:
    for path in snapshot.files:
        if "github/" not in path or not path.endswith((".yml", ".yaml")) or parent(path) == _HOME:
            continue
        folder = parent(path)
        if _is_near_home(folder) and _is_workflow(snapshot, path) and not snapshot.aliases(path):
            gates = JobReader(snapshot, expander, "github-actions").gates(Scope(path=path, values={}), Start(()))
            # A folder that holds its own version of a live workflow is a set kept in reserve.
            is_a_reserve = any(snapshot.is_file(f"{_HOME}/{name}") for name in snapshot.children(folder))
            is_mistake = not (is_a_reserve or is_set_aside(folder)) and not _is_used(snapshot, path)
            yield from (replace(gate, reason=_WHY, steps=gate.steps if is_mistake else ()) for gate in gates)
            if is_mistake:
                home = f"{_HOME}/{basename(path)}"
                yield new_finding(
                    FindingRule.UNWIRED_ASSET, path, 1, path, Reason("gate.so-never-runs", cause=_WHY), home
                )
        elif folder.endswith(f"/{_HOME}") and not is_set_aside(folder):
            # Such a folder often belongs to a package that is mirrored to a repository of its own.
            yield Gate(system="github-actions", path=path, line=1, name=path, steps=(), wired=False, reason=_WHY)


def _is_near_home(folder: str) -> bool:
    return folder in (".github", "github/workflows") or folder.lower().startswith((".github/workflow", ".github/ci"))


def _is_workflow(snapshot: Snapshot, path: str) -> bool:
    text = f"\n{snapshot.text(path)}"
    return "\njobs:" in text and "{%" not in text and bool(snapshot.yaml(path)["on"])


def _is_used(snapshot: Snapshot, path: str) -> bool:
    """It may be the source of a generated workflow, or be copied elsewhere by one."""
    name, folder = basename(path), parent(path)
    real = [each for each in snapshot.files_under(_HOME) if parent(each) == _HOME]
    marks = (name,) if folder == ".github" else (name, folder)
    return any(basename(each) == name or mark in (snapshot.text(each) or "") for each in real for mark in marks)
