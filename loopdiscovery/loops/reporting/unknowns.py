"""The reason codes as one short line: what is not known, and what would settle it."""

from collections.abc import Iterator
from itertools import islice

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.model.candidates import PatternId, ReasonCode
from loopdiscovery.model.words import AssetKind, Include, Origin

_MOST_SHOWN = 2


def not_known(analysis: Analysis) -> str:
    return "; ".join(islice(_unknowns(analysis), _MOST_SHOWN))


def _unknowns(analysis: Analysis) -> Iterator[str]:
    """Those that the user can do most about come first. A flag that was given is never suggested."""
    codes, scope = analysis.coverage, analysis.scope
    has_tasks = codes["capture"] == ReasonCode.CHECKED_CLEAN
    if not has_tasks:
        remedy = "no tool call was found; --sessions-from PATH" if scope.has_episodes else "--include sessions"
        yield f"what agents really do ({remedy})"
    elif codes["patternDetection"] == ReasonCode.INSUFFICIENT_EPISODES:
        yield "what recurs (one task was read" + ("; try an earlier --since)" if scope.since else ")")
    if any(candidate.pattern_id is PatternId.UNVALIDATED_INTERVENTION for candidate in analysis.candidates):
        yield "whether a declared change worked (ledger evaluate)"
    if has_tasks and codes["evolution"] == ReasonCode.NO_UPDATES and Include.HISTORY not in scope.include:
        yield "when the guidance changed (--include history)"
    has_skills = any(one.kind is AssetKind.SKILL and one.origin is Origin.PROJECT for one in analysis.assets)
    if has_tasks and has_skills and codes["routing"] == ReasonCode.NO_INVOCATIONS:
        yield "whether Skills are chosen when they fit"
    if any(dossier.verdict and dossier.verdict.enforced_by for dossier in analysis.dossiers):
        yield "which checks the server requires"
