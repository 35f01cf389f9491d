"""`repeated-rediscovery`: task after task meets one obstacle, and finds its own way past it.

Files that are read or edited again and again are not this: they are the files that the work is about.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Pattern,
    PatternMatch,
    of_some_tasks,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.words import (
    Decision,
)
from loopdiscovery.sources.sessions.episode import Cause, Signal, SignalKind
from loopdiscovery.sources.sessions.signatures.workarounds import is_bypass

_MISHAPS = (Cause.IN_USE, Cause.GIT_USE)  # a second try gets past them, and teaches nothing


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    for dossier in seen.dossiers:
        matches = tuple(match for match in dossier.matches if _is_found_again(match.signal))
        if len(matches) >= FEWEST_EPISODES and dossier.loop.decision is not Decision.COVERED:
            is_told = matches[0].signal.kind is SignalKind.REDISCOVERY
            code = "pattern.found-out" if is_told else "pattern.worked-around"
            yield of_some_tasks(dossier, matches, code)


def _is_found_again(signal: Signal) -> bool:
    if signal.kind is SignalKind.REDISCOVERY:
        return True
    if signal.kind is SignalKind.WORKAROUND and is_bypass(signal.signature.procedure):
        return False  # to skip a Git hook is to learn nothing
    if signal.cause in _MISHAPS and not signal.remedy:
        return False
    return signal.kind in (SignalKind.FAILURE, SignalKind.WORKAROUND) and signal.worked_around is True


PATTERN = Pattern(
    id=PatternId.REPEATED_REDISCOVERY,
    claim=ClaimType.OPPORTUNITY,
    stage=Stage.GENERALIZE,
    guardrails=("tokens-unrelated-tasks-spend", "new-failures-same-commands"),
    standing=Standing.LACKING,
    harm=Harm.SMALL,
    detect=_detect,
)
