"""Drift findings, grouped so that one root cause, or one sitting of repairs, is one loop."""

from collections import defaultdict
from collections.abc import Iterable

from loopdiscovery.guidance.drift.drift import REFERENCE_RULES, Drift
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.removals import Change, Removals

_CAUSES_OF_A_NEGLECTED_FILE = 3


def group_by_cause(drifts: Iterable[Drift], removals: Removals | None) -> dict[str, list[Drift]]:
    """Each group has the finding that agents are surest to meet first, and a readable key with no line number."""
    # A guide that does not load is no dead path among others.
    ordered: list[Drift] = []
    imports: dict[str, list[Drift]] = defaultdict(list)
    for drift in sorted(drifts, key=_surest_first):
        (imports[f"missing {drift.cause}"] if drift.unloaded else ordered).append(drift)
    references = [drift for drift in ordered if drift.finding.rule in REFERENCE_RULES]
    files: dict[str, list[str]] = defaultdict(list)
    for drift in references:
        files[drift.cause].append(drift.finding.path)
    # A cause is mended from the file where it hurts most, and the causes of one file are mended together.
    causes: dict[str, list[str]] = defaultdict(list)
    for cause, paths in files.items():
        causes[paths[0]].append(cause)

    groups: dict[str, list[Drift]] = defaultdict(list)
    for drift in ordered:
        rule, path = drift.finding.rule, drift.finding.path
        if rule not in REFERENCE_RULES:
            groups[f"{rule} {drift.cause}"].append(drift)
            continue
        home = path if len(causes[path]) >= _CAUSES_OF_A_NEGLECTED_FILE else files[drift.cause][0]
        groups[f"stale references in {home}" if len(causes[home]) > 1 else f"missing {drift.cause}"].append(drift)
    joined = _with_libraries_joined(_with_neighbours_joined(groups))
    joined = _by_reorganisation(joined, removals) if removals else joined
    return joined | {key: [*own, *joined.get(key, ())] for key, own in imports.items()}


def _by_reorganisation(groups: dict[str, list[Drift]], removals: Removals) -> dict[str, list[Drift]]:
    """What one commit left behind is mended in one patch, under the name of the first group."""
    first_of: dict[Change, str] = {}
    joined: dict[str, list[Drift]] = defaultdict(list)
    for key, drifts in groups.items():
        change = removals.change_of(drifts[0].gone)
        joined[first_of.setdefault(change, key) if change else key] += drifts
    return {key: sorted(drifts, key=_surest_first) for key, drifts in joined.items()}


def _with_neighbours_joined(groups: dict[str, list[Drift]]) -> dict[str, list[Drift]]:
    """Files side by side that each miss something from one folder were left behind by one change."""
    neighbours: dict[str, list[str]] = defaultdict(list)
    for key, (first, *_) in groups.items():
        is_one_path = key.startswith("missing ") and first.gone and parent(first.cause)
        shared = f"missing from {parent(first.cause)}, named in {parent(first.finding.path) or '.'}"
        neighbours[shared if is_one_path else key].append(key)
    return {
        shared if keys[1:] else keys[0]: sorted((drift for key in keys for drift in groups[key]), key=_surest_first)
        for shared, keys in neighbours.items()
    }


def _with_libraries_joined(groups: dict[str, list[Drift]]) -> dict[str, list[Drift]]:
    """A dropped library that is named only on lines which another group rewrites is mended with them."""
    joined = {key: [*drifts] for key, drifts in groups.items() if not drifts[0].is_library}
    for key, drifts in groups.items():
        if drifts[0].is_library:
            alike = (one for one, own in joined.items() if own[0].is_library or own[0].finding.rule in REFERENCE_RULES)
            home = next((one for one in alike if _lines(drifts) <= _lines(joined[one])), key)
            joined.setdefault(home, []).extend(drifts)
    return joined


def _lines(drifts: list[Drift]) -> set[tuple[str, int]]:
    return {(drift.finding.path, drift.finding.line) for drift in drifts if not drift.is_trivial}


def _surest_first(drift: Drift) -> tuple[bool, int, bool, str, int, bool]:
    path = drift.finding.path
    return drift.is_trivial, drift.exposure, path.endswith(".lock"), path, drift.finding.line, drift.is_library
