"""The last stage: match the patterns against all the evidence, and rank the loops of the folder that was asked for."""

from dataclasses import replace

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.reason_codes import reason_codes
from loopdiscovery.loops.patterns.registry import find_candidates
from loopdiscovery.loops.rank import ranked
from loopdiscovery.loops.reviews.verdicts import with_verdicts
from loopdiscovery.repo.paths import is_within


def concluded(analysis: Analysis) -> Analysis:
    seen = Observations(
        survey=analysis.survey,
        dossiers=tuple(analysis.dossiers),
        episodes=analysis.episodes,
        interventions=analysis.interventions,
        severe_events=analysis.severe_events,
        uncovered_corrections=analysis.uncovered_corrections,
        memory_governance=analysis.memory_governance,
    )
    matched = find_candidates(seen)
    dossiers = [*matched.dossiers, *with_verdicts(matched.added, analysis.reviews)]
    dossiers = ranked(dossier for dossier in dossiers if _concerns(dossier, analysis.survey.snapshot.subfolder))
    candidates = matched.candidates_of(dossiers)
    return replace(
        analysis,
        dossiers=dossiers,
        candidates=candidates,
        coverage=reason_codes(seen, candidates),
        notices=(*analysis.notices, *matched.notices),
    )


def _concerns(dossier: Dossier, folder: str) -> bool:
    """Whether a loop is stated in a folder, or is about files in it."""
    paths = [evidence.path or "" for evidence in dossier.loop.evidence]
    paths += (match.signal.signature.scope for match in dossier.matches[:1])
    for statement in dossier.statements:
        paths += (statement.cwd, *statement.trigger_paths, *statement.target_paths)
    return not folder or any(is_within(path, folder) for path in paths)
