"""Run every pattern. To add one, write a module with a `PATTERN` and list it here."""

from typing import NamedTuple

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns import duplication, stale_asset, unvalidated, wrong_owner
from loopdiscovery.loops.patterns.contract import candidate_for
from loopdiscovery.loops.patterns.joining import joined
from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import Detection, Pattern
from loopdiscovery.model.candidates import Candidate, PatternId
from loopdiscovery.model.words import Decision


class Matched(NamedTuple):
    dossiers: list[Dossier]
    added: list[Dossier]  # one for each candidate that had no loop
    candidates: tuple[Candidate, ...]  # the most pressing first
    notices: tuple[str, ...]

    def candidates_of(self, dossiers: list[Dossier]) -> tuple[Candidate, ...]:
        """A loop that was reviewed away, or that will not return, supports none."""
        standing = {dossier.loop.id for dossier in dossiers if dossier.loop.decision is not Decision.SKIP}
        return tuple(candidate for candidate in self.candidates if candidate.loop in standing)


def patterns_for(seen: Observations) -> list[Pattern]:
    modules = [stale_asset, duplication, wrong_owner, unvalidated]
    if not (seen.episodes or seen.uncovered_corrections):
        return [module.PATTERN for module in modules]
    # These import the episode machinery, which a run on files alone should not pay for.
    from loopdiscovery.loops.patterns import (
        correction,
        not_applied,
        not_promoted,
        not_reexercised,
        not_routed,
        rediscovery,
        review_only,
    )

    modules += [rediscovery, correction, not_routed, not_applied, not_promoted, not_reexercised]
    return [*(module.PATTERN for module in modules), *review_only.PATTERNS]


def find_candidates(seen: Observations) -> Matched:
    patterns = patterns_for(seen)
    found: list[tuple[Pattern, Detection]] = []
    notices: list[str] = []
    if seen.episodes:
        from loopdiscovery.loops.patterns.named import named_detections

        found, notices = named_detections(patterns, seen)
    found += [(pattern, one) for pattern in patterns if pattern.detect for one in pattern.detect(seen)]

    kept: dict[tuple[PatternId, str], tuple[Pattern, Detection]] = {}
    for pattern, detection in found:  # a pattern matches a loop once, and what a review named comes first
        kept.setdefault((pattern.id, detection.loop), (pattern, detection))
    dossiers = joined(kept.values(), seen)
    loops = {dossier.loop.id: dossier.loop for dossier in dossiers}
    candidates: dict[str, Candidate] = {}
    for pattern, detection in kept.values():
        loop = loops[detection.loop]
        candidate = candidate_for(pattern, detection, loop)
        if candidate.id in candidates:
            candidate = candidate_for(pattern, detection._replace(signature=f"{loop.id} {loop.signature}"), loop)
        candidates[candidate.id] = candidate
    known = len(seen.dossiers)
    ordered = sorted(candidates.values(), key=lambda candidate: (-candidate.priority_score, candidate.id))
    return Matched(dossiers[:known], dossiers[known:], tuple(ordered), tuple(notices))
