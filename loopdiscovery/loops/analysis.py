"""One run's conclusions, from which every report is drawn."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.decide import decide
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.contract import candidates_of
from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.observing import observations_of
from loopdiscovery.loops.patterns.reason_codes import reason_codes
from loopdiscovery.loops.patterns.registry import match_patterns
from loopdiscovery.loops.rank import ranked
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.candidates import Candidate
from loopdiscovery.model.checks import Check
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.records import replace
from loopdiscovery.model.scope import Scope
from loopdiscovery.model.words import EvidenceState
from loopdiscovery.repo.paths import is_within
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.registry import collect_all

if TYPE_CHECKING:
    from loopdiscovery.sources.sessions.episode import Episode


class Analysis(NamedTuple):
    inquiry: Inquiry
    assets: tuple[Asset, ...]
    dossiers: list[Dossier]  # ranked
    leads: tuple[Lead, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    coverage: Mapping[str, str] = {}

    @property
    def survey(self) -> Survey:
        return self.inquiry.survey

    @property
    def scope(self) -> Scope:
        return self.inquiry.scope

    def checks(self, *, with_files: bool = True) -> tuple[Check, ...]:
        """Those that cover anything in the folder that was asked about."""
        folder, checks = self.survey.snapshot.subfolder, self.survey.checks(with_files=with_files)
        return tuple(one for one in checks if is_within(one.folder, folder) or is_within(folder, one.folder))

    @property
    def episodes(self) -> tuple[Episode, ...]:
        return self.inquiry.episodes


def analyse(inquiry: Inquiry) -> Analysis:
    """Collect, decide, match the patterns and rank. A pattern is evidence too, so its loop is decided with it."""
    collect_all(inquiry)
    seen = AllEvidence(inquiry, _decided(inquiry))
    matched = match_patterns(seen)
    inquiry.add("patterns", observations_of(matched, seen))
    folder = inquiry.survey.snapshot.subfolder
    dossiers = ranked(dossier for dossier in _decided(inquiry) if _concerns(dossier, folder))
    candidates = candidates_of(matched, dossiers)
    return Analysis(inquiry, _assets(inquiry), dossiers, inquiry.leads, candidates, reason_codes(seen, candidates))


def _decided(inquiry: Inquiry) -> list[Dossier]:
    return [Dossier(case, decide(case)) for case in inquiry.cases()]


def _concerns(dossier: Dossier, folder: str) -> bool:
    """Whether a loop is stated in a folder, or is about files in it."""
    if not folder:
        return True
    paths = [evidence.path or "" for evidence in dossier.loop.evidence]
    paths += (match.signal.signature.scope for match in dossier.matches[:1])
    for statement in dossier.statements:
        paths += (statement.cwd, *statement.trigger_paths, *statement.target_paths)
    return any(is_within(path, folder) for path in paths)


def _assets(inquiry: Inquiry) -> tuple[Asset, ...]:
    """Each with what tasks, and the ledger, showed of it."""
    if not inquiry.tasks:
        return inquiry.survey.assets
    from loopdiscovery.sources.episodes.exercised import exercised_assets
    from loopdiscovery.sources.ledger import borne_out_assets

    states = dict.fromkeys(exercised_assets(inquiry.tasks.workload), EvidenceState.EXERCISED)
    states |= dict.fromkeys(borne_out_assets(inquiry), EvidenceState.OUTCOME_SUPPORTED)
    return tuple(replace(one, observed=states[one]) if one in states else one for one in inquiry.survey.assets)
