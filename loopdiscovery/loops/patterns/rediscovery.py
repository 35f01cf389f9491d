"""`repeated-rediscovery`: task after task meets one obstacle, and finds its own way past it.

Files that are read or edited again and again are not this: they are the files that the work is about.
"""

from collections.abc import Iterator

from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Detection,
    Pattern,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.words import (
    Decision,
)
from loopdiscovery.sources.sessions.episode import Cause, Signal, SignalKind
from loopdiscovery.sources.sessions.signatures.workarounds import is_bypass

_MISHAPS = (Cause.IN_USE, Cause.GIT_USE)  # a second try gets past them, and teaches nothing


def _detect(seen: Observations) -> Iterator[Detection]:
    for dossier in seen.dossiers:
        matches = tuple(match for match in dossier.matches if _is_found_again(match.signal))
        if len(matches) >= FEWEST_EPISODES and dossier.loop.decision is not Decision.COVERED:
            did = "found it out" if matches[0].signal.kind is SignalKind.REDISCOVERY else "worked around it"
            behavior = f"{dossier.loop.title}; {len(matches)} tasks each {did}"
            yield of_loop(dossier, behavior)._replace(matches=matches)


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
    cause="what one task finds out does not reach the next",
    intervention="Write what the tasks found out in {owner}",
    metric="the share of tasks that have to find it out",
    guardrails=("tokens that unrelated tasks spend", "new failures of the same commands"),
    stop_or_revert="Take the change out if comparable tasks meet the obstacle as often as before",
    decision=Decision.EXTEND,
    worth=40,
    detect=_detect,
)
