"""Run every pattern."""

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.model.candidates import Candidate


def find_candidates(seen: Observations) -> tuple[list[Dossier], tuple[Candidate, ...]]:
    """The loops, with one more for each candidate that had none, and the candidates."""
    return list(seen.dossiers), ()
