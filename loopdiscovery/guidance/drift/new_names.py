"""What history, or the change that `check --base` looks at, says that a dead path is called now."""

import re

from loopdiscovery.assets.references.docs import suffix_of
from loopdiscovery.assets.references.suggestions import reshaped
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.locator import respelt
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import basename, is_within, parent
from loopdiscovery.repo.removals import Removals
from loopdiscovery.repo.snapshot import Snapshot

_MOST_FOLLOWED = 100  # paths; each costs a few reads from Git
_RETIRED = re.compile(r"(?:^|[/.])_?(?:archived?|deprecated|attic)(?:/|$)")  # kept, and not to be used
_TESTS = re.compile(r"(?i)test|spec|e2e")
_ENTRY_POINT = re.compile(r"/(?:index\.[cm]?[jt]sx?|SKILL\.md)$")


def with_new_names(drifts: list[Drift], snapshot: Snapshot, removals: Removals) -> list[Drift]:
    """What history shows beats a guess from names. The paths that agents are surest to meet are followed first."""
    nearest_first = sorted(drifts, key=lambda drift: drift.exposure)
    gone = dict.fromkeys(drift.gone for drift in nearest_first if drift.gone and removals.change_of(drift.gone))
    homes = {path: _new_home(path, snapshot, removals) for path in list(gone)[:_MOST_FOLLOWED]}
    return [
        _renamed(drift, homes[drift.gone], snapshot, removals) if drift.gone in homes else drift for drift in drifts
    ]


def _new_home(path: str, snapshot: Snapshot, removals: Removals) -> str | None:
    """A module that was split is its whole folder, and not the piece that most resembles it."""
    successor, in_place = removals.successor(path), reshaped(snapshot, path)
    if successor and _RETIRED.search(successor) and not _RETIRED.search(path):
        return None
    if successor and snapshot.is_dir(successor) and _has_left_the_tests(path, successor):
        return None
    if in_place and snapshot.is_file(f"{in_place}/mod.rs"):  # Rust's other spelling of the same module
        return f"{in_place}/mod.rs"
    if in_place and not successor and snapshot.is_dir(in_place) and removals.stood_beside(path, in_place):
        return None
    is_a_piece = successor and in_place and is_within(successor, in_place) and not _ENTRY_POINT.search(successor)
    return in_place if is_a_piece or not successor else successor


def _has_left_the_tests(old: str, new: str) -> bool:
    """A few files became part of the product. That does not show where tests go."""
    return bool(_TESTS.search(parent(old) if suffix_of(old) else old)) and not _TESTS.search(new)


def _renamed(drift: Drift, home: str | None, snapshot: Snapshot, removals: Removals) -> Drift:
    finding = drift.finding
    if home is None:  # a namesake is then something else, unless it came as this one went
        change, name = removals.change_of(drift.gone), f"/{basename(drift.gone)}/"
        came = [new for new in change.added if name in f"/{new}/"] if change else []
        guess = finding.suggestion if any(not _has_left_the_tests(drift.gone, new) for new in came) else ""
        has_ended = removals.has_ended(drift.gone)
        return replace(drift, finding=replace(finding, suggestion=guess), is_certain=False, has_ended=has_ended)
    suggestion = respelt(finding.target, drift.base, drift.gone, home, snapshot, is_link=drift.is_link)
    if suggestion in ("", finding.target):
        return drift
    return replace(drift, finding=replace(finding, suggestion=suggestion), is_certain=True)
