"""Run every pattern. To add one, write a module with a `PATTERN` and list it here."""

from loopdiscovery.loops.patterns import duplication, stale_asset, unvalidated, wrong_owner
from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import Pattern, PatternMatch
from loopdiscovery.model.candidates import PatternId


def _patterns_for(seen: AllEvidence) -> list[Pattern]:
    modules = [stale_asset, duplication, wrong_owner, unvalidated]
    if not (seen.episodes or seen.noted(is_severe=False)):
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


def match_patterns(seen: AllEvidence) -> list[tuple[Pattern, PatternMatch]]:
    patterns = _patterns_for(seen)
    found: list[tuple[Pattern, PatternMatch]] = []
    if seen.episodes:
        from loopdiscovery.loops.patterns.named import named_matches

        found = named_matches(patterns, seen)
    found += [(pattern, one) for pattern in patterns if pattern.detect for one in pattern.detect(seen)]
    kept: dict[tuple[PatternId, str], tuple[Pattern, PatternMatch]] = {}
    for pattern, match in found:  # a pattern matches a loop once, and what a review named comes first
        kept.setdefault((pattern.id, match.loop), (pattern, match))
    return list(kept.values())
